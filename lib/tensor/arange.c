/* The constant 0, 1, ..., count - 1. It is counted on the host, and then copied to its device. */
#include "tensor/tensor.h"

/* A float type rounds a number that it cannot hold, but indices must be exact. */
static bool check_last_number(sg_call call, int64_t count, sg_dtype type)
{
    int64_t highest = type == SG_U8 ? UINT8_MAX : type == SG_I32 ? INT32_MAX : INT64_MAX;
    if (count < 0)
        return SG_FAIL(call, "the count is %" PRId64 ", and must be at least 0", count);
    return count - 1 <= highest ||
           SG_FAIL(call, "%s cannot hold %" PRId64, sg_dtype_name(type), count - 1);
}

sg_tensor *sg_tensor_arange(sg_graph *g, int64_t count, sg_dtype type, sg_site site)
{
    sg_call call = {g, site, "arange"};
    if (!check_last_number(call, count, type)) {
        sg_returned_null = true;
        return NULL;
    }
    sg_tensor *t = sg_tensor_blank(call, SG_CONST, type, &SG_SHAPE(count));
    if (!t)
        return NULL;
    sg_array numbers;
    sg_scratch_reset(g);
    if (!sg_host_scratch(call, &numbers, SG_I64, &t->data.shape))
        return NULL;
    for (int64_t i = 0; i < count; i++)
        ((int64_t *)numbers.data)[i] = i;
    return sg_copy(call, &t->data, &numbers, SG_WRITE) ? t : NULL;
}
