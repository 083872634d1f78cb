/* The LSTM and the GRU. A recurrent layer reads a sequence one step at a time, and keeps a hidden
 * state h of what it has read. A gate is a sigmoid, whose values from 0 to 1 say how much of each
 * number to keep.
 *
 * Each step is built from ordinary ops. So backpropagation through time needs no code here: it is
 * the usual backward pass over a long graph.
 *
 * As in PyTorch, the matrices of all the gates are stacked in one weight for the input and one for
 * the state. Both cells start from these two projections, of shape (batch, gates * hidden):
 *
 *     a = x W_ih^T + b_ih        b = h W_hh^T + b_hh
 */
#include "nn/layer.h"
#include "stepgrad/elementwise.h"
#include "tensor/optional.h"

enum { WEIGHT_IH, WEIGHT_HH, BIAS_IH, BIAS_HH };
enum { GRU_GATES = 3, LSTM_GATES = 4 };

typedef struct {
    sg_tensor *h, *c; /* (batch, hidden). Only an LSTM has the cell state c. */
} recurrent_state;

/* Part i of an axis 1 that is made of parts of this size. It is a view. Its backward adds to only
 * that part of the gradient, so the cost of one step does not depend on the number of steps. */
static sg_tensor *chunk_of(sg_tensor *x, int64_t i, int64_t size, sg_site site)
{
    return sg_tensor_slice(x, 1, i * size, (i + 1) * size, site);
}

/* a + b holds the input gate i, the forget gate f, the candidate g and the output gate o:
 *
 *     c = sigmoid(f) c + sigmoid(i) tanh(g)        h = sigmoid(o) tanh(c)
 */
static recurrent_state lstm_cell(sg_tensor *a, sg_tensor *b, recurrent_state s, sg_site site)
{
    int64_t hidden = s.h->data.shape.dim[1];
    sg_tensor *sum = sg_tensor_add(a, b, site);
    sg_tensor *input = sg_tensor_sigmoid(chunk_of(sum, 0, hidden, site), site);
    sg_tensor *forget = sg_tensor_sigmoid(chunk_of(sum, 1, hidden, site), site);
    sg_tensor *candidate = sg_tensor_tanh(chunk_of(sum, 2, hidden, site), site);
    sg_tensor *output = sg_tensor_sigmoid(chunk_of(sum, 3, hidden, site), site);
    sg_tensor *kept = sg_tensor_mul(forget, s.c, site);
    s.c = sg_tensor_add(kept, sg_tensor_mul(input, candidate, site), site);
    s.h = sg_tensor_mul(output, sg_tensor_tanh(s.c, site), site);
    return s;
}

/* a and b each hold a part of the reset gate r, the update gate z and the candidate n:
 *
 *     r = sigmoid(a_r + b_r)    z = sigmoid(a_z + b_z)    n = tanh(a_n + r b_n)
 *     h = (1 - z) n + z h = n + z (h - n)
 */
static recurrent_state gru_cell(sg_tensor *a, sg_tensor *b, recurrent_state s, sg_site site)
{
    int64_t hidden = s.h->data.shape.dim[1];
    sg_tensor *sum = sg_tensor_add(a, b, site);
    sg_tensor *reset = sg_tensor_sigmoid(chunk_of(sum, 0, hidden, site), site);
    sg_tensor *update = sg_tensor_sigmoid(chunk_of(sum, 1, hidden, site), site);
    sg_tensor *recalled = sg_tensor_mul(reset, chunk_of(b, 2, hidden, site), site);
    sg_tensor *n =
        sg_tensor_tanh(sg_tensor_add(chunk_of(a, 2, hidden, site), recalled, site), site);
    s.h = sg_tensor_add(n, sg_tensor_mul(update, sg_tensor_sub(s.h, n, site), site), site);
    return s;
}

/* The input of a step does not depend on the state, so one large product projects all the steps. */
static sg_tensor *unroll(sg_call call, const sg_layer_body *layer, sg_tensor *x, recurrent_state *s)
{
    sg_site site = call.site;
    int64_t batch = x->data.shape.dim[0], steps = x->data.shape.dim[1];
    int64_t hidden = s->h->data.shape.dim[1], width = layer->gates * hidden;
    sg_tensor *projected = sg_tensor_linear(x, layer->params.weight, layer->params.bias, site);
    if (!projected || steps == 0)
        return sg_tensor_slice(projected, 2, 0, hidden, site);
    projected = sg_tensor_reshape(projected, SG_SHAPE(batch, steps * width), site);
    sg_tensor **outputs = sg_alloc(call, &call.graph->step, steps * sizeof(sg_tensor *));
    if (!outputs)
        return NULL;
    for (int64_t t = 0; t < steps; t++) {
        sg_tensor *a = chunk_of(projected, t, width, site);
        sg_tensor *b =
            sg_tensor_linear(s->h, layer->leaves[WEIGHT_HH], layer->leaves[BIAS_HH], site);
        *s = layer->gates == LSTM_GATES ? lstm_cell(a, b, *s, site) : gru_cell(a, b, *s, site);
        outputs[t] = s->h;
        if (!s->h)
            return NULL;
    }
    sg_tensor *joined = steps == 1 ? s->h : sg_tensor_concat(outputs, steps, 1, site);
    return sg_tensor_reshape(joined, SG_SHAPE(batch, steps, hidden), site);
}

static bool check_recurrent_call(sg_call call, const sg_layer_body *layer, sg_tensor *x,
                                 sg_tensor **h, sg_tensor **c)
{
    if (!sg_not_null(call, layer, "the layer") || !sg_check_node(call, (sg_node *)x))
        return false;
    if (!layer->gates)
        return SG_FAIL(call, "this layer is not an LSTM or a GRU: use sg_apply");
    if (layer->gates == GRU_GATES && c)
        return SG_FAIL(call, "a GRU has no cell state, so pass NULL in place of &c");
    if (layer->gates == LSTM_GATES && (h || c) && (!h || !c || h == c))
        return SG_FAIL(call, "an LSTM has two states: pass both &h and &c, or NULL for both");
    const sg_shape *shape = &x->data.shape;
    int64_t inputs = layer->leaves[WEIGHT_IH]->data.shape.dim[1];
    if (shape->rank != 3 || shape->dim[2] != inputs)
        return SG_FAIL(call, "the input is %s, and must be (batch, steps, %" PRId64 ")",
                       sg_shape_text(shape).text, inputs);
    return sg_check_optional(call, layer->params.weight, x, "the layer");
}

/* Returns the state that the caller gave, or zeros if there is none. */
static sg_tensor *first_state(sg_call call, const sg_layer_body *layer, const sg_tensor *x,
                              sg_tensor **given, const char *what)
{
    sg_tensor *state = given ? *given : NULL;
    sg_shape shape = SG_SHAPE(x->data.shape.dim[0], layer->leaves[WEIGHT_HH]->data.shape.dim[1]);
    if (!sg_check_optional(call, state, x, what))
        return NULL;
    if (!state)
        return sg_tensor_full(call.graph, shape, x->data.dtype, 0, call.site);
    if (sg_same_shape(&state->data.shape, &shape))
        return state;
    sg_report(call, "%s is %s, and must be (batch, hidden), which is %s. Set it to NULL for zeros",
              what, sg_shape_text(&state->data.shape).text, sg_shape_text(&shape).text);
    return NULL;
}

sg_tensor *sg_layer_recur(sg_layer *layer, sg_tensor *x, sg_tensor **h, sg_tensor **c, sg_site site)
{
    sg_call call = sg_call_on((sg_node *)x, "recur", site);
    const sg_layer_body *body = (const sg_layer_body *)layer;
    if (!check_recurrent_call(call, body, x, h, c))
        return NULL;
    recurrent_state state = {first_state(call, body, x, h, "the state h"), NULL};
    if (!state.h)
        return NULL;
    if (body->gates == LSTM_GATES) {
        state.c = first_state(call, body, x, c, "the state c");
        if (!state.c)
            return NULL;
    }
    sg_tensor *y = unroll(call, body, x, &state);
    if (y && h)
        *h = state.h;
    if (y && c)
        *c = state.c;
    return y;
}

static sg_layer *recurrent_layer(sg_call call, const char *name, int gates, int64_t inputs,
                                 int64_t hidden, sg_layer_options options)
{
    if (hidden < 1 || hidden > INT32_MAX) {
        sg_report(call, "the hidden size is %" PRId64 ", and must be at least 1 and below 2^31",
                  hidden);
        return NULL;
    }
    sg_draw draw = sg_initial_weights((double)hidden);
    int64_t rows = gates * hidden;
    const sg_leaf_spec specs[SG_MAX_LAYER_LEAVES] = {
        [WEIGHT_IH] = {"weight_ih_l0", SG_PARAM, .shape = SG_SHAPE(rows, inputs), .draw = draw},
        [WEIGHT_HH] = {"weight_hh_l0", SG_PARAM, .shape = SG_SHAPE(rows, hidden), .draw = draw},
        [BIAS_IH] = {options.no_bias ? NULL : "bias_ih_l0", SG_PARAM, .shape = SG_SHAPE(rows),
                     .draw = draw},
        [BIAS_HH] = {options.no_bias ? NULL : "bias_hh_l0", SG_PARAM, .shape = SG_SHAPE(rows),
                     .draw = draw},
    };
    sg_layer *layer =
        sg_make_layer(call, name, (sg_layer_body){.gates = gates}, options.dtype, specs);
    if (layer)
        layer->bias = ((sg_layer_body *)layer)->leaves[BIAS_IH];
    return layer;
}

sg_layer *sg_layer_lstm(sg_graph *g, const char *name, int64_t inputs, int64_t hidden,
                        sg_layer_options options, sg_site site)
{
    return recurrent_layer((sg_call){g, site, "lstm_layer"}, name, LSTM_GATES, inputs, hidden,
                           options);
}

sg_layer *sg_layer_gru(sg_graph *g, const char *name, int64_t inputs, int64_t hidden,
                       sg_layer_options options, sg_site site)
{
    return recurrent_layer((sg_call){g, site, "gru_layer"}, name, GRU_GATES, inputs, hidden,
                           options);
}
