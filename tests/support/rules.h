/* The elementwise ops by name, on values and on tensors. */
#ifndef TESTS_SUPPORT_RULES_H
#define TESTS_SUPPORT_RULES_H

#include "harness.h"

typedef struct rule {
    const char *name;
    sg_value *(*value1)(sg_value *, sg_site);
    sg_tensor *(*tensor1)(sg_tensor *, sg_site);
    sg_value *(*value2)(sg_value *, sg_value *, sg_site);
    sg_tensor *(*tensor2)(sg_tensor *, sg_tensor *, sg_site);
} rule;

extern const rule rules[];
extern const int rule_count;

const rule *rule_named(const char *name); /* NULL if there is none */

/* A unary rule ignores b. */
sg_value *rule_on_values(const rule *r, sg_value *a, sg_value *b);
sg_tensor *rule_on_tensors(const rule *r, sg_tensor *a, sg_tensor *b);

#endif
