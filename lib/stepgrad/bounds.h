/* A function that gets a pointer cannot know how large the array behind it is, or what its elements
 * are. The compiler often knows, so these macros pass that on, and lib/bounds.c checks it. Nothing
 * here is for programs to use. */
#ifndef STEPGRAD_BOUNDS_H
#define STEPGRAD_BOUNDS_H

#pragma GCC system_header /* so that a compiler's error points at the program's own line */

#include "custom.h"
#include "io.h"

SG_PUBLIC_BEGIN_

/* Each is the function of the same name, with what is known of the array before its arguments: the
 * size in bytes, or SIZE_MAX, and the type of the elements, or SG_NO_DTYPE. */
sg_array sg_array_view_(size_t size, sg_dtype elements, sg_dtype type, const void *data,
                        sg_shape shape, sg_site site);
int sg_read_at_(size_t size, sg_dtype elements, sg_array array, sg_dtype type, void *out,
                sg_site site);
int sg_read_tensor_at_(size_t size, sg_dtype elements, sg_tensor *t, sg_dtype type, void *out,
                       int64_t capacity, sg_site site);
int sg_save_named_at_(size_t names_size, size_t arrays_size, const char *path,
                      const char *const *names, const sg_array *arrays, int64_t count,
                      const char *const *metadata, sg_site site);
sg_tensor *sg_tensor_from_values_(size_t size, sg_value *const *x, sg_shape shape, sg_dtype type,
                                  sg_site site);

/* Reports that the list has fewer than n nodes, and returns NULL. */
void *sg_short_list_(size_t size, const void *list, double n, const char *name, sg_site site);

SG_PUBLIC_END_

static inline size_t sg_smaller_size_(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* A network of values makes millions of these calls, so this is decided inline. */
static inline bool sg_is_short_(size_t size, const void *list, int64_t n)
{
    return size != SIZE_MAX && list && n > (int64_t)(size / sizeof(sg_node *));
}

static inline sg_value *sg_value_sum_of_(size_t size, sg_value *const *x, int64_t n, sg_site site)
{
    if (sg_is_short_(size, x, n))
        return (sg_value *)sg_short_list_(size, x, (double)n, "sum_of", site);
    return sg_value_sum_of(x, n, site);
}

static inline sg_value *sg_value_dot_of_(size_t a_size, size_t b_size, sg_value *const *a,
                                         sg_value *const *b, int64_t n, sg_site site)
{
    if (sg_is_short_(a_size, a, n))
        return (sg_value *)sg_short_list_(a_size, a, (double)n, "dot_of", site);
    if (sg_is_short_(b_size, b, n))
        return (sg_value *)sg_short_list_(b_size, b, (double)n, "dot_of", site);
    return sg_value_dot_of(a, b, n, site);
}

static inline sg_tensor *sg_tensor_concat_(size_t size, sg_tensor *const *x, int64_t n, int axis,
                                           sg_site site)
{
    if (sg_is_short_(size, x, n))
        return (sg_tensor *)sg_short_list_(size, x, (double)n, "concat", site);
    return sg_tensor_concat(x, n, axis, site);
}

static inline sg_tensor *sg_tensor_stack_(size_t size, sg_tensor *const *x, int64_t n, int axis,
                                          sg_site site)
{
    if (sg_is_short_(size, x, n))
        return (sg_tensor *)sg_short_list_(size, x, (double)n, "stack", site);
    return sg_tensor_stack(x, n, axis, site);
}

static inline sg_value *sg_value_custom_(size_t size, const sg_custom_value *op, sg_value *const *x,
                                         int64_t n, sg_site site)
{
    if (sg_is_short_(size, x, n))
        return (sg_value *)sg_short_list_(size, x, (double)n, "custom", site);
    return sg_value_custom(op, x, n, site);
}

static inline sg_tensor *sg_tensor_custom_(size_t size, const sg_custom_tensor *op,
                                           sg_tensor *const *x, int64_t n, sg_site site)
{
    if (sg_is_short_(size, x, n))
        return (sg_tensor *)sg_short_list_(size, x, (double)n, "custom", site);
    return sg_tensor_custom_with_vjp(op, x, n, site);
}

/* clang-format off */

/* The bytes from p to the end of the whole object. sizeof would be wrong for a[0], which stands for
 * all the rows of a[rows][columns]. The dynamic form also knows sizes that a program computes.
 * Neither evaluates p. */
#define SG_OBJECT_SIZE_ __builtin_object_size
#ifdef __has_builtin
#if __has_builtin(__builtin_dynamic_object_size)
#undef SG_OBJECT_SIZE_
#define SG_OBJECT_SIZE_ __builtin_dynamic_object_size
#endif
#endif
#ifdef __cplusplus /* without the braces, g++ warns that an argument such as p++ appears twice */
struct sg_size_ { size_t bytes_; };
#define SG_SIZE_(p) (sg_size_{SG_OBJECT_SIZE_(p, 0)}.bytes_)
#else
#define SG_SIZE_(p) SG_OBJECT_SIZE_(p, 0)
#endif

/* gcc knows the size of a compound literal only after it has inlined this. */
__attribute__((always_inline))
static inline sg_array sg_view_(size_t size, sg_dtype type, const void *data, sg_shape shape,
                                sg_site site)
{
    size = sg_smaller_size_(size, SG_SIZE_(data));
    return sg_array_view_(size, SG_NO_DTYPE, type, data, shape, site);
}

/* The type of the elements. Programs use bytes and unsigned integers to hold the bits of any type,
 * so those count as unknown. */
#define SG_SIGNED_(type) (sizeof(type) == 4 ? SG_I32 : SG_I64)
#ifdef __cplusplus
extern "C++" {
template <class T> T *sg_pointer_(T *p); /* only the types of these two are used */
const void *sg_pointer_(const void *p);
inline sg_dtype sg_elements_(const volatile void *) { return SG_NO_DTYPE; }
inline sg_dtype sg_elements_(const float *) { return SG_F32; }
inline sg_dtype sg_elements_(const double *) { return SG_F64; }
inline sg_dtype sg_elements_(const int *) { return SG_SIGNED_(int); }
inline sg_dtype sg_elements_(const long *) { return SG_SIGNED_(long); }
inline sg_dtype sg_elements_(const long long *) { return SG_SIGNED_(long long); }
template <class T, size_t N> sg_dtype sg_elements_(T (*)[N]) { return sg_elements_((T *)nullptr); }
}
#define SG_ELEMENTS_(p) sg_elements_(decltype(sg_pointer_(p))())
#else
#define SG_ARRAYS_OF_(type, dtype) type *: dtype, const type *: dtype, type (*)[]: dtype
#define SG_ELEMENTS_(p) ((sg_dtype)_Generic((p),                                                   \
    SG_ARRAYS_OF_(float, SG_F32), SG_ARRAYS_OF_(double, SG_F64),                                   \
    SG_ARRAYS_OF_(int, SG_SIGNED_(int)), SG_ARRAYS_OF_(long, SG_SIGNED_(long)),                    \
    SG_ARRAYS_OF_(long long, SG_SIGNED_(long long)), default: SG_NO_DTYPE))
#endif
#define SG_KNOWN_(p) SG_SIZE_(p), SG_ELEMENTS_(p)

/* SG_ARGUMENT_(3, 4, ...) is the third of 4 arguments. The preprocessor splits (float[]){1, 2} at its
 * comma, and then there are more than 4. In that case SG_END_ does not follow the fourth, and the
 * result is a null pointer, of which nothing is known. */
#define SG_ARGUMENT_(i, n, ...)                                                                    \
    SG_##i##_OF_##n##_(__VA_ARGS__, SG_END_, SG_END_, SG_END_, SG_END_, SG_END_, SG_END_, SG_END_)
#define SG_END_(x) , x
#define SG_IF_END_(next, x) SG_SECOND_OF_(next(x), (void *)0, )
#define SG_SECOND_OF_(...) SG_TAKE_SECOND_(__VA_ARGS__)
#define SG_TAKE_SECOND_(a, b, ...) b
#define SG_1_OF_3_(a, b, c, next, ...) SG_IF_END_(next, a)
#define SG_1_OF_4_(a, b, c, d, next, ...) SG_IF_END_(next, a)
#define SG_2_OF_4_(a, b, c, d, next, ...) SG_IF_END_(next, b)
#define SG_3_OF_4_(a, b, c, d, next, ...) SG_IF_END_(next, c)
#define SG_3_OF_5_(a, b, c, d, e, next, ...) SG_IF_END_(next, c)
#define SG_2_OF_6_(a, b, c, d, e, f, next, ...) SG_IF_END_(next, b)
#define SG_3_OF_6_(a, b, c, d, e, f, next, ...) SG_IF_END_(next, c)
#define SG_SIZE_AT_(i, n, ...) SG_SIZE_(SG_ARGUMENT_(i, n, __VA_ARGS__))
#define SG_KNOWN_AT_(i, n, ...) SG_KNOWN_(SG_ARGUMENT_(i, n, __VA_ARGS__))

/* These cover the functions, which a program can still reach by their addresses. */
#define sg_array_view(...) sg_array_view_(SG_KNOWN_AT_(2, 4, __VA_ARGS__), __VA_ARGS__)
#define sg_read_at(...) sg_read_at_(SG_KNOWN_AT_(3, 4, __VA_ARGS__), __VA_ARGS__)
#define sg_read_tensor_at(...) sg_read_tensor_at_(SG_KNOWN_AT_(3, 5, __VA_ARGS__), __VA_ARGS__)
#define sg_save_named_at(...)                                                                      \
    sg_save_named_at_(SG_SIZE_AT_(2, 6, __VA_ARGS__), SG_SIZE_AT_(3, 6, __VA_ARGS__), __VA_ARGS__)
#define sg_value_sum_of(...) sg_value_sum_of_(SG_SIZE_AT_(1, 3, __VA_ARGS__), __VA_ARGS__)
#define sg_value_dot_of(...)                                                                       \
    sg_value_dot_of_(SG_SIZE_AT_(1, 4, __VA_ARGS__), SG_SIZE_AT_(2, 4, __VA_ARGS__), __VA_ARGS__)
#define sg_tensor_concat(...) sg_tensor_concat_(SG_SIZE_AT_(1, 4, __VA_ARGS__), __VA_ARGS__)
#define sg_tensor_stack(...) sg_tensor_stack_(SG_SIZE_AT_(1, 4, __VA_ARGS__), __VA_ARGS__)
#define sg_tensor_from_values(...)                                                                 \
    sg_tensor_from_values_(SG_SIZE_AT_(1, 4, __VA_ARGS__), __VA_ARGS__)
#define sg_value_custom(...) sg_value_custom_(SG_SIZE_AT_(2, 4, __VA_ARGS__), __VA_ARGS__)
#define sg_tensor_custom(...) sg_tensor_custom_(SG_SIZE_AT_(2, 4, __VA_ARGS__), __VA_ARGS__)

/* clang-format on */

#endif
