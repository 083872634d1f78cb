/* The model of examples/lstm.c, trained from the same weights and data as in PyTorch. */
#include "config.h" /* first, since it asks for the POSIX functions */

#define main example_main
int main(int argc, char **argv);
#include "../../examples/lstm.c" /* NOLINT(bugprone-suspicious-include) */

#include "support/pytorch.h"

/* Truncated backpropagation through windows of 5 steps. */
static void assert_twenty_steps(const char *name, forecaster net, bool has_cell_state)
{
    load_pytorch_weights(name);
    sg_optimizer *opt = sg_adam(g, 0.01);
    sg_tensor *h = NULL, *c = NULL;
    for (int step = 0, t = 0; step < TRAINING_STEPS; step++, t += 5) {
        sg_tensor *series = pytorch_tensor(name, "series");
        sg_tensor *y = predict(net, sg_slice(series, 1, t, t + 5), &h, has_cell_state ? &c : NULL);
        assert_training_step(name, step, sg_mse(y, sg_slice(series, 1, t + 1, t + 6)), opt);
        sg_graph_reset_except(g, &h, &c);
    }
}

START_TEST(twenty_steps_of_the_lstm_give_pytorchs_losses)
{
    assert_twenty_steps("lstm_forecaster", forecaster_new(g, 4, SG_F64), true);
}
END_TEST

START_TEST(twenty_steps_of_a_gru_give_pytorchs_losses)
{
    forecaster net;
    net.recurrent = sg_gru_layer(g, "recurrent", 1, 4, .dtype = SG_F64);
    net.output = sg_linear_layer(g, "output", 4, 1, .dtype = SG_F64);
    assert_twenty_steps("gru_forecaster", net, false);
}
END_TEST

void add_tests(TCase *tests)
{
    if (!READS_SAFETENSORS)
        exit(SKIPPED);
    tcase_add_test(tests, twenty_steps_of_the_lstm_give_pytorchs_losses);
    tcase_add_test(tests, twenty_steps_of_a_gru_give_pytorchs_losses);
}
