/* For the finale of unit 4: the products of lesson 18. a is (m, k), b is (k, n), and y is (m, n).
 */
#ifndef GPU_MATMUL_H
#define GPU_MATMUL_H

#include "gpu_map.h"

#ifdef __cplusplus
extern "C" { /* so that C can call them */
#endif

/* These are given, in gpu_matmul.cu. The first sets y, and the others add to a gradient. */
void gpu_matmul(float *y, const float *a, const float *b, int m, int k, int n);
void gpu_matmul_backward_a(float *da, const float *dy, const float *b, int m, int k, int n);
void gpu_matmul_backward_b(float *db, const float *dy, const float *a, int m, int k, int n);

#ifdef __cplusplus
}
#endif

#endif
