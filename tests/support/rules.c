#include "rules.h"

/* The library's own list, so that a new rule is tested without being named here. */
const rule rules[] = {
#define UNARY(id, ...) {#id, .value1 = sg_value_##id, .tensor1 = sg_tensor_##id},
#define BINARY(id, ...) {#id, .value2 = sg_value_##id, .tensor2 = sg_tensor_##id},
#include "scalar/rules.h"
};

const int rule_count = COUNT(rules);

const rule *rule_named(const char *name)
{
    for (int i = 0; i < rule_count; i++)
        if (strcmp(rules[i].name, name) == 0)
            return &rules[i];
    return NULL;
}

sg_value *rule_on_values(const rule *r, sg_value *a, sg_value *b)
{
    return r->value1 ? r->value1(a, SG_HERE) : r->value2(a, b, SG_HERE);
}

sg_tensor *rule_on_tensors(const rule *r, sg_tensor *a, sg_tensor *b)
{
    return r->tensor1 ? r->tensor1(a, SG_HERE) : r->tensor2(a, b, SG_HERE);
}
