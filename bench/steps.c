/* Times one training step of each workload, and prints "NAME MICROSECONDS".
 * OMP_NUM_THREADS and STEPGRAD_DEVICE choose the threads and the device.
 *
 *     steps DATA_FOLDER WORKLOAD...
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "clock.h"
#include "support/moons.h"
#include "trainer.h"

static void fail(const char *subject, const char *problem)
{
    fprintf(stderr, "steps: %s: %s\n", subject, problem);
    exit(EXIT_FAILURE);
}

/* A round is a whole training run, which must end with micrograd's loss. */
static double time_moons(const char *name, moons_style style, const char *folder)
{
    enum { MOONS_ROUNDS = 20 }; /* the same number as for the baseline */
    moons_data data;
    if (!moons_load(&data, folder))
        fail(folder, "cannot read the moons files");
    double best = INFINITY, losses[MOONS_STEPS];
    for (int round = 0; round < MOONS_ROUNDS; round++) {
        double start = now();
        moons_train(&data, style, losses);
        best = fmin(best, (now() - start) / MOONS_STEPS);
        if (!(fabs(losses[MOONS_STEPS - 1] - data.expected[MOONS_STEPS - 1][1]) < 1e-9))
            fail(name, "the loss is not micrograd's");
    }
    return best;
}

static double time_steps(void *data, int count)
{
    trainer *t = data;
    sg_graph_wait(t->graph);
    double start = now();
    for (int i = 0; i < count; i++)
        trainer_step(t);
    sg_graph_wait(t->graph);
    return (now() - start) / count;
}

static double time_network(const char *name)
{
    trainer t;
    if (!trainer_start(&t, name))
        fail(name, "there is no such workload");
    double first_loss = sg_item(trainer_step(&t)), best = best_time(time_steps, &t);
    if (!(sg_item(trainer_step(&t)) < first_loss))
        fail(name, "the loss did not fall");
    sg_graph_free(t.graph);
    return best;
}

static double time_workload(const char *name, const char *folder)
{
    static const char *const moons[] = {
        [MOONS_OP_BY_OP] = "moons-ops", [MOONS_DOT] = "moons-dot", [MOONS_REPLAY] = "moons-replay"};
    for (size_t style = 0; style < sizeof moons / sizeof moons[0]; style++)
        if (strcmp(name, moons[style]) == 0)
            return time_moons(name, (moons_style)style, folder);
    return time_network(name);
}

int main(int argc, char **argv)
{
    if (argc < 3)
        fail("usage", "steps DATA_FOLDER moons-ops|moons-dot|moons-replay|NETWORK[-replay]...\n"
                      "A network is tiny, mlp, cnn or gpt.");
    for (int i = 2; i < argc; i++)
        printf("%s %.2f\n", argv[i], 1e6 * time_workload(argv[i], argv[1]));
    return 0;
}
