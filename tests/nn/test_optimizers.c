/* SGD and Adam, on values and tensors. */
#include "support/reference.h"

static sg_optimizer *optimizer_for(const reference *c)
{
    const double *hyperparameter = c->arguments;
    bool adam = strcmp(c->name, "adam") == 0;
    sg_optimizer *opt = adam ? sg_adam(g, hyperparameter[0]) : sg_sgd(g, hyperparameter[0]);
    if (adam)
        opt->beta1 = hyperparameter[1], opt->beta2 = hyperparameter[2],
        opt->eps = hyperparameter[3];
    else
        opt->momentum = hyperparameter[1];
    opt->weight_decay = hyperparameter[c->argument_count - 1];
    return opt;
}

START_TEST(five_steps_agree_with_pytorch)
{
    const reference *c = reference_case("optimizers.txt", _i);
    sg_optimizer *opt = optimizer_for(c);
    sg_value *first = sg_param(g, *(double *)c->in[0].data, NULL);
    sg_tensor *wide = sg_param(g, c->in[0], NULL);
    sg_tensor *narrow = sg_param(g, sg_cast(wide, SG_F32)->data, NULL);
    for (int step = 0; step < c->in[1].shape.dim[0]; step++) {
        sg_tensor *grad = sg_const(g, sg_rows(c->in[1], step, 1));
        sg_zero_grad(g);
        sg_backward(sg_matmul(grad, sg_add(wide, sg_cast(narrow, SG_F64))));
        sg_backward(sg_mul(first, element_of(grad->data, 0)));
        ck_assert_int_eq(sg_update(opt), 0);
        sg_graph_reset(g);
    }
    assert_close(first->data, *(double *)c->out.data, 1e-14);
    assert_arrays(wide->data, c->out, 1e-14, c->where);
    assert_arrays(narrow->data, c->out, 1e-6, c->where);
}
END_TEST

START_TEST(adam_adds_epsilon_after_the_bias_correction)
{
    sg_value *p = sg_param(g, 0, "p");
    sg_backward(sg_mul(p, 1e-8));
    sg_update(sg_adam(g, 1e-3));
    assert_close(p->data, -0.0005, 1e-15);
}
END_TEST

/* After one gradient of 1, and n of 0, m = 0.5^(n + 1) and v = 0.1 * 0.9^n. Both are below the
 * normal floats long before the end, and m / sqrt(v) must go on being 0, not 0 / 0. */
START_TEST(adam_without_epsilon_survives_a_gradient_that_stops)
{
    sg_tensor *p = sg_param(g, sg_view((float[]){0}, SG_SHAPE(1)), "p");
    sg_optimizer *opt = sg_adam(g, 1);
    opt->beta1 = 0.5, opt->beta2 = 0.9, opt->eps = 0;
    double expected = 0;
    for (int n = 0; n < 1000; n++) {
        sg_graph_reset(g);
        sg_zero_grad(g);
        sg_backward(sg_mul(p, n == 0 ? 1 : 0));
        sg_update(opt);
        double m = pow(0.5, n + 1), v = 0.1 * pow(0.9, n);
        expected -= m / (1 - pow(0.5, n + 1)) / sqrt(v / (1 - pow(0.9, n + 1)));
    }
    assert_close(sg_item(p), expected, 1e-5);
}
END_TEST

START_TEST(a_parameter_that_backward_did_not_reach_is_left_alone)
{
    sg_value *v = sg_param(g, 1, "v");
    sg_tensor *t = sg_param(g, sg_view((double[]){1, 2}, SG_SHAPE(2)), "t");
    sg_value *used = sg_param(g, 1, "used");
    sg_optimizer *opt = sg_adam(g, 0.25);
    opt->eps = 0;
    sg_backward(sg_add(v, sg_to_value(sg_sum(t, 0))));
    sg_update(opt);

    opt->weight_decay = 0.5;
    sg_zero_grad(g);
    sg_backward(sg_mul(used, sg_detach(v)));
    sg_update(opt);
    assert_close(v->data, 0.75, 1e-15);
    assert_elements(t->data, 1e-15, 0.75, 1.75);
    assert_elements(t->grad, 0, 0, 0);
    assert_close(used->data, 1 - 0.25 * 0.5 - 0.25, 1e-15); /* this is its own first step */
}
END_TEST

/* With momentum 0.5, the velocity is 1 and then 0.5. A frozen parameter still does not move. */
START_TEST(an_option_updates_unreached_parameters_too)
{
    sg_value *v = sg_param(g, 1, "v"), *frozen = sg_param(g, 1, "frozen");
    sg_tensor *t = sg_param(g, sg_view((double[]){1, 2}, SG_SHAPE(2)), "t");
    sg_optimizer *opt = sg_sgd(g, 0.25);
    opt->momentum = 0.5;
    opt->update_unreached = true;
    sg_backward(sg_add(sg_add(v, frozen), sg_to_value(sg_sum(t, 0))));
    sg_update(opt);
    sg_freeze(g, "frozen", true);
    sg_zero_grad(g);
    assert_close(sg_clip_grad_norm(opt, 1), 0, 0);
    sg_update(opt);
    assert_close(v->data, 0.625, 0);
    assert_close(frozen->data, 0.75, 0);
    assert_elements(t->data, 0, 0.625, 1.625);
}
END_TEST

START_TEST(an_error_gives_the_name_of_a_parameter_and_not_its_label)
{
    sg_tensor *half = sg_param(g, sg_full(g, SG_SHAPE(2), SG_F16, 1)->data, "half");
    sg_backward(sg_sum(sg_cast(sg_label(half, "other"), SG_F32), 0));
    assert_error(sg_update(sg_sgd(g, 1)), "parameter \"half\" is float16");
}
END_TEST

START_TEST(parameters_and_momentum_can_be_added_later)
{
    sg_optimizer *opt = sg_sgd(g, 1);
    sg_value *early = sg_param(g, 0, "early");
    sg_backward(early);
    sg_update(opt);
    opt->momentum = 0.5;
    sg_update(opt);
    sg_value *late = sg_param(g, 0, "late");
    sg_backward(late);
    sg_update(opt);
    ck_assert(early->data == -1 - 1 - 1.5 && late->data == -1);
}
END_TEST

START_TEST(a_large_parameter_moves_in_every_element)
{
    sg_graph_threads(g, 3);
    sg_tensor *p = sg_param(g, sg_full(g, SG_SHAPE(100003), SG_F32, 1)->data, "p");
    sg_backward(sg_sum(p, 0));
    sg_update(sg_adam(g, 0.25));
    assert_arrays(p->data, sg_full(g, p->data.shape, SG_F32, 0.75)->data, 1e-7, SG_HERE);
}
END_TEST

START_TEST(an_infinite_parameter_with_no_gradient_stays_as_it_is)
{
    sg_tensor *p = sg_param(g, sg_view((float[]){-INFINITY, 0}, SG_SHAPE(2)), "p");
    sg_backward(sg_cross_entropy(p, I64(SG_SCALAR, 1)));
    sg_optimizer *sgd = sg_sgd(g, 1);
    sg_update(sgd);
    sgd->momentum = 0.9;
    sg_update(sgd);
    sg_update(sg_adam(g, 1));
    assert_elements(p->data, 0, -INFINITY, 0);
}
END_TEST

START_TEST(a_failed_optimizer_step_changes_nothing)
{
    assert_error(!sg_sgd(g, -0.1), "lr is -0.1");
    sg_value *p = sg_param(g, 1, "p");
    sg_optimizer *opt = sg_adam(g, 0.1);
    sg_backward(p);
    opt->beta2 = 1;
    assert_error(sg_update(opt), "beta2 is 1, and must be at least 0 and below 1");
    opt->beta2 = 0.9, opt->lr = NAN;
    assert_error(sg_update(opt), "lr is nan");
    opt->lr = 0.1;
    sg_backward(sg_param(g, sg_full(g, SG_SCALAR, SG_F16, 1)->data, "half"));
    assert_error(sg_update(opt), "\"half\" is float16");
    ck_assert_double_eq(p->data, 1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, five_steps_agree_with_pytorch, 0, reference_count("optimizers.txt"));
    tcase_add_test(tests, adam_adds_epsilon_after_the_bias_correction);
    tcase_add_test(tests, adam_without_epsilon_survives_a_gradient_that_stops);
    tcase_add_test(tests, a_parameter_that_backward_did_not_reach_is_left_alone);
    tcase_add_test(tests, an_option_updates_unreached_parameters_too);
    tcase_add_test(tests, an_error_gives_the_name_of_a_parameter_and_not_its_label);
    tcase_add_test(tests, parameters_and_momentum_can_be_added_later);
    tcase_add_test(tests, a_large_parameter_moves_in_every_element);
    tcase_add_test(tests, an_infinite_parameter_with_no_gradient_stays_as_it_is);
    tcase_add_test(tests, a_failed_optimizer_step_changes_nothing);
}
