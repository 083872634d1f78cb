/* Reads the cases that tests/reference/generate.py writes. Its first lines give the format. */
#ifndef TESTS_SUPPORT_REFERENCE_H
#define TESTS_SUPPORT_REFERENCE_H

#include "harness.h"

enum { MOST_INPUTS = 3, MOST_ARGUMENTS = 5 };

typedef struct reference {
    char name[32], where[96], text[2048];
    double arguments[MOST_ARGUMENTS];
    int argument_count, input_count, grad_count;
    sg_array in[MOST_INPUTS], out, up, grad[MOST_INPUTS], second;
} reference;

int reference_count(const char *file);

/* The case and its arrays last until the next call. */
const reference *reference_case(const char *file, int index);

/* Applies the op of a case of ops.txt, edges.txt or convolution.txt. Unused inputs are NULL. */
sg_tensor *reference_op(const reference *c, sg_tensor **x);

#endif
