/* Ops of your own. Fill in a descriptor with designated initializers, and pass it to sg_custom.
 * The node keeps a copy of it, but the name, the formula and `user` must outlive the node. */
#ifndef STEPGRAD_CUSTOM_H
#define STEPGRAD_CUSTOM_H

#include "tensor.h"

SG_PUBLIC_BEGIN_

/* What the functions of an op on values are given. */
typedef struct sg_value_call {
    const double *x; /* the inputs' numbers */
    int count;
    void *user;
    double y;                /* the result; not set for forward */
    int input;               /* the derivative is with respect to x[input] */
    sg_value *const *inputs; /* for derivative_node: the inputs and the result as nodes */
    sg_value *result;
} sg_value_call;

typedef struct sg_custom_value {
    const char *name;
    const char *formula; /* optional: shown in the trace and in drawings */
    int inputs;          /* how many it takes; 0 for any number */
    void *user;
    double (*forward)(const sg_value_call *call);
    double (*derivative)(const sg_value_call *call); /* d y / d x[input]; NULL stops the gradient */
    sg_value *(*derivative_node)(
        const sg_value_call *call); /* optional: the same, built from ops */
} sg_custom_value;

/* What the functions of an op on tensors are given. Every array is contiguous, and on the host. */
typedef struct sg_tensor_call {
    const sg_array *x;
    int count;
    void *user;
    sg_array y;
    int input;                /* for backward: the input whose gradient is needed */
    sg_array dy, dx;          /* y's gradient, and the contribution, which starts as zeros */
    sg_tensor *const *inputs; /* for vjp, in place of the arrays: x, y and dy as nodes */
    sg_tensor *result, *upstream;
} sg_tensor_call;

typedef struct sg_custom_tensor {
    const char *name;
    const char *formula;
    int inputs;
    void *user;
    /* Sets y.dtype and y.shape, which start as those of x[0]. It cannot read the elements. It
     * returns NULL, or a message that says what is wrong with the inputs. Without it, all inputs
     * must be like x[0]. */
    const char *(*infer)(sg_tensor_call *call);
    void (*forward)(const sg_tensor_call *call);   /* fills y, which starts as zeros */
    void (*backward)(const sg_tensor_call *call);  /* NULL stops the gradient */
    sg_tensor *(*vjp)(const sg_tensor_call *call); /* optional: backward's dx, built from ops */
} sg_custom_tensor;

sg_value *sg_value_custom(const sg_custom_value *op, sg_value *const *x, int64_t n, sg_site site);
sg_tensor *sg_tensor_custom_with_vjp(const sg_custom_tensor *op, sg_tensor *const *x, int64_t n,
                                     sg_site site);

/* The same, but it does not read `vjp`. A program that was compiled without that field calls it. */
sg_tensor *sg_tensor_custom(const sg_custom_tensor *op, sg_tensor *const *x, int64_t n,
                            sg_site site);

SG_PUBLIC_END_
#endif
