/* Two more ways to differentiate values.
 *
 * sg_derivative is backward with nodes in place of numbers: where backward multiplies and adds, it
 * builds a mul and an add. The result is a graph, which can be differentiated in its turn.
 *
 * sg_tangent is forward mode: from x up, each node works out how fast it moves when x does. */
#include "autodiff/index.h"
#include "scalar/value.h"
#include "stepgrad/inspect.h"

typedef struct {
    sg_index index;
    bool *between; /* a node lies on a path along which a gradient flows from y to x */
} paths;

static bool is_between(const paths *p, const sg_node *node, int i)
{
    return sg_gets_grad(node, i) && p->between[sg_position_of(&p->index, node->inputs[i])];
}

/* First marks what depends on x, and then keeps of that what y depends on. */
static bool mark(paths *p, const sg_node *x)
{
    sg_index *index = &p->index;
    bool *needed = sg_index_zeros(index, index->count, sizeof *needed);
    if (!needed || !(p->between = sg_index_zeros(index, index->count, sizeof *needed)))
        return false;
    for (int64_t place = 0; place < index->count; place++) {
        const sg_node *node = index->nodes[place];
        p->between[place] = node == x;
        for (int i = 0; i < node->input_count && !p->between[place]; i++)
            p->between[place] = is_between(p, node, i);
    }
    needed[index->count - 1] = true;
    for (int64_t place = index->count - 1; place >= 0; place--) {
        sg_node *node = index->nodes[place];
        p->between[place] &= needed[place];
        if (p->between[place] && !sg_as_value(node))
            return SG_FAIL(index->call,
                           "y depends on x through a tensor, the %s from %s, and this "
                           "works for values only",
                           node->op->name, node->site ? node->site : "an unknown line");
        for (int i = 0; p->between[place] && i < node->input_count; i++)
            needed[sg_position_of(index, node->inputs[i])] |= sg_gets_grad(node, i);
    }
    return true;
}

static bool find_paths(paths *p, sg_call call, sg_value *y, sg_value *x)
{
    if (!sg_check_node(call, (sg_node *)y) || !sg_check_node(call, (sg_node *)x))
        return false;
    if (x->node.graph != call.graph)
        return SG_FAIL(call, "x and y belong to different graphs");
    if (!x->node.wants_grad)
        return SG_FAIL(call, "x is a %s that has no gradient: make it with sg_var",
                       x->node.op->name);
    return sg_sort_fresh(&y->node, call) && sg_index_build(&p->index, call) && mark(p, &x->node);
}

/* y = a * b, where b is a slope that does not vary. If it is 0, as under relu, the input is shut
 * out, and gets 0 even if a is infinite: just as in backward. */
static double scale_chain(const sg_node *y, int i, double dy)
{
    double b = sg_input_data(y, 1);
    return i == 0 && b != 0 ? dy * b : 0;
}

static bool scale_forward(sg_node *y)
{
    return sg_set_result(y, scale_chain(y, 0, sg_input_data(y, 0)));
}

static bool scale_backward(sg_node *y)
{
    return sg_pass_back(y, 1, scale_chain);
}

static sg_value *scale_slope(sg_value *y, int i, sg_site site)
{
    (void)i, (void)site;
    return (sg_value *)y->node.inputs[1];
}

/* upstream * d y / d input i. NULL stands for the root's upstream of 1. */
static sg_value *contribution(sg_call call, sg_value *y, int i, sg_value *upstream)
{
    static const sg_value_op scale = {
        .op = {SG_VALUE_OP("scale", "y = a * b for a fixed slope b, dy/da = b"),
               .forward = scale_forward, .backward = scale_backward},
        .chain = scale_chain,
        .slope = scale_slope,
    };
    const sg_value_op *op = (const sg_value_op *)y->node.op;
    if (!op->slope) {
        sg_report(call, "the op %s has no derivative_node: add one, or use sg_tangent",
                  op->op.name);
        return NULL;
    }
    sg_value *slope = op->slope(y, i, call.site);
    if (!sg_not_null(call, slope, "the result of a derivative_node") || !upstream)
        return slope;
    if (slope->node.wants_grad)
        return sg_value_mul(upstream, slope, call.site);
    return sg_value_apply(&scale.op, (sg_value *[]){upstream, slope}, 2, call.site);
}

static sg_value *build_derivative(paths *p, const sg_value *x)
{
    sg_index *index = &p->index;
    sg_call call = index->call;
    sg_value **grads = sg_index_zeros(index, index->count, sizeof(sg_value *));
    for (int64_t place = index->count - 1; grads && place >= 0; place--) {
        sg_node *node = index->nodes[place];
        if (node == &x->node && p->between[place])
            return grads[place] ? grads[place] : sg_value_const(call.graph, 1, call.site);
        for (int i = 0; p->between[place] && i < node->input_count; i++) {
            if (!is_between(p, node, i))
                continue;
            sg_value **grad = &grads[sg_position_of(index, node->inputs[i])];
            sg_value *share = contribution(call, (sg_value *)node, i, grads[place]);
            if (!share || !(*grad = *grad ? sg_value_add(*grad, share, call.site) : share))
                return NULL;
        }
    }
    return grads ? sg_value_const(call.graph, 0, call.site) : NULL;
}

sg_value *sg_value_derivative(sg_value *y, sg_value *x, sg_site site)
{
    paths p = {0};
    sg_call call = sg_call_on((sg_node *)y, "derivative", site);
    sg_value *slope = find_paths(&p, call, y, x) ? build_derivative(&p, x) : NULL;
    /* A slope may be a node that exists, as d(w x)/dx is w. The caller gets one of its own. */
    if (slope && sg_position_of(&p.index, &slope->node) >= 0)
        slope = sg_value_mul(slope, sg_value_number(1, slope, site), site);
    sg_index_free(&p.index);
    return slope;
}

static double push_tangent(paths *p, const sg_value *x)
{
    sg_index *index = &p->index;
    double *speeds = sg_index_zeros(index, index->count, sizeof *speeds);
    for (int64_t place = 0; speeds && place < index->count; place++) {
        const sg_node *node = index->nodes[place];
        speeds[place] = node == &x->node;
        for (int i = 0; p->between[place] && i < node->input_count; i++)
            if (is_between(p, node, i))
                speeds[place] +=
                    ((const sg_value_op *)node->op)
                        ->chain(node, i, speeds[sg_position_of(index, node->inputs[i])]);
    }
    return speeds ? speeds[index->count - 1] : NAN;
}

double sg_value_tangent(sg_value *y, sg_value *x, sg_site site)
{
    paths p = {0};
    sg_call call = sg_call_on((sg_node *)y, "tangent", site);
    double slope = find_paths(&p, call, y, x) ? push_tangent(&p, x) : NAN;
    sg_index_free(&p.index);
    return slope;
}
