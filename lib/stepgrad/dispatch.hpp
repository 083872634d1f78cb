/* The macros of dispatch.h again, for C++. Nothing here is for programs to use.
 *
 * The arguments of a call are gathered in braces, because only there does C++ evaluate from left to
 * right. Each short name is a plain expression, so it can also initialize a global or a member. */
#ifndef STEPGRAD_DISPATCH_HPP
#define STEPGRAD_DISPATCH_HPP

#pragma GCC system_header /* so that a compiler's error points at the program's own line */

#include <cstring>
#include <initializer_list>
#include <iterator>
#include <tuple>

#include "bounds.h"
#include "export.h"
#include "handles.hpp"

namespace sg::detail
{

/* Arguments */

template <class T, class... Types> constexpr bool is_one_of = (std::is_same_v<T, Types> || ...);

/* Allows only the implicit conversions. */
template <class T> T as(T x)
{
    return x;
}

/* An integer of any type. Braces alone would refuse a size_t, and a cast would accept 2.5. */
struct integer {
    template <class T> constexpr integer(T x) : n(static_cast<int64_t>(x))
    {
        static_assert(std::is_integral_v<T> || std::is_enum_v<T>,
                      "stepgrad: an axis, an index, a size or a dtype must be an integer");
    }
    int64_t n;
};

template <size_t rank> constexpr sg_shape shape(const integer (&sizes)[rank])
{
    static_assert(rank <= SG_MAX_RANK, "stepgrad: a shape has at most 8 axes");
    sg_shape result{rank, {}};
    for (size_t i = 0; i < rank; i++)
        result.dim[i] = sizes[i].n;
    return result;
}

/* An argument whose type chooses the function: a handle becomes a pointer, and a number a double.
 */
template <class T> auto plain(T x)
{
    if constexpr (is_one_of<T, value, tensor>)
        return x.get();
    else if constexpr (is_number<T>)
        return static_cast<double>(x);
    else
        return x;
}

template <class T> const sg_node *const_node(T x)
{
    static_assert(is_one_of<const std::remove_pointer_t<T> *, const sg_value *, const sg_tensor *,
                            const sg_node *>,
                  "stepgrad: this must be an sg_value * or sg_tensor *");
    return reinterpret_cast<const sg_node *>(x);
}

template <class T> sg_node *node(T x)
{
    static_assert(is_one_of<T, sg_value *, sg_tensor *, sg_node *>,
                  "stepgrad: this must be an sg_value * or sg_tensor *");
    return reinterpret_cast<sg_node *>(x);
}

template <class T> constexpr sg_dtype dtype_of(const T *)
{
    static_assert(is_one_of<T, float, double, uint8_t, int32_t, int64_t>,
                  "sg_view takes a pointer to float, double, uint8_t, int32_t or int64_t: "
                  "for a[rows][columns], that is a[0]");
    if constexpr (std::is_floating_point_v<T>)
        return sizeof(T) == 4 ? SG_F32 : SG_F64;
    else
        return sizeof(T) == 1 ? SG_U8 : SG_SIGNED_(T);
}

/* A list of nodes, with its size in bytes if that is known. A handle has a pointer's layout. */
template <class Node> struct list {
    list(std::initializer_list<handle<Node>> x) : list(x.begin(), x.size() * sizeof(Node *))
    {
    }
    template <class T> list(const T &x) /* a pointer, an array or a container */
    {
        if constexpr (std::is_pointer_v<T>)
            *this = list(x, SIZE_MAX);
        else
            *this = list(std::data(x), std::size(x) * sizeof(Node *));
    }
    template <class T>
    explicit list(const T *x, size_t size) : nodes(reinterpret_cast<Node *const *>(x)), bytes(size)
    {
        static_assert(is_one_of<T, Node *, handle<Node>>,
                      "stepgrad: this list holds the wrong kind of node");
    }
    Node *const *nodes;
    size_t bytes;
};

/* Options */

/* One option: the bytes to write into a struct of options, and where. */
struct option {
    size_t offset, size;
    char bytes[sizeof(sg_shape)];
};

template <class Field> struct field {
    using argument = std::conditional_t<std::is_integral_v<Field>, integer, Field>;
    option operator=(argument x) const
    {
        static_assert(sizeof(Field) <= sizeof option::bytes);
        Field stored;
        if constexpr (std::is_integral_v<Field>)
            stored = static_cast<Field>(x.n);
        else
            stored = x;
        option result{offset, sizeof stored, {}};
        std::memcpy(result.bytes, &stored, sizeof stored);
        return result;
    }
    size_t offset;
};

/* The option `.groups = 4` is written after `finder<Options>{} ->* blank<Options>`. The dot binds
 * first, so ->* gets the member and finds its offset. Then = makes the option. */
template <class Options> inline constexpr Options blank{};

template <class Options> struct finder {
    template <class Field> field<Field> operator->*(const Field &member) const
    {
        return {static_cast<size_t>(reinterpret_cast<const char *>(&member) -
                                    reinterpret_cast<const char *>(&blank<Options>))};
    }
    option operator->*(const Options &) const /* no option was written */
    {
        return {};
    }
};

template <bool fits, class Options> Options with(Options options, std::initializer_list<option> all)
{
    static_assert(fits, "stepgrad: there are too many options");
    for (const option &one : all)
        std::memcpy(reinterpret_cast<char *>(&options) + one.offset, one.bytes, one.size);
    return options;
}

/* Calls. One that gives a value or a tensor returns a handle. */

template <class T>
using result =
    std::conditional_t<is_one_of<T, sg_value *, sg_tensor *>, handle<std::remove_pointer_t<T>>, T>;

template <class Result, class... Parameters, class Arguments>
result<Result> call(Result (*function)(Parameters...), Arguments arguments)
{
    return std::apply(function, arguments);
}

template <class OnValue, class OnTensor, class X, class... Rest>
auto unary(OnValue on_value, OnTensor on_tensor, std::tuple<X, Rest...> arguments)
{
    static_assert(is_one_of<X, sg_value *, sg_tensor *>,
                  "stepgrad: the operand must be an sg_value * or an sg_tensor *");
    return call(choose<std::remove_pointer_t<X>>(on_value, on_tensor), arguments);
}

template <class OnValue, class OnTensor, class A, class B>
auto binary(OnValue on_value, OnTensor on_tensor, std::tuple<A, B> operands, sg_site site)
{
    using Pointer = std::conditional_t<is_number<A>, B, A>;
    static_assert(is_one_of<Pointer, sg_value *, sg_tensor *> && is_one_of<B, Pointer, double>,
                  "stepgrad: the operands must be two values, two tensors, or one of them and a "
                  "number (sg_to_tensor and sg_to_value convert)");
    auto [a, b] = operands;
    return result<Pointer>(
        combine<std::remove_pointer_t<Pointer>>(on_value, on_tensor, a, b, site));
}

struct where_arguments {
    sg_tensor *mask;
    operand<sg_tensor> a, b;
};

inline tensor where(where_arguments arguments, sg_site site)
{
    auto [mask, a, b] = arguments;
    sg_tensor *x = a.is_node ? a.node : sg_tensor_choice(a.number, mask, b.node, site);
    sg_tensor *y = b.is_node ? b.node : sg_tensor_choice(b.number, mask, a.node, site);
    return sg_tensor_where(mask, x, y, site);
}

template <class OnNumber, class OnArray, class Owner, class X, class... Rest>
auto by_contents(OnNumber on_number, OnArray on_array, std::tuple<Owner, X, Rest...> arguments)
{
    static_assert(is_one_of<X, double, sg_array>, "stepgrad: a leaf holds a number or an sg_array");
    if constexpr (is_number<X>)
        return call(on_number, arguments);
    else
        return call(on_array, arguments);
}

template <class Leaf, class X> int set(std::tuple<Leaf, X> arguments, sg_site site)
{
    static_assert(!(is_one_of<Leaf, sg_value *> && is_one_of<X, sg_array>),
                  "stepgrad: a value holds a number, not an sg_array");
    auto [leaf, x] = arguments;
    return by_contents(sg_node_set_number, sg_node_set_array, std::tuple{node(leaf), x, site});
}

template <class X> auto label(std::tuple<X, const char *, sg_site> arguments)
{
    if constexpr (is_one_of<X, sg_node *>)
        return call(sg_node_label, arguments);
    else
        return unary(sg_value_label, sg_tensor_label, arguments);
}

/* The result has the type of argument `like`. */
template <size_t like, class Function, class... Nodes>
auto derivative(Function function, std::tuple<Nodes...> arguments, sg_site site)
{
    using Pointer = std::tuple_element_t<like, decltype(arguments)>;
    auto apply = [=](Nodes... each) { return function(node(each)..., site); };
    return result<Pointer>(reinterpret_cast<Pointer>(std::apply(apply, arguments)));
}

inline int export_graph(const char *path, const sg_export_options &options, sg_site site)
{
    return sg_export_at(path, &options, site);
}

template <class X> int print(std::tuple<FILE *, X> arguments, sg_site site)
{
    auto [file, x] = arguments;
    if constexpr (is_one_of<X, sg_array>)
        return sg_array_print(file, x, site);
    else
        return sg_node_print(file, const_node(x), site);
}

template <class... Kept> int reset_except(std::tuple<sg_graph *, Kept...> arguments, sg_site site)
{
    static_assert(sizeof...(Kept) > 0 && (is_one_of<Kept, sg_tensor **> && ...),
                  "stepgrad: sg_graph_reset_except takes the addresses of tensors, as in &h");
    auto reset = [site](sg_graph *g, Kept... each) {
        sg_tensor **const kept[] = {each...};
        return sg_graph_reset_except_list(g, kept, sizeof...(Kept), site);
    };
    return std::apply(reset, arguments);
}

/* Calls that take a list. It may be in braces, so a struct tells the arguments apart. */

struct sum_arguments {
    list<sg_value> x;
    integer n;
};

inline value sum_of(sum_arguments a, sg_site site)
{
    return sg_value_sum_of_(a.x.bytes, a.x.nodes, a.n.n, site);
}

struct dot_arguments {
    list<sg_value> x, y;
    integer n;
};

inline value dot_of(dot_arguments a, sg_site site)
{
    return sg_value_dot_of_(a.x.bytes, a.y.bytes, a.x.nodes, a.y.nodes, a.n.n, site);
}

struct join_arguments {
    list<sg_tensor> x;
    integer n, axis;
};

template <class Function> tensor join(Function function, join_arguments a, sg_site site)
{
    return function(a.x.bytes, a.x.nodes, a.n.n, static_cast<int>(a.axis.n), site);
}

struct to_tensor_arguments {
    list<sg_value> x;
    sg_shape shape;
    integer type;
};

inline tensor to_tensor(to_tensor_arguments a, sg_site site)
{
    return sg_tensor_from_values_(a.x.bytes, a.x.nodes, a.shape, static_cast<sg_dtype>(a.type.n),
                                  site);
}

template <class Op, class Node> struct custom_arguments {
    const Op *op;
    list<Node> x;
    integer n;
};

inline value custom(custom_arguments<sg_custom_value, sg_value> a, sg_site site)
{
    return sg_value_custom_(a.x.bytes, a.op, a.x.nodes, a.n.n, site);
}

inline tensor custom(custom_arguments<sg_custom_tensor, sg_tensor> a, sg_site site)
{
    return sg_tensor_custom_(a.x.bytes, a.op, a.x.nodes, a.n.n, site);
}

} // namespace sg::detail

/* clang-format off */

#undef SG_SHAPE /* the one in array.h refuses a size_t */
#define SG_SHAPE(...) (::sg::detail::shape({__VA_ARGS__}))

#define SG_FIRST_(x, ...) x
#define SG_DTYPE_OF_(pointer) ::sg::detail::dtype_of(decltype(+(pointer))())

/* Each of these converts the argument x. */
#define SG_ANY_(x) ::sg::detail::plain(x)
#define SG_AS_(x, type) ::sg::detail::as<type>(x)
#define SG_WHOLE_(x, type) static_cast<type>(SG_AS_(x, ::sg::detail::integer).n)
#define SG_INT_(x) SG_WHOLE_(x, int)
#define SG_INT64_(x) SG_WHOLE_(x, int64_t)
#define SG_BOOL_(x) SG_WHOLE_(x, bool)
#define SG_DOUBLE_(x) SG_AS_(x, double)
#define SG_DTYPE_(x) SG_AS_(x, sg_dtype)
#define SG_SHAPE_(x) SG_AS_(x, sg_shape)
#define SG_ARRAY_(x) SG_AS_(x, sg_array)
#define SG_TEXT_(x) SG_AS_(x, const char *)
#define SG_FILE_(x) SG_AS_(x, FILE *)
#define SG_GRAPH_(x) SG_AS_(x, sg_graph *)
#define SG_STATE_(x) SG_AS_(x, sg_tensor **)
#define SG_LAYER_(x) SG_AS_(x, sg_layer *)
#define SG_OPTIMIZER_(x) SG_AS_(x, sg_optimizer *)
#define SG_VALUE_(x) SG_AS_(x, sg_value *)
#define SG_TENSOR_(x) SG_AS_(x, sg_tensor *)
#define SG_OPTIONAL_(x) SG_TENSOR_(x)
#define SG_NODE_(x) ::sg::detail::node(SG_ANY_(x))
#define SG_READ_(x) ::sg::detail::const_node(SG_ANY_(x))

#define SG_ARGUMENTS_(...) (::std::tuple{__VA_ARGS__, SG_HERE})
#define SG_CALL_(f, ...) ::sg::detail::call(f, SG_ARGUMENTS_(__VA_ARGS__))
#define SG_CALL1_(id, f, A, w) SG_CALL_(f, A(w))
#define SG_CALL2_(id, f, A, w, B, x) SG_CALL_(f, A(w), B(x))
#define SG_CALL3_(id, f, A, w, B, x, C, y) SG_CALL_(f, A(w), B(x), C(y))
#define SG_CALL4_(id, f, A, w, B, x, C, y, D, z) SG_CALL_(f, A(w), B(x), C(y), D(z))
#define SG_CALL5_(id, f, A, v, B, w, C, x, D, y, E, z) SG_CALL_(f, A(v), B(w), C(x), D(y), E(z))
#define SG_CALL7_(id, f, A, t, B, u, C, v, D, w, E, x, F, y, G, z)                                 \
    SG_CALL_(f, A(t), B(u), C(v), D(w), E(x), F(y), G(z))

/* SG_LAST_ gives two arguments: the last required one, and the struct of options. */
#define SG_DEFAULTS_(type, ...) (type{__VA_ARGS__})
#define SG_ZEROS_(type) (type{})
#define SG_LAST_(defaults, A, ...) SG_OPTIONS_(defaults, decltype(defaults), A, __VA_ARGS__, , , , , , , , , , )
#define SG_OPTIONS_(defaults, T, A, last, a, b, c, d, e, f, g, h, more, ...)                       \
    A(last), ::sg::detail::with<sizeof #more == 1>(defaults, {                                     \
        SG_OPTION_(T) a, SG_OPTION_(T) b, SG_OPTION_(T) c, SG_OPTION_(T) d,                        \
        SG_OPTION_(T) e, SG_OPTION_(T) f, SG_OPTION_(T) g, SG_OPTION_(T) h})
#define SG_OPTION_(T) ::sg::detail::finder<T>{} ->* ::sg::detail::blank<T>
#define SG_WITH1_(id, f, defaults, A, ...) SG_CALL_(f, SG_LAST_(defaults, A, __VA_ARGS__))
#define SG_WITH2_(id, f, defaults, A, w, B, ...)                                                   \
    SG_CALL_(f, A(w), SG_LAST_(defaults, B, __VA_ARGS__))
#define SG_WITH3_(id, f, defaults, A, w, B, x, C, ...)                                             \
    SG_CALL_(f, A(w), B(x), SG_LAST_(defaults, C, __VA_ARGS__))
#define SG_WITH4_(id, f, defaults, A, w, B, x, C, y, D, ...)                                       \
    SG_CALL_(f, A(w), B(x), C(y), SG_LAST_(defaults, D, __VA_ARGS__))
#define SG_WITH5_(id, f, defaults, A, v, B, w, C, x, D, y, E, ...)                                 \
    SG_CALL_(f, A(v), B(w), C(x), D(y), SG_LAST_(defaults, E, __VA_ARGS__))

#define SG_UNARY_(id, on_value, on_tensor, x)                                                      \
    ::sg::detail::unary(on_value, on_tensor, SG_ARGUMENTS_(SG_ANY_(x)))
#define SG_BINARY_(id, on_value, on_tensor, x, y)                                                  \
    ::sg::detail::binary(on_value, on_tensor, ::std::tuple{SG_ANY_(x), SG_ANY_(y)}, SG_HERE)
#define SG_WHERE_(id, mask, x, y) ::sg::detail::where({mask, x, y}, SG_HERE)
#define SG_CONST_(id, g, x)                                                                        \
    ::sg::detail::by_contents(sg_value_const, sg_tensor_const, SG_ARGUMENTS_(SG_GRAPH_(g), SG_ANY_(x)))
#define SG_LEAF_(id, on_number, on_array, g, x, name)                                              \
    ::sg::detail::by_contents(on_number, on_array, SG_ARGUMENTS_(SG_GRAPH_(g), SG_ANY_(x), SG_TEXT_(name)))
#define SG_SET_(id, leaf, x) ::sg::detail::set(::std::tuple{SG_ANY_(leaf), SG_ANY_(x)}, SG_HERE)
#define SG_LABEL_(id, node, name) ::sg::detail::label(SG_ARGUMENTS_(SG_ANY_(node), SG_TEXT_(name)))
#define SG_DERIVATIVE_(id, y, x)                                                                   \
    ::sg::detail::derivative<1>(sg_node_derivative, ::std::tuple{SG_ANY_(y), SG_ANY_(x)}, SG_HERE)
#define SG_PRODUCT_(id, f, like_x, y, x, vector)                                                   \
    ::sg::detail::derivative<like_x>(f, ::std::tuple{SG_ANY_(y), SG_ANY_(x), SG_ANY_(vector)}, SG_HERE)
#define SG_EXPORT_(path, ...)                                                                      \
    ::sg::detail::export_graph(path, __extension__ sg_export_options{__VA_ARGS__}, SG_HERE)
#define SG_PRINT_(id, file, x) ::sg::detail::print(::std::tuple{SG_FILE_(file), SG_ANY_(x)}, SG_HERE)
#define SG_RESET_EXCEPT_(id, g, ...)                                                               \
    ::sg::detail::reset_except(::std::tuple{SG_GRAPH_(g), __VA_ARGS__}, SG_HERE)

#define SG_SUM_OF_(id, ...) ::sg::detail::sum_of({__VA_ARGS__}, SG_HERE)
#define SG_DOT_OF_(id, ...) ::sg::detail::dot_of({__VA_ARGS__}, SG_HERE)
#define SG_CONCAT_(id, ...) ::sg::detail::join(sg_tensor_concat_, {__VA_ARGS__}, SG_HERE)
#define SG_STACK_(id, ...) ::sg::detail::join(sg_tensor_stack_, {__VA_ARGS__}, SG_HERE)
#define SG_TO_TENSOR_(id, ...) ::sg::detail::to_tensor({__VA_ARGS__}, SG_HERE)
#define SG_CUSTOM_(id, ...) ::sg::detail::custom({__VA_ARGS__}, SG_HERE)

/* clang-format on */

#endif
