/* microgpt on values. It reads one token at a time, and remembers its key and its value. */
#include <math.h>

#include "microgpt.h"

typedef struct {
    sg_value *keys[CONTEXT][WIDTH];
    sg_value *values[WIDTH][CONTEXT]; /* transposed, since attention sums over the tokens */
} cache;

static void linear(sg_value **y, int outputs, sg_value **weight, sg_value **x, int inputs)
{
    for (int i = 0; i < outputs; i++, weight += inputs)
        y[i] = sg_dot_of(weight, x, inputs);
}

static void add_linear(sg_value **sum, sg_value **weight, sg_value **x, int inputs)
{
    for (int i = 0; i < WIDTH; i++, weight += inputs)
        sum[i] = sg_add(sum[i], sg_dot_of(weight, x, inputs));
}

static void rms_norm(sg_value **y, sg_value **x)
{
    sg_value *rms = sg_sqrt(sg_add(sg_div(sg_dot_of(x, x, WIDTH), WIDTH), 1e-5));
    for (int i = 0; i < WIDTH; i++)
        y[i] = sg_div(x[i], rms);
}

/* Subtracting the largest number changes no result, and stops exp from overflowing. */
static void softmax(sg_value **x, int n)
{
    double largest = -INFINITY;
    for (int i = 0; i < n; i++)
        largest = fmax(largest, x[i]->data);
    for (int i = 0; i < n; i++)
        x[i] = sg_exp(sg_sub(x[i], largest));
    sg_value *total = sg_sum_of(x, n);
    for (int i = 0; i < n; i++)
        x[i] = sg_div(x[i], total);
}

static void attention(sg_value **y, model *m, sg_value **x, cache *c, int position)
{
    sg_value *query[WIDTH], *value[WIDTH], *weights[CONTEXT];
    linear(query, WIDTH, m->values[QUERY], x, WIDTH);
    linear(c->keys[position], WIDTH, m->values[KEY], x, WIDTH);
    linear(value, WIDTH, m->values[VALUE], x, WIDTH);
    for (int head = 0; head < WIDTH; head += HEAD_WIDTH) {
        for (int t = 0; t <= position; t++)
            weights[t] =
                sg_div(sg_dot_of(query + head, c->keys[t] + head, HEAD_WIDTH), sqrt(HEAD_WIDTH));
        softmax(weights, position + 1);
        for (int i = head; i < head + HEAD_WIDTH; i++) {
            c->values[i][position] = value[i];
            y[i] = sg_dot_of(weights, c->values[i], position + 1);
        }
    }
}

sg_value *loss_of_values(model *m, const int64_t *tokens, int n)
{
    cache c;
    sg_value *logs[CONTEXT];
    for (int64_t t = 0; t < n; t++) {
        sg_value *x[WIDTH], *normal[WIDTH], *hidden[HIDDEN], *probabilities[TOKENS];
        for (int i = 0; i < WIDTH; i++)
            x[i] = sg_add(m->values[TOKEN_TABLE][tokens[t] * WIDTH + i],
                          m->values[POSITION_TABLE][t * WIDTH + i]);
        rms_norm(x, x);

        rms_norm(normal, x);
        attention(hidden, m, normal, &c, (int)t);
        add_linear(x, m->values[MIX], hidden, WIDTH);

        rms_norm(normal, x);
        linear(hidden, HIDDEN, m->values[UP], normal, WIDTH);
        for (int i = 0; i < HIDDEN; i++)
            hidden[i] = sg_relu(hidden[i]);
        add_linear(x, m->values[DOWN], hidden, HIDDEN);

        linear(probabilities, TOKENS, m->values[LOGITS], x, WIDTH);
        softmax(probabilities, TOKENS);
        logs[t] = sg_log(probabilities[tokens[t + 1]]);
    }
    return sg_div(sg_sum_of(logs, n), -n);
}
