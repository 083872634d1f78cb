/* A node remembers its inputs (below), a depth-first search orders the nodes (visit.c), and
 * backward walks that order in reverse (walk.c). Nothing in this folder knows what a node holds:
 * its op does the arithmetic. */
#ifndef SG_RUNTIME_RUNTIME_H
#define SG_RUNTIME_RUNTIME_H

#include "base/arena.h"
#include "base/error.h"

/* A function that is compiled into each of its callers, with what they know of its arguments. */
#define SG_INLINE static inline __attribute__((always_inline))

/* What a node holds: one number, or an array of them. The bool results are false on an error. */
typedef struct sg_kind {
    void (*clear_grad)(sg_node *node);
    bool (*add_grad)(sg_node *node, double amount, sg_call call); /* it must hold one number */
    double (*item)(const sg_node *node, sg_call call);            /* likewise */
    void (*fill)(sg_node *node, double number);
} sg_kind;

/* A node is computed by an op, or is one of four sorts of leaf. */
typedef enum sg_role { SG_COMPUTED, SG_CONST, SG_VAR, SG_PARAM, SG_BUFFER } sg_role;

/* Why an op may turn good numbers into bad ones, in words for a learner. Any may be NULL. */
typedef struct sg_causes {
    const char *nan, *infinity, *gradient;
} sg_causes;

typedef struct sg_op {
    const char *name;
    const char *formula; /* to show a learner */
    const sg_causes *trouble;
    const sg_kind *kind;
    sg_role role;
    bool random;                     /* may give other numbers from the same inputs */
    bool (*forward)(sg_node *node);  /* computes the node's data from its inputs */
    bool (*backward)(sg_node *node); /* passes its gradient on to them; NULL if none passes */
} sg_op;

typedef struct sg_list {
    sg_node **nodes;
    int64_t count, capacity;
} sg_list;

/* What an observer is told of, and about whom. It gives false to stop the call. The last two
 * hand it the work itself, to do in its own way. */
typedef enum sg_event {
    SG_ON_NODE,     /* a node is about to be used */
    SG_ON_MEMORY,   /* the elements at an address are */
    SG_ON_BACKWARD, /* a root is about to get its gradient */
    SG_ON_STEP,     /* an sg_step has been taken */
    SG_ON_UPDATE,   /* an optimizer is about to move the parameters */
    SG_ON_RESET,
    SG_DO_FORWARD, /* compute this node */
    SG_DO_WALK     /* walk back along the order */
} sg_event;

struct sg_graph {
    sg_arena step;       /* taken back by every reset */
    sg_arena persistent; /* parameters, buffers, layers and optimizers */
    int64_t step_nodes, persistent_nodes;
    sg_list vars, params, buffers;
    struct sg_name *names, *last_name;

    sg_list order; /* what the last search found: inputs first, its root last */

    uint64_t clock;      /* ticks whenever data changes under nodes that exist */
    uint64_t reset_time; /* the clock at the last reset */
    uint64_t fresh_time; /* the clock when the nodes in `order` were known to be up to date */

    uint64_t walks; /* counts backward passes and resets */
    bool walked;    /* backward has run since the last reset */

    bool grad_enabled, training;
    bool random_frozen; /* a replay draws nothing anew, and leaves running averages alone */
    char error[SG_MESSAGE_SIZE];

    /* The layers above reach in here; the core never calls up by name. */
    bool (*observer)(sg_call call, sg_event event, const void *subject); /* usually NULL */
    struct sg_watcher *watcher;
    struct sg_device *device;
    void (*on_reset)(sg_graph *g), (*on_free)(sg_graph *g);
};

/* error.c: a call on this thread has given NULL for a node, and the graph where that NULL ends up
 * may not know. Until the error is cleared, an op cannot take a NULL to mean "leave this input
 * out". */
extern _Thread_local bool sg_returned_null;

#define SG_DROPPED "used after sg_graph_reset dropped it"
#define SG_HOW_TO_KEEP "Build it anew in every step, or make it an sg_param or an sg_buffer"
void sg_report_input(const sg_node *node, int i, const sg_node *input) __attribute__((cold));

/* visit.c: leaves the order in root->graph->order, and its nodes marked */
bool sg_sort(sg_node *root, sg_call call);
void sg_unmark(const sg_list *list);

/* walk.c: backward, in the parts before and after the root gets its own gradient */
bool sg_backward_prepare(sg_node *root, sg_call call);
bool sg_backward_walk(sg_call call);

/* replay.c */
bool sg_sort_fresh(sg_node *root, sg_call call); /* sg_sort, and an error if the root is stale */

static inline sg_call sg_call_on(const sg_node *node, const char *name, sg_site site)
{
    return (sg_call){node ? node->graph : NULL, site, name};
}

/* The call that made the node. */
static inline sg_call sg_call_of(const sg_node *node)
{
    return sg_call_on(node, node->op->name, node->site);
}

static inline bool sg_notify(sg_call call, sg_event event, const void *subject)
{
    return !call.graph->observer || call.graph->observer(call, event, subject);
}

static inline bool sg_hook_memory(sg_call call, const void *address)
{
    return sg_notify(call, SG_ON_MEMORY, address);
}

static inline bool sg_hook_update(sg_call call, const void *optimizer)
{
    return sg_notify(call, SG_ON_UPDATE, optimizer);
}

/* An op calls this when its result has changed although its inputs have not, as after a new
 * dropout mask. Every other root that uses the node then becomes stale. */
static inline void sg_result_changed(sg_node *node)
{
    node->time = node->graph->clock;
}

static inline bool sg_changed_after(const sg_node *leaf, const sg_node *node)
{
    return leaf->time > node->time;
}

/* `op` is the node's own. A caller that knows it spares the compiler the lookup. */
SG_INLINE bool sg_compute(const sg_op *op, sg_node *node)
{
    if (__builtin_expect(node->graph->observer != NULL, false))
        return sg_notify(sg_call_of(node), SG_DO_FORWARD, node);
    return op->forward(node);
}

/* A graph with an error refuses quietly: the handler has heard of it already. */
static inline bool sg_check_node(sg_call call, const sg_node *node)
{
    return sg_not_null(call, node, "the node") && !sg_error(node->graph) &&
           sg_notify(call, SG_ON_NODE, node);
}

static inline void *sg_alloc(sg_call call, sg_arena *arena, size_t size)
{
    void *memory = sg_arena_alloc(arena, size);
    if (!memory)
        sg_report(call, "out of memory: no room for %zu more bytes", size);
    return memory;
}

static inline bool sg_is_persistent(const sg_op *op)
{
    return op->role == SG_PARAM || op->role == SG_BUFFER;
}

static inline sg_arena *sg_arena_for(sg_graph *g, const sg_op *op)
{
    return sg_is_persistent(op) ? &g->persistent : &g->step;
}

/* Makes a node of `size` bytes, with room for its inputs right behind it. This and sg_connect are
 * inline because a scalar network makes millions of nodes a second. */
static inline sg_node *sg_graph_add_node(sg_graph *g, const sg_op *op, size_t size, int input_count,
                                         sg_site site)
{
    sg_call call = {g, site, op->name};
    if (!sg_not_null(call, g, input_count ? "an input" : "the graph"))
        return NULL;
    sg_node *node = sg_alloc(call, sg_arena_for(g, op), size + input_count * sizeof(sg_node *));
    if (!node)
        return NULL;
    *node = (sg_node){.op = op,
                      .inputs = (sg_node **)((char *)node + size),
                      .input_count = input_count,
                      .graph = g,
                      .site = site,
                      .time = g->clock};
    ++*(sg_is_persistent(op) ? &g->persistent_nodes : &g->step_nodes);
    return node;
}

/* A plain number becomes a constant, which may have landed on the other operand. */
static inline void *sg_number_beside(sg_node *number, const sg_node *other)
{
    if (number != other)
        return number;
    sg_report_input(number, 0, other);
    return NULL;
}

/* Makes `input` the node's input i. A node wants a gradient if any of its inputs does. */
static inline bool sg_connect(sg_node *node, int i, sg_node *input)
{
    if (!input || input == node || input->graph != node->graph) {
        sg_report_input(node, i, input);
        return false;
    }
    node->inputs[i] = input;
    if (!node->wants_grad)
        node->wants_grad = input->wants_grad && node->graph->grad_enabled && node->op->backward;
    return true;
}

/* graph.c */
sg_graph *sg_graph_create(void);

/* node.c */
const char *sg_copy_text(sg_call call, sg_arena *arena, const char *text);

/* leaf.c */
bool sg_leaf_register(sg_node *leaf, const char *name);
bool sg_check_settable(sg_call call, const sg_node *node);
void sg_leaf_changed(sg_node *leaf);

#endif
