/* The loops, for float64. */
typedef double real;
#define LOOPS sg_float64_loops
#include "tensor/cpu/loops/all.h"
