#include "judge.h"
#include "value.h"

static const char unset[] = "new_value() gives rubbish, so every field must be set.";

static void expect_node(const Value *y, Op op, double data, int input_count)
{
    insist(y, "the result is NULL");
    suspect("field-not-set", isnan(y->data), unset);
    expect("its data", y->data, data);
    suspect("grad-not-set", isnan(y->grad),
            "new_value() gives rubbish. Slopes will be added to grad, so it must start at 0.");
    expect("its grad", y->grad, 0);
    suspect("field-not-set", (unsigned)y->op > TANH, unset);
    suspect("forgets", y->op == LEAF,
            "The number is right, but a leaf does not remember where it came from.");
    insist(y->op == op, "its op is not %s",
           (const char *[]){"LEAF", "ADD", "MUL", [TANH] = "TANH"}[op]);
    suspect("field-not-set", y->input_count < 0, unset);
    suspect("always-two-inputs", input_count == 1 && y->input_count == 2,
            "When b is NULL, there is only one input.");
    suspect("leaf-with-an-input", op == LEAF && y->input_count > 0,
            "A leaf has no inputs. If leaf calls node, then node must also count 0 inputs when a "
            "is NULL.");
    expect("its input_count", y->input_count, input_count);
}

static void expect_inputs(const Value *y, const Value *a, const Value *b)
{
    suspect("swapped-inputs", y->inputs[0] == b && y->inputs[1] == a,
            "The inputs are swapped. That will matter for a - b.");
    suspect("copies-inputs", y->inputs[0] && y->inputs[0] != y && y->inputs[0]->data == a->data,
            "It points to another node with the same number. Point at a itself, or a's slope "
            "will never reach it.");
    insist(y->inputs[0] == a, "inputs[0] does not point to a");
    insist(!b || y->inputs[1] == b, "inputs[1] does not point to b");
}

static void check_op(Op op, double left, double right)
{
    trying("%s(a, b) with a = %g and b = %g", op == ADD ? "add" : "mul", left, right);
    Value *a = leaf(left), *b = leaf(right), *y = op == ADD ? add(a, b) : mul(a, b);
    suspect("changes-input", true, "An op makes a new node, and leaves its inputs as they are.");
    insist(y != a && y != b && a->data == left && b->data == right, "an input has changed");
    expect_node(y, op, op == ADD ? left + right : left * right, 2);
    expect_inputs(y, a, b);
}

void check(void)
{
    trying("leaf(2)");
    suspect_crash("local-variable", "A local variable is gone when its function returns. Take the "
                                    "node from new_value().");
    Value *a = leaf(2);
    suspect("local-variable", value_count() == 0,
            "Take each node from new_value(): the later "
            "lessons count on that.");
    insist(value_count() > 0, "no node was made");
    expect_node(a, LEAF, 2, 0);

    trying("leaf(2), and then leaf(-0.5)");
    Value *b = leaf(-0.5);
    insist(a != b, "both are the same node");
    expect_node(b, LEAF, -0.5, 0);

    trying("node(MUL, -1, a, b)");
    Value *y = node(MUL, -1, a, b);
    expect_node(y, MUL, -1, 2);
    expect_inputs(y, a, b);

    trying("node(TANH, 0.96, a, NULL)");
    y = node(TANH, 0.96, a, NULL);
    expect_node(y, TANH, 0.96, 1);
    expect_inputs(y, a, NULL);

    check_op(ADD, 2, 3);
    check_op(MUL, 2, 3);
    check_op(ADD, -0.25, 7);
    check_op(MUL, -1.5, 0.5);

    trying("mul(a, a) with a = 2");
    y = mul(a, a);
    expect_node(y, MUL, 4, 2);
    expect_inputs(y, a, a);
}
