/* An optimizer moves each parameter against its gradient. This file manages the optimizer's state.
 * The update rules are in kernels/optimizer_rules.h. */
#include "nn/optimizer.h"

#include "nn/pattern.h"
#include "runtime/names.h"
#include "tensor/tensor.h"

typedef sg_optimizer_body optimizer;

static bool visit_state(void *owner, sg_state_visitor *visitor);

static bool check_range(sg_call call, const char *name, double x, double limit)
{
    return (x >= 0 && x < limit) ||
           SG_FAIL(call, "%s is %s, and must be at least 0 and %s", name,
                   sg_number_text('g', 6, x).text, limit == 1 ? "below 1" : "finite");
}

bool sg_check_hyperparameters(sg_call call, const sg_optimizer *s)
{
    return check_range(call, "lr", s->lr, INFINITY) &&
           check_range(call, "momentum", s->momentum, INFINITY) &&
           check_range(call, "beta1", s->beta1, 1) && check_range(call, "beta2", s->beta2, 1) &&
           check_range(call, "eps", s->eps, INFINITY) &&
           check_range(call, "weight_decay", s->weight_decay, INFINITY);
}

static sg_optimizer *optimizer_new(sg_call call, double lr, bool adam)
{
    sg_optimizer hyperparameters = {.lr = lr, .beta1 = 0.9, .beta2 = 0.999, .eps = 1e-8};
    if (!sg_not_null(call, call.graph, "the graph") ||
        !sg_check_hyperparameters(call, &hyperparameters))
        return NULL;
    optimizer *opt = sg_alloc(call, &call.graph->persistent, sizeof *opt);
    if (!opt)
        return NULL;
    *opt = (optimizer){.hyperparameters = hyperparameters, .graph = call.graph, .adam = adam};
    call.graph->had_lr |= lr > 0;
    opt->stateful = (sg_stateful){adam ? "adam" : "sgd", opt, visit_state, NULL};
    sg_add_stateful(call.graph, &opt->stateful);
    return (sg_optimizer *)opt;
}

sg_optimizer *sg_optimizer_sgd(sg_graph *g, double lr, sg_site site)
{
    return optimizer_new((sg_call){g, site, "sgd"}, lr, false);
}

sg_optimizer *sg_optimizer_adam(sg_graph *g, double lr, sg_site site)
{
    return optimizer_new((sg_call){g, site, "adam"}, lr, true);
}

/* Parameters may be added to the graph at any time. */
static bool reserve(sg_call call, optimizer *opt)
{
    if (opt->graph->params.count <= opt->capacity)
        return true;
    int64_t capacity = opt->graph->params.count + opt->capacity;
    sg_param_state *states = sg_alloc(call, &opt->graph->persistent, capacity * sizeof *states);
    sg_param_update *updates =
        states ? sg_alloc(call, &opt->graph->persistent, capacity * sizeof *updates) : NULL;
    if (!updates)
        return false;
    for (int64_t i = 0; i < capacity; i++)
        states[i] = i < opt->capacity ? opt->states[i] : (sg_param_state){0};
    opt->states = states;
    opt->updates = updates;
    opt->capacity = capacity;
    return true;
}

/* Allocates a running average of zeros in the shape of `param`, unless *average already has one. */
static bool allocate_average(sg_call call, sg_node *param, void **average)
{
    if (*average)
        return true;
    sg_tensor *t = sg_as_tensor(param);
    if (!t) {
        double *zero = *average = sg_alloc(call, &call.graph->persistent, sizeof *zero);
        if (zero)
            *zero = 0;
        return zero != NULL;
    }
    sg_array zeros;
    if (!sg_allocate(call, SG_PERSISTENT, &zeros, t->data.dtype, &t->data.shape))
        return false;
    *average = zeros.data;
    return sg_fill(call, &zeros, 0);
}

static int set_pattern(sg_optimizer *opt, bool only, const char *pattern, sg_site site)
{
    optimizer *body = (optimizer *)opt;
    sg_call call = {body ? body->graph : NULL, site, only ? "optimizer_only" : "optimizer_except"};
    if (!sg_not_null(call, body, "the optimizer") ||
        (pattern && !(pattern = sg_copy_text(call, &call.graph->persistent, pattern))))
        return -1;
    *(only ? &body->only : &body->except) = pattern;
    return 0;
}

int sg_optimizer_only_at(sg_optimizer *opt, const char *pattern, sg_site site)
{
    return set_pattern(opt, true, pattern, site);
}

int sg_optimizer_except_at(sg_optimizer *opt, const char *pattern, sg_site site)
{
    return set_pattern(opt, false, pattern, site);
}

bool sg_choose_params(sg_call call, sg_optimizer_body *opt)
{
    if (!reserve(call, opt) || !sg_check_pattern(call, opt->only) ||
        !sg_check_pattern(call, opt->except))
        return false;
    int64_t i = 0;
    for (const sg_name *name = opt->graph->names; name; name = name->next) {
        if (name->node->op->role != SG_PARAM)
            continue;
        opt->states[i].excluded = (opt->only && !sg_matches(opt->only, name->text)) ||
                                  (opt->except && sg_matches(opt->except, name->text));
        const sg_tensor *t = sg_will_update(opt, i++) ? sg_as_tensor(name->node) : NULL;
        if (t && !sg_is_arithmetic(t->data.dtype))
            return SG_FAIL(call,
                           "parameter \"%s\" is %s, and only float32 and float64 can be "
                           "trained: keep it in one of those, and use sg_cast",
                           name->text, sg_dtype_name(t->data.dtype));
    }
    return true;
}

/* Everything that can fail is done here, before any parameter changes. */
static bool prepare(sg_call call, optimizer *opt)
{
    if (!sg_check_hyperparameters(call, &opt->hyperparameters) || !sg_choose_params(call, opt))
        return false;
    for (int64_t i = 0; i < opt->graph->params.count; i++) {
        sg_node *param = opt->graph->params.nodes[i];
        if (!sg_will_update(opt, i))
            continue;
        sg_param_state *state = &opt->states[i];
        bool needs_mean = opt->adam || opt->hyperparameters.momentum != 0;
        sg_tensor *unreached = param->op->kind && !param->has_grad ? (sg_tensor *)param : NULL;
        if (unreached && !(sg_open_grad(call, unreached) && sg_fill(call, &unreached->grad, 0)))
            return false;
        if ((needs_mean && !allocate_average(call, param, &state->mean)) ||
            (opt->adam && !allocate_average(call, param, &state->square)))
            return false;
    }
    return true;
}

static sg_param_update update_for(const optimizer *opt, const sg_param_state *state,
                                  sg_param_update entry)
{
    if (opt->adam) {
        entry.correction1 = 1 - pow(opt->hyperparameters.beta1, (double)state->steps);
        entry.correction2 = 1 - pow(opt->hyperparameters.beta2, (double)state->steps);
    }
    return entry;
}

enum { VALUES_AT_ONCE = 256 };

/* Values that have taken the same number of steps are copied into arrays, updated on the host like
 * one tensor, and copied back. `chosen` has their indices. */
static bool update_values(sg_call call, const optimizer *opt, const sg_optimizer_rule *rule,
                          const int64_t *chosen, int count)
{
    double data[VALUES_AT_ONCE], grad[VALUES_AT_ONCE], mean[VALUES_AT_ONCE], square[VALUES_AT_ONCE];
    for (int k = 0; k < count; k++) {
        const sg_value *value = (sg_value *)opt->graph->params.nodes[chosen[k]];
        const sg_param_state *state = &opt->states[chosen[k]];
        data[k] = value->data, grad[k] = value->grad;
        mean[k] = state->mean ? *(double *)state->mean : 0;
        square[k] = state->square ? *(double *)state->square : 0;
    }
    sg_param_update entry = update_for(opt, &opt->states[chosen[0]],
                                       (sg_param_update){.dtype = SG_F64,
                                                         .count = count,
                                                         .data = data,
                                                         .grad = grad,
                                                         .mean = mean,
                                                         .square = square});
    if (!call.graph->device->host_kernels->optimizer_step(call, rule, &entry, 1))
        return false;
    for (int k = 0; k < count; k++) {
        const sg_param_state *state = &opt->states[chosen[k]];
        ((sg_value *)opt->graph->params.nodes[chosen[k]])->data = data[k];
        if (state->mean)
            *(double *)state->mean = mean[k];
        if (state->square)
            *(double *)state->square = square[k];
    }
    return true;
}

/* One kernel call updates all the tensors. */
static bool update(sg_call call, optimizer *opt)
{
    sg_optimizer_rule rule = sg_rule_of_optimizer(opt);
    int64_t tensors = 0, chosen[VALUES_AT_ONCE];
    int values = 0;
    for (int64_t i = 0; i < opt->graph->params.count; i++) {
        sg_node *param = opt->graph->params.nodes[i];
        sg_param_state *state = &opt->states[i];
        if (!sg_will_update(opt, i))
            continue;
        state->steps += opt->adam;
        sg_leaf_changed(param);
        if (param->op->kind) {
            const sg_tensor *t = (sg_tensor *)param;
            opt->updates[tensors++] = update_for(opt, state,
                                                 (sg_param_update){.dtype = t->data.dtype,
                                                                   .count = sg_count(t->data),
                                                                   .data = t->data.data,
                                                                   .grad = t->grad.data,
                                                                   .mean = state->mean,
                                                                   .square = state->square});
            continue;
        }
        if (values == VALUES_AT_ONCE ||
            (values > 0 && opt->states[chosen[0]].steps != state->steps)) {
            if (!update_values(call, opt, &rule, chosen, values))
                return false;
            values = 0;
        }
        chosen[values++] = i;
    }
    return sg_kernels_for(call)->optimizer_step(call, &rule, opt->updates, tensors) &&
           (values == 0 || update_values(call, opt, &rule, chosen, values));
}

static bool call_hook(sg_call call, optimizer *opt)
{
    opt->graph->had_lr |= opt->hyperparameters.lr > 0;
    sg_update_plan plan = {.optimizer = opt};
    for (int64_t i = 0; i < opt->graph->params.count; i++)
        plan.count += sg_will_update(opt, i);
    return opt->graph->hooks->before_update(call, plan);
}

int sg_optimizer_update(sg_optimizer *opt, sg_site site)
{
    optimizer *body = (optimizer *)opt;
    sg_call call = {body ? body->graph : NULL, site, "update"};
    if (!sg_not_null(call, body, "the optimizer") || sg_error(call.graph) || !prepare(call, body))
        return -1;
    return (!call.graph->hooks || call_hook(call, body)) && update(call, body) ? 0 : -1;
}

static bool visit_average(sg_state_visitor *visitor, const char *name, const sg_name *param,
                          void **average)
{
    if (visitor->will_load(visitor, name, param->text) &&
        !allocate_average(visitor->call, param->node, average))
        return false;
    sg_array like_param = sg_data_of(param->node);
    like_param.data = *average;
    return !*average ||
           visitor->visit(visitor, (sg_state_entry){name, param->text, like_param, true, 0});
}

static bool visit_param_state(sg_state_visitor *visitor, const optimizer *opt, const sg_name *param,
                              sg_param_state *state)
{
    sg_state_entry steps = {"steps", param->text, sg_array_of_one(&state->steps, SG_I64), true,
                            INT64_MAX};
    return visit_average(visitor, "mean", param, &state->mean) &&
           (!opt->adam || (visit_average(visitor, "square", param, &state->square) &&
                           (!state->square || visitor->visit(visitor, steps))));
}

/* The state dict, for a checkpoint. It includes the hyperparameters, because a program may change
 * them during training. */
static bool visit_state(void *owner, sg_state_visitor *visitor)
{
    optimizer *opt = owner;
    sg_optimizer *s = &opt->hyperparameters;
    static const char *const names[] = {"lr", "momentum", "beta1", "beta2", "eps", "weight_decay"};
    double *values[] = {&s->lr, &s->momentum, &s->beta1, &s->beta2, &s->eps, &s->weight_decay};
    bool ok = reserve(visitor->call, opt);
    for (size_t i = 0; ok && i < sizeof names / sizeof names[0]; i++)
        ok = visitor->visit(visitor, (sg_state_entry){.name = names[i],
                                                      .array = sg_array_of_one(values[i], SG_F64)});
    const sg_list *params = &opt->graph->params;
    int64_t i = 0;
    for (const sg_name *name = opt->graph->names; ok && i < params->count; name = name->next)
        if (name->node == params->nodes[i]) /* and not a buffer */
            ok = visit_param_state(visitor, opt, name, &opt->states[i++]);
    return ok;
}
