/* Mistakes with which a program runs, but its model, or a part of it, learns nothing. */
#include <string.h>

#include "debug/hooks.h"
#include "tensor/state.h"

enum { IDLE_STEPS = 10 }; /* fewer steps may be a short experiment */

/* A user's op may have the name of a built-in one, but it lives in the graph's memory. */
static bool is_built_in(const sg_node *node, const char *name)
{
    return strcmp(node->op->name, name) == 0 && !sg_arena_holds(&node->graph->step, node->op);
}

static bool check_classes(const sg_node *loss)
{
    sg_shape logits = sg_data_of(loss->inputs[0]).shape;
    return logits.dim[logits.rank - 1] != 1 ||
           SG_FAIL(sg_call_of(loss),
                   "logits of shape %s have only one class, so the loss is always 0: give each "
                   "class its own logit, or use sg_binary_cross_entropy",
                   sg_shape_text(&logits).text);
}

void sg_note_missing_name(sg_graph *g, const char *name)
{
    snprintf(g->debugger->learning.missing_name, SG_LONGEST_COMPARED + 1, "%s", name);
}

/* A program may look for a bias that is optional, so a name that was not found proves nothing by
 * itself. But the graph may have a bias for this very weight: "fc.bias" for "fc.weight", or, with
 * other kinds of names, a vector whose name differs by a typing mistake. */
static const char *intended_bias(const sg_node *weight, const char *missing)
{
    const char *label = weight->label ? weight->label : "";
    size_t length = strlen(label), suffix = strlen("weight");
    if (length >= suffix && strcmp(label + length - suffix, "weight") == 0) {
        for (const sg_name *name = weight->graph->names; name; name = name->next)
            if (strncmp(name->text, label, length - suffix) == 0 &&
                strcmp(name->text + length - suffix, "bias") == 0)
                return name->text;
        return NULL;
    }
    const sg_name *nearest = sg_nearest_name(weight->graph, missing);
    if (!nearest || nearest->node == weight || sg_edit_distance(missing, nearest->text) > 2)
        return NULL;
    sg_shape bias = sg_data_of(nearest->node).shape;
    bool fits = bias.rank == 1 && bias.dim[0] == sg_data_of(weight).shape.dim[0];
    return fits ? nearest->text : NULL;
}

/* These ops have the inputs x and weight, and then the bias if it is not NULL. */
static bool check_bias_found(const sg_node *node)
{
    const char *missing = node->graph->debugger->learning.missing_name;
    if (!missing[0] || node->input_count != 2 ||
        !(is_built_in(node, "linear") || is_built_in(node, "conv2d") ||
          is_built_in(node, "layer_norm") || is_built_in(node, "batch_norm")))
        return true;
    const char *bias = intended_bias(node->inputs[1], missing);
    return !bias || SG_FAIL(sg_call_of(node),
                            "the bias is NULL, and sg_find_param did not find \"%s\". The graph "
                            "has \"%s\". Use sg_tensor_named, which reports a wrong name",
                            missing, bias);
}

bool sg_check_op_can_learn(const sg_node *node)
{
    return is_built_in(node, "cross_entropy") ? check_classes(node) : check_bias_found(node);
}

void sg_note_zero_grad(sg_graph *g)
{
    for (int64_t i = 0; i < g->params.count; i++)
        g->debugger->learning.cleared |= g->params.nodes[i]->has_grad;
}

static bool has_optimizer(const sg_graph *g)
{
    for (const sg_stateful *s = g->device->statefuls; s; s = s->next)
        if (strcmp(s->kind, "sgd") == 0 || strcmp(s->kind, "adam") == 0)
            return true;
    return false;
}

bool sg_check_learning_at_backward(sg_call call)
{
    const sg_graph *g = call.graph;
    sg_learning_checks *learning = &g->debugger->learning;
    if (learning->has_learnt)
        return true;
    bool unused = learning->cleared && !learning->optimizer && has_optimizer(g);
    sg_array root = sg_data_of(g->order.nodes[g->order.count - 1]);
    sg_statistics loss = sg_statistics_of(&root);
    learning->zero_loss = loss.low == 0 && loss.high == 0;
    learning->had_backward = true;
    learning->cleared = false;
    return !unused || ++learning->unused_passes != IDLE_STEPS ||
           SG_FAIL(call,
                   "the gradients of %d backward passes have been cleared, and the optimizer has "
                   "used none of them: call sg_update in every step",
                   IDLE_STEPS);
}

/* Why this update has no gradient to follow, or NULL if it has one. Gradients of 0 are right if the
 * loss is 0. */
static const char *why_no_gradient(const sg_graph *g, sg_update_plan plan)
{
    const sg_learning_checks *learning = &g->debugger->learning;
    if (!learning->had_backward && plan.count == 0) /* sg_set_grads needs no backward pass */
        return "call sg_backward on the loss in every step";
    if (plan.count == 0 && learning->cleared)
        return "sg_zero_grad has cleared it: call sg_zero_grad, then sg_backward, then sg_update";
    if (plan.count == 0)
        return "the backward pass reaches none of the optimizer's parameters. A weight must be an "
               "sg_param that is not frozen, detached or left out by a pattern";
    if (sg_all_grads_zero(g) && !learning->zero_loss)
        return "every gradient is exactly 0. Perhaps all weights start at 0, or the loss comes "
               "from an op whose derivative is 0, such as sg_less or a softmax of one number";
    return NULL;
}

/* Once anything has been learnt, an update that changes nothing may be intended. */
bool sg_check_learning_at_update(sg_call call, sg_update_plan plan)
{
    sg_learning_checks *learning = &call.graph->debugger->learning;
    if (learning->has_learnt)
        return true;
    if (learning->had_backward && call.graph->params.count == 0)
        return SG_FAIL(call, "the graph has no parameters, so nothing can be learnt: make the "
                             "weights with sg_param, since an optimizer does not change an sg_var");
    const char *cause = why_no_gradient(call.graph, plan);
    learning->has_learnt = !cause && call.graph->had_lr;
    if (!learning->optimizer)
        learning->optimizer = plan.optimizer;
    if (learning->has_learnt || plan.optimizer != learning->optimizer ||
        ++learning->idle_updates != IDLE_STEPS)
        return true;
    if (cause)
        return SG_FAIL(call, "%d updates have had no gradient to follow: %s", IDLE_STEPS, cause);
    return SG_FAIL(call,
                   "%d updates have changed nothing, because the learning rate is 0. In C, a "
                   "division of integers such as 1 / 100 gives 0",
                   IDLE_STEPS);
}
