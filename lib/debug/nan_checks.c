/* Finds the op that makes the first NaN or infinity. One that only passes a bad number on is not to
 * blame, and an infinity that came from another, as under a mask, is taken to be meant. */
#include "debug/hooks.h"

typedef enum { FINE, INFINITE, NOT_A_NUMBER } state; /* each worse than the last */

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
    sg_statistics survey = sg_statistics_of(&x);
    return survey.nans ? NOT_A_NUMBER : survey.infinities ? INFINITE : FINE;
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

/* Of what went into one element, or, for element -1, into any. */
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

static const char *why(const sg_node *node, state made, state given, bool in_backward)
{
    static const sg_causes unknown;
    const sg_causes *trouble = node->op->trouble;
    if (!trouble && node->op->kind == &sg_tensor_kind)
        trouble = ((const sg_tensor_op *)node->op)->causes;
    if (!trouble)
        trouble = &unknown;
    const char *own = in_backward        ? trouble->gradient
                      : made == INFINITE ? trouble->infinity
                                         : trouble->nan;
    if (given == INFINITE && (!own || is_elementwise(node)))
        return "an infinity went in, and inf - inf, 0 * inf and their like have no value";
    if (own)
        return own;
    return made == INFINITE ? "it is too large for its type, and overflows"
                            : "the op has no value for these inputs";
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
static int64_t steep_element(const sg_node *node, const sg_step_edge *edge)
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
        int64_t element = steep_element(node, edge);
        const char *label = edge->node->label;
        return SG_FAIL(
            sg_call_of(node), "in backward, %s gives input %d%s%.200s%s a gradient that is %s: %s",
            describe(node, element).text, edge->input, label ? " (" : "", label ? label : "",
            label ? ")" : "", word_for(made), why(node, made, given, true));
    }
    return true;
}
