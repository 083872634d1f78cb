/* Prints every bit of many results, so that two builds of stepgrad can be compared. There is no
 * matrix product here: its innermost loop alone may use fused multiply-add. */
#include "stepgrad.h"

enum { ROWS = 6, COLUMNS = 37, COUNT = ROWS * COLUMNS, STEPS = 3 };

static void print_bits(const char *name, sg_array array)
{
    double numbers[COUNT];
    sg_read(array, SG_F64, numbers);
    for (int64_t i = 0; i < sg_count(array); i++)
        printf("%s %a\n", name, numbers[i]);
}

static void train_tensors(sg_dtype type)
{
    sg_graph *g = sg_graph_new();
    sg_shape shape = SG_SHAPE(ROWS, COLUMNS);
    sg_tensor *x = sg_param(g, sg_randn(g, shape, type)->data, "x");
    sg_tensor *weight = sg_param(g, sg_rand(g, SG_SHAPE(COLUMNS), type)->data, "weight");
    sg_optimizer *adam = sg_adam(g, 0.1), *sgd = sg_sgd(g, 0.1);
    sgd->momentum = 0.9;
    for (int step = 0; step < STEPS; step++, sg_graph_reset(g)) {
        sg_tensor *y = sg_layer_norm(sg_gelu(x), weight, weight, 1e-5);
        y = sg_add(sg_tanh(y), sg_pow(sg_softplus(sg_dropout(y, 0.1)), sg_sigmoid(x)));
        y = sg_div(sg_sin(y), sg_sqrt(sg_add(sg_exp(sg_cos(x)), sg_square(y))));
        sg_tensor *targets = sg_softmax(sg_rand(g, shape, type), 1);
        sg_tensor *loss = sg_add(sg_cross_entropy(y, targets), sg_binary_cross_entropy(y, targets));
        sg_zero_grad(g);
        sg_backward(sg_add(loss, sg_mse(sg_log(targets), y)));
        sg_clip_grad_norm(adam, 0.01);
        sg_update(step % 2 ? sgd : adam);
        print_bits("y", y->data);
        print_bits("gradient", x->grad);
        print_bits("x", x->data);
    }
    sg_graph_free(g);
}

/* Each input is used several times, so its gradient is a sum of products. */
static void differentiate_values(void)
{
    sg_graph *g = sg_graph_new();
    for (int i = 0; i < COUNT; i++, sg_graph_reset(g)) {
        sg_value *a = sg_var(g, sg_random(g), "a"), *b = sg_var(g, sg_random(g), "b");
        sg_value *y = sg_add(sg_tanh(sg_mul(a, b)), sg_div(sg_gelu(a), sg_pow(b, a)));
        sg_backward(y);
        printf("values %a %a %a %a\n", y->data, a->grad, b->grad, sg_tangent(y, a));
    }
    sg_graph_free(g);
}

/* The page is compiled into the library, and tools/amalgamate.awk puts it together on its own. */
static void save_page(void)
{
    sg_graph *g = sg_graph_new();
    sg_save_html(sg_square(sg_var(g, 3, "x")), "page.html");
    sg_graph_free(g);
}

int main(void)
{
    save_page();
    train_tensors(SG_F32);
    train_tensors(SG_F64);
    differentiate_values();
    return 0;
}
