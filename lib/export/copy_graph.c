/* Copies a graph, by applying the op of each node again to the copies of its inputs. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "export/export.h"
#include "nn/optimizer.h"
#include "runtime/names.h"
#include "runtime/values.h"
#include "tensor/vjp.h"

bool sg_start_copy(sg_graph_copy *c, sg_exported *e, bool records)
{
    sg_program *p = &e->program;
    *c = (sg_graph_copy){p, e->options, sg_graph_create(), records, .table.keys = &sg_pointer_keys};
    if (!c->graph || !sg_device_attach((sg_call){c->graph, p->call.site, p->call.name}))
        return false;
    c->graph->device->key = p->call.graph->device->key;
    c->graph->device->drawn = p->call.graph->device->drawn;
    return !records || sg_use_recorder(p, c->graph);
}

bool sg_start_op(const sg_graph_copy *c, const char *name)
{
    return !c->records || sg_start_heading(c->program, name);
}

void sg_comment(const sg_graph_copy *c, const char *format, ...)
{
    if (!c->records)
        return;
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    c->program->heading->comment = c->program->text.length;
    sg_emit_comment(&c->program->text, text, "\n     * ");
    sg_emit(&c->program->text, "%c", '\0');
}

bool sg_host_copy(sg_program *p, sg_array *out, const sg_array *x)
{
    *out = sg_row_major(sg_program_alloc(p, sg_bytes_in(x)), x->dtype, &x->shape);
    return out->data && sg_read_array(p->call, x, x->dtype, out->data);
}

sg_tensor *sg_copied(const sg_graph_copy *c, const sg_node *node)
{
    int64_t at = sg_hash_get(&c->table, node);
    return at < 0 ? NULL : (sg_tensor *)c->copies.nodes[at];
}

static sg_tensor *note_copy(sg_graph_copy *c, sg_node *node, sg_tensor *copy)
{
    sg_program *p = c->program;
    if (!copy || !sg_list_reserve(p->call, &p->memory, &c->originals) ||
        !sg_list_reserve(p->call, &p->memory, &c->copies))
        return NULL;
    if (!sg_hash_put(&c->table, &p->memory, node, c->copies.count))
        return sg_report_no_memory(p->call, sizeof(sg_node *));
    c->originals.nodes[c->originals.count++] = node;
    c->copies.nodes[c->copies.count++] = &copy->node;
    return copy;
}

static bool is_in(void *const *list, const sg_node *node)
{
    while (*list && *list != node)
        list++;
    return *list != NULL;
}

void sg_forget_results(sg_graph_copy *c)
{
    for (int64_t i = 0; i < c->originals.count; i++) {
        const sg_node *node = c->originals.nodes[i];
        if (node->op->role == SG_COMPUTED || is_in(c->options->inputs, node) ||
            is_in(c->options->targets, node))
            c->copies.nodes[i] = NULL;
        else if (c->copies.nodes[i])
            c->copies.nodes[i]->has_grad = false;
    }
}

static sg_tensor *blank_like(const sg_graph_copy *c, const sg_node *node, sg_role role)
{
    sg_array data = sg_data_of(node);
    c->graph->grad_enabled = false;
    return sg_tensor_blank((sg_call){c->graph, node->site, node->op->name}, role, data.dtype,
                           &data.shape);
}

sg_tensor *sg_copy_input(sg_graph_copy *c, sg_node *input)
{
    return note_copy(c, input, blank_like(c, input, SG_CONST));
}

/* passes.c has applied the optimizer's patterns. A parameter that it leaves out is a constant. */
static bool is_trained(const sg_graph_copy *c, const sg_node *leaf)
{
    const sg_optimizer_body *opt = (const sg_optimizer_body *)c->options->optimizer;
    if (!c->is_training || leaf->op->role != SG_PARAM || !leaf->wants_grad)
        return false;
    int64_t i = 0;
    while (leaf->graph->params.nodes[i] != leaf)
        i++;
    return !opt->states[i].excluded;
}

static const char *name_of(const sg_node *leaf)
{
    if (!sg_is_persistent(leaf->op))
        return NULL;
    for (const sg_name *name = leaf->graph->names; name; name = name->next)
        if (name->node == leaf)
            return name->text;
    return NULL;
}

/* `is_updated` says that an op changes the leaf, as batch norm changes its running averages. */
static sg_tensor *copy_leaf(sg_graph_copy *c, sg_node *leaf, bool is_updated)
{
    sg_program *p = c->program;
    sg_array data = sg_data_of(leaf), contents;
    sg_tensor *copy = blank_like(c, leaf, leaf->op->role);
    if (!copy || !sg_host_copy(p, &contents, &data))
        return NULL;
    copy->node.wants_grad = is_trained(c, leaf);
    if (!c->records)
        return sg_copy(p->call, &copy->data, &contents, SG_WRITE) ? note_copy(c, leaf, copy) : NULL;
    sg_export_buffer *b = sg_buffer_of(p, &copy->data);
    for (int i = 0; c->options->state[i][0]; i++)
        b->is_state |= c->options->state[i][0] == leaf;
    const char *name = name_of(leaf); /* sg_load_params finds it by this, whatever its label is */
    b->is_saved = (copy->node.wants_grad || is_updated) && name;
    b->storage = copy->node.wants_grad || is_updated || b->is_state ? SG_FIELD : SG_CONSTANT;
    b->contents = contents.data;
    b->label = name ? name : leaf->label;
    sg_name_buffer(p, b, b->label ? b->label : b->is_state ? "state" : "constant");
    return note_copy(c, leaf, copy);
}

static sg_tensor *copy_of_input(const sg_graph_copy *c, const sg_node *node, int i)
{
    return sg_copied(c, node->inputs[i]);
}

static sg_tensor *apply_again(sg_graph_copy *c, const sg_tensor *original)
{
    const sg_node *node = &original->node;
    const sg_tensor_op *op = (const sg_tensor_op *)node->op;
    sg_tensor *const *buffers = sg_attributes(original);
    for (int i = 0; i < op->buffer_count; i++)
        if (buffers[i] && !sg_copied(c, &buffers[i]->node) &&
            !copy_leaf(c, &buffers[i]->node, c->graph->training))
            return NULL;
    c->graph->grad_enabled = c->is_training && node->wants_grad;
    sg_tensor *y = sg_tensor_new(c->graph, op, node->input_count, buffers, node->site);
    for (int i = 0; y && i < op->buffer_count; i++)
        ((sg_tensor **)sg_attributes(y))[i] = sg_copied(c, (sg_node *)buffers[i]);
    for (int i = 0; y && i < node->input_count; i++)
        sg_connect(&y->node, (sg_node *)copy_of_input(c, node, i));
    return y ? sg_tensor_compute(y) : NULL;
}

static sg_tensor *joined_values(const sg_graph_copy *c, const sg_tensor *original)
{
    sg_site site = original->node.site;
    sg_tensor **values =
        sg_program_alloc(c->program, original->node.input_count * sizeof(sg_tensor *));
    for (int i = 0; values && i < original->node.input_count; i++)
        values[i] = copy_of_input(c, &original->node, i);
    sg_tensor *all = values ? OP(stack, values, original->node.input_count, 0) : NULL;
    return all ? OP(cast, OP(reshape, all, original->data.shape), original->data.dtype) : NULL;
}

/* The same op on tensors. An op on values has no kernels, so it is found by its name. */
static sg_tensor *as_tensor_op(const sg_graph_copy *c, const sg_node *node)
{
    const char *name = node->op->name;
    sg_site site = node->site;
    int n = node->input_count;
    sg_tensor *a = copy_of_input(c, node, 0), *b = copy_of_input(c, node, n - 1), *total = NULL;
    if (sg_tensor_op_like(node->op))
        return sg_tensor_apply(sg_tensor_op_like(node->op), (sg_tensor *[]){a, b}, n, NULL, site);
    if (strcmp(name, "detach") == 0)
        return OP(detach, a);
    if (strcmp(name, "scale") == 0)
        return OP(scale, b, a);
    if (strcmp(name, "to_value") == 0)
        return OP(reshape, OP(cast, a, SG_F64), SG_SCALAR);
    bool is_dot = node->op == &sg_dot_of_op; /* otherwise it is sum_of */
    for (int i = 0; i < (is_dot ? n / 2 : n); i++) {
        sg_tensor *term = copy_of_input(c, node, i);
        term = is_dot ? OP(mul, term, copy_of_input(c, node, n / 2 + i)) : term;
        total = i > 0 ? OP(add, total, term) : term;
    }
    return n == 1 ? OP(cast, total, SG_F64) : total;
}

/* As in: hidden_4 = linear(x_1, fc_weight_2, fc_bias_3), of shape (1, 16), from net.c:12 */
static void describe_op(const sg_graph_copy *c, const sg_node *node, const sg_tensor *y)
{
    enum { MOST_SHOWN = 4 };
    char inputs[MOST_SHOWN * 100 + 8] = "";
    for (int i = 0; i < node->input_count && i < MOST_SHOWN; i++) {
        const sg_array *x = &copy_of_input(c, node, i)->data;
        snprintf(strchr(inputs, 0), 100, "%s%.48s%s%.40s", i ? ", " : "",
                 sg_buffer_of(c->program, x)->name, x->shape.rank ? " " : "",
                 x->shape.rank ? sg_shape_text(&x->shape).text : "");
    }
    sg_comment(c, "%s%s%s = %s(%s%s)\n%.200s%sat %.300s", sg_buffer_of(c->program, &y->data)->name,
               y->data.shape.rank ? " " : "",
               y->data.shape.rank ? sg_shape_text(&y->data.shape).text : "", node->op->name, inputs,
               node->input_count > MOST_SHOWN ? ", ..." : "", node->label ? node->label : "",
               node->label ? ", " : "", node->site ? node->site : "an unknown line");
}

static sg_tensor *copy_result(sg_graph_copy *c, sg_node *node)
{
    if (sg_arena_holds(&node->graph->step, node->op)) {
        sg_refuse_export(c->program, sg_call_of(node),
                         "it is an op of your own, whose C code stepgrad cannot read");
        return NULL;
    }
    if (!sg_start_op(c, node->label ? node->label : node->op->name))
        return NULL;
    const sg_tensor *original = sg_as_tensor(node);
    c->graph->grad_enabled = c->is_training && node->wants_grad;
    sg_tensor *y = !original ? as_tensor_op(c, node)
                   : node->input_count > 0 && sg_as_value(node->inputs[0])
                       ? joined_values(c, original)
                       : apply_again(c, original);
    if (y && c->records)
        describe_op(c, node, y);
    return note_copy(c, node, y);
}

sg_tensor *sg_copy_of(sg_graph_copy *c, sg_node *root)
{
    if (!sg_sort(root, c->program->call))
        return NULL;
    const sg_list *order = &root->graph->order;
    for (int64_t i = 0; i < order->count; i++) {
        sg_node *node = order->nodes[i];
        if (sg_copied(c, node))
            continue;
        if (is_in(c->options->targets, node)) {
            sg_refuse_export(c->program, sg_call_of(node),
                             "it is a target, but an output or a state depends on it");
            return NULL;
        }
        if (!(node->op->role == SG_COMPUTED ? copy_result(c, node) : copy_leaf(c, node, false)))
            return NULL;
    }
    return sg_copied(c, root);
}
