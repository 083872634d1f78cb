/* Trains a GRU to remove the noise from a sine wave, and exports it for a microcontroller. The
 * exported code takes one sample at a time, and can go on training the last layer. */
#include <stepgrad.h>

#include "signal.h"

enum { HIDDEN = 16, BATCH = 16, LENGTH = 64, STEPS = 300 };

static void train(sg_graph *g, sg_layer *gru, sg_layer *head)
{
    sg_optimizer *opt = sg_adam(g, 0);
    static float noisy[BATCH][LENGTH], clean[BATCH][LENGTH];
    for (int step = 1; step <= STEPS; step++, sg_graph_reset(g)) {
        for (int b = 0; b < BATCH; b++) {
            wave w = {(float)(7 * sg_random(g)), (float)(0.15 + 0.2 * sg_random(g)),
                      (uint32_t)(1e9 * sg_random(g))};
            for (int t = 0; t < LENGTH; t++) {
                noisy[b][t] = next_noisy_sample(&w);
                clean[b][t] = clean_sample(&w, 0);
            }
        }
        sg_tensor *x = sg_const(g, sg_view(noisy[0], SG_SHAPE(BATCH, LENGTH, 1)));
        sg_tensor *y = sg_apply(head, sg_recur(gru, x, NULL, NULL));
        sg_tensor *loss = sg_mse(y, sg_const(g, sg_view(clean[0], y->data.shape)));
        sg_zero_grad(g);
        sg_backward(loss);
        opt->lr = 0.03 * sg_cosine_schedule(step, STEPS);
        sg_update(opt);
        if (step % 100 == 0)
            printf("step %d, loss %.4f\n", step, sg_item(loss));
    }
}

int main(int argc, char **argv)
{
    sg_graph *g = sg_graph_new();
    sg_layer *gru = sg_gru_layer(g, "gru", 1, HIDDEN),
             *head = sg_linear_layer(g, "head", HIDDEN, 1);
    train(g, gru, head);

    /* The graph of one step. The numbers in its leaves are the first state, and the self-test. */
    sg_freeze(g, "gru.", true);
    sg_tensor *x = sg_label(sg_full(g, SG_SHAPE(1, 1, 1), SG_F32, 0.5), "sample");
    sg_tensor *target = sg_full(g, x->data.shape, SG_F32, 1);
    sg_tensor *h = sg_full(g, SG_SHAPE(1, HIDDEN), SG_F32, 0), *next_h = h;
    sg_tensor *y = sg_apply(head, sg_recur(gru, x, &next_h, NULL));
    sg_export(argc > 1 ? argv[1] : "denoiser", .inputs = {x}, .outputs = {y},
              .state = {{h, next_h}}, .loss = sg_mse(y, target), .targets = {target},
              .optimizer = sg_adam(g, 0.01), .report = stdout);
    sg_graph_free(g);
    return 0;
}
