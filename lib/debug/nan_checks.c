/* Finds the op that makes the first NaN or infinity. An op that only passes one on is not reported.
 * Neither is an infinity that comes from another infinity, since masks use those on purpose. */
#include "debug/hooks.h"
#include "runtime/values.h"

typedef enum { FINE, INFINITE, NOT_A_NUMBER } state; /* from the best to the worst */

static state state_of(double x)
{
    return isnan(x) ? NOT_A_NUMBER : isinf(x) ? INFINITE : FINE;
}

static state worse(state a, state b)
{
    return a > b ? a : b;
}

static state worst_in(sg_array x)
{
    sg_statistics numbers = sg_statistics_of(&x);
    return numbers.nans ? NOT_A_NUMBER : numbers.infinities ? INFINITE : FINE;
}

/* Each element of such a node comes from one element of each input. */
static bool is_elementwise(const sg_node *node)
{
    if (node->op->kind == &sg_tensor_kind)
        return ((const sg_tensor_op *)node->op)->local != NULL;
    return node->input_count <= 2;
}

static double operand(const sg_node *node, int i, int64_t element)
{
    sg_array x = sg_data_of(node->inputs[i]), y = sg_data_of(node);
    if (y.shape.rank > 0)
        x = sg_broadcast(&x, &y.shape);
    return sg_number_at(&x, element);
}

/* The worst input of one element of the result, or of any element if `element` is -1. */
static state worst_input(const sg_node *node, int64_t element)
{
    state worst = FINE;
    for (int i = 0; i < node->input_count; i++)
        worst = worse(worst, element < 0 ? worst_in(sg_data_of(node->inputs[i]))
                                         : state_of(operand(node, i, element)));
    return worst;
}

/* As in "log(-1)" or "log(-1), at element 5,". */
static sg_text describe(const sg_node *node, int64_t element)
{
    sg_text out = {"the result"};
    if (element < 0)
        return out;
    bool binary = node->input_count == 2;
    int length =
        snprintf(out.text, sizeof out.text, "%.60s(%.20s%s%.20s)", node->op->name,
                 sg_number_text('g', 6, operand(node, 0, element)).text, binary ? ", " : "",
                 binary ? sg_number_text('g', 6, operand(node, 1, element)).text : "");
    if (sg_data_of(node).shape.rank > 0)
        snprintf(out.text + length, sizeof out.text - length, ", at element %" PRId64 ",", element);
    return out;
}

/* A user's op has none, even if it has the name of a built-in op: it lives in the graph's memory.
 */
static const sg_causes *causes_of(const sg_node *node)
{
    static const sg_causes unknown;
    const sg_causes *causes = NULL;
    if (node->op->kind == &sg_tensor_kind)
        causes = ((const sg_tensor_op *)node->op)->causes;
    if (!causes && !sg_arena_holds(&node->graph->step, node->op))
        causes = sg_elementwise_causes(node->op->name);
    return causes ? causes : &unknown;
}

static const char *why(const sg_node *node, state made, state given, bool in_backward)
{
    const sg_causes *causes = causes_of(node);
    const char *own = in_backward        ? causes->gradient
                      : made == INFINITE ? causes->infinity
                                         : causes->nan;
    if (given == INFINITE && (!own || is_elementwise(node)))
        return "an input is infinite, and inf - inf, 0 * inf and inf / inf are undefined";
    if (own)
        return own;
    return made == INFINITE ? "it is too large for its type, and overflows"
                            : "the op is undefined for these inputs";
}

static const char *word_for(state s)
{
    return s == NOT_A_NUMBER ? "NaN" : "infinite";
}

bool sg_check_result(const sg_node *node)
{
    sg_array y = sg_data_of(node);
    state made = worst_in(y);
    bool each = is_elementwise(node);
    for (int64_t i = 0; made != FINE && i < (each ? sg_count(y) : 1); i++) {
        int64_t element = each ? i : -1;
        state here = each ? state_of(sg_number_at(&y, i)) : made;
        state given = here == FINE ? FINE : worst_input(node, element);
        if (here > given)
            return SG_FAIL(sg_call_of(node), "%s is %s: %s", describe(node, element).text,
                           word_for(here), why(node, here, given, false));
    }
    return true;
}

/* The first element whose local derivative is bad, to show in the message; or -1. */
static int64_t bad_derivative_element(const sg_node *node, const sg_step_edge *edge)
{
    for (int64_t i = 0; is_elementwise(node) && i < sg_count(edge->local); i++)
        if (!isfinite(sg_number_at(&edge->local, i)))
            return i;
    return -1;
}

bool sg_check_step(const sg_step *step)
{
    const sg_node *node = step->node;
    for (const sg_step_edge *edge = step->edges; edge < step->edges + step->edge_count; edge++) {
        state made = worst_in(edge->contribution);
        if (made == FINE)
            continue;
        state given = worse(worst_in(step->upstream), worst_input(node, -1));
        if (made <= given)
            continue;
        int64_t element = bad_derivative_element(node, edge);
        const char *label = edge->node->label;
        return SG_FAIL(
            sg_call_of(node), "in backward, %s gives input %d%s%.200s%s a gradient that is %s: %s",
            describe(node, element).text, edge->input, label ? " (" : "", label ? label : "",
            label ? ")" : "", word_for(made), why(node, made, given, true));
    }
    return true;
}
