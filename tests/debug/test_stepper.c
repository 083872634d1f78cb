/* Backward, one node at a time. */
#include "support/harness.h"

static void assert_edge(const sg_step_edge *edge, const void *node, double local, double share,
                        double total)
{
    ck_assert_ptr_eq(edge->node, node);
    ck_assert_double_eq(sg_element(edge->local, 0), local);
    ck_assert_double_eq(sg_element(edge->contribution, 0), share);
    ck_assert_double_eq(sg_element(edge->total, 0), total);
}

START_TEST(a_step_has_the_node_the_rule_and_each_edge)
{
    sg_value *a = sg_var(g, 3, "a"), *b = sg_mul(a, a), *y = sg_mul(5, b);
    sg_stepper *s = sg_stepper_new(y);
    const sg_step *step = sg_stepper_next(s);
    ck_assert(step->number == 1 && step->count == 2 && step->node == &y->node);
    ck_assert(step->edge_count == 1 && step->edges[0].input == 1 && a->grad == 0);
    assert_contains(step->rule, "dy/db = a");
    assert_contains(step->site, __FILE__);
    assert_edge(&step->edges[0], b, 5, 5, 5);

    step = sg_stepper_next(s);
    ck_assert(sg_element(step->upstream, 0) == 5 && step->edge_count == 2);
    assert_edge(&step->edges[0], a, 3, 15, 15);
    assert_edge(&step->edges[1], a, 3, 15, 30);
    FILE *file = capture();
    sg_stepper_print(s, file);
    assert_contains(captured(file), "a.grad += 5 * 3 = 15    now 30\n");
    ck_assert(!sg_stepper_next(s) && !sg_stepper_next(s) && a->grad == 30);
    sg_stepper_free(s);
}
END_TEST

START_TEST(nodes_behind_a_detach_get_no_step)
{
    sg_value *x = sg_var(g, 2, "x");
    sg_stepper *s = sg_stepper_new(sg_mul(x, sg_detach(sg_exp(x))));
    ck_assert_int_eq(sg_stepper_next(s)->count, 1);
    sg_stepper_free(s);
}
END_TEST

static const sg_step_edge *edges_of(sg_tensor *y)
{
    static sg_stepper *s;
    sg_stepper_free(s);
    s = sg_stepper_new(sg_sum(y, SG_ALL));
    sg_stepper_next(s);
    return sg_stepper_next(s)->edges;
}

START_TEST(a_broadcast_gradient_tells_the_axes_that_it_was_summed_over)
{
    sg_tensor *a = F64(SG_SHAPE(2, 1), 1, 2), *b = F64(SG_SHAPE(3), 10, 20, 30);
    const sg_step_edge *edges = edges_of(sg_mul(a, b));
    ck_assert(edges[0].summed_axes == 2 && edges[1].summed_axes == 1);
    assert_elements(edges[0].local, 0, 10, 20, 30, 10, 20, 30);
    assert_elements(edges[0].contribution, 0, 60, 60);

    edges = edges_of(sg_matmul(ones(SG_SHAPE(5, 4, 2, 3)), ones(SG_SHAPE(4, 3, 1))));
    ck_assert(edges[0].summed_axes == 0 && edges[1].summed_axes == 1);
    ck_assert(!sg_array_ok(edges[0].local));
    edges = edges_of(sg_linear(ones(SG_SHAPE(5, 4, 3)), ones(SG_SHAPE(2, 3)), ones(SG_SHAPE(2))));
    ck_assert(edges[0].summed_axes == 0 && edges[1].summed_axes == 0 && edges[2].summed_axes == 3);
}
END_TEST

/* Values and tensors, with nodes that are used twice, on top of gradients that are there already.
 */
START_TEST(wandering_back_and_forth_ends_on_the_bits_of_backward)
{
    sg_value *a = sg_var(g, 0.7, "a");
    sg_tensor *w = variable(sg_randn(g, SG_SHAPE(70, 70), SG_F32));
    sg_tensor *h =
        sg_tanh(sg_mul(sg_matmul(w, sg_transpose(w, 0, 1)), sg_to_tensor(&a, SG_SCALAR, SG_F32)));
    sg_value *y = sg_mul(sg_to_value(sg_mean(sg_mul(h, sg_softmax(h, 0)), SG_ALL)), sg_sin(a));
    sg_backward(y), sg_backward(y);
    double da = a->grad;
    sg_tensor *dw = sg_const(g, w->grad);

    sg_zero_grad(g);
    sg_backward(y);
    sg_stepper *s = sg_stepper_new(y);
    ck_assert_ptr_null(sg_stepper_back(s));
    for (const sg_step *step; (step = sg_stepper_next(s));) {
        int64_t number = step->number;
        step = sg_stepper_back(s);
        ck_assert_int_eq(step ? step->number : 0, number - 1);
        sg_stepper_next(s);
    }
    sg_stepper_free(s);
    ck_assert_double_eq(a->grad, da);
    assert_arrays(w->grad, dw->data, 0, SG_HERE);
}
END_TEST

START_TEST(going_back_takes_a_contribution_away_again)
{
    sg_value *x = sg_param(g, 3, "x");
    sg_stepper *s = sg_stepper_new(sg_square(x));
    sg_stepper_next(s);
    sg_stepper_back(s);
    sg_stepper_free(s);
    sg_optimizer *opt = sg_sgd(g, 1);
    opt->weight_decay = 1; /* which would move a parameter that counted as reached */
    sg_update(opt);
    ck_assert(x->grad == 0 && x->data == 3);
}
END_TEST

START_TEST(a_stepper_refuses_a_graph_that_has_moved_on)
{
    sg_value *x = sg_param(g, 3, "x");
    for (int change = 0; change < 3; change++) {
        sg_value *y = sg_exp(x);
        sg_stepper *s = sg_stepper_new(y);
        if (change == 0)
            sg_set(x, 1);
        else if (change == 1)
            sg_backward(y);
        else
            sg_graph_reset(g);
        assert_error(!sg_stepper_next(s), "since this stepper was made");
        sg_stepper_free(s);
    }
    assert_error(!sg_stepper_new(ones(SG_SHAPE(2))), "one number");
    assert_error(isnan(sg_element(ones(SG_SHAPE(2))->data, 2)), "no element 2 in shape (2,)");
}
END_TEST

START_TEST(a_picture_between_two_steps_does_not_disturb_them)
{
    sg_tensor *x = F64(SG_SHAPE(2), 1, 2), *y = sg_sum(sg_mul(sg_square(x), x), 0);
    sg_stepper *s = sg_stepper_new(y);
    int steps = 0;
    for (; sg_stepper_next(s); steps++)
        sg_save_html(y, scratch_path("page")), sg_save_dot(y, scratch_path("graph"));
    sg_stepper_free(s);
    ck_assert_int_eq(steps, 3);
    assert_elements(x->grad, 0, 3, 12);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_step_has_the_node_the_rule_and_each_edge);
    tcase_add_test(tests, nodes_behind_a_detach_get_no_step);
    tcase_add_test(tests, a_broadcast_gradient_tells_the_axes_that_it_was_summed_over);
    tcase_add_test(tests, wandering_back_and_forth_ends_on_the_bits_of_backward);
    tcase_add_test(tests, going_back_takes_a_contribution_away_again);
    tcase_add_test(tests, a_stepper_refuses_a_graph_that_has_moved_on);
    tcase_add_test(tests, a_picture_between_two_steps_does_not_disturb_them);
}
