/* What users' ops on values and on tensors have in common. */
#ifndef SG_TENSOR_OPS_CUSTOM_H
#define SG_TENSOR_OPS_CUSTOM_H

#include "runtime/values.h"
#include "stepgrad/custom.h"

/* Each node gets a descriptor of its own, of `size` bytes, that wraps the user's. */
static inline void *sg_custom_memory(sg_call call, const char *name, bool has_forward, int inputs,
                                     int64_t n, size_t size)
{
    if (!sg_not_null(call, call.graph, "an input"))
        return NULL;
    if (!name || !has_forward)
        sg_report(call, "the op needs a name and a forward function");
    else if (inputs && inputs != n)
        sg_report(call, "%s takes %d inputs, and was given %d", name, inputs, (int)n);
    else
        return sg_alloc(call, &call.graph->step, size);
    return NULL;
}

#endif
