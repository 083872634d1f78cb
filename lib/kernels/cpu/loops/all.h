/* Compiles every loop for the type `real`, into the table that LOOPS names. */
#include "kernels/cpu/loops.h"

/* glibc's libmvec has vector versions of these functions. <math.h> declares them only under
 * -ffast-math, which gives up NaN and infinity, so they are declared here. The list has every
 * function of standard C that libmvec has, so the loop of a new rule is vectorised too. */
#if HAVE_LIBMVEC
/* clang-format off */
#define IN_LIBMVEC __attribute__((simd("notinbranch")))
#define OF_ONE(name) IN_LIBMVEC float name##f(float); IN_LIBMVEC double name(double);
#define OF_TWO(name) IN_LIBMVEC float name##f(float, float); IN_LIBMVEC double name(double, double);
OF_ONE(exp) OF_ONE(exp2) OF_ONE(expm1) OF_ONE(log) OF_ONE(log2) OF_ONE(log10) OF_ONE(log1p)
OF_ONE(sin) OF_ONE(cos) OF_ONE(tan) OF_ONE(asin) OF_ONE(acos) OF_ONE(atan) OF_TWO(atan2)
OF_ONE(sinh) OF_ONE(cosh) OF_ONE(tanh) OF_ONE(asinh) OF_ONE(acosh) OF_ONE(atanh)
OF_ONE(erf) OF_ONE(erfc) OF_ONE(cbrt) OF_TWO(pow) OF_TWO(hypot)
/* clang-format on */
#endif

#include "kernels/rules.h"

#include "kernels/cpu/loops/map.h"
#include "kernels/cpu/loops/multiply.h"
#include "kernels/cpu/loops/multiply_row.h"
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
                    .multiply_row = multiply_row,
};
