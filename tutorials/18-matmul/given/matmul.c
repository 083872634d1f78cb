#include "matmul.h"

long long lookup_count;

float *count_lookup(float *address)
{
    lookup_count++;
    return address;
}
