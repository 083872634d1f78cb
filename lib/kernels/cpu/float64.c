/* The loops, for float64. */
typedef double real;
#define LOOPS sg_float64_loops
#include "kernels/cpu/loops/all.h"
