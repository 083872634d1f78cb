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

/* An input, broadcast to the shape of the result. */
static sg_array operand_of(const sg_node *node, int i)
{
    sg_array x = sg_data_of(node->inputs[i]), y = sg_data_of(node);
    return y.shape.rank > 0 ? sg_broadcast(&x, &y.shape) : x;
}

static state worst_input(const sg_node *node)
{
    state worst = FINE;
    for (int i = 0; i < node->input_count; i++)
        worst = worse(worst, worst_in(sg_data_of(node->inputs[i])));
    return worst;
}

/* Returns the first element of an elementwise result that is worse than its own inputs, or -1. Each
 * read from a GPU waits for it, so the arrays are fetched whole. */
static int64_t find_new_fault(const sg_node *node, state *made, state *given)
{
    sg_array arrays[3] = {{0}}; /* the result, and the inputs */
    bool fetched = true;
    for (int k = 0; fetched && k <= node->input_count; k++) {
        sg_array x = k == 0 ? sg_data_of(node) : operand_of(node, k - 1);
        fetched = sg_fetch(sg_call_of(node), &x, &arrays[k]);
    }
    int64_t found = -1;
    for (int64_t i = 0; fetched && found < 0 && i < sg_count(arrays[0]); i++) {
        *made = state_of(sg_number_at(&arrays[0], i));
        *given = FINE;
        for (int k = 1; *made != FINE && k <= node->input_count; k++)
            *given = worse(*given, state_of(sg_number_at(&arrays[k], i)));
        found = *made > *given ? i : -1;
    }
    for (int k = 0; k < 3; k++)
        sg_array_free(arrays[k]);
    return found;
}

static sg_text operand_text(const sg_node *node, int i, int64_t element)
{
    sg_array x = operand_of(node, i);
    return sg_number_text('g', 6, sg_number_at(&x, element));
}

/* As in "log(-1)" or "log(-1), at element 5,". */
static sg_text describe(const sg_node *node, int64_t element)
{
    sg_text out = {"the result"};
    if (element < 0)
        return out;
    bool binary = node->input_count == 2;
    int length = snprintf(out.text, sizeof out.text, "%.60s(%.20s%s%.20s)", node->op->name,
                          operand_text(node, 0, element).text, binary ? ", " : "",
                          binary ? operand_text(node, 1, element).text : "");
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
    state made = worst_in(sg_data_of(node));
    if (made == FINE)
        return true;
    state given = is_elementwise(node) ? made : worst_input(node);
    int64_t element = is_elementwise(node) ? find_new_fault(node, &made, &given) : -1;
    return made <= given || SG_FAIL(sg_call_of(node), "%s is %s: %s", describe(node, element).text,
                                    word_for(made), why(node, made, given, false));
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
        state given = worse(worst_in(step->upstream), worst_input(node));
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
