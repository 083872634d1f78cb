#include "backward.h"
#include "judge.h"

static int place_of(const Value *v, Value **order, int count)
{
    for (int k = 0; k < count; k++)
        if (order[k] == v)
            return k;
    return -1;
}

static void expect_list(Value *root, int nodes, bool searched_before)
{
    Value *order[100] = {NULL};
    int count = list_nodes(root, order);
    suspect("marks-survive", searched_before && count < nodes,
            "The first search left its marks, so the second skipped those nodes. Clear `visited` "
            "once the list is complete.");
    suspect("count-survives", searched_before && count > nodes && !order[0],
            "The count goes on from the search before. Start each search at 0.");
    suspect("moves-the-pointer", count == 0 && order[0],
            "Something was listed, but the count stayed at 0. Pass a pointer to it, and raise it "
            "with (*count)++. Without the brackets, *count++ moves the pointer.");
    suspect("count-not-shared", count < nodes,
            "Nodes are missing. List the leaves too, and let all calls share one count, through a "
            "pointer.");
    suspect("no-marks", count > nodes,
            "A node that is used twice was listed twice. Mark it, and keep the mark until the "
            "whole search is over.");
    expect("the number of nodes listed", count, nodes);
    for (int k = 0; k < count; k++) {
        insist(order[k] && place_of(order[k], order, count) == k, "order[%d] is %s", k,
               order[k] ? "in the list twice" : "not set");
        for (int i = 0; i < order[k]->input_count; i++) {
            suspect("lists-first", order[0] == root,
                    "The root is first, so a node is listed on the way down. List it after its "
                    "inputs have been visited.");
            insist(place_of(order[k]->inputs[i], order, k) >= 0,
                   "order[%d] comes before one of its inputs", k);
        }
    }
}

static void check_lists(void)
{
    trying("list_nodes(c) for c = a * b");
    Value *c = mul(leaf(2), leaf(5));
    expect_list(c, 3, false);
    trying("list_nodes(c) for c = a * b, a second time");
    expect_list(c, 3, true);

    trying("list_nodes(b) for b = a + a");
    Value *a = leaf(1);
    expect_list(add(a, a), 2, false);

    trying("list_nodes(d) for b = relu(a), c = relu(b), d = b + c");
    Value *b = relu(leaf(1)), *d = add(b, relu(b));
    expect_list(d, 4, false);
    trying("list_nodes(b), after list_nodes(d) for a d that uses b");
    expect_list(b, 2, true);
}

/* Without sanitizers, a list that is too short may crash only in a later case. */
static const char no_room[] =
    "Is there room for the list? malloc counts bytes, so ask for value_count() * "
    "sizeof(Value *). If you did, the last node is order[count - 1].";

static void check_backward(int round)
{
    static Value *a, *b, *c, *d;
    if (round == 0)
        a = leaf(1), b = mul(a, leaf(2)), c = mul(b, leaf(3)), d = add(b, c);
    a->grad = b->grad = c->grad = d->grad = 0;
    trying("backward(d) for b = a * 2, c = b * 3, d = b + c%s",
           round ? ", a second time from gradients of 0" : "");
    suspect_crash("room-in-bytes", no_room);
    backward(d);
    suspect("no-start", d->grad == 0, "Set the root's gradient to 1 before the walk.");
    expect("d.grad", d->grad, 1);
    suspect("marks-survive", round > 0, "Something is left over from the first backward.");
    suspect("walks-forwards", a->grad == 0 && b->grad == 1,
            "Only the root's inputs got anything. Walk the list from its end to its start.");
    suspect("recursion", a->grad == 10,
            "b passed back twice, as it does in recursion without an "
            "order. Walk the list from list_nodes.");
    expect("a.grad", a->grad, 8);
}

static void check_large(void)
{
    trying("backward for tanh(x * w + b) ^ 2 / w at x = 2, w = -0.5, b = 1.5");
    suspect_crash("room-in-bytes", no_room);
    Value *x = leaf(2), *w = leaf(-0.5), *b = leaf(1.5);
    Value *y = divide(power(tanh_of(add(mul(x, w), b)), leaf(2)), w);
    backward(y);
    expect("w.grad", w->grad, sum_over_paths(y, w));
    expect("b.grad", b->grad, sum_over_paths(y, b));

    trying("backward after y = y + x, 5,000 times");
    suspect_crash("room-in-bytes", no_room);
    y = x = leaf(1);
    for (int k = 0; k < 5000; k++)
        y = add(y, x);
    backward(y);
    expect("x.grad", x->grad, 5001);

    trying("backward after y = y + y, 60 times");
    suspect_crash("follows-paths",
                  "There are 2^60 paths here, so each node may be visited only once.");
    y = x = leaf(1);
    for (int k = 0; k < 60; k++)
        y = add(y, y);
    backward(y);
    expect("the leaf's grad", x->grad, pow(2, 60));
}

/* AddressSanitizer knows how much memory is in use. Without it, this case is left out. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define COUNTS_BYTES
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(COUNTS_BYTES)
size_t __sanitizer_get_current_allocated_bytes(void);

static void check_memory(void)
{
    trying("the memory that backward uses, for y = a * b");
    Value *y = mul(leaf(2), leaf(5));
    size_t before = __sanitizer_get_current_allocated_bytes();
    backward(y);
    size_t after = __sanitizer_get_current_allocated_bytes();
    suspect("never-frees", true,
            "Training calls backward thousands of times. free the list after the walk.");
    insist(after <= before, "%zu bytes were not given back", after - before);
}
#else
static void check_memory(void)
{
}
#endif

void check(void)
{
    check_lists();
    check_backward(0);
    check_backward(1);
    check_large();
    check_memory();
}
