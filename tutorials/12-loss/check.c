#include "judge.h"
#include "loss.h"

static Value *y[4];

static Value **leaves(const double *numbers, int n)
{
    for (int i = 0; i < n; i++)
        y[i] = leaf(numbers[i]);
    return y;
}

static void expect_mean(const Value *loss, double mean, int n)
{
    suspect("forgets-batch-size", near(loss->data, mean * n),
            "That is the sum. Divide it by the number of examples.");
    suspect("integer-division", n > 1 && loss->data == 0,
            "Did you multiply by 1 / n? In C that is a division of whole numbers, and gives 0.");
    expect("the loss", loss->data, mean);
}

static void expect_grads(Value *loss, const char *name, const double *grads, int n)
{
    backward(loss);
    for (int i = 0; i < n; i++) {
        suspect("scales-the-data", n > 1 && grads[i] != 0 && near(y[i]->grad, n * grads[i]),
                "The number is right, but the gradient is that of the sum. A change to ->data "
                "leaves no trace in the graph: use divide(total, leaf(n)).");
        suspect("breaks-the-graph", y[i]->grad == 0,
                "The number is right, but no gradient gets through. Arithmetic on ->data leaves "
                "no trace in the graph: use the ops on the nodes themselves.");
        expect(phrase("%s[%d]->grad after backward", name, i), y[i]->grad, grads[i]);
    }
}

static void check_squared_error(void)
{
    trying("mean_squared_error of y = {2} for the target {5}");
    Value *loss = mean_squared_error(leaves((double[]){2}, 1), (double[]){5}, 1);
    suspect("no-square", fabs(loss->data) == 3, "That is the error itself. Square it.");
    expect_mean(loss, 9, 1);
    expect_grads(loss, "y", (double[]){-6}, 1);

    trying("mean_squared_error of y = {3, 1, 4, 0} for the targets {1, 3, 4, -1}");
    loss = mean_squared_error(leaves((double[]){3, 1, 4, 0}, 4), (double[]){1, 3, 4, -1}, 4);
    expect_mean(loss, 2.25, 4);
    expect_grads(loss, "y", (double[]){1, -1, 0, 0.5}, 4);
}

static void check_one_hinge(double score, double label, double expected, double grad)
{
    trying("hinge_loss of the score %g for the label %g", score, label);
    Value *loss = hinge_loss(leaves(&score, 1), &label, 1);
    suspect("no-relu", loss->data < 0 && near(loss->data, 1 - label * score),
            "An example that is safely right should cost 0, and never less. Use relu.");
    expect_mean(loss, expected, 1);
    expect_grads(loss, "scores", &grad, 1);
}

void check(void)
{
    check_squared_error();
    check_one_hinge(0.4, 1, 0.6, -1);
    check_one_hinge(0.5, -1, 1.5, 1);
    check_one_hinge(2, 1, 0, 0);
    check_one_hinge(-3, -1, 0, 0);

    trying("hinge_loss of the scores {2, 0.4, 0.5} for the labels {1, 1, -1}");
    Value *loss = hinge_loss(leaves((double[]){2, 0.4, 0.5}, 3), (double[]){1, 1, -1}, 3);
    expect_mean(loss, 0.7, 3);
    expect_grads(loss, "scores", (double[]){0, -1.0 / 3, 1.0 / 3}, 3);

    trying("weight_penalty of {3, -4} at the strength 0.1");
    loss = weight_penalty(leaves((double[]){3, -4}, 2), 2, 0.1);
    expect("the penalty", loss->data, 2.5);
    expect_grads(loss, "params", (double[]){0.6, -0.8}, 2);
    trying("weight_penalty of {1, 2, 3} at the strength 2");
    expect("the penalty", weight_penalty(leaves((double[]){1, 2, 3}, 3), 3, 2)->data, 28);
}
