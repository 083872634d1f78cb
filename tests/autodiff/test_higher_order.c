/* Losses that contain derivatives, against PyTorch. The input of a case holds its seeds. */
#include "config.h" /* first, since it asks for the POSIX functions */

#define main example_main
int main(int argc, char **argv);
#include "../../examples/burgers.c" /* NOLINT(bugprone-suspicious-include) */

#include "support/reference.h"
#include "support/scrambled.h"

static sg_tensor *input_of(const reference *c, int i, sg_shape shape)
{
    return variable(scrambled(g, shape, (int64_t)element_of(c->in[0], i)));
}

/* The graph is built for each step if _i is 0, and is replayed if it is 1. */
START_TEST(steps_on_burgers_equation_give_pytorchs_losses)
{
    const reference *c = reference_case("higher_order.txt", 0);
    solver net = solver_new(g, SG_F64);
    scramble_params(g);
    sg_optimizer *opt = sg_adam(g, 1e-3);
    sg_tensor *x = input_of(c, 0, SG_SHAPE(POINTS, 1)), *t = input_of(c, 1, SG_SHAPE(POINTS, 1));
    sg_tensor *loss = equation_loss(net, x, t);
    for (int step = 0; step < sg_count(c->out); step++) {
        if (_i == 0)
            loss = equation_loss(net, x, t);
        else
            sg_forward(loss);
        ck_assert_double_eq_tol(sg_item(loss), element_of(c->out, step), 1e-12);
        sg_zero_grad(g);
        sg_backward(loss);
        sg_update(opt);
    }
}
END_TEST

START_TEST(a_gradient_penalty_gives_pytorchs_gradients)
{
    const reference *c = reference_case("higher_order.txt", 1);
    sg_layer *convs[2];
    for (int i = 0; i < 2; i++)
        convs[i] = sg_conv_layer(g, NULL, 2 + i, 3 + i, SG_SHAPE(4 - i, 4 - i), .dtype = SG_F64,
                                 .stride = SG_SHAPE(2), .padding = SG_SHAPE(1));
    sg_layer *head = sg_linear_layer(g, NULL, 16, 1, .dtype = SG_F64);
    scramble_params(g);
    sg_tensor *images = input_of(c, 0, SG_SHAPE(3, 2, 8, 8)), *h = images;
    for (int i = 0; i < 2; i++)
        h = sg_leaky_relu(sg_apply(convs[i], h), 0.2);
    sg_tensor *scores = sg_apply(head, sg_reshape(h, SG_SHAPE(3, -1)));
    sg_tensor *slopes = sg_reshape(sg_derivative(sg_sum(scores, SG_ALL), images), SG_SHAPE(3, -1));
    sg_tensor *penalty = sg_mean(sg_square(sg_sub(sg_sqrt(sg_sum(sg_square(slopes), 1)), 1)), 0);
    sg_backward(sg_add(sg_mean(scores, SG_ALL), sg_mul(penalty, 10)));

    sg_array grads = sg_array_new(SG_F64, SG_SHAPE(sg_flat_count(g)));
    sg_get_grads(g, grads);
    assert_arrays(grads, c->out, 1e-13, c->where);
    sg_array_free(grads);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, steps_on_burgers_equation_give_pytorchs_losses, 0, 2);
    tcase_add_test(tests, a_gradient_penalty_gives_pytorchs_gradients);
}
