#include "judge.h"
#include "order.h"

static void check_ready(void)
{
    Value *a = leaf(1), *b = relu(a), *c = relu(b), *d = add(c, b);
    Value *nodes[] = {a, b, c, d};
    const char *graph = "b = relu(a), c = relu(b), d = c + b";

    trying("%s, with no node done", graph);
    bool done[4] = {false};
    suspect(
        "waits-for-inputs", is_ready(a, nodes, done, 4) && !is_ready(d, nodes, done, 4),
        "You wait for a node's inputs, which is the forward pass. Backward waits for its users.");
    insist(is_ready(d, nodes, done, 4), "d is not ready, though it has no user to wait for");
    insist(!is_ready(c, nodes, done, 4), "c is ready, though its user d is not done");

    trying("%s, with only d done", graph);
    done[3] = true;
    insist(is_ready(c, nodes, done, 4), "c is not ready, though its one user is done");
    suspect("any-user", true, "One user that is done is not enough. All of them must be.");
    insist(!is_ready(b, nodes, done, 4), "b is ready, though its user c is not done");

    trying("%s, with c and d done", graph);
    done[2] = true;
    insist(is_ready(b, nodes, done, 4), "b is not ready, though both its users are done");
    insist(!is_ready(a, nodes, done, 4), "a is ready, though its user b is not done");

    trying("%s, with only c done", graph);
    done[3] = false;
    suspect("first-user", true, "b is input 1 of d. Look at every input of every node.");
    insist(!is_ready(b, nodes, done, 4), "b is ready, though its user d is not done");
}

static void check_chain(void)
{
    trying("b = a * a, c = b * b, d = relu(c) at a = 2, listed as c, a, d, b");
    suspect_crash("done-not-set",
                  "Does done start as {false}? A local array starts as rubbish. If it does, is "
                  "each node marked as done, and does the loop then end?");
    Value *a = leaf(2), *b = mul(a, a), *c = mul(b, b), *d = relu(c);
    backward_when_ready(d, (Value *[]){c, a, d, b}, 4);
    suspect("no-start", d->grad == 0, "The root's gradient starts everything: set it to 1.");
    expect("d.grad", d->grad, 1);
    suspect("never-marked", c->grad > 1 && a->grad == 0,
            "The root passed back again and again, and no other node became ready. Set done[k] "
            "once nodes[k] has passed back.");
    suspect("done-not-set", c->grad == 0,
            "No node passed back. Does done start as {false}? A local array starts as rubbish.");
    suspect("one-sweep", a->grad == 0,
            "One sweep through the array is not enough: a node that has to wait gets no second "
            "chance. Go round until all are done.");
    suspect("recursion", a->grad > 32,
            "Too much arrived, so some node passed back more than once. Recursion does that, and "
            "so does a loop that forgets which nodes are done.");
    expect("a.grad", a->grad, 32);
}

static void check_diamond(void)
{
    trying("b = a * 2, c = b * 3, d = b + c at a = 1");
    Value *a = leaf(1), *two = leaf(2), *three = leaf(3);
    Value *b = mul(a, two), *c = mul(b, three), *d = add(b, c);
    backward_when_ready(d, (Value *[]){d, b, c, a, two, three}, 6);
    suspect("too-early", a->grad == 2,
            "b passed back before c's contribution had arrived. A node "
            "must wait until all its users are done.");
    expect("a.grad", a->grad, 8);
}

/* Each node uses the one before it, so all lead to the last. */
static void check_tangle(int n)
{
    trying("a tangled graph of %d nodes, shuffled", n);
    Value *made[MOST_NODES] = {leaf(0.5)}, *nodes[MOST_NODES] = {made[0]};
    for (int k = 1; k < n; k++) {
        Value *other = made[random_below(k)];
        made[k] = k % 2 ? add(other, made[k - 1]) : tanh_of(made[k - 1]);
        int place = random_below(k + 1);
        nodes[k] = nodes[place], nodes[place] = made[k];
    }
    backward_when_ready(made[n - 1], nodes, n);
    for (int k = n - 1; k >= 0; k--)
        expect(phrase("the grad of node %d", k), made[k]->grad,
               sum_over_paths(made[n - 1], made[k]));
}

void check(void)
{
    check_ready();
    check_chain();
    check_diamond();
    for (int n = 1; n <= 25; n += 4)
        check_tangle(n);
}
