/* Forward mode on values, with numbers. It goes from x up to y, and computes the tangent
 * d node / dx of each node on the way. */
#include "autodiff/paths.h"
#include "runtime/values.h"
#include "stepgrad/derivatives.h"

static bool check_only_values(const sg_paths *p)
{
    for (int64_t k = 0; k < p->steps.count; k++) {
        sg_node *node = p->steps.nodes[k];
        if (!sg_as_value(node))
            return SG_FAIL(p->index.call,
                           "y depends on x through a tensor, the %s from %s: use sg_jvp",
                           node->op->name, node->site ? node->site : "an unknown line");
    }
    return true;
}

/* Whether the op ignores this input here, as relu ignores a negative one. Its rule then gives 0
 * for any dy, even for NaN. A derivative that only happens to be 0 gives 0 * NaN. */
static bool ignores_input(const sg_node *node, int i)
{
    return sg_chain(node, i, NAN) == 0;
}

/* A node that ignores all its paths to x is constant near x. The nodes above it skip it, so that
 * its tangent of 0 is not multiplied by an infinite derivative, as in sqrt(relu(-1)). */
static double forward_mode(sg_paths *p)
{
    sg_index *index = &p->index;
    if (p->steps.count == 0)
        return p->y == p->x;
    double *tangents = sg_index_zeros(index, index->count, sizeof *tangents);
    if (!tangents)
        return NAN;
    tangents[sg_position_of(index, p->x)] = 1;
    for (int64_t k = p->steps.count; k > 0; k--) { /* the last step is the nearest to x */
        const sg_node *node = p->steps.nodes[k - 1];
        int64_t at = sg_position_of(index, node);
        p->depends[at] = false;
        for (int i = 0; i < node->input_count; i++)
            if (sg_leads_to_x(p, node, i)) {
                tangents[at] += sg_chain(node, i, tangents[sg_position_of(index, node->inputs[i])]);
                p->depends[at] = p->depends[at] || tangents[at] != 0 || !ignores_input(node, i);
            }
    }
    return tangents[index->count - 1];
}

double sg_value_tangent(sg_value *y, sg_value *x, sg_site site)
{
    sg_paths p;
    sg_call call = sg_call_on((sg_node *)y, "tangent", site);
    bool found = sg_find_paths(&p, call, (sg_node *)y, (sg_node *)x) && check_only_values(&p);
    double result = found ? forward_mode(&p) : NAN;
    sg_index_free(&p.index);
    return result;
}
