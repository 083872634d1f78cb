/* Compiles every loop for the type `real`, into the table that LOOPS names. */
#include "kernels/cpu/loops.h"

/* glibc's libmvec has these functions for whole vectors, but <math.h> says so only under
 * -ffast-math, which would give up NaN and infinity. So it is said here. */
#if HAVE_LIBMVEC
#define FOR_VECTORS __attribute__((simd("notinbranch")))
FOR_VECTORS float expf(float), logf(float), log1pf(float), powf(float, float);
FOR_VECTORS float sinf(float), cosf(float), tanhf(float);
FOR_VECTORS double exp(double), log(double), log1p(double), pow(double, double);
FOR_VECTORS double sin(double), cos(double), tanh(double);
#endif

#include "base/rule_math.h"

#include "kernels/cpu/loops/map.h"
#include "kernels/cpu/loops/multiply.h"
#include "kernels/cpu/loops/normalize.h"
#include "kernels/cpu/loops/optimizer.h"
#include "kernels/cpu/loops/reduce.h"
#include "kernels/cpu/loops/softmax.h"
#include "kernels/cpu/loops/windows.h"

const sg_loops LOOPS = {
    .map = map_loops,
    .sum = sum_strips,
    .max = max_strips,
    .softmax = softmax_rows,
    .softmax_grad = softmax_grad_rows,
    .cross_entropy = cross_entropy_rows,
    .cross_entropy_grad = cross_entropy_grad_rows,
    .sgd = sgd_elements,
    .adam = adam_elements,
    .unfold = unfold_planes,
    .fold = fold_planes,
    .pool = pool_planes,
    .pool_grad = pool_grad_planes,
    .normalize = normalize_rows,
    .normalize_grad = normalize_grad_rows,
    .multiply = multiply,
};
