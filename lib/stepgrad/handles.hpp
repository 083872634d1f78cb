/* The classes of stepgrad.hpp: sg::graph, sg::value and sg::tensor. */
#ifndef STEPGRAD_HANDLES_HPP
#define STEPGRAD_HANDLES_HPP

#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <type_traits>

#include "tensor.h"

namespace sg
{

/* Owns an sg_graph. It can be moved but not copied, and converts to sg_graph *. */
class graph
{
  public:
    sg_graph *get() const
    {
        return owned.get();
    }
    operator sg_graph *() const
    {
        return get();
    }
    friend void sg_graph_free(const graph &) = delete; /* it would be freed twice */

  private:
    std::unique_ptr<sg_graph, void (*)(sg_graph *)> owned{sg_graph_new(), ::sg_graph_free};
};

template <class Node> class handle;
using value = handle<sg_value>;
using tensor = handle<sg_tensor>;

namespace detail
{

/* Makes the text "file:line". A node keeps a pointer to it, so it is never freed. Each thread
 * remembers the lines that it has used, so that a loop takes no lock. */
inline sg_site site_of(const char *file, int line)
{
    static thread_local struct {
        const char *file;
        int line;
        sg_site site;
    } recent[256];
    auto &entry = recent[line & 255];
    if (entry.file != file || entry.line != line) {
        static std::mutex mutex;
        static auto &sites = *new std::set<std::string>;
        std::lock_guard<std::mutex> lock(mutex);
        entry = {file, line, sites.insert(file + (":" + std::to_string(line))).first->c_str()};
    }
    return entry.site;
}

template <class T> constexpr bool is_number = std::is_arithmetic_v<T> || std::is_enum_v<T>;

/* One side of an operator: a node or a number. An operator cannot have default arguments, but the
 * conversion of its operand can, and so it learns the caller's line. */
template <class Node> struct operand {
    operand(handle<Node> x, const char *in = __builtin_FILE(), int at = __builtin_LINE())
        : node(x.get()), file(in), line(at)
    {
    }
    operand(Node *x, const char *in = __builtin_FILE(), int at = __builtin_LINE())
        : node(x), file(in), line(at)
    {
    }
    template <class T, class = std::enable_if_t<is_number<T>>>
    operand(T x, const char *in = __builtin_FILE(), int at = __builtin_LINE())
        : is_node(false), number(static_cast<double>(x)), file(in), line(at)
    {
    }

    bool is_node = true;
    Node *node = nullptr;
    double number = 0;
    const char *file;
    int line;
};

/* Of the two functions of an op, the one for this kind of node. */
template <class Node, class OnValue, class OnTensor>
constexpr auto choose(OnValue on_value, OnTensor on_tensor)
{
    if constexpr (std::is_same_v<Node, sg_value>)
        return on_value;
    else
        return on_tensor;
}

/* A number becomes a constant in the graph of the other operand. */
template <class Node, class OnValue, class OnTensor>
Node *combine(OnValue on_value, OnTensor on_tensor, operand<Node> a, operand<Node> b,
              sg_site site = nullptr)
{
    site = site ? site : site_of(b.file, b.line);
    auto constant = choose<Node>(sg_value_number, sg_tensor_number);
    Node *x = a.is_node ? a.node : constant(a.number, b.node, site);
    Node *y = b.is_node ? b.node : constant(b.number, a.node, site);
    return choose<Node>(on_value, on_tensor)(x, y, site);
}

} // namespace detail

/* A pointer to a node, in a class, because C++ has no operators for plain pointers. It owns
 * nothing: the node belongs to its graph, as in C. */
template <class Node> class handle
{
    using operand = detail::operand<Node>;

  public:
    handle(Node *x = nullptr) : node(x)
    {
    }
    Node *get() const
    {
        return node;
    }
    Node *operator->() const
    {
        return node;
    }
    explicit operator bool() const
    {
        return node != nullptr;
    }

    /* If this were not a template, x + 1 could mean pointer arithmetic. */
    template <class T, class = std::enable_if_t<std::is_convertible_v<Node *, T *>>>
    operator T *() const
    {
        return node;
    }

    /* For calls that replace a node, such as sg_next_batch(batches, &x, &y). */
    Node **operator&()
    {
        return &node;
    }

    friend handle operator+(operand a, operand b)
    {
        return detail::combine(sg_value_add, sg_tensor_add, a, b);
    }
    friend handle operator-(operand a, operand b)
    {
        return detail::combine(sg_value_sub, sg_tensor_sub, a, b);
    }
    friend handle operator*(operand a, operand b)
    {
        return detail::combine(sg_value_mul, sg_tensor_mul, a, b);
    }
    friend handle operator/(operand a, operand b)
    {
        return detail::combine(sg_value_div, sg_tensor_div, a, b);
    }
    friend handle operator-(operand x)
    {
        auto neg = detail::choose<Node>(sg_value_neg, sg_tensor_neg);
        return neg(x.node, detail::site_of(x.file, x.line));
    }

    /* a += b makes a new node, and points a at it. */
    friend handle &operator+=(handle &a, operand b)
    {
        return a = detail::combine<Node>(sg_value_add, sg_tensor_add, a, b);
    }
    friend handle &operator-=(handle &a, operand b)
    {
        return a = detail::combine<Node>(sg_value_sub, sg_tensor_sub, a, b);
    }
    friend handle &operator*=(handle &a, operand b)
    {
        return a = detail::combine<Node>(sg_value_mul, sg_tensor_mul, a, b);
    }
    friend handle &operator/=(handle &a, operand b)
    {
        return a = detail::combine<Node>(sg_value_div, sg_tensor_div, a, b);
    }

  private:
    Node *node;
};

/* C++ would take these two for the distance between two pointers, and no operator that learns the
 * line can win against that. Write x - sg::tensor(p), or sg_sub(x, p). */
template <class Node, class T> void operator-(handle<Node>, T *) = delete;
template <class Node, class T> void operator-(T *, handle<Node>) = delete;

} // namespace sg

#endif
