/* A frozen parameter wants no gradient, so backward does not reach it and no optimizer moves it. */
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
        if (frozen) /* or the next update would still move it */
            param->op->kind->clear_grad(param);
    }
    return 0;
}
