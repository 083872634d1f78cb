/* Saves a workload's batch and initial parameters as NPY files, and prints the losses of its first
 * steps. same_losses.py takes the same steps in PyTorch.
 *
 *     losses WORKLOAD FOLDER STEPS
 */
#include <inttypes.h>
#include <stdlib.h>

#include "trainer.h"

static void save(const char *folder, const char *name, sg_array array)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.npy", folder, name);
    sg_save(path, array);
}

int main(int argc, char **argv)
{
    trainer t;
    if (argc != 4 || !trainer_start(&t, argv[1])) {
        fputs("usage: losses tiny|mlp|cnn|gpt FOLDER STEPS\n", stderr);
        return EXIT_FAILURE;
    }
    save(argv[2], "x", t.x->data);
    save(argv[2], "labels", t.labels->data);
    for (int64_t i = 0; i < sg_param_count(t.graph); i++) {
        char name[32];
        snprintf(name, sizeof name, "%" PRId64, i);
        save(argv[2], name, sg_as_tensor(sg_param_at(t.graph, i))->data);
    }
    for (long steps = strtol(argv[3], NULL, 10); steps > 0; steps--)
        printf("%.9g\n", sg_item(trainer_step(&t)));
    sg_graph_free(t.graph);
    return 0;
}
