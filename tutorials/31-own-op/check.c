#include <string.h>

#include "gate.h"
#include "judge.h"

/* Most errors of the library end the check. One that a case asks for is only noted. */
static void fail(const char *message, void *user)
{
    insist(false, "the library says: %s", message);
}

static void note(const char *message, void *refused)
{
    *(bool *)refused = true;
}

enum { MESSAGE_SIZE = 1024 };

static void keep(const char *message, void *kept)
{
    snprintf(kept, MESSAGE_SIZE, "%s", message);
}

static const char one_input[] =
    "The library was given only one input, so call->x[1] is rubbish. Both .inputs and the last "
    "argument of sg_custom must be 2.";

static sg_graph *g;

static sg_tensor *variable(const char *name, sg_shape shape, const float *numbers)
{
    return sg_var(g, sg_view(numbers, shape), name);
}

static double number(sg_array a, int i)
{
    return sg_array_element(a, i, SG_HERE);
}

static void expect_all(const char *name, sg_array got, int count, const float *expected)
{
    insist(sg_count(got) == count, "%s has %d elements, and should have %d", name,
           (int)sg_count(got), count);
    for (int i = 0; i < count; i++)
        expect(phrase("element %d of %s", i, name), number(got, i), expected[i]);
}

static sg_tensor *one_node(sg_tensor *a, sg_tensor *b)
{
    sg_tensor *y = gate(a, b);
    insist(y, "gate gave NULL, and should give what sg_custom gives");
    insist(strcmp(sg_op_name(y), "gate") == 0,
           "the result is a node named \"%s\", and should be one of your own named \"gate\"",
           sg_op_name(y));
    suspect("one-input", sg_input_count(y) == 1, one_input);
    insist(sg_input_count(y) == 2 && (void *)sg_input(y, 0) == a && (void *)sg_input(y, 1) == b,
           "the node's inputs should be a and b, in that order");
    return y;
}

/* If good inputs are refused, and in the same words without b, then b never reaches the library. */
static void check_acceptance(void)
{
    trying("gate of a = {1} and b = {3}");
    sg_tensor *a = variable("a", SG_SHAPE(1), (float[]){1}),
              *b = variable("b", SG_SHAPE(1), (float[]){3});
    char with_b[MESSAGE_SIZE] = "", without_b[MESSAGE_SIZE] = "";
    suspect_crash("one-input",
                  "Are .inputs and the last argument of sg_custom both 2? If not, "
                  "call->x[1] is rubbish. And only backward has call->dy and call->dx.");
    sg_on_error(keep, with_b);
    gate(a, b);
    if (with_b[0]) {
        sg_clear_error(g);
        sg_on_error(keep, without_b);
        gate(a, NULL);
    }
    sg_on_error(fail, NULL);
    suspect("one-input", strcmp(with_b, without_b) == 0, one_input);
    insist(!with_b[0], "the library says: %s", with_b);
}

/* All expected numbers are those of PyTorch's silu(a) * b. */
static void check_one_number(void)
{
    const double s = 0.7310586, slope = 0.9276705;
    trying("y = gate of a = {1} and b = {3}");
    sg_tensor *a = variable("a", SG_SHAPE(1), (float[]){1}),
              *b = variable("b", SG_SHAPE(1), (float[]){3});
    sg_tensor *y = one_node(a, b);
    suspect("wrong-sign", near(number(y->data, 0), 3 * (1 - s)),
            "The sigmoid is 1 / (1 + exp(-a)), with a minus.");
    expect("y", number(y->data, 0), 3 * s);

    trying("backward through gate, for a = {1}, b = {3} and dy = {2}");
    sg_backward(sg_add(sg_sum(sg_mul(y, 2), SG_ALL), sg_sum(sg_mul(sg_add(a, b), 0), SG_ALL)));
    double da = number(a->grad, 0), db = number(b->grad, 0);
    suspect("no-backward", da == 0 && db == 0,
            "No gradient arrived. Does the descriptor name your function, as .backward, and does "
            "that write to the elements of call->dx.data?");
    const char *one_at_a_time =
        "backward is called once for each input. Give only the gradient that call->input asks for.";
    suspect("ignores-input", near(da, db), one_at_a_time);
    suspect("swaps-inputs", near(da, 2 * s) && near(db, 6 * slope),
            "That is b's gradient. call->input is 0 for a, and 1 for b.");
    const char *only_local =
        "That is the local derivative. Multiply it by the element of call->dy.";
    suspect("forgets-dy", near(da, 3 * slope), only_local);
    suspect("one-path", near(da, 6 * s) || near(da, 6 * s * (1 - s)),
            "a is used twice: as a factor, and inside the sigmoid. Add up both paths.");
    expect("a's gradient", da, 6 * slope);
    suspect("ignores-input", near(da, db), one_at_a_time);
    suspect("forgets-dy", near(db, s), only_local);
    expect("b's gradient", db, 2 * s);
}

/* As a view, each input is the transpose of a leaf. */
static void check_matrix(bool as_view)
{
    trying("y = gate of a = {{1, -2, 0}, {0.5, 3, -1}} and b = {{3, 0.5, 2}, {-4, 1, 0}}%s, and "
           "backward with dy = {{1, 2, -3}, {0.5, -1, 4}}",
           as_view ? ", both transposed" : "");
    sg_shape shape = SG_SHAPE(2, 3);
    sg_tensor *a = variable("a", shape, (float[]){1, -2, 0, 0.5F, 3, -1});
    sg_tensor *b = variable("b", shape, (float[]){3, 0.5F, 2, -4, 1, 0});
    sg_tensor *y = as_view
                       ? sg_transpose(one_node(sg_transpose(a, 0, 1), sg_transpose(b, 0, 1)), 0, 1)
                       : one_node(a, b);
    const char *too_few = "Only the first few elements were set. The inputs may have any rank, and "
                          "sg_count gives the number of all their elements.";
    insist(shapes_equal(y->data.shape, shape), "y should have the shape of a");
    suspect("too-few", number(y->data, 4) == 0, too_few);
    expect("y[1][1]", number(y->data, 4), 2.857722);
    expect_all("y", y->data, 6, (float[]){2.193176F, -0.119203F, 0, -1.244919F, 2.857722F, 0});
    sg_backward_with(y, sg_view((float[]){1, 2, -3, 0.5F, -1, 4}, shape));
    suspect("too-few", number(a->grad, 4) == 0, too_few);
    expect("a's gradient at [1][1]", number(a->grad, 4), -1.088104);
    expect_all("a's gradient", a->grad, 6,
               (float[]){2.783012F, -0.090784F, -3, -1.479922F, -1.088104F, 0});
    expect_all("b's gradient", b->grad, 6,
               (float[]){0.731059F, -0.476812F, 0, 0.155615F, -2.857722F, -1.075766F});
}

static void check_far_out(void)
{
    trying("y = gate of a = {1000, -1000} and b = {2, 2}, and backward from its sum");
    sg_tensor *a = variable("a", SG_SHAPE(2), (float[]){1000, -1000}),
              *b = variable("b", SG_SHAPE(2), (float[]){2, 2});
    sg_tensor *y = one_node(a, b);
    sg_backward(sg_sum(y, SG_ALL));
    const sg_array got[] = {y->data, a->grad, b->grad};
    const char *names[] = {"y", "a's gradient", "b's gradient"};
    const float expected[3][2] = {{2000, 0}, {2, 0}, {1000, 0}};
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < 2; i++) {
            suspect(
                "overflows", isnan(number(got[k], i)),
                "That is infinity over infinity. Work out s as 1 / (1 + exp(-a)), and write all "
                "else with s.");
            expect(phrase("element %d of %s", i, names[k]), number(got[k], i), expected[k][i]);
        }
}

static void check_refusal(const char *what, sg_array a, sg_array b)
{
    trying("gate of %s", what);
    const char *name =
        a.dtype == SG_F32 && b.dtype == SG_F32 ? "takes-any-shape" : "takes-any-type";
    const char *diagnosis =
        a.dtype == SG_F32 && b.dtype == SG_F32
            ? "Your loops pair each element of a with one of b. Have gate_infer refuse shapes that "
              "differ, and name it in the descriptor."
            : "Your loops read floats, and would misread anything else. Have gate_infer test the "
              "dtype of both inputs, and name it in the descriptor.";
    sg_tensor *first = sg_const(g, a), *second = sg_const(g, b);
    bool refused = false;
    suspect_crash(name, diagnosis);
    sg_on_error(note, &refused);
    gate(first, second);
    sg_on_error(fail, NULL);
    suspect(name, true, diagnosis);
    insist(refused, "the op took these inputs, and should refuse them");
    sg_clear_error(g);
}

/* Two nodes must not disturb each other, and gradcheck runs each forward many times. */
static void check_by_nudging(void)
{
    trying("sg_gradcheck of the sum of gate(gate(a, b), a), for random a and b of the shape (2, 3, "
           "4)");
    float numbers[48];
    for (int i = 0; i < 48; i++)
        numbers[i] = (float)random_between(-2, 2);
    sg_tensor *a = variable("a", SG_SHAPE(2, 3, 4), numbers),
              *b = variable("b", SG_SHAPE(2, 3, 4), numbers + 24);
    sg_tensor *y = one_node(one_node(a, b), a);
    insist(number(y->data, 23) != 0, "the last element of the result was not set");
    sg_tensor *sum = sg_sum(y, SG_ALL);
    if (sg_gradcheck(sum, NULL) != 0) /* then once more, for its report */
        insist(sg_gradcheck(sum, stdout) == 0, "backward does not agree with nudging");
}

void check(void)
{
    set_tolerance(1e-5);
    sg_on_error(fail, NULL);
    g = sg_graph_new();
    sg_graph_use(g, "cpu");
    check_acceptance();
    check_one_number();
    check_matrix(false);
    check_matrix(true);
    check_far_out();
    sg_array floats = sg_view((float[6]){0}, SG_SHAPE(2, 3)),
             doubles = sg_view((double[6]){0}, SG_SHAPE(2, 3));
    check_refusal("two float64 tensors", doubles, doubles);
    check_refusal("a float32 and a float64 tensor", floats, doubles);
    check_refusal("a float64 and a float32 tensor", doubles, floats);
    check_refusal("the shapes (2, 3) and (3, 2)", floats, sg_view((float[6]){0}, SG_SHAPE(3, 2)));
    check_refusal("the shapes (2, 3) and (2, 4)", floats, sg_view((float[8]){0}, SG_SHAPE(2, 4)));
    check_by_nudging();
    sg_graph_free(g);
}
