/* All that an optimizer holds, behind the settings that users see. */
#ifndef SG_NN_OPTIMIZER_H
#define SG_NN_OPTIMIZER_H

#include "kernels/kernels.h"
#include "stepgrad/nn.h"
#include "tensor/state.h"

/* What is remembered of one parameter's past gradients. */
typedef struct sg_history {
    void *mean, *square;
    int64_t steps;
    bool left_out; /* by the optimizer's patterns */
} sg_history;

typedef struct sg_whole_optimizer {
    sg_optimizer settings;
    sg_graph *graph;
    bool adam;
    const char *only, *except; /* patterns, or NULL */
    sg_history *histories;     /* in the order of the graph's parameters */
    sg_param_update *updates;  /* room to list them for the kernel */
    int64_t capacity;
    sg_stateful keeper;
} sg_whole_optimizer;

/* Looks at the parameters that the graph has now. After that, sg_will_move can be asked. */
bool sg_choose_params(sg_call call, sg_whole_optimizer *opt);

static inline bool sg_will_move(const sg_whole_optimizer *opt, int64_t i)
{
    return opt->graph->params.nodes[i]->has_grad && !opt->histories[i].left_out;
}

#endif
