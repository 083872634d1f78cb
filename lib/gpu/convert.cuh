/* Converting elements of any type through double. The rounding code is shared with the CPU, in
 * array/dtype.h. All threads of a launch take the same branch here, so the branches cost little. */
#ifndef SG_GPU_CONVERT_CUH
#define SG_GPU_CONVERT_CUH

#include "gpu/gpu.cuh"

SG_SHARED double widen(const void *data, sg_dtype type, int64_t i, bool to_narrower)
{
    switch (type) {
    case SG_F32:
        return static_cast<const float *>(data)[i];
    case SG_F64:
        return static_cast<const double *>(data)[i];
    case SG_U8:
        return static_cast<const uint8_t *>(data)[i];
    case SG_I32:
        return static_cast<const int32_t *>(data)[i];
    case SG_I64: {
        int64_t integer = static_cast<const int64_t *>(data)[i];
        return to_narrower ? sg_widen_without_rounding(integer) : (double)integer;
    }
    default:
        return sg_from_half(static_cast<const uint16_t *>(data)[i], sg_half_format_of(type));
    }
}

/* Storage for one element of any type. */
union any_element {
    float f32;
    double f64;
    uint8_t u8;
    int32_t i32;
    int64_t i64;
    uint16_t half;
};

SG_SHARED void narrow(void *data, sg_dtype type, int64_t i, double x)
{
    if (type == SG_F32)
        static_cast<float *>(data)[i] = (float)x;
    else if (type == SG_F64)
        static_cast<double *>(data)[i] = x;
    else if (type == SG_U8)
        static_cast<uint8_t *>(data)[i] = (uint8_t)sg_to_integer(x, 0, UINT8_MAX);
    else if (type == SG_I32)
        static_cast<int32_t *>(data)[i] = (int32_t)sg_to_integer(x, INT32_MIN, INT32_MAX);
    else if (type == SG_I64)
        static_cast<int64_t *>(data)[i] = sg_to_integer(x, INT64_MIN, INT64_MAX);
    else
        static_cast<uint16_t *>(data)[i] = sg_to_half(x, sg_half_format_of(type));
}

/* Only gradients are added, so the type is a float. x is rounded to it first, as on the CPU. */
SG_SHARED void add_into(void *data, sg_dtype type, int64_t i, double x)
{
    if (type == SG_F32)
        x = (float)x;
    else if (type != SG_F64)
        x = sg_from_half(sg_to_half(x, sg_half_format_of(type)), sg_half_format_of(type));
    narrow(data, type, i, widen(data, type, i, false) + x);
}

#endif
