/* The rules of the map kernel: those of the elementwise ops, and some that are steps of other ops.
 * Like scalar/rules.h, this file gives the rules, or their list if UNARY and BINARY are defined. */
#include "scalar/rules.h"

#ifndef UNARY
/* NOLINTBEGIN(misc-unused-parameters): each backward has all the parameters, used or not. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

SG_SHARED real equal_forward(real a, real b)
{
    return a == b ? 1 : 0;
}

SG_SHARED real squared_error_forward(real a, real b)
{
    return (a - b) * (a - b);
}
SG_SHARED real squared_error_backward(int input, real a, real b, real y, real dy)
{
    return input == 0 ? dy * (2 * (a - b)) : dy * (2 * (b - a));
}

/* Huber's loss for an error a. It is quadratic up to |a| = b, and linear from there. */
SG_SHARED real huber_forward(real a, real b)
{
    return fabs(a) < b ? a * a / 2 : b * (fabs(a) - b / 2);
}
SG_SHARED real huber_backward(int input, real a, real b, real y, real dy)
{
    return dy * (input == 0 ? (fabs(a) > b ? copysign(b, a) : a) : relu_forward(fabs(a) - b));
}

/* A term of logsumexp, shifted by the maximum b. An infinite b is left out, as inf - inf is NaN. */
SG_SHARED real shifted_exp_forward(real a, real b)
{
    return exp(a - (fabs(b) == (real)INFINITY ? 0 : b));
}

/* a times a weight b. A weight of 0 removes a, even if a is infinite or NaN. */
SG_SHARED real weighted_forward(real a, real b)
{
    return b == 0 ? 0 : a * b;
}

/* -b log(p) - (1 - b) log(1 - p) for p = sigmoid(a), which is softplus(a) - a b. The large terms
 * cancel before the small one is added, so a confident and correct answer keeps its tiny loss. It
 * keeps its tiny gradient too, because p - b is computed as (1 - b) - (1 - p) near p = 1. */
SG_SHARED real logistic_loss_forward(real a, real b)
{
    return weighted_forward(a, a > 0 ? 1 - b : -b) + log1p(exp(-fabs(a)));
}
SG_SHARED real logistic_loss_backward(int input, real a, real b, real y, real dy)
{
    real p = sigmoid_forward(a), complement = sigmoid_complement(a, p);
    return input == 0 ? dy * (a > 4 ? (1 - b) - complement : p - b) : dy * -a;
}

/* The negative log-likelihood (nll) -b log(p), for a = log(p). A class with target probability b =
 * 0 adds no loss, even if p = 0. */
SG_SHARED real nll_forward(real a, real b)
{
    return weighted_forward(-a, b);
}
SG_SHARED real nll_backward(int input, real a, real b, real y, real dy)
{
    return input == 0 ? dy * -b : dy * -a;
}

/* The mask of dropout, from a uniform random number a and the probability b. */
SG_SHARED real keep_forward(real a, real b)
{
    return a < b ? 0 : 1 / (1 - b);
}

/* A score of attention times a factor b. A factor of 0 means that the score is masked. */
SG_SHARED real masked_forward(real a, real b)
{
    return b == 0 ? -(real)INFINITY : a * b;
}

/* Gumbel noise for sampling, from a uniform random number a and the temperature b. */
SG_SHARED real gumbel_forward(real a, real b)
{
    return -b * log(-log(a));
}

#pragma GCC diagnostic pop
/* NOLINTEND(misc-unused-parameters) */

#else
/* clang-format off */
BINARY(squared_error, )
BINARY(huber, )
BINARY(logistic_loss, )
BINARY(nll, )

/* These have two inputs, and no backward. */
FORWARD_ONLY(equal)
FORWARD_ONLY(shifted_exp)
FORWARD_ONLY(keep)
FORWARD_ONLY(masked)
FORWARD_ONLY(gumbel)
FORWARD_ONLY(weighted)

#undef UNARY
#undef BINARY
#undef FORWARD_ONLY
/* clang-format on */
#endif
