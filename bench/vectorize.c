/* Times a training step of three graphs of values, replayed as they are and after sg_vectorize. It
 * prints "NAME MICROSECONDS", also for the call of sg_vectorize itself.
 *
 *     vectorize DATA_FOLDER
 */
#include <stdlib.h>

#include "clock.h"
#include "support/fits.h"
#include "support/moons.h"

static sg_graph *g;
static sg_optimizer *opt;

static double time_steps(void *root, int count)
{
    double start = now();
    for (int i = 0; i < count; i++) {
        sg_forward((sg_value *)root);
        sg_zero_grad(g);
        sg_backward((sg_value *)root);
        sg_update(opt);
    }
    return (now() - start) / count;
}

static void compare(const char *name, sg_value *loss)
{
    double start = now(), first_loss = loss->data;
    sg_value *fast = sg_vectorize(loss);
    printf("%s-vectorizing %.2f\n", name, 1e6 * (now() - start));
    opt = sg_sgd(g, 1e-4);
    printf("%s-vectorized %.2f\n", name, 1e6 * best_time(time_steps, fast));
    sg_forward(fast);
    sg_forward(loss);
    if (!(fast->data < first_loss && fabs(fast->data - loss->data) < 1e-12)) {
        fprintf(stderr, "vectorize: %s: the loss did not fall, or the two losses differ\n", name);
        exit(EXIT_FAILURE);
    }
    printf("%s-replayed %.2f\n", name, 1e6 * best_time(time_steps, loss));
    sg_graph_free(g);
}

int main(int argc, char **argv)
{
    static moons_data data;
    if (argc != 2 || !moons_load(&data, argv[1])) {
        fputs("usage: vectorize DATA_FOLDER, which has the moons files\n", stderr);
        return EXIT_FAILURE;
    }
    sg_value *w[MOONS_WEIGHTS];
    g = sg_graph_new();
    for (int i = 0; i < MOONS_WEIGHTS; i++)
        w[i] = sg_param(g, data.weights[i], NULL);
    compare("moons-ops", moons_loss(g, w, &data, MOONS_OP_BY_OP));
    g = sg_graph_new();
    compare("ode", ode_loss(g, 200, 10));
    g = sg_graph_new();
    compare("mixture", mixture_loss(g, 2000));
    return 0;
}
