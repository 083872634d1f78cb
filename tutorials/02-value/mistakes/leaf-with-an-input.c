/* Wrong on purpose: a leaf is made by node, which counts at least one input. */
#include "value.h"

Value *leaf(double data)
{
    return node(LEAF, data, NULL, NULL);
}

Value *node(Op op, double data, Value *a, Value *b)
{
    Value *y = new_value();
    y->data = data;
    y->grad = 0;
    y->op = op;
    y->input_count = b ? 2 : 1;
    y->inputs[0] = a;
    y->inputs[1] = b;
    return y;
}

Value *add(Value *a, Value *b)
{
    return node(ADD, a->data + b->data, a, b);
}

Value *mul(Value *a, Value *b)
{
    return node(MUL, a->data * b->data, a, b);
}
