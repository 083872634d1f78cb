#include "functions.h"

#include <string.h>

static sg_tensor *transpose(sg_tensor *x, sg_site site)
{
    return sg_tensor_transpose(x, -2, -1, site);
}

static sg_tensor *softmax(sg_tensor *x, sg_site site)
{
    return sg_tensor_softmax(x, -1, site);
}

static sg_tensor *log_softmax(sg_tensor *x, sg_site site)
{
    return sg_tensor_log_softmax(x, -1, site);
}

/* Every rule of the library, the other names that people type, and the ops on whole arrays. */
static const function functions[] = {
#define UNARY(id, ...) {#id, ONE, .value_of_one = sg_value_##id, .tensor_of_one = sg_tensor_##id},
#define BINARY(id, ...) {#id, TWO, .value_of_two = sg_value_##id, .tensor_of_two = sg_tensor_##id},
#include "scalar/rules.h"
    {"clamp", BOUNDS, .value_of_two = sg_value_clamp_min, .tensor_of_two = sg_tensor_clamp_min},
    {"detach", ONE, .value_of_one = sg_value_detach, .tensor_of_one = sg_tensor_detach},
    {"ln", ONE, .value_of_one = sg_value_log, .tensor_of_one = sg_tensor_log},
    {"max", TWO, .value_of_two = sg_value_maximum, .tensor_of_two = sg_tensor_maximum},
    {"min", TWO, .value_of_two = sg_value_minimum, .tensor_of_two = sg_tensor_minimum},
    {"matmul", TWO, .tensor_of_two = sg_tensor_matmul},
    {"sum", AXIS, .tensor_along = sg_tensor_sum},
    {"mean", AXIS, .tensor_along = sg_tensor_mean},
    {"transpose", ONE, .tensor_of_one = transpose},
    {"softmax", ONE, .tensor_of_one = softmax},
    {"log_softmax", ONE, .tensor_of_one = log_softmax},
    {"cross_entropy", LABELS, .tensor_of_two = sg_tensor_cross_entropy},
};

enum { FUNCTION_COUNT = sizeof functions / sizeof functions[0] };

const function *find_function(const char *name, int length)
{
    for (const function *f = functions; f < functions + FUNCTION_COUNT; f++)
        if (strncmp(f->name, name, length) == 0 && !f->name[length])
            return f;
    return NULL;
}

static bool needs_arrays(const function *f)
{
    return !f->value_of_one && !f->value_of_two;
}

static void list_some(FILE *file, bool for_arrays, int per_line)
{
    static const char *const shown[] = {[ONE] = "x",
                                        [TWO] = "a,b",
                                        [BOUNDS] = "x,low,high",
                                        [AXIS] = "x[,axis]",
                                        [LABELS] = "logits,labels"};
    int listed = 0;
    for (const function *f = functions; f < functions + FUNCTION_COUNT; f++)
        if (needs_arrays(f) == for_arrays)
            fprintf(file, "%s%s(%s)", listed++ % per_line ? "  " : "\n  ", f->name,
                    shown[f->takes]);
    fputc('\n', file);
}

void list_functions(FILE *file)
{
    fputs("Functions:", file);
    list_some(file, false, 6);
    fputs("For arrays only:", file);
    list_some(file, true, 4);
}

/* As in the library, clamp is clamp_min and then clamp_max. */
static sg_value *on_values(const function *f, operands x)
{
    sg_value *a = (sg_value *)x.a, *b = (sg_value *)x.b;
    sg_value *y = f->takes == ONE ? f->value_of_one(a, NULL) : f->value_of_two(a, b, NULL);
    return x.high ? sg_value_clamp_max(y, (sg_value *)x.high, NULL) : y;
}

static sg_tensor *on_tensors(const function *f, operands x)
{
    sg_tensor *a = (sg_tensor *)x.a, *b = (sg_tensor *)x.b;
    sg_tensor *y = f->takes == ONE    ? f->tensor_of_one(a, NULL)
                   : f->takes == AXIS ? f->tensor_along(a, x.axis, NULL)
                                      : f->tensor_of_two(a, b, NULL);
    return x.high ? sg_tensor_clamp_max(y, (sg_tensor *)x.high, NULL) : y;
}

sg_node *apply(scope *s, const char *place, const function *f, operands x)
{
    if (!s->tensors && needs_arrays(f))
        return mistake(s, place, "%s is for arrays: give one, as in x=[1,2,3]", f->name);
    if (!s->tensors)
        return (sg_node *)on_values(f, x);
    sg_tensor *y = on_tensors(f, x);
    if (!y)
        s->place = place; /* the library has said why */
    return (sg_node *)y;
}
