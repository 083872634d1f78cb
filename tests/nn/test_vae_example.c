/* The model of examples/vae.c, trained from the same weights, images and noise as in PyTorch. */
#include "config.h" /* first, since it asks for the POSIX functions */

#define main example_main
int main(int argc, char **argv);
#include "../../examples/vae.c" /* NOLINT(bugprone-suspicious-include) */

#include "support/pytorch.h"

START_TEST(twenty_steps_of_the_vae_give_pytorchs_losses)
{
    vae net = vae_new(g, 2, 2, SG_F64);
    load_pytorch_weights("vae");
    sg_optimizer *opt = sg_adam(g, 0.01);
    for (int step = 0; step < TRAINING_STEPS; step++, sg_graph_reset(g)) {
        sg_tensor *noise = sg_slice(pytorch_tensor("vae", "noise"), 0, step, step + 1);
        sg_tensor *loss = loss_of(net, pytorch_tensor("vae", "images"), sg_squeeze(noise, 0));
        assert_training_step("vae", step, loss, opt);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    if (!READS_SAFETENSORS)
        exit(SKIPPED);
    tcase_add_test(tests, twenty_steps_of_the_vae_give_pytorchs_losses);
}
