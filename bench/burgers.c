/* One training step of examples/burgers.c, on the loss of its equation. With "losses" it prints
 * five losses in float64. Otherwise it prints the microseconds of a step in float32. */
#include "config.h"

#include <string.h>

#define main example_main
int main(int argc, char **argv);
#include "../examples/burgers.c" /* NOLINT(bugprone-suspicious-include) */
#undef main

#include "clock.h"
#include "support/scrambled.h"

typedef struct {
    sg_graph *g;
    solver net;
    sg_optimizer *opt;
    sg_tensor *x, *t;
} training;

static double take_step(const training *run)
{
    sg_graph_reset(run->g);
    sg_tensor *x = sg_var(run->g, run->x->data, NULL), *t = sg_var(run->g, run->t->data, NULL);
    sg_tensor *loss = equation_loss(run->net, x, t);
    sg_zero_grad(run->g);
    sg_backward(loss);
    sg_update(run->opt);
    return sg_item(loss);
}

static double time_steps(void *run, int count)
{
    double start = now();
    for (int i = 0; i < count; i++)
        take_step(run);
    return (now() - start) / count;
}

int main(int argc, char **argv)
{
    bool prints_losses = argc > 1 && strcmp(argv[1], "losses") == 0;
    sg_dtype type = prints_losses ? SG_F64 : SG_F32;
    sg_graph *g = sg_graph_new();
    training run = {g, solver_new(g, type), .opt = sg_adam(g, 1e-3)};
    scramble_params(g);
    run.x = sg_buffer(g, sg_cast(scrambled(g, SG_SHAPE(POINTS, 1), 10), type)->data, NULL);
    run.t = sg_buffer(g, sg_cast(scrambled(g, SG_SHAPE(POINTS, 1), 30), type)->data, NULL);
    for (int step = 0; prints_losses && step < 5; step++)
        printf("%.17g\n", take_step(&run));
    if (!prints_losses)
        printf("%.1f\n", 1e6 * best_time(time_steps, &run));
    sg_graph_free(g);
    return 0;
}
