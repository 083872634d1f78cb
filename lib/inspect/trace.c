/* Backward, told line by line. The observer takes each step one input at a time, with the op's own
 * rule, so the gradients are the same to the bit.
 *
 *     y = tanh(#2) = 0.462117    y = tanh(x), dy/dx = 1 - y^2
 *         #2.grad += -0.537883 * 0.786448 = -0.423017    now -0.423017
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "scalar/value.h"
#include "stepgrad/inspect.h"
#include "tensor/tensor.h"

enum { MOST_INPUTS = 6, MOST_ELEMENTS = 6 }; /* that one line lists */

/* A node with no label goes by its place among the computed nodes. */
typedef struct {
    const sg_node *node;
    int64_t number;
} numbered;

typedef struct {
    sg_call call;
    FILE *file;
    numbered *nodes; /* sorted by address */
    size_t count;
} tracer;

static int by_address(const void *a, const void *b)
{
    uintptr_t x = (uintptr_t)((const numbered *)a)->node,
              y = (uintptr_t)((const numbered *)b)->node;
    return (x > y) - (x < y);
}

static bool is_plain_number(const sg_node *node)
{
    return node->op->role == SG_CONST && sg_data_of(node).shape.rank == 0;
}

static bool number_nodes(tracer *t)
{
    const sg_list *order = &t->call.graph->order;
    t->nodes = malloc(order->count * sizeof *t->nodes);
    if (!t->nodes)
        return SG_FAIL(t->call, "out of memory");
    for (int64_t i = 0; i < order->count; i++)
        if (!order->nodes[i]->label && !is_plain_number(order->nodes[i])) {
            t->nodes[t->count] = (numbered){order->nodes[i], (int64_t)t->count + 1};
            t->count++;
        }
    qsort(t->nodes, t->count, sizeof *t->nodes, by_address);
    return true;
}

static void put_number(const tracer *t, const char *before, double x)
{
    fprintf(t->file, "%s%s", before, sg_number_text('g', 6, x).text);
}

/* One number as itself, a few as a list, and many by their range. */
static void put_array(const tracer *t, const char *before, sg_array x)
{
    int64_t count = sg_count(x);
    if (x.shape.rank == 0) {
        put_number(t, before, sg_number_at(&x, 0));
        return;
    }
    fprintf(t->file, "%s%s [", before, sg_shape_text(&x.shape).text);
    double low = INFINITY, high = -INFINITY;
    for (int64_t i = 0; i < count; i++) {
        double element = sg_number_at(&x, i);
        low = element < low || isnan(element) ? element : low;
        high = element > high || isnan(element) ? element : high;
        if (count <= MOST_ELEMENTS)
            put_number(t, i ? " " : "", element);
    }
    if (count > MOST_ELEMENTS) {
        put_number(t, "from ", low);
        put_number(t, " to ", high);
    }
    fputc(']', t->file);
}

/* A label stays text: a control character in it could break the line, or drive the terminal. */
static void put_label(FILE *file, const char *label)
{
    for (const unsigned char *c = (const unsigned char *)label; *c; c++)
        if (c[0] == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0) /* the second set of them, in UTF-8 */
            fprintf(file, "\\u%04x", *++c);
        else
            fprintf(file, *c < ' ' || *c == 0x7f ? "\\x%02x" : "%c", *c);
}

static void put_name(const tracer *t, const char *before, const sg_node *node)
{
    const numbered *found =
        bsearch(&(numbered){.node = node}, t->nodes, t->count, sizeof *found, by_address);
    fputs(before, t->file);
    if (found)
        fprintf(t->file, "#%" PRId64, found->number);
    else if (node->label)
        put_label(t->file, node->label);
    else
        put_array(t, "", sg_data_of(node));
}

static void put_heading(const tracer *t, const sg_node *node)
{
    put_name(t, "", node);
    fprintf(t->file, " = %s(", node->op->name);
    for (int i = 0; i < node->input_count && i < MOST_INPUTS; i++)
        put_name(t, i ? ", " : "", node->inputs[i]);
    put_array(t, node->input_count > MOST_INPUTS ? ", ...) = " : ") = ", sg_data_of(node));
    fprintf(t->file, "    [%s]\n", node->op->formula);
}

/* upstream * local = contribution */
static bool trace_value_edge(const tracer *t, sg_value *y, int i)
{
    sg_chain_rule *chain = ((const sg_value_op *)y->node.op)->chain;
    sg_node *input = y->node.inputs[i];
    double contribution = chain(&y->node, i, y->grad);
    put_number(t, "", y->grad);
    put_number(t, " * ", chain(&y->node, i, 1));
    put_number(t, " = ", contribution);
    return input->op->kind->add_grad(input, contribution, t->call);
}

/* The contribution is written to one side first, to be seen by itself. */
static bool trace_tensor_edge(const tracer *t, const sg_tensor *y, int i)
{
    sg_array input = sg_data_of(y->node.inputs[i]), contribution;
    sg_scratch_reset(t->call.graph);
    if (!sg_scratch(t->call, &contribution, input.dtype, &input.shape) ||
        !((const sg_tensor_op *)y->node.op)
             ->backward(t->call, y, (sg_edge){i, &contribution, SG_WRITE}))
        return false;
    put_array(t, "", contribution);
    return sg_pass_grad(y, i);
}

static bool trace_step(sg_node *node, void *user)
{
    const tracer *t = user;
    sg_tensor *tensor = sg_as_tensor(node);
    put_heading(t, node);
    for (int i = 0; i < node->input_count; i++) {
        if (tensor ? !sg_passes_grad(tensor, i) : !node->inputs[i]->wants_grad)
            continue;
        put_name(t, "    ", node->inputs[i]);
        fputs(".grad += ", t->file);
        if (tensor ? !trace_tensor_edge(t, tensor, i) : !trace_value_edge(t, (sg_value *)node, i))
            return false;
        put_array(t, "    now ", sg_grad_of(node->inputs[i]));
        fputc('\n', t->file);
    }
    return true;
}

int sg_node_trace(sg_node *root, FILE *file, sg_site site)
{
    tracer t = {.call = sg_call_on(root, "trace", site), .file = file};
    if (!sg_usable(t.call, root) || !sg_given(t.call, file, "the file") ||
        !sg_visit(root, t.call) || !number_nodes(&t))
        return -1;
    sg_graph *g = root->graph;
    g->observer = trace_step;
    g->observer_user = &t;
    bool done = sg_backward_from_one(root, t.call);
    g->observer = NULL;
    free(t.nodes);
    if (done && (fflush(file) != 0 || ferror(file)))
        done = SG_FAIL(t.call, "cannot write: %s", strerror(errno));
    return done ? 0 : -1;
}
