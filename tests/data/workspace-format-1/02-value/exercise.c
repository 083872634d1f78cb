#include "value.h"

Value *leaf(double data)
{
    Value *v = new_value();
    v->data = data;
    return v;
}
