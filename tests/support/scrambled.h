/* Numbers without a pattern, which `scrambled` in tests/reference/higher_order.py gives too. */
#ifndef TESTS_SUPPORT_SCRAMBLED_H
#define TESTS_SUPPORT_SCRAMBLED_H

#include <stepgrad.h>

/* They are between -1 and 1, in float64. */
static inline sg_tensor *scrambled(sg_graph *graph, sg_shape shape, int64_t seed)
{
    sg_tensor *k = sg_arange(graph, sg_count(sg_full(graph, shape, SG_U8, 0)->data), SG_F64);
    return sg_reshape(sg_sin(sg_square(sg_add(k, 100 * seed))), shape);
}

static inline void scramble_params(sg_graph *graph)
{
    for (int64_t i = 0; i < sg_param_count(graph); i++) {
        sg_tensor *p = sg_as_tensor(sg_param_at(graph, i));
        sg_set(p, sg_cast(sg_mul(scrambled(graph, p->data.shape, i), 0.3), p->data.dtype)->data);
    }
}

#endif
