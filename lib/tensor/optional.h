/* A check for the calls that are built from other ops. Such a call checks its arguments before it
 * builds anything, so that an error names the call that the user wrote. */
#ifndef SG_TENSOR_OPTIONAL_H
#define SG_TENSOR_OPTIONAL_H

#include "tensor/tensor.h"

/* t must be NULL, or have the graph and the type of the input x. */
static inline bool sg_check_optional(sg_call call, const sg_tensor *t, const sg_tensor *x,
                                     const char *what)
{
    if (!t && sg_returned_null)
        sg_record_error(call, "an argument is NULL, and may be the result of a call that failed");
    if (!t)
        return true;
    if (!sg_check_node(call, &t->node))
        return false;
    if (t->node.graph != x->node.graph)
        return SG_FAIL(call, "%s belongs to a different graph than the input", what);
    return t->data.dtype == x->data.dtype ||
           SG_FAIL(call, "the input is %s and %s is %s: convert one with sg_cast",
                   sg_dtype_name(x->data.dtype), what, sg_dtype_name(t->data.dtype));
}

#endif
