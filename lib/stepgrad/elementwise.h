/* The elementwise ops, on values and on tensors. Tensors are broadcast by NumPy's rules. */
#ifndef STEPGRAD_ELEMENTWISE_H
#define STEPGRAD_ELEMENTWISE_H

#pragma GCC system_header /* so that a compiler's error points at the program's own line */

#include "graph.h"

SG_PUBLIC_BEGIN_

typedef struct sg_tensor sg_tensor;

sg_value *sg_value_add(sg_value *a, sg_value *b, sg_site site);
sg_tensor *sg_tensor_add(sg_tensor *a, sg_tensor *b, sg_site site);
sg_value *sg_value_sub(sg_value *a, sg_value *b, sg_site site);
sg_tensor *sg_tensor_sub(sg_tensor *a, sg_tensor *b, sg_site site);
sg_value *sg_value_mul(sg_value *a, sg_value *b, sg_site site);
sg_tensor *sg_tensor_mul(sg_tensor *a, sg_tensor *b, sg_site site);
sg_value *sg_value_div(sg_value *a, sg_value *b, sg_site site);
sg_tensor *sg_tensor_div(sg_tensor *a, sg_tensor *b, sg_site site);
sg_value *sg_value_pow(sg_value *a, sg_value *b, sg_site site);
sg_tensor *sg_tensor_pow(sg_tensor *a, sg_tensor *b, sg_site site);
sg_value *sg_value_maximum(sg_value *a, sg_value *b, sg_site site);
sg_tensor *sg_tensor_maximum(sg_tensor *a, sg_tensor *b, sg_site site);
sg_value *sg_value_minimum(sg_value *a, sg_value *b, sg_site site);
sg_tensor *sg_tensor_minimum(sg_tensor *a, sg_tensor *b, sg_site site);
sg_value *sg_value_less(sg_value *a, sg_value *b, sg_site site);
sg_tensor *sg_tensor_less(sg_tensor *a, sg_tensor *b, sg_site site);
sg_value *sg_value_threshold(sg_value *a, sg_value *b, sg_site site);
sg_tensor *sg_tensor_threshold(sg_tensor *a, sg_tensor *b, sg_site site);
sg_value *sg_value_clamp_min(sg_value *a, sg_value *b, sg_site site);
sg_tensor *sg_tensor_clamp_min(sg_tensor *a, sg_tensor *b, sg_site site);
sg_value *sg_value_clamp_max(sg_value *a, sg_value *b, sg_site site);
sg_tensor *sg_tensor_clamp_max(sg_tensor *a, sg_tensor *b, sg_site site);
sg_value *sg_value_leaky_relu(sg_value *a, sg_value *b, sg_site site);
sg_tensor *sg_tensor_leaky_relu(sg_tensor *a, sg_tensor *b, sg_site site);
sg_value *sg_value_elu(sg_value *a, sg_value *b, sg_site site);
sg_tensor *sg_tensor_elu(sg_tensor *a, sg_tensor *b, sg_site site);
sg_value *sg_value_neg(sg_value *x, sg_site site);
sg_tensor *sg_tensor_neg(sg_tensor *x, sg_site site);
sg_value *sg_value_abs(sg_value *x, sg_site site);
sg_tensor *sg_tensor_abs(sg_tensor *x, sg_site site);
sg_value *sg_value_square(sg_value *x, sg_site site);
sg_tensor *sg_tensor_square(sg_tensor *x, sg_site site);
sg_value *sg_value_sqrt(sg_value *x, sg_site site);
sg_tensor *sg_tensor_sqrt(sg_tensor *x, sg_site site);
sg_value *sg_value_exp(sg_value *x, sg_site site);
sg_tensor *sg_tensor_exp(sg_tensor *x, sg_site site);
sg_value *sg_value_log(sg_value *x, sg_site site);
sg_tensor *sg_tensor_log(sg_tensor *x, sg_site site);
sg_value *sg_value_sin(sg_value *x, sg_site site);
sg_tensor *sg_tensor_sin(sg_tensor *x, sg_site site);
sg_value *sg_value_cos(sg_value *x, sg_site site);
sg_tensor *sg_tensor_cos(sg_tensor *x, sg_site site);
sg_value *sg_value_tanh(sg_value *x, sg_site site);
sg_tensor *sg_tensor_tanh(sg_tensor *x, sg_site site);
sg_value *sg_value_sigmoid(sg_value *x, sg_site site);
sg_tensor *sg_tensor_sigmoid(sg_tensor *x, sg_site site);
sg_value *sg_value_relu(sg_value *x, sg_site site);
sg_tensor *sg_tensor_relu(sg_tensor *x, sg_site site);
sg_value *sg_value_softplus(sg_value *x, sg_site site);
sg_tensor *sg_tensor_softplus(sg_tensor *x, sg_site site);
sg_value *sg_value_gelu(sg_value *x, sg_site site);
sg_tensor *sg_tensor_gelu(sg_tensor *x, sg_site site);
sg_value *sg_value_log1p(sg_value *x, sg_site site);
sg_tensor *sg_tensor_log1p(sg_tensor *x, sg_site site);
sg_value *sg_value_expm1(sg_value *x, sg_site site);
sg_tensor *sg_tensor_expm1(sg_tensor *x, sg_site site);
sg_value *sg_value_silu(sg_value *x, sg_site site);
sg_tensor *sg_tensor_silu(sg_tensor *x, sg_site site);
sg_value *sg_value_erf(sg_value *x, sg_site site);
sg_tensor *sg_tensor_erf(sg_tensor *x, sg_site site);
sg_value *sg_value_gelu_exact(sg_value *x, sg_site site);
sg_tensor *sg_tensor_gelu_exact(sg_tensor *x, sg_site site);

SG_PUBLIC_END_
#endif

/* The names that C programs use. Each macro calls the first function for values and the second for
 * tensors, and adds the caller's line. Either operand of a binary op may be a plain number. */
#if !defined(__cplusplus) || defined(STEPGRAD_HPP) /* which includes this file again */
#define sg_add(a, b) SG_BINARY_(__COUNTER__, sg_value_add, sg_tensor_add, a, b)
#define sg_sub(a, b) SG_BINARY_(__COUNTER__, sg_value_sub, sg_tensor_sub, a, b)
#define sg_mul(a, b) SG_BINARY_(__COUNTER__, sg_value_mul, sg_tensor_mul, a, b)
#define sg_div(a, b) SG_BINARY_(__COUNTER__, sg_value_div, sg_tensor_div, a, b)
#define sg_pow(a, b) SG_BINARY_(__COUNTER__, sg_value_pow, sg_tensor_pow, a, b)
#define sg_maximum(a, b) SG_BINARY_(__COUNTER__, sg_value_maximum, sg_tensor_maximum, a, b)
#define sg_minimum(a, b) SG_BINARY_(__COUNTER__, sg_value_minimum, sg_tensor_minimum, a, b)
#define sg_less(a, b) SG_BINARY_(__COUNTER__, sg_value_less, sg_tensor_less, a, b)
#define sg_threshold(x, alpha) \
    SG_BINARY_(__COUNTER__, sg_value_threshold, sg_tensor_threshold, x, alpha)
#define sg_clamp_min(x, low) \
    SG_BINARY_(__COUNTER__, sg_value_clamp_min, sg_tensor_clamp_min, x, low)
#define sg_clamp_max(x, high) \
    SG_BINARY_(__COUNTER__, sg_value_clamp_max, sg_tensor_clamp_max, x, high)
#define sg_leaky_relu(x, slope) \
    SG_BINARY_(__COUNTER__, sg_value_leaky_relu, sg_tensor_leaky_relu, x, slope)
#define sg_elu(x, alpha) SG_BINARY_(__COUNTER__, sg_value_elu, sg_tensor_elu, x, alpha)
#define sg_clamp(x, low, high) sg_clamp_max(sg_clamp_min(x, low), high)
#define sg_neg(x) SG_UNARY_(__COUNTER__, sg_value_neg, sg_tensor_neg, x)
#define sg_abs(x) SG_UNARY_(__COUNTER__, sg_value_abs, sg_tensor_abs, x)
#define sg_square(x) SG_UNARY_(__COUNTER__, sg_value_square, sg_tensor_square, x)
#define sg_sqrt(x) SG_UNARY_(__COUNTER__, sg_value_sqrt, sg_tensor_sqrt, x)
#define sg_exp(x) SG_UNARY_(__COUNTER__, sg_value_exp, sg_tensor_exp, x)
#define sg_log(x) SG_UNARY_(__COUNTER__, sg_value_log, sg_tensor_log, x)
#define sg_sin(x) SG_UNARY_(__COUNTER__, sg_value_sin, sg_tensor_sin, x)
#define sg_cos(x) SG_UNARY_(__COUNTER__, sg_value_cos, sg_tensor_cos, x)
#define sg_tanh(x) SG_UNARY_(__COUNTER__, sg_value_tanh, sg_tensor_tanh, x)
#define sg_sigmoid(x) SG_UNARY_(__COUNTER__, sg_value_sigmoid, sg_tensor_sigmoid, x)
#define sg_relu(x) SG_UNARY_(__COUNTER__, sg_value_relu, sg_tensor_relu, x)
#define sg_softplus(x) SG_UNARY_(__COUNTER__, sg_value_softplus, sg_tensor_softplus, x)
#define sg_gelu(x) SG_UNARY_(__COUNTER__, sg_value_gelu, sg_tensor_gelu, x)
#define sg_log1p(x) SG_UNARY_(__COUNTER__, sg_value_log1p, sg_tensor_log1p, x)
#define sg_expm1(x) SG_UNARY_(__COUNTER__, sg_value_expm1, sg_tensor_expm1, x)
#define sg_silu(x) SG_UNARY_(__COUNTER__, sg_value_silu, sg_tensor_silu, x)
#define sg_erf(x) SG_UNARY_(__COUNTER__, sg_value_erf, sg_tensor_erf, x)
#define sg_gelu_exact(x) SG_UNARY_(__COUNTER__, sg_value_gelu_exact, sg_tensor_gelu_exact, x)
#endif
