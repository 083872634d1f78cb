/* The loops, for float32. */
typedef float real;
#define LOOPS sg_float32_loops
#include "kernels/cpu/loops/all.h"
