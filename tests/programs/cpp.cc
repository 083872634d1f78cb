/* Tests stepgrad.hpp. Each expected number is worked out by hand, in the comment beside it. */
#include <stepgrad.h> /* a program's own C header may have included this first */
#include <stepgrad.hpp>

#include <array>
#include <cmath>
#include <string>
#include <thread>
#include <vector>

static int failures;
static std::string last_error;

static void expect(int line, double got, double expected)
{
    if (std::fabs(got - expected) <= 1e-12)
        return;
    printf("line %d: got %.17g, expected %.17g\n", line, got, expected);
    failures++;
}

static void expect(int line, sg_array got, const std::vector<double> &expected)
{
    expect(line, static_cast<double>(sg_count(got)), static_cast<double>(expected.size()));
    for (size_t i = 0; i < expected.size(); i++)
        expect(line, sg_element(got, static_cast<int64_t>(i)), expected[i]);
}

static void expect_error(int line, const char *name)
{
    std::string start = __FILE__ ":" + std::to_string(line) + ": " + name + ": ";
    if (last_error.compare(0, start.size(), start) != 0) {
        printf("got the error \"%s\", expected \"%s...\"\n", last_error.c_str(), start.c_str());
        failures++;
    }
    last_error.clear();
}

#define EXPECT(...) expect(__LINE__, __VA_ARGS__)
#define EXPECT_ERROR(name, ...) ((__VA_ARGS__), expect_error(__LINE__, name), sg_clear_error(g))

static sg::tensor variable(sg_graph *g, const std::vector<double> &numbers, sg_shape shape)
{
    return sg_var(g, sg_view(numbers.data(), shape), NULL);
}

static void operators_on_values()
{
    sg::graph g;
    sg::value a = sg_var(g, 3, "a"), b = sg_var(g, 2.0f, "b");
    sg::value y = -(a * b + 1) / (a - b) + 12 / a; /* -7 + 4 */
    sg_backward(y);
    EXPECT(y->data, -3);
    EXPECT(a->grad, -2 + 7 - 12.0 / 9); /* -b / (a - b) + (ab + 1) / (a - b)^2 - 12 / a^2 */
    EXPECT(b->grad, -3 - 7);            /* -a / (a - b) - (ab + 1) / (a - b)^2 */

    sg::value z = a;
    z += b; /* 5 */
    z *= z; /* 25 */
    z -= 1; /* 24 */
    z /= b; /* 12 */
    EXPECT(z->data, 12);
    EXPECT(a->data, 3);
}

static void an_integer_is_a_number_and_not_an_offset()
{
    sg::graph g;
    sg::value a = sg_const(g, 3);
    sg_value *plain = a;
    EXPECT((a + 0)->data, 3);
    EXPECT((a + ptrdiff_t{1})->data, 4);
    EXPECT((size_t{2} + a)->data, 5);
    EXPECT((a - 1L)->data, 2);
    EXPECT((a + plain)->data, 6);
}

static void operators_on_tensors()
{
    sg::graph g;
    sg::tensor x = variable(g, {1, 2, 3, 4}, SG_SHAPE(2, 2)), b = variable(g, {1, -1}, SG_SHAPE(2));
    sg::tensor y = 2 * sg_matmul(x, x) - x / b; /* x x is {7, 10, 15, 22} */
    sg_backward(sg_sum(y, SG_ALL));
    EXPECT(y->data, {13, 22, 27, 48});
    EXPECT(x->grad, {13, 23, 17, 27}); /* 2 (the sum of row j + the sum of column i) - 1 / b[j] */
    EXPECT(b->grad, {4, 6});           /* the sum of column j, over b[j]^2 */
    EXPECT((-b)->data, {-1, 1});
}

static void short_names_choose_by_type()
{
    sg::graph g;
    sg::value v = sg_label(sg_param(g, 2, "v"), "two");
    sg::tensor t = sg_label(variable(g, {-1, 3}, SG_SHAPE(2)), "pair");
    EXPECT(sg_item(sg_pow(3, v)), 9);
    EXPECT(sg_relu(t)->data, {0, 3});
    EXPECT(sg_where(sg_less(t, 0), 7, t)->data, {7, 3});
    EXPECT(sg_clamp(t, 0, 2)->data, {0, 2});
    EXPECT(sg_item(sg_leaky_relu(-v, 0.25)), -0.5);
    EXPECT(sg_item(sg_label(sg_input(v * 5, 1), "five")), 5);
    EXPECT(sg_label_of(t) == std::string("pair"), true);

    const double numbers[] = {5, 6};
    sg_set(v, 4);
    sg_set(t, sg_view(numbers, SG_SHAPE(std::size(numbers))));
    EXPECT(v->data, 4);
    EXPECT(t->data, {5, 6});
}

static void lists_may_be_braces_arrays_containers_or_pointers()
{
    sg::graph g;
    std::vector<sg::value> v = {sg_const(g, 1), sg_const(g, 2), sg_const(g, 3)};
    sg_value *plain[] = {v[2], v[1], v[0]};
    EXPECT(sg_item(sg_sum_of(v, v.size())), 6);
    EXPECT(sg_item(sg_sum_of(&v[1], 2)), 5);
    EXPECT(sg_item(sg_dot_of(v.data(), plain, 3)), 3 + 4 + 3);
    sg::tensor t = sg_to_tensor(v, SG_SHAPE(3), SG_F64);
    EXPECT(sg_concat({t, -t}, 2, 0)->data, {1, 2, 3, -1, -2, -3});
    EXPECT(sg_stack(std::array{t, -t}, 2, 1)->data, {1, -1, 2, -2, 3, -3});

    sg_custom_value twice{};
    twice.name = "twice";
    twice.forward = [](const sg_value_call *call) { return 2 * call->x[0]; };
    EXPECT(sg_item(sg_custom(&twice, {v[2]}, 1)), 6);
    sg_custom_tensor zeros{};
    zeros.name = "zeros";
    zeros.forward = [](const sg_tensor_call *) {};
    EXPECT(sg_custom(&zeros, &t, 1)->data, {0, 0, 0});
}

static void options_come_in_any_order()
{
    sg::graph g;
    sg::tensor x = variable(g, {1, 2, 3, 4}, SG_SHAPE(1, 1, 4));
    sg::tensor w = variable(g, {1, 10}, SG_SHAPE(1, 1, 2));
    EXPECT(sg_conv(x, w, NULL)->data, {21, 32, 43});
    /* The windows are (0, 1), (2, 3) and (4, 0). */
    EXPECT(sg_conv(x, w, nullptr, .stride = SG_SHAPE(2), .padding = SG_SHAPE(1))->data,
           {10, 32, 4});
    EXPECT(sg_conv(x, w, nullptr, .padding = SG_SHAPE(1), .stride = SG_SHAPE(2))->data,
           {10, 32, 4});
    EXPECT(sg_sample_with(x, .top_k = size_t{1})->data, {3});
}

/* A short name can initialize a global or a member. */
static sg::graph shared;
static sg_layer *const shared_layer =
    sg_linear_layer(shared, "fc", 2, 3, .dtype = SG_F64, .no_bias = true);

struct network {
    sg::graph g;
    sg_layer *layer = sg_linear_layer(g, "fc", 2, 3);
};

static void a_graph_moves_with_its_owner()
{
    EXPECT(shared_layer->bias == nullptr, true);
    EXPECT(shared_layer->weight->data.dtype, SG_F64);
    network first;
    network second = std::move(first);
    EXPECT(static_cast<double>(sg_param_count(second.g)), 2);
    EXPECT(second.layer->weight->node.graph == second.g, true);
}

static void calls_replace_a_tensor_through_its_address()
{
    sg::graph g;
    const double rows[] = {5, 7};
    sg_batches *batches = sg_batches_new(g, sg_view(rows, SG_SHAPE(1, 2)), SG_NO_ARRAY, 1);
    sg::tensor x, unused;
    sg_next_batch(batches, &x, &unused);
    x *= 2;
    sg_graph_reset_except(g, &x, &unused);
    EXPECT(x->data, {10, 14});
    EXPECT(sg_input_count(x), 0);
    EXPECT(!unused, true);
}

static void arguments_are_evaluated_once_from_left_to_right()
{
    sg::graph g;
    sg::tensor t = variable(g, {1, 2, 3, 4}, SG_SHAPE(1, 1, 4));
    int n = 0;
    auto step = [&n](int place, auto x) {
        EXPECT(n++, place);
        return x;
    };
    sg_sub(step(0, t), step(1, 1));
    sg_slice(step(2, t), step(3, 2), step(4, 0), step(5, 1));
    sg_var(step(6, g.get()), step(7, 1), step(8, "x"));
    sg_where(step(9, t), step(10, t), step(11, 0));
    sg_concat({step(12, t), step(13, t)}, step(14, 2), step(15, 0));
    sg_sample_with(step(16, t), .top_p = step(17, 1), .top_k = step(18, 2));
    sg_view(step(19, static_cast<int32_t *>(&n)), SG_SHAPE(1));
    EXPECT(n, 20);
}

static void errors_name_the_line()
{
    sg::graph g, other;
    sg::tensor two = variable(g, {1, 2}, SG_SHAPE(2)), three = variable(g, {1, 2, 3}, SG_SHAPE(3));
    sg::value v = sg_const(g, 1), foreign = sg_const(other, 1), none;
    std::vector<sg::tensor> one = {two};
    const double numbers[2] = {};
    EXPECT_ERROR("sg_add", two + three);
    EXPECT_ERROR("sg_sub", two - three);
    EXPECT_ERROR("sg_mul", two.get() * three);
    EXPECT_ERROR("sg_mul", v * foreign);
    EXPECT_ERROR("sg_div", sg::tensor(two) / three);
    EXPECT_ERROR("sg_neg", -none);
    EXPECT_ERROR("sg_mul", sg_mul(two, three));
    EXPECT_ERROR("sg_matmul", sg_matmul(two, three));
    EXPECT_ERROR("sg_sample_with", sg_sample_with(two, .top_k = -1));
    EXPECT_ERROR("sg_concat", sg_concat(one, 2, 0));
    EXPECT_ERROR("sg_stack", sg_stack({two, two}, 3, 0));
    EXPECT_ERROR("sg_const", sg_const(g, sg_view(numbers, SG_SHAPE(3))));
    EXPECT_ERROR("sg_add", two += three);
}

static void a_derivative_has_the_type_of_its_argument()
{
    sg::graph g;
    sg::value a = sg_var(g, 3, "a");
    sg::tensor x = variable(g, {1, 2}, SG_SHAPE(2));
    sg::value y = a * sg_to_value(sg_sum(x * x, 0));
    EXPECT((sg_derivative(y, a) + 1)->data, 6);
    EXPECT((sg_vjp(y, x, a) + 1)->data, {19, 37});
    EXPECT((sg_jvp(y, x, x) + 1)->data, 31);
    EXPECT(sg_hessian(y, x)->data, {6, 0, 0, 6});
}

static void a_site_outlives_its_thread()
{
    sg::graph g;
    sg::value y = sg_const(g, 1);
    int line = __LINE__ + 1;
    std::thread([&y] { y = y + y; }).join();
    EXPECT(y->node.site == __FILE__ ":" + std::to_string(line), true);
}

int main()
{
    operators_on_values();
    an_integer_is_a_number_and_not_an_offset();
    operators_on_tensors();
    short_names_choose_by_type();
    lists_may_be_braces_arrays_containers_or_pointers();
    options_come_in_any_order();
    a_graph_moves_with_its_owner();
    calls_replace_a_tensor_through_its_address();
    arguments_are_evaluated_once_from_left_to_right();
    a_derivative_has_the_type_of_its_argument();
    a_site_outlives_its_thread();
    sg_on_error([](const char *message, void *) { last_error = message; }, nullptr);
    errors_name_the_line();
    return failures != 0;
}
