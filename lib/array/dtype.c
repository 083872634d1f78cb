/* The names and sizes of the element types. */
#include "array/dtype.h"

#include <string.h>

static const struct {
    const char *name;
    size_t size;
} types[] = {
    [SG_NO_DTYPE] = {"no type", 0}, [SG_F16] = {"float16", 2}, [SG_BF16] = {"bfloat16", 2},
    [SG_F32] = {"float32", 4},      [SG_F64] = {"float64", 8}, [SG_U8] = {"uint8", 1},
    [SG_I32] = {"int32", 4},        [SG_I64] = {"int64", 8},
};

enum { TYPE_COUNT = sizeof types / sizeof types[0] };

const char *sg_dtype_name(sg_dtype type)
{
    return types[(unsigned)type < TYPE_COUNT ? type : SG_NO_DTYPE].name;
}

size_t sg_dtype_size(sg_dtype type)
{
    return types[(unsigned)type < TYPE_COUNT ? type : SG_NO_DTYPE].size;
}

sg_dtype sg_dtype_named_at(const char *name, sg_site site)
{
    sg_call call = {NULL, site, "dtype_named"};
    if (!name) {
        sg_report(call, "the name is NULL");
        return SG_NO_DTYPE;
    }
    for (int type = SG_NO_DTYPE + 1; type < TYPE_COUNT; type++)
        if (strcmp(name, types[type].name) == 0)
            return (sg_dtype)type;
    sg_report(call,
              "\"%s\" is not one of float16, bfloat16, float32, float64, uint8, int32 and int64",
              name);
    return SG_NO_DTYPE;
}

bool sg_check_dtype(sg_call call, sg_dtype type)
{
    return sg_dtype_size(type) > 0 ||
           SG_FAIL(call, "%d is not an element type such as SG_F32", (int)type);
}

bool sg_check_arithmetic(sg_call call, sg_dtype type)
{
    return sg_is_arithmetic(type) ||
           SG_FAIL(call, "this needs float32 or float64, not %s: convert with sg_cast",
                   sg_dtype_name(type));
}
