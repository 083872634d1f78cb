#include "judge.h"
#include "local.h"

static void check_add_and_mul(double a, double b)
{
    trying("y = a + b at a = %g, b = %g", a, b);
    const Value *y = add(leaf(a), leaf(b));
    for (int i = 0; i < 2; i++) {
        double got = add_local(y, i);
        suspect("value-for-slope", got == a || got == b || got == a + b,
                "That is one of the numbers. The question is how much y moves for each unit that "
                "the input moves.");
        expect(phrase("add_local(y, %d)", i), got, 1);
    }

    trying("y = a * b at a = %g, b = %g", a, b);
    y = mul(leaf(a), leaf(b));
    for (int i = 0; i < 2; i++) {
        double got = mul_local(y, i), own = i == 0 ? a : b, other = i == 0 ? b : a;
        suspect("divides-back", isnan(got),
                "y / a is b only while a is not 0. Read the other input itself.");
        suspect("own-input", got == own,
                "That is the input's own number. Its slope is the other input's.");
        suspect("reads-grad", got == 0, "Are you reading grad? The numbers are in data.");
        expect(phrase("mul_local(y, %d)", i), got, other);
    }
}

static void check_sub(double a, double b)
{
    trying("y = sub(a, b) at a = %g, b = %g", a, b);
    Value *left = leaf(a), *right = leaf(b), *y = sub(left, right);
    expect("y.data", y->data, a - b);
    insist(y->op == SUB, "y's op is not SUB");
    insist(y->input_count == 2 && y->inputs[0] == left && y->inputs[1] == right,
           "y's inputs are not a and b, in that order");
    expect("sub_local(y, 0)", sub_local(y, 0), 1);
    suspect("sub-like-add", sub_local(y, 1) == 1, "When b goes up, a - b goes down.");
    expect("sub_local(y, 1)", sub_local(y, 1), -1);
}

static void check_relu(double x)
{
    trying("y = relu(x) at x = %g", x);
    Value *input = leaf(x), *y = relu(input);
    suspect("no-node", y == input, "Make a new node even where relu changes nothing.");
    insist(y->op == RELU, "y's op is not RELU");
    insist(y->input_count == 1 && y->inputs[0] == input, "x is not y's one and only input");
    expect("y.data", y->data, fmax(x, 0));
    double got = relu_local(y, 0);
    suspect("relu-for-slope", got == x, "That is the height of the line, and not its slope.");
    suspect("corner", x == 0, "At the corner we say that the slope is 0.");
    suspect("never-flat", x < 0 && got == 1,
            "relu is flat here. Its result is never below 0, so a test of y >= 0 is always true.");
    expect("relu_local(y, 0)", got, x > 0);
}

void check(void)
{
    const double pairs[][2] = {{2, 5}, {-3, 0.5}, {0, 4}, {7, 0}};
    for (int k = 0; k < 4; k++)
        check_add_and_mul(pairs[k][0], pairs[k][1]);
    for (int k = 0; k < 4; k++)
        check_sub(pairs[k][0], pairs[k][1]);
    const double xs[] = {3, -2, 0.25, -0.25, 0};
    for (int k = 0; k < 5; k++)
        check_relu(xs[k]);
}
