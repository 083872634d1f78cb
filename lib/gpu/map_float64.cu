/* The elementwise kernels, for float64. */
typedef double real;
#define MAP gpu_map_float64
#include "gpu/map.cuh"
