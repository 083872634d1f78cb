/* The elementwise kernels, for float32. */
typedef float real;
#define MAP gpu_map_float32
#include "gpu/map.cuh"
