/* The core needs nothing but libm. This program uses it with no graph object, no checks and no
 * memory but its own variables:
 *
 *     cc -Ilib tests/graph/core_alone.c lib/graph/sort.c lib/graph/backward.c lib/scalar/value.c
 * -lm
 */
#include <stdio.h>

#include "scalar/value.h"

static void compute(sg_value *y, const sg_op *op, sg_node **room, sg_value *a, sg_value *b)
{
    *y = (sg_value){.node = {.op = op, .inputs = room}};
    sg_add_input(&y->node, &a->node);
    sg_add_input(&y->node, &b->node);
    op->forward(&y->node);
}

/* y = b + b * a for b = a * a. So y = a^2 + a^3, and at a = 3, y = 36 and dy/da = 6 + 27 = 33. */
int main(void)
{
    static const sg_op leaf = {.name = "var"};
    sg_value a = {.node = {.op = &leaf, .wants_grad = true}, .data = 3}, b, c, y;
    sg_node *inputs[3][2], *nodes[4];
    compute(&b, &sg_mul_op, inputs[0], &a, &a);
    compute(&c, &sg_mul_op, inputs[1], &b, &a);
    compute(&y, &sg_add_op, inputs[2], &b, &c);

    sg_list order = {.nodes = nodes, .capacity = 4};
    sg_frame stack[4];
    sg_topological_sort(&y.node, &order, stack);
    sg_accumulate(&y, 1);
    sg_backpropagate(&order);
    printf("y = %g, a.grad = %g\n", y.data, a.grad);
    return y.data == 36 && a.grad == 33 ? 0 : 1;
}
