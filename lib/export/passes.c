/* What the two exported functions do, as work on a copy of the graph. The same code runs on the CPU
 * for the self-test, and on the recording device for the program. */
#include "export/export.h"
#include "nn/optimizer.h"

sg_text sg_port_name(int kind, int index)
{
    static const char *const names[] = {"input", "output", "target"};
    sg_text name = {"loss"};
    if (kind != SG_LOSS)
        snprintf(name.text, sizeof name.text, "%s_%d", names[kind], index);
    return name;
}

static sg_call call_in(const sg_graph_copy *c)
{
    return (sg_call){c->graph, c->program->call.site, c->program->call.name};
}

/* An array of the copy's device, under a name that the caller of the exported code can use. */
static bool named_array(const sg_graph_copy *c, sg_array *out, sg_storage storage,
                        const sg_array *like, const char *name)
{
    if (!sg_persistent_array(call_in(c), out, storage, like, name))
        return false;
    sg_export_buffer *b = sg_buffer_of(c->program, out);
    snprintf(b->name, sizeof b->name, "%.40s", name);
    return true;
}

static bool load_ports(sg_graph_copy *c, sg_exported *e, int kind)
{
    for (int i = 0; i < e->port_count[kind]; i++) {
        sg_port *port = &e->ports[kind][i];
        const sg_text name = sg_port_name(kind, i);
        sg_array given = sg_data_of(port->node);
        sg_tensor *copy = sg_start_op(c, port->node->label ? port->node->label : "given")
                              ? sg_copy_input(c, (sg_node *)port->node)
                              : NULL;
        if (!copy ||
            !(c->records ? named_array(c, &given, SG_ARGUMENT, &port->numbers, name.text)
                         : sg_host_copy(c->program, &port->numbers, &given)) ||
            !sg_copy(call_in(c), &copy->data, c->records ? &given : &port->numbers, SG_WRITE))
            return false;
        sg_comment(c, "%s, of shape %s", name.text, sg_shape_text(&given.shape).text);
    }
    return true;
}

/* Gives *x a temporary buffer of its own, unless it is one already. So it does not change when a
 * state or a parameter does. */
static bool make_temporary(const sg_graph_copy *c, sg_array *x)
{
    const sg_export_buffer *b = c->records ? sg_buffer_of(c->program, x) : NULL;
    if (b && b->storage == SG_TEMPORARY && b->address == (uintptr_t)x->data && sg_is_contiguous(x))
        return true;
    sg_array original = *x;
    if (!sg_start_op(c, "copy") ||
        !sg_allocate(call_in(c), SG_FOR_STEP, x, original.dtype, &original.shape))
        return false;
    sg_comment(c, "a contiguous copy of a result");
    return sg_copy(call_in(c), x, &original, SG_WRITE);
}

static bool compute_result(sg_graph_copy *c, const sg_node *node, sg_array *result)
{
    const sg_tensor *copy = sg_copy_of(c, (sg_node *)node);
    if (copy)
        *result = copy->data;
    return copy && make_temporary(c, result);
}

static bool store_port(const sg_graph_copy *c, sg_exported *e, int kind, int i,
                       const sg_array *result)
{
    sg_port *port = &e->ports[kind][i];
    const sg_text name = sg_port_name(kind, i);
    sg_array argument;
    if (!c->records)
        return sg_host_copy(c->program, port->numbers.data ? &e->second_loss : &port->numbers,
                            result);
    port->result = sg_buffer_of(c->program, result);
    if (!sg_start_op(c, "x") || !named_array(c, &argument, SG_ARGUMENT, &port->numbers, name.text))
        return false;
    sg_comment(c, "%s, of shape %s", name.text, sg_shape_text(&result->shape).text);
    return sg_copy(call_in(c), &argument, result, SG_WRITE);
}

static bool compute_next_states(sg_graph_copy *c, sg_array *next)
{
    for (int i = 0; c->options->state[i][0]; i++)
        if (!compute_result(c, c->options->state[i][1], &next[i]) ||
            !sg_copy_of(c, c->options->state[i][0]))
            return false;
    return true;
}

static bool advance_states(const sg_graph_copy *c, const sg_array *next)
{
    for (int i = 0; c->options->state[i][0]; i++) {
        if (!sg_start_op(c, "x") ||
            !sg_copy(call_in(c), &sg_copied(c, c->options->state[i][0])->data, &next[i], SG_WRITE))
            return false;
        sg_comment(c, "state %d, for the next call", i);
    }
    return true;
}

static bool run_pass(sg_graph_copy *c, sg_exported *e)
{
    sg_array outputs[SG_MOST_EXPORTED], next[SG_MOST_EXPORTED];
    int count = e->port_count[SG_OUTPUTS];
    c->is_training = c->graph->training = false;
    sg_forget_results(c);
    bool done = load_ports(c, e, SG_INPUTS);
    for (int i = 0; done && i < count; i++)
        done = compute_result(c, e->ports[SG_OUTPUTS][i].node, &outputs[i]);
    done = done && compute_next_states(c, next) && advance_states(c, next);
    for (int i = 0; done && i < count; i++)
        done = store_port(c, e, SG_OUTPUTS, i, &outputs[i]);
    return done;
}

static const char *name_in_program(const sg_graph_copy *c, const sg_array *x)
{
    return c->records ? sg_buffer_of(c->program, x)->name : "";
}

/* Starts the steps that give t a contribution. Its gradient is named after it. Views share a name,
 * so all but the first of their gradients also get a number. */
static bool start_gradient(const sg_graph_copy *c, sg_tensor *t)
{
    bool is_new = !((sg_tensor_body *)t)->grad_memory;
    if (!sg_start_op(c, "scratch") || !sg_open_grad(call_in(c), t))
        return false;
    if (!is_new || !c->records)
        return true;
    sg_export_buffer *data = sg_buffer_of(c->program, &t->data),
                     *grad = sg_buffer_of(c->program, &t->grad);
    char name[sizeof grad->name];
    snprintf(name, sizeof name, "grad_%.40s", data->name);
    if (data->has_grad)
        sg_name_buffer(c->program, grad, name);
    else
        snprintf(grad->name, sizeof grad->name, "%s", name);
    data->has_grad = true;
    return true;
}

/* This is sg_backward, with a comment for each contribution. */
static bool backward_pass(const sg_graph_copy *c, sg_tensor *loss)
{
    if (!loss->node.wants_grad)
        return SG_FAIL(c->program->call,
                       "the loss depends on no parameter that the optimizer updates");
    if (!sg_sort(&loss->node, call_in(c)) || !start_gradient(c, loss) ||
        !sg_add_grad(&loss->node, 1, call_in(c)))
        return false;
    sg_comment(c,
               "The backward pass starts. The derivative of the loss with respect to itself is 1.");
    const sg_list *order = &c->graph->order;
    for (int64_t at = order->count - 1; at >= 0; at--) {
        const sg_tensor *y = (const sg_tensor *)order->nodes[at];
        for (int i = 0; y->node.has_grad && y->node.op->backward && i < y->node.input_count; i++) {
            sg_tensor *x = (sg_tensor *)y->node.inputs[i];
            if (!sg_passes_grad(y, i))
                continue;
            if (!start_gradient(c, x) || !sg_pass_grad(y, i))
                return false;
            sg_comment(c, "%s %s, from %s, through input %d of the %s at %.300s\n%s",
                       name_in_program(c, &x->grad), sg_shape_text(&x->data.shape).text,
                       name_in_program(c, &y->grad), i, y->node.op->name,
                       y->node.site ? y->node.site : "an unknown line", y->node.op->formula);
        }
    }
    return true;
}

/* A running average of the optimizer, with the numbers that it has in the user's graph, if any. */
static bool copy_average(const sg_graph_copy *c, sg_array *out, const sg_node *param, void *numbers,
                         const char *name)
{
    sg_array average = sg_data_of(param), zeros;
    average.data = numbers;
    *out = zeros = sg_row_major(sg_program_alloc(c->program, sg_bytes_in(&average)), average.dtype,
                                &SG_SHAPE(sg_count(average)));
    return zeros.data &&
           (!numbers || sg_read_array(c->program->call, &average, average.dtype, zeros.data)) &&
           (!c->records || sg_persistent_array(call_in(c), out, SG_FIELD, &zeros, name));
}

static bool record_update(const sg_graph_copy *c, const sg_optimizer_rule *rule,
                          const sg_array a[5], const sg_param_update *u)
{
    enum { PARAM, GRAD, RATE, MEAN, SQUARE };
    sg_dtype type = u->dtype;
    const sg_array *decay = SG_NUMBER_OF(type, rule->weight_decay);
    if (!rule->adam)
        return sg_record(call_in(c), rule->momentum == 0 ? "sgd" : "sgd_with_momentum",
                         SG_ARRAYS(&a[PARAM], &a[GRAD], &a[RATE], decay, &a[MEAN],
                                   SG_NUMBER_OF(type, rule->momentum)),
                         SG_ADD);
    sg_array given = sg_row_major((double[]){u->correction1, u->correction2}, SG_F64, &SG_SHAPE(2)),
             corrections,
             first =
                 sg_row_major(sg_program_alloc(c->program, 2 * sizeof(double)), type, &given.shape);
    return first.data && sg_copy(call_in(c), &first, &given, SG_WRITE) &&
           sg_persistent_array(call_in(c), &corrections, SG_FIELD, &first, "corrections") &&
           sg_record(call_in(c), "adam",
                     SG_ARRAYS(&a[PARAM], &a[GRAD], &a[RATE], decay, &a[MEAN], &a[SQUARE],
                               &corrections, SG_NUMBER_OF(type, 1 - rule->beta1),
                               SG_NUMBER_OF(type, 1 - rule->beta2), SG_NUMBER_OF(type, rule->eps)),
                     SG_ADD);
}

/* The exported Adam advances its corrections itself, so it gets those of the step before. */
static bool update_param(const sg_graph_copy *c, int64_t index, const sg_array *rate)
{
    const sg_optimizer_body *opt = (const sg_optimizer_body *)c->options->optimizer;
    const sg_param_state *state = &opt->states[index];
    const sg_node *param = opt->graph->params.nodes[index];
    const sg_tensor *copy = sg_copied(c, param);
    sg_shape flat = SG_SHAPE(sg_count(copy->data));
    sg_array a[5] = {sg_reshaped(&copy->data, &flat), sg_reshaped(&copy->grad, &flat), *rate};
    if (!sg_start_op(c, "x") ||
        !copy_average(c, &a[3], param, state->mean, opt->adam ? "mean" : "velocity") ||
        !copy_average(c, &a[4], param, state->square, "square"))
        return false;
    sg_comment(c, "The optimizer step for %.200s", param->label ? param->label : "a parameter");
    double steps = (double)state->steps + !c->records;
    sg_optimizer_rule rule = sg_rule_of_optimizer(opt);
    sg_param_update u = {copy->data.dtype,
                         flat.dim[0],
                         a[0].data,
                         a[1].data,
                         a[3].data,
                         a[4].data,
                         1 - pow(rule.beta1, steps),
                         1 - pow(rule.beta2, steps)};
    return c->records ? record_update(c, &rule, a, &u)
                      : sg_kernels_for(call_in(c))->optimizer_step(call_in(c), &rule, &u, 1);
}

static bool is_reached(const sg_graph_copy *c, const sg_node *param)
{
    return sg_copied(c, param) && sg_copied(c, param)->node.has_grad;
}

/* The learning rate is a field, so that the caller can change it. */
static bool update_params(const sg_graph_copy *c)
{
    const sg_list *params = &c->program->call.graph->params;
    sg_array rate = sg_row_major(sg_program_alloc(c->program, sizeof(double)), SG_F32, &SG_SCALAR);
    for (int64_t i = 0; i < params->count; i++)
        if (is_reached(c, params->nodes[i]) && sg_data_of(params->nodes[i]).dtype == SG_F64)
            rate.dtype = SG_F64;
    const sg_array first = rate;
    if (!rate.data || !sg_fill(call_in(c), &rate, c->options->optimizer->lr) ||
        (c->records && !named_array(c, &rate, SG_FIELD, &first, "learning_rate")))
        return false;
    for (int64_t i = 0; i < params->count; i++)
        if (is_reached(c, params->nodes[i]) && !update_param(c, i, &rate))
            return false;
    return true;
}

static bool train_pass(sg_graph_copy *c, sg_exported *e)
{
    sg_node *root = e->options->loss;
    sg_array loss, next[SG_MOST_EXPORTED];
    c->is_training = true;
    c->graph->training = root->graph->training;
    sg_forget_results(c);
    return load_ports(c, e, SG_INPUTS) && load_ports(c, e, SG_TARGETS) &&
           compute_result(c, root, &loss) && compute_next_states(c, next) &&
           backward_pass(c, sg_copied(c, root)) && advance_states(c, next) && update_params(c) &&
           store_port(c, e, SG_LOSS, 0, &loss);
}

/* An error of a copy has gone to the handler already. The user's graph gets it too. */
static bool finish_copy(const sg_graph_copy *c, bool done)
{
    if (!done)
        sg_record_error(c->program->call,
                        sg_error(c->graph) ? sg_error(c->graph) : "out of memory");
    sg_graph_free(c->graph);
    return done;
}

bool sg_compute_expected(sg_exported *e)
{
    sg_graph_copy c;
    bool has_run = sg_start_copy(&c, e, false) && run_pass(&c, e);
    if (!finish_copy(&c, has_run))
        return false;
    return !e->program.trains ||
           finish_copy(&c, sg_start_copy(&c, e, false) && train_pass(&c, e) && train_pass(&c, e));
}

/* The training step comes first, because it decides which parameters are constants. */
bool sg_record_program(sg_exported *e)
{
    sg_program *p = &e->program;
    sg_graph_copy c;
    p->random_state[0] = (int64_t)p->call.graph->device->key;
    p->random_state[1] = (int64_t)p->call.graph->device->drawn;
    p->steps = &e->train;
    bool done = sg_start_copy(&c, e, true) && (!p->trains || train_pass(&c, e));
    p->steps = &e->run;
    return finish_copy(&c, done && run_pass(&c, e)) &&
           sg_plan_memory(p, (sg_steps *[]){&e->train, &e->run}, 2);
}
