/* A frozen parameter needs no gradient, so backward skips it and no optimizer updates it. */
#include "nn/pattern.h"
#include "runtime/names.h"
#include "stepgrad/nn.h"

int sg_graph_freeze(sg_graph *g, const char *pattern, bool frozen, sg_site site)
{
    sg_call call = {g, site, "freeze"};
    if (!sg_not_null(call, g, "the graph") || !sg_not_null(call, pattern, "the pattern") ||
        !sg_check_pattern(call, pattern))
        return -1;
    for (const sg_name *name = g->names; name; name = name->next) {
        sg_node *param = name->node;
        if (param->op->role != SG_PARAM || !sg_matches(pattern, name->text))
            continue;
        param->wants_grad = !frozen;
        if (frozen) /* otherwise the next optimizer step would still update it */
            sg_clear_grad(param);
    }
    return 0;
}
