/* Matrix products by CBLAS. */
#ifndef SG_KERNELS_CPU_BLAS_H
#define SG_KERNELS_CPU_BLAS_H

#include "kernels/cpu/loops.h"

/* On the calling thread alone. False, with nothing done, if BLAS is absent or cannot do it well. */
bool sg_blas_multiply(sg_dtype type, const sg_matrix *out, const sg_matrix *a, const sg_matrix *b,
                      sg_mode mode);

const char *sg_blas_name(void); /* what does the large products here */

#endif
