/* For the finale of unit 5: your four new ops, as nodes beside those of tensor.h. The words of a
 * batch stand one after another, with a row for each token. A node has at most two inputs, so some
 * arrays travel together. */
#ifndef GPT_OPS_H
#define GPT_OPS_H

#include "attention.h"
#include "embedding.h"
#include "gate.h"
#include "layer_norm.h"
#include "tensor.h"

enum { HEADS = 4 };

static inline void embed_rule(Tensor *y)
{
    embed_backward(y->labels, y->grad, input(y, 0)->grad);
}

static inline Tensor *tensor_embed(Tensor *table, const int *ids, int n)
{
    Tensor *y = result(embed(table->data, ids, n), embed_rule, table, NULL);
    y->labels = ids;
    return y;
}

/* Of a row-major matrix. */
static inline Array row_as_vector(Array a, int i)
{
    return view(at(a, i, 0), SHAPE(a.shape.size[1]));
}

static inline void norm_rule(Tensor *y)
{
    Tensor *x = input(y, 0), *both = input(y, 1);
    layer_norm_backward(x->data, row_as_vector(both->data, 0), y->grad, x->grad,
                        row_as_vector(both->grad, 0), row_as_vector(both->grad, 1));
}

/* Row 0 of `both` is the gain, and row 1 is the bias. */
static inline Tensor *tensor_norm(Tensor *x, Tensor *both)
{
    Array gain = row_as_vector(both->data, 0), bias = row_as_vector(both->data, 1);
    return result(layer_norm(x->data, gain, bias), norm_rule, x, both);
}

/* A view of one word's rows, and of one of `parts` equal strips of the columns. */
static inline Array strip(Array a, int first, int count, int part, int parts)
{
    int width = a.shape.size[1] / parts;
    return transpose(rows(transpose(rows(a, first, count)), part * width, width));
}

/* The number of tokens in the word that starts at row `first`. Each word starts at position 0. */
static inline int word_length(const int *positions, int first, int n)
{
    int count = 1;
    while (first + count < n && positions[first + count] != 0)
        count++;
    return count;
}

typedef struct {
    Array q, k, v;
} Head;

static inline Head head_of(Array qkv, int first, int count, int head)
{
    return (Head){strip(qkv, first, count, head, 3 * HEADS),
                  strip(qkv, first, count, HEADS + head, 3 * HEADS),
                  strip(qkv, first, count, 2 * HEADS + head, 3 * HEADS)};
}

static inline void attention_rule(Tensor *y)
{
    Tensor *qkv = input(y, 0);
    for (int n = y->data.shape.size[0], first = 0, count; first < n; first += count) {
        count = word_length(y->labels, first, n);
        for (int head = 0; head < HEADS; head++) {
            Head h = head_of(qkv->data, first, count, head),
                 d = head_of(qkv->grad, first, count, head);
            attention_backward(h.q, h.k, h.v, strip(y->grad, first, count, head, HEADS), d.q, d.k,
                               d.v);
        }
    }
}

/* qkv holds q, k and v side by side. Each head of each word attends by itself. */
static inline Tensor *tensor_attention(Tensor *qkv, const int *positions)
{
    int n = qkv->data.shape.size[0];
    Tensor *y = result(zeros(SHAPE(n, qkv->data.shape.size[1] / 3)), attention_rule, qkv, NULL);
    y->labels = positions;
    for (int first = 0, count; first < n; first += count) {
        count = word_length(positions, first, n);
        for (int head = 0; head < HEADS; head++) {
            Head h = head_of(qkv->data, first, count, head);
            add_back(strip(y->data, first, count, head, HEADS), attention(h.q, h.k, h.v));
        }
    }
    return y;
}

/* The gate lives in the library, so its numbers pay a visit to a graph there. */
static inline sg_array for_library(Array a)
{
    return sg_view(a.data, SG_SHAPE(element_count(a.shape)));
}

static inline sg_graph *empty_graph(void)
{
    static sg_graph *g;
    if (!g)
        g = sg_graph_new();
    sg_graph_reset(g);
    return g;
}

static inline void add_from_library(Array total, sg_array more)
{
    float *numbers = zeros(total.shape).data;
    sg_read(more, SG_F32, numbers);
    for (int i = 0, count = element_count(total.shape); i < count; i++)
        total.data[i] += numbers[i];
}

static inline void gate_rule(Tensor *y)
{
    sg_graph *g = empty_graph();
    sg_tensor *a = sg_var(g, for_library(input(y, 0)->data), "a");
    sg_tensor *b = sg_var(g, for_library(input(y, 1)->data), "b");
    sg_backward_with(gate(a, b), for_library(y->grad));
    add_from_library(input(y, 0)->grad, a->grad);
    add_from_library(input(y, 1)->grad, b->grad);
}

static inline Tensor *tensor_gate(Tensor *a, Tensor *b)
{
    sg_graph *g = empty_graph();
    Array y = zeros(a->data.shape);
    sg_tensor *first = sg_const(g, for_library(a->data)),
              *second = sg_const(g, for_library(b->data));
    add_from_library(y, gate(first, second)->data);
    return result(y, gate_rule, a, b);
}

#endif
