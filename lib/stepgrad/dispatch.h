/* How the short names work. Nothing here is for programs to use, and none of it is needed to
 * understand stepgrad.
 *
 * Each argument is first stored in a variable, so it is evaluated once, left to right, and nested
 * calls stay short. The number `id` keeps those variables apart. Every branch of a _Generic
 * compiles for any type, so a wrong operand gives the _Static_assert and nothing else. */
#ifndef STEPGRAD_DISPATCH_H
#define STEPGRAD_DISPATCH_H

/* gcc then points at the program's own line, and not at every macro on the way. It also keeps
 * quiet about conversions in here, so the type of every argument is asserted. */
#pragma GCC system_header

/* Under -Wpedantic, clang 22 objects to __COUNTER__ on each line of the program that uses a short
 * name. So this must stay in force after the header. */
#ifdef __has_warning
#if __has_warning("-Wc2y-extensions")
#pragma clang diagnostic ignored "-Wc2y-extensions"
#endif
#endif

/* clang-format off */

#define SG_IS_(x, type) _Generic((x), type: 1, default: 0)
#define SG_AS_(x, type) _Generic((x), type: (x), default: (type)0)
#define SG_AS_ARRAY_(x) _Generic((x), sg_array: (x), default: SG_NO_ARRAY)
#define SG_IF_NUMBER_(x, yes, no) _Generic((x),                                                    \
    _Bool: yes, char: yes, signed char: yes, unsigned char: yes, short: yes, unsigned short: yes,  \
    int: yes, unsigned: yes, long: yes, unsigned long: yes, long long: yes,                        \
    unsigned long long: yes, float: yes, double: yes, long double: yes, default: no)
#define SG_IS_NUMBER_(x) SG_IF_NUMBER_(x, 1, 0)
#define SG_AS_NUMBER_(x) ((double)SG_IF_NUMBER_(x, (x), 0))
#define SG_IS_VALUE_(x) SG_IS_(x, sg_value *)
#define SG_IS_TENSOR_(x) SG_IS_(x, sg_tensor *)
#define SG_IS_NODE_(x) (SG_IS_VALUE_(x) | SG_IS_TENSOR_(x) | SG_IS_(x, sg_node *))
#define SG_IS_CONST_NODE_(x)                                                                       \
    (SG_IS_(x, const sg_value *) | SG_IS_(x, const sg_tensor *) | SG_IS_(x, const sg_node *))
#define SG_AS_NODE_(x) ((sg_node *)__builtin_choose_expr(SG_IS_NODE_(x), (x), NULL))
#define SG_AS_CONST_NODE_(x)                                                                       \
    ((const sg_node *)__builtin_choose_expr(SG_IS_NODE_(x) | SG_IS_CONST_NODE_(x), (x), NULL))

/* The preprocessor splits (float[]){1, 2} at its comma. The compiler does not, so it is left to
 * pick one of two arguments. */
#define SG_FIRST_(...) __builtin_choose_expr(1, __VA_ARGS__)
#define SG_SECOND_(...) __builtin_choose_expr(0, __VA_ARGS__)

#define SG_DTYPE_OR_NONE_(pointer) _Generic((pointer),                                             \
    float *: SG_F32, const float *: SG_F32, double *: SG_F64, const double *: SG_F64,              \
    uint8_t *: SG_U8, const uint8_t *: SG_U8, int32_t *: SG_I32, const int32_t *: SG_I32,          \
    int64_t *: SG_I64, const int64_t *: SG_I64, default: SG_NO_DTYPE)
#define SG_DTYPE_OF_(pointer) __extension__({                                                      \
    _Static_assert(SG_DTYPE_OR_NONE_(pointer) != SG_NO_DTYPE,                                      \
                   "sg_view takes a pointer to float, double, uint8_t, int32_t or int64_t: "       \
                   "for a[rows][columns], that is a[0]");                                          \
    (sg_dtype)SG_DTYPE_OR_NONE_(pointer); })

/* Each of these declares the variable v and stores the argument x in it. */
#define SG_ANY_(v, x) __auto_type v = (x)
#define SG_NUMBER_(v, x, type) SG_ANY_(v##given, x);                                               \
    _Static_assert(SG_IS_NUMBER_(v##given), "stepgrad: this argument must be a number");           \
    type v = (type)SG_IF_NUMBER_(v##given, v##given, 0)
#define SG_WHOLE_(v, x, type) SG_NUMBER_(v, x, type);                                              \
    _Static_assert(_Generic((v##given), float: 0, double: 0, long double: 0, default: 1),          \
                   "stepgrad: an axis, an index, a size or a dtype must be an integer")
#define SG_POINTER_(v, x, type) SG_ANY_(v##given, x);                                              \
    _Static_assert(SG_IS_(v##given, type *) | SG_IS_(v##given, void *),                            \
                   "stepgrad: this argument must be of type " #type " *");                         \
    type *v = _Generic((v##given), type *: v##given, void *: v##given, default: NULL)
#define SG_TEXT_(v, x) SG_ANY_(v##given, x);                                                       \
    const char *v = _Generic((v##given), char *: v##given, const char *: v##given,                 \
                             void *: v##given, default: NULL);                                     \
    _Static_assert(_Generic((v##given), char *: 1, const char *: 1, void *: 1, default: 0),        \
                   "stepgrad: a name is needed here, or a path, and must be a string or NULL")
#define SG_INT_(v, x) SG_WHOLE_(v, x, int)
#define SG_INT64_(v, x) SG_WHOLE_(v, x, int64_t)
#define SG_BOOL_(v, x) SG_WHOLE_(v, x, bool)
#define SG_DOUBLE_(v, x) SG_NUMBER_(v, x, double)
#define SG_DTYPE_(v, x) SG_WHOLE_(v, x, sg_dtype)
#define SG_SHAPE_(v, x) sg_shape v = (x)
#define SG_FILE_(v, x) SG_POINTER_(v, x, FILE)
#define SG_GRAPH_(v, x) SG_POINTER_(v, x, sg_graph)
#define SG_STATE_(v, x) SG_POINTER_(v, x, sg_tensor *)
#define SG_LAYER_(v, x) SG_POINTER_(v, x, sg_layer)
#define SG_OPTIMIZER_(v, x) SG_POINTER_(v, x, sg_optimizer)
#define SG_VALUE_(v, x) SG_POINTER_(v, x, sg_value)
#define SG_OPTIONAL_(v, x) SG_POINTER_(v, x, sg_tensor)
#define SG_ARRAY_(v, x) SG_ANY_(v##given, x);                                                      \
    _Static_assert(SG_IS_(v##given, sg_array), "stepgrad: this argument must be an sg_array");     \
    sg_array v = SG_AS_ARRAY_(v##given)
#define SG_TENSOR_(v, x) SG_ANY_(v##given, x);                                                     \
    _Static_assert(SG_IS_TENSOR_(v##given), "stepgrad: this operand must be an sg_tensor *, "      \
                   "which sg_const makes of an sg_array, and sg_as_tensor of an sg_node *");       \
    sg_tensor *v = SG_AS_(v##given, sg_tensor *)
#define SG_NODE_(v, x) SG_ANY_(v##given, x);                                                       \
    _Static_assert(SG_IS_NODE_(v##given), "stepgrad: this must be an sg_value * or sg_tensor *");  \
    sg_node *v = SG_AS_NODE_(v##given)
#define SG_READ_(v, x) SG_ANY_(v##given, x);                                                       \
    _Static_assert(SG_IS_NODE_(v##given) | SG_IS_CONST_NODE_(v##given),                            \
                   "stepgrad: this must be an sg_value * or sg_tensor *");                         \
    const sg_node *v = SG_AS_CONST_NODE_(v##given)
#define SG_CONTENTS_(v, x) SG_ANY_(v, x);                                                          \
    _Static_assert(SG_IS_NUMBER_(v) | SG_IS_(v, sg_array),                                         \
                   "stepgrad: a leaf holds a number or an sg_array")

/* In this statement, a pointer of the wrong type is an error, where C would only warn. */
#define SG_STRICTLY_(...)                                                                          \
    _Pragma("GCC diagnostic push")                                                                 \
    _Pragma("GCC diagnostic error \"-Wincompatible-pointer-types\"")                               \
    _Pragma("GCC diagnostic error \"-Wint-conversion\"")                                           \
    __VA_ARGS__;                                                                                   \
    _Pragma("GCC diagnostic pop")

/* A macro's arguments are expanded before it passes them on, which turns __COUNTER__ into digits
 * that the next macro can paste into names. */
#define SG_NAMED_(body, id, ...)                                                                   \
    __extension__({ body(sg_a##id, sg_b##id, sg_c##id, sg_d##id, __VA_ARGS__); })

#define SG_CALL1_(id, ...) SG_NAMED_(SG_CALL1_BODY_, id, __VA_ARGS__)
#define SG_CALL1_BODY_(a, b, c, d, f, A, w) A(a, w); f(a, SG_HERE)
#define SG_CALL2_(id, ...) SG_NAMED_(SG_CALL2_BODY_, id, __VA_ARGS__)
#define SG_CALL2_BODY_(a, b, c, d, f, A, w, B, x) A(a, w); B(b, x); f(a, b, SG_HERE)
#define SG_CALL3_(id, ...) SG_NAMED_(SG_CALL3_BODY_, id, __VA_ARGS__)
#define SG_CALL3_BODY_(a, b, c, d, f, A, w, B, x, C, y)                                            \
    A(a, w); B(b, x); C(c, y); f(a, b, c, SG_HERE)
#define SG_CALL4_(id, ...) SG_NAMED_(SG_CALL4_BODY_, id, __VA_ARGS__)
#define SG_CALL4_BODY_(a, b, c, d, f, A, w, B, x, C, y, D, z)                                      \
    A(a, w); B(b, x); C(c, y); D(d, z); f(a, b, c, d, SG_HERE)
#define SG_CALL5_(id, ...) SG_NAMED_(SG_CALL5_BODY_, id, __VA_ARGS__)
#define SG_CALL5_BODY_(a, b, c, d, f, A, v, B, w, C, x, D, y, E, z)                                \
    A(a, v); B(b, w); C(c, x); D(d, y); E(a##e, z); f(a, b, c, d, a##e, SG_HERE)
#define SG_CALL7_(id, ...) SG_NAMED_(SG_CALL7_BODY_, id, __VA_ARGS__)
#define SG_CALL7_BODY_(a, b, c, d, f, A, t, B, u, C, v, D, w, E, x, F, y, G, z)                    \
    A(a, t); B(b, u); C(c, v); D(d, w); E(a##e, x); F(b##e, y); G(c##e, z);                        \
    f(a, b, c, d, a##e, b##e, c##e, SG_HERE)

/* A call with options. `...` is the last required argument, and then up to 8 options. An option such
 * as .stride = s becomes the assignment o.stride = s, to a copy o of the defaults. An initializer
 * would take .stride = 2 for the rank of a shape. But only an initializer refuses an option with no
 * value, so the options are also put in one, which is not evaluated. */
#define SG_DEFAULTS_(type, ...) ((type){__VA_ARGS__})
#define SG_ZEROS_(type) ((type){0})
#define SG_HEAD_(x, ...) x
#define SG_TAIL_(x, ...) __VA_ARGS__
#define SG_OPTIONS_(o, defaults, ...) SG_ANY_(o, defaults);                                        \
    SG_STRICTLY_(SG_ASSIGN_(o, __VA_ARGS__, , , , , , , , , , ))                                   \
    (void)(0 ? (__typeof__(o)){SG_TAIL_(__VA_ARGS__, )} : o)
#define SG_ASSIGN_(o, last, a, b, c, d, e, f, g, h, more, ...)                                     \
    _Static_assert(sizeof #more == 1, "stepgrad: there are too many options");                     \
    (void)(o a); (void)(o b); (void)(o c); (void)(o d); (void)(o e); (void)(o f); (void)(o g); (void)(o h)
#define SG_WITH1_(id, ...) SG_NAMED_(SG_WITH1_BODY_, id, __VA_ARGS__)
#define SG_WITH1_BODY_(a, b, c, d, f, defaults, A, ...)                                            \
    A(a, SG_HEAD_(__VA_ARGS__, )); SG_OPTIONS_(a##o, defaults, __VA_ARGS__); f(a, a##o, SG_HERE)
#define SG_WITH2_(id, ...) SG_NAMED_(SG_WITH2_BODY_, id, __VA_ARGS__)
#define SG_WITH2_BODY_(a, b, c, d, f, defaults, A, w, B, ...)                                      \
    A(a, w); B(b, SG_HEAD_(__VA_ARGS__, )); SG_OPTIONS_(a##o, defaults, __VA_ARGS__);              \
    f(a, b, a##o, SG_HERE)
#define SG_WITH3_(id, ...) SG_NAMED_(SG_WITH3_BODY_, id, __VA_ARGS__)
#define SG_WITH3_BODY_(a, b, c, d, f, defaults, A, w, B, x, C, ...)                                \
    A(a, w); B(b, x); C(c, SG_HEAD_(__VA_ARGS__, )); SG_OPTIONS_(a##o, defaults, __VA_ARGS__);     \
    f(a, b, c, a##o, SG_HERE)
#define SG_WITH4_(id, ...) SG_NAMED_(SG_WITH4_BODY_, id, __VA_ARGS__)
#define SG_WITH4_BODY_(a, b, c, d, f, defaults, A, w, B, x, C, y, D, ...)                          \
    A(a, w); B(b, x); C(c, y); D(d, SG_HEAD_(__VA_ARGS__, ));                                      \
    SG_OPTIONS_(a##o, defaults, __VA_ARGS__); f(a, b, c, d, a##o, SG_HERE)
#define SG_WITH5_(id, ...) SG_NAMED_(SG_WITH5_BODY_, id, __VA_ARGS__)
#define SG_WITH5_BODY_(a, b, c, d, f, defaults, A, v, B, w, C, x, D, y, E, ...)                    \
    A(a, v); B(b, w); C(c, x); D(d, y); E(a##e, SG_HEAD_(__VA_ARGS__, ));                          \
    SG_OPTIONS_(a##o, defaults, __VA_ARGS__); f(a, b, c, d, a##e, a##o, SG_HERE)

#define SG_UNARY_(id, ...) SG_NAMED_(SG_UNARY_BODY_, id, __VA_ARGS__)
#define SG_UNARY_BODY_(a, b, c, d, on_value, on_tensor, x)                                         \
    SG_ANY_(a, x);                                                                                 \
    _Static_assert(SG_IS_VALUE_(a) | SG_IS_TENSOR_(a),                                             \
                   "stepgrad: the operand must be an sg_value * or an sg_tensor *");               \
    __builtin_choose_expr(SG_IS_TENSOR_(a), on_tensor(SG_AS_(a, sg_tensor *), SG_HERE),            \
                          on_value(SG_AS_(a, sg_value *), SG_HERE))

/* x as a `type *`: itself, or, if it is a plain number, a constant beside the other operand. */
#define SG_OPERAND_(type, x, other)                                                                \
    _Generic((x), type *: (x),                                                                     \
             default: type##_number(SG_AS_NUMBER_(x), SG_AS_(other, type *), SG_HERE))
#define SG_BINARY_(id, ...) SG_NAMED_(SG_BINARY_BODY_, id, __VA_ARGS__)
#define SG_BINARY_BODY_(a, b, c, d, on_value, on_tensor, x, y)                                     \
    SG_ANY_(a, x);                                                                                 \
    SG_ANY_(b, y);                                                                                 \
    enum { c = SG_IS_VALUE_(a) + SG_IS_VALUE_(b), d = SG_IS_TENSOR_(a) + SG_IS_TENSOR_(b) };       \
    enum { c##fit = (c != 0) != (d != 0) && c + d + SG_IS_NUMBER_(a) + SG_IS_NUMBER_(b) == 2 };    \
    _Static_assert(c##fit,                                                                         \
                   "stepgrad: the operands must be two values, two tensors, or one of them and a " \
                   "number (sg_to_tensor and sg_to_value convert)");                               \
    __builtin_choose_expr(d != 0,                                                                  \
        on_tensor(SG_OPERAND_(sg_tensor, a, b), SG_OPERAND_(sg_tensor, b, a), SG_HERE),            \
        on_value(SG_OPERAND_(sg_value, a, b), SG_OPERAND_(sg_value, b, a), SG_HERE))

#define SG_CHOICE_(x, mask, other) _Generic((x), sg_tensor *: (x),                                 \
    default: sg_tensor_choice(SG_AS_NUMBER_(x), mask, SG_AS_(other, sg_tensor *), SG_HERE))
#define SG_WHERE_(id, ...) SG_NAMED_(SG_WHERE_BODY_, id, __VA_ARGS__)
#define SG_WHERE_BODY_(a, b, c, d, mask, x, y)                                                     \
    SG_TENSOR_(c, mask);                                                                           \
    SG_ANY_(a, x);                                                                                 \
    SG_ANY_(b, y);                                                                                 \
    _Static_assert((SG_IS_TENSOR_(a) | SG_IS_NUMBER_(a)) & (SG_IS_TENSOR_(b) | SG_IS_NUMBER_(b)),  \
                   "stepgrad: sg_where chooses between tensors or numbers");                       \
    sg_tensor_where(c, SG_CHOICE_(a, c, b), SG_CHOICE_(b, c, a), SG_HERE)

#define SG_CONST_(id, ...) SG_NAMED_(SG_CONST_BODY_, id, __VA_ARGS__)
#define SG_CONST_BODY_(a, b, c, d, g, x)                                                           \
    SG_GRAPH_(a, g);                                                                               \
    SG_CONTENTS_(b, x);                                                                            \
    _Generic((b), sg_array: sg_tensor_const(a, SG_AS_ARRAY_(b), SG_HERE),                          \
             default: sg_value_const(a, SG_AS_NUMBER_(b), SG_HERE))

/* If the name was forgotten, this gives ", 0" in its place, for SG_TEXT_ to refuse. */
#define SG_IF_ALONE_(...) SG_PICK_(__VA_ARGS__, SG_NOT_, SG_NOT_, SG_NOT_, SG_NOT_, SG_NOT_,       \
    SG_NOT_, SG_NOT_, SG_NOT_, SG_NOT_, SG_NOT_, SG_NOT_, SG_NOT_, SG_NOT_, SG_ZERO_, )()
#define SG_PICK_(a, b, c, d, e, f, g, h, i, j, k, l, m, n, picked, ...) picked
#define SG_NOT_()
#define SG_ZERO_() , 0
#define SG_LEAF_(id, on_number, on_array, g, ...)                                                  \
    SG_NAMED_(SG_LEAF_BODY_, id, on_number, on_array, g, __VA_ARGS__ SG_IF_ALONE_(__VA_ARGS__))
#define SG_LEAF_BODY_(a, b, c, d, on_number, on_array, g, ...)                                     \
    SG_GRAPH_(a, g);                                                                               \
    SG_CONTENTS_(b, SG_FIRST_(__VA_ARGS__));                                                       \
    SG_TEXT_(c, SG_SECOND_(__VA_ARGS__));                                                          \
    _Generic((b), sg_array: on_array(a, SG_AS_ARRAY_(b), c, SG_HERE),                              \
             default: on_number(a, SG_AS_NUMBER_(b), c, SG_HERE))

#define SG_SET_(id, ...) SG_NAMED_(SG_SET_BODY_, id, __VA_ARGS__)
#define SG_SET_BODY_(a, b, c, d, leaf, x)                                                          \
    SG_NODE_(a, leaf);                                                                             \
    SG_CONTENTS_(b, x);                                                                            \
    _Static_assert(!(SG_IS_VALUE_(a##given) & SG_IS_(b, sg_array)),                                \
                   "stepgrad: a value holds a number, not an sg_array");                           \
    _Generic((b), sg_array: sg_node_set_array(a, SG_AS_ARRAY_(b), SG_HERE),                        \
             default: sg_node_set_number(a, SG_AS_NUMBER_(b), SG_HERE))

#define SG_LABEL_(id, ...) SG_NAMED_(SG_LABEL_BODY_, id, __VA_ARGS__)
#define SG_LABEL_BODY_(a, b, c, d, node, name)                                                     \
    SG_NODE_(a, node);                                                                             \
    SG_TEXT_(b, name);                                                                             \
    _Generic((a##given), sg_value *: sg_value_label((sg_value *)a, b, SG_HERE),                    \
             sg_tensor *: sg_tensor_label((sg_tensor *)a, b, SG_HERE),                             \
             default: sg_node_label(a, b, SG_HERE))

/* The result of a derivative has the type of the argument x, or of y. */
#define SG_LIKE_(x, node) ((__typeof__(_Generic((x), void *: (sg_value *)0, default: (x))))(node))
#define SG_NODE_OR_NULL_(v, x) SG_ANY_(v##given, x);                                               \
    _Static_assert(SG_IS_NODE_(v##given) | SG_IS_(v##given, void *),                               \
                   "stepgrad: this must be an sg_value * or sg_tensor *");                         \
    sg_node *v = _Generic((v##given), void *: v##given, default: SG_AS_NODE_(v##given))
#define SG_DERIVATIVE_(id, ...) SG_NAMED_(SG_DERIVATIVE_BODY_, id, __VA_ARGS__)
#define SG_DERIVATIVE_BODY_(a, b, c, d, y, x)                                                      \
    SG_NODE_OR_NULL_(a, y);                                                                        \
    SG_NODE_OR_NULL_(b, x);                                                                        \
    SG_LIKE_(b##given, sg_node_derivative(a, b, SG_HERE))
#define SG_PRODUCT_(id, ...) SG_NAMED_(SG_PRODUCT_BODY_, id, __VA_ARGS__)
#define SG_PRODUCT_BODY_(a, b, c, d, f, like_x, y, x, vector)                                      \
    SG_NODE_(a, y);                                                                                \
    SG_NODE_(b, x);                                                                                \
    SG_NODE_(c, vector);                                                                           \
    SG_LIKE_(__builtin_choose_expr(like_x, b##given, a##given), f(a, b, c, SG_HERE))

#define SG_EXPORT_(path, ...) sg_export_at(path, &(sg_export_options){__VA_ARGS__}, SG_HERE)

#define SG_PRINT_(id, ...) SG_NAMED_(SG_PRINT_BODY_, id, __VA_ARGS__)
#define SG_PRINT_BODY_(a, b, c, d, file, x)                                                        \
    SG_FILE_(a, file);                                                                             \
    SG_ANY_(b, x);                                                                                 \
    _Static_assert(SG_IS_NODE_(b) | SG_IS_CONST_NODE_(b) | SG_IS_(b, sg_array),                    \
                   "stepgrad: sg_print takes a value, a tensor or an array");                      \
    _Generic((b), sg_array: sg_array_print(a, SG_AS_ARRAY_(b), SG_HERE),                           \
             default: sg_node_print(a, SG_AS_CONST_NODE_(b), SG_HERE))

#define SG_IS_EITHER_(x, type) (SG_IS_(x, type *) | SG_IS_(x, const type *))
#define SG_IS_LIST_(x, type) (SG_IS_(x, type **) | SG_IS_(x, type *const *))
#define SG_CUSTOM_(id, ...) SG_NAMED_(SG_CUSTOM_BODY_, id, __VA_ARGS__)
#define SG_CUSTOM_BODY_(a, b, c, d, op, ...)                                                       \
    SG_ANY_(a, op);                                                                                \
    SG_ANY_(b, SG_FIRST_(__VA_ARGS__));                                                            \
    SG_INT64_(c, SG_SECOND_(__VA_ARGS__));                                                         \
    enum { d = SG_IS_EITHER_(a, sg_custom_tensor) & SG_IS_LIST_(b, sg_tensor) };                   \
    _Static_assert(d | (SG_IS_EITHER_(a, sg_custom_value) & SG_IS_LIST_(b, sg_value)),             \
                   "stepgrad: sg_custom takes an sg_custom_value * and a list of values, or an "   \
                   "sg_custom_tensor * and a list of tensors");                                    \
    size_t b##size = SG_SIZE_(SG_FIRST_(__VA_ARGS__));                                             \
    __builtin_choose_expr(d,                                                                       \
        sg_tensor_custom_(b##size, (const void *)a, (const void *)b, c, SG_HERE),                  \
        sg_value_custom_(b##size, (const void *)a, (const void *)b, c, SG_HERE))

/* A list of nodes may be a compound literal, so these leave it to an initializer to tell the
 * arguments apart. */
#define SG_LIST_(v, fields, ...)                                                                   \
    SG_STRICTLY_(struct { fields; sg_site site_; } v = {__VA_ARGS__, SG_HERE})
/* Both sizes are upper bounds. The first needs optimization, but is known for a literal too. */
#define SG_LIST_SIZE_(field, i, n, ...)                                                            \
    sg_smaller_size_(SG_SIZE_(field), SG_SIZE_AT_(i, n, __VA_ARGS__, 0))
#define SG_SUM_OF_(id, ...) SG_NAMED_(SG_SUM_OF_BODY_, id, __VA_ARGS__)
#define SG_SUM_OF_BODY_(a, b, c, d, ...)                                                           \
    SG_LIST_(a, sg_value *const *x_; int64_t n_, __VA_ARGS__)                                      \
    sg_value_sum_of_(SG_LIST_SIZE_(a.x_, 1, 3, __VA_ARGS__), a.x_, a.n_, a.site_)
#define SG_DOT_OF_(id, ...) SG_NAMED_(SG_DOT_OF_BODY_, id, __VA_ARGS__)
#define SG_DOT_OF_BODY_(a, b, c, d, ...)                                                           \
    SG_LIST_(a, sg_value *const *x_; sg_value *const *y_; int64_t n_, __VA_ARGS__)                 \
    sg_value_dot_of_(SG_LIST_SIZE_(a.x_, 1, 4, __VA_ARGS__),                                       \
                     SG_LIST_SIZE_(a.y_, 2, 4, __VA_ARGS__), a.x_, a.y_, a.n_, a.site_)
#define SG_CONCAT_(id, ...) SG_NAMED_(SG_CONCAT_BODY_, id, __VA_ARGS__)
#define SG_CONCAT_BODY_(a, b, c, d, ...)                                                           \
    SG_LIST_(a, sg_tensor *const *x_; int64_t n_; int axis_, __VA_ARGS__)                          \
    sg_tensor_concat_(SG_LIST_SIZE_(a.x_, 1, 4, __VA_ARGS__), a.x_, a.n_, a.axis_, a.site_)
#define SG_STACK_(id, ...) SG_NAMED_(SG_STACK_BODY_, id, __VA_ARGS__)
#define SG_STACK_BODY_(a, b, c, d, ...)                                                            \
    SG_LIST_(a, sg_tensor *const *x_; int64_t n_; int axis_, __VA_ARGS__)                          \
    sg_tensor_stack_(SG_LIST_SIZE_(a.x_, 1, 4, __VA_ARGS__), a.x_, a.n_, a.axis_, a.site_)
#ifdef __clang__ /* which counts a lost const among the incompatible types */
#define SG_KEEPING_CONST_
#else
#define SG_KEEPING_CONST_ _Pragma("GCC diagnostic error \"-Wdiscarded-qualifiers\"")
#endif
#define SG_RESET_EXCEPT_(id, ...) SG_NAMED_(SG_RESET_EXCEPT_BODY_, id, __VA_ARGS__)
#define SG_RESET_EXCEPT_BODY_(a, b, c, d, g, ...)                                                  \
    SG_GRAPH_(a, g);                                                                               \
    SG_STRICTLY_(SG_KEEPING_CONST_ sg_tensor **const b[] = {__VA_ARGS__})                          \
    _Static_assert(sizeof b > 0, "stepgrad: name the tensors to keep, as in &h");                  \
    sg_graph_reset_except_list(a, b, (int64_t)(sizeof b / sizeof *b), SG_HERE)
#define SG_TO_TENSOR_(id, ...) SG_NAMED_(SG_TO_TENSOR_BODY_, id, __VA_ARGS__)
#define SG_TO_TENSOR_BODY_(a, b, c, d, ...)                                                        \
    SG_LIST_(a, sg_value *const *x_; sg_shape shape_; sg_dtype type_, __VA_ARGS__)                 \
    sg_tensor_from_values_(SG_LIST_SIZE_(a.x_, 1, 4, __VA_ARGS__), a.x_, a.shape_, a.type_, a.site_)

/* clang-format on */

#endif
