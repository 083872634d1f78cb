#include "value.h"

/* All nodes lie in one array, in the order in which they were made. */
enum { MOST_VALUES = 1000000 };
static Value *values;
static int used;

/* Rubbish that shows: any arithmetic on NaN gives NaN. */
static const Value unset = {.data = NAN, .grad = NAN, .op = (Op)-1, .input_count = -1};

Value *new_value(void)
{
    if (!values)
        values = malloc(MOST_VALUES * sizeof *values);
    if (!values || used == MOST_VALUES)
        give_up("there is no room for more than %d nodes", used);
    values[used] = unset;
    return &values[used++];
}

int value_count(void)
{
    return used;
}

void drop_values(int keep)
{
    if (keep < 0 || keep > used)
        give_up("drop_values(%d) was called, and there are %d nodes", keep, used);
    while (used > keep)
        values[--used] = unset;
}

Value *named(const char *name, Value *v)
{
    v->name = name;
    return v;
}

static void show_indented(const Value *v, int depth)
{
    static const char *const ops[] = {"leaf", "add", "mul", "sub", "relu", "div", "pow", "tanh"};
    printf("%*s%s%s%g  (%s", 4 * depth, "", v->name ? v->name : "", v->name ? " = " : "", v->data,
           (unsigned)v->op <= TANH ? ops[v->op] : "no op");
    if (v->grad != 0)
        printf(", grad %g", v->grad);
    printf(")\n");
    for (int i = 0; i < v->input_count; i++)
        show_indented(v->inputs[i], depth + 1);
}

void show(const Value *v)
{
    show_indented(v, 0);
}
