/* Reads the entries CASE/WHAT that tests/reference/layers.py writes. It needs Jansson. */
#ifndef TESTS_SUPPORT_PYTORCH_H
#define TESTS_SUPPORT_PYTORCH_H

#include "harness.h"

#if HAVE_JANSSON
enum { READS_SAFETENSORS = 1 };
#else
enum { READS_SAFETENSORS = 0 };
#endif

enum { ENTRY_SIZE = 256, TRAINING_STEPS = 20, SKIPPED = 77 };

/* The caller frees it. */
static inline sg_array pytorch_array(const char *name, const char *what, const char *suffix)
{
    char entry[ENTRY_SIZE];
    snprintf(entry, sizeof entry, "%s/%s%s", name, what, suffix);
    sg_array array = sg_load_named(tests_path("reference/layers.safetensors"), entry);
    ck_assert_msg(sg_array_ok(array), "%.500s", last_error());
    return array;
}

/* A variable, or a constant if it holds integers. */
static inline sg_tensor *pytorch_tensor(const char *name, const char *what)
{
    sg_array array = pytorch_array(name, what, "");
    sg_tensor *t = array.dtype == SG_F64 ? sg_var(g, array, NULL) : sg_const(g, array);
    sg_array_free(array);
    return t;
}

static inline void assert_pytorch(sg_array got, const char *name, const char *what,
                                  const char *suffix, double tolerance)
{
    char where[ENTRY_SIZE];
    snprintf(where, sizeof where, "%s/%s%s", name, what, suffix);
    sg_array expected = pytorch_array(name, what, suffix);
    assert_arrays(got, expected, tolerance, where);
    sg_array_free(expected);
}

/* Gives g the case's weights. g must have PyTorch's parameters, in PyTorch's order. */
static inline void load_pytorch_weights(const char *name)
{
    sg_array text = pytorch_array(name, "names", "");
    char names[2 * ENTRY_SIZE];
    snprintf(names, sizeof names, "%.*s", (int)sg_count(text), (const char *)text.data);
    sg_array_free(text);
    int64_t params = 0;
    for (const char *leaf = strtok(names, " "); leaf; leaf = strtok(NULL, " ")) {
        sg_tensor *t = sg_tensor_named(g, leaf);
        ck_assert_msg(t, "%.500s", last_error());
        if (sg_wants_grad(t))
            ck_assert_ptr_eq(sg_param_at(g, params++), t);
        ck_assert_int_eq(sg_set(t, sg_cast(pytorch_tensor(name, leaf), t->data.dtype)->data), 0);
    }
    ck_assert_int_eq(sg_param_count(g), params);
}

/* Compares the loss of a training step with PyTorch's, and then takes the step. */
static inline void assert_training_step(const char *name, int step, sg_tensor *loss,
                                        sg_optimizer *opt)
{
    sg_array losses = pytorch_array(name, "losses", "");
    ck_assert_double_eq_tol(sg_item(loss), element_of(losses, step), 1e-9);
    sg_array_free(losses);
    sg_zero_grad(g);
    sg_backward(loss);
    sg_update(opt);
}

#endif
