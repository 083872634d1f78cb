/* An optimizer's private state, which follows the hyperparameters that users see. */
#ifndef SG_NN_OPTIMIZER_H
#define SG_NN_OPTIMIZER_H

#include "kernels/kernels.h"
#include "stepgrad/nn.h"
#include "tensor/state.h"

/* What the optimizer keeps for each parameter: the running averages of its gradient, and Adam's
 * step count. */
typedef struct sg_param_state {
    void *mean, *square;
    int64_t steps;
    bool excluded; /* by the optimizer's patterns */
} sg_param_state;

typedef struct sg_optimizer_body {
    sg_optimizer hyperparameters;
    sg_graph *graph;
    bool adam;
    const char *only, *except; /* patterns, or NULL */
    sg_param_state *states;    /* in the order of the graph's parameters */
    sg_param_update *updates;  /* space for the list that the kernel takes */
    int64_t capacity;
    sg_stateful stateful;
} sg_optimizer_body;

bool sg_check_hyperparameters(sg_call call, const sg_optimizer *s);

/* Applies the optimizer's patterns to the graph's current parameters. Call it before
 * sg_will_update. */
bool sg_choose_params(sg_call call, sg_optimizer_body *opt);

static inline sg_optimizer_rule sg_rule_of_optimizer(const sg_optimizer_body *opt)
{
    const sg_optimizer *h = &opt->hyperparameters;
    return (sg_optimizer_rule){opt->adam, h->lr,  h->momentum,    h->beta1,
                               h->beta2,  h->eps, h->weight_decay};
}

static inline bool sg_will_update(const sg_optimizer_body *opt, int64_t i)
{
    const sg_node *param = opt->graph->params.nodes[i];
    return (param->has_grad || (opt->hyperparameters.update_unreached && param->wants_grad)) &&
           !opt->states[i].excluded;
}

#endif
