/* The graph object, and all that it adds around the core: memory, checks of the arguments, replay
 * and the hooks of the debugger. Nothing in lib/graph/ or lib/scalar/value.c calls any of this. */
#ifndef SG_RUNTIME_RUNTIME_H
#define SG_RUNTIME_RUNTIME_H

#include "base/arena.h"
#include "base/error.h"
#include "base/hash_table.h"
#include "scalar/value.h"
#include "stepgrad/value.h"

/* A function that is compiled into each of its callers, with what they know of its arguments. */
#define SG_INLINE static inline __attribute__((always_inline))

/* What the runtime asks of a node that is not a value, which today means a tensor. */
typedef struct sg_kind {
    void (*clear_grad)(sg_node *node);
    bool (*add_grad)(sg_node *node, double amount, sg_call call); /* it must hold one number */
    double (*item)(const sg_node *node, sg_call call);            /* it must hold one number */
    void (*fill)(sg_node *node, double number);
} sg_kind;

/* Why an op may give NaN, an infinity, or such a gradient, for STEPGRAD_CHECK. Any may be NULL. */
typedef struct sg_causes {
    const char *nan, *infinity, *gradient;
} sg_causes;

/* The step that an optimizer is about to take, for STEPGRAD_CHECK. */
typedef struct sg_update_plan {
    const void *optimizer;
    int64_t count; /* of the parameters that it will update */
} sg_update_plan;

/* A graph has hooks only under STEPGRAD_STEP or STEPGRAD_CHECK. One that returns false has reported
 * an error, and stops the user's call. */
typedef struct sg_hooks {
    bool (*forward)(sg_node *node); /* runs in place of node->op->forward */
    bool (*backward)(sg_call call); /* runs in place of sg_backpropagate */
    bool (*before_backward)(sg_call call);
    bool (*before_update)(sg_call call, sg_update_plan plan);
    bool (*use_node)(sg_call call, const sg_node *node);
    bool (*use_memory)(sg_call call, const void *address);
    void (*before_reset)(sg_graph *g);
    void (*before_zero_grad)(sg_graph *g);
    void (*name_not_found)(sg_graph *g, const char *name);
} sg_hooks;

struct sg_graph {
    char error[SG_MESSAGE_SIZE]; /* the first one, or "". base/error.c needs it to be here. */

    sg_arena nodes;      /* the nodes of this step, and nothing else; every reset frees it */
    sg_arena step;       /* their arrays and labels; every reset frees it too */
    sg_arena persistent; /* for parameters, buffers, layers and optimizers */
    int64_t node_count, persistent_nodes;
    sg_list vars, params, buffers;
    struct sg_name *names, *last_name; /* of parameters and buffers, in the order they were made */
    sg_list named;                     /* the same nodes, */
    sg_hash_table name_positions;      /* and where each name is in that list */

    sg_graph *dropped; /* a second graph, for the nodes that the first resets drop */
    sg_graph *owner;   /* in that second graph, the real one; otherwise NULL */
    int checked_resets;

    sg_list order;   /* the last topological order */
    sg_frame *stack; /* for the sort, with the same capacity */

    uint64_t clock;       /* advances at a reset, and when the data of a node changes */
    uint64_t reset_time;  /* the clock at the last reset */
    uint64_t fresh_time;  /* the clock when the nodes in `order` were known to be up to date */
    uint64_t replay_time; /* the clock after the program's last sg_forward */

    uint64_t passes;      /* counts backward passes and resets */
    bool has_inner_grads; /* backward has run since the last reset */
    bool is_stepping;     /* the stepper is running one node of a backward pass */

    bool grad_enabled, training;
    bool had_lr;        /* for STEPGRAD_CHECK: an optimizer has had a learning rate above 0 */
    bool random_frozen; /* a replay draws no new random numbers, and updates no running averages */

    /* The layers above store their state here, so that the runtime need not know them. */
    const sg_hooks *hooks;
    struct sg_debugger *debugger;
    struct sg_device *device;
    void (*on_reset)(sg_graph *g), (*on_free)(sg_graph *g);
    bool (*after_backward)(sg_call call);
};

#define SG_DROPPED "used after sg_graph_reset dropped it"
#define SG_HOW_TO_KEEP "Build it again in every step, or make it an sg_param or an sg_buffer"

/* calls.c */
bool sg_compute(sg_node *node);            /* the last step in making a node: its first forward */
bool sg_sort(sg_node *root, sg_call call); /* checks the root, and fills root->graph->order */
bool sg_backward_pass(sg_call call);       /* once the root has its gradient */

/* graph.c */
sg_graph *sg_graph_create(void);
bool sg_grow_order(sg_call call);
bool sg_list_reserve(sg_call call, sg_arena *arena, sg_list *list); /* room for one more */

/* dropped.c */
void sg_dropped_init(sg_graph *g, sg_graph *dropped);
void sg_drop_nodes(sg_graph *g);
void sg_report_dropped(sg_call call, const sg_node *node) __attribute__((cold)); /* NULL: unknown */
bool sg_check_dropped(sg_call call, const sg_node *node) __attribute__((cold));  /* can be read */

/* replay.c */
bool sg_sort_fresh(sg_node *root, sg_call call); /* sg_sort, and an error if the root is stale */
bool sg_check_fresh(sg_node *root, sg_call call);

/* checks.c */
void *sg_report_no_memory(sg_call call, size_t size) __attribute__((cold)); /* returns NULL */
void sg_report_input(sg_node *node, int i, const sg_node *input) __attribute__((cold));
bool sg_check_list(sg_call call, const void *list, int64_t n); /* of an op's n inputs */
bool sg_check_backward(sg_node *root, sg_call call);           /* of a root that has been sorted */
bool sg_backward_prepare(sg_node *root, sg_call call);         /* sg_sort and sg_check_backward */

/* node.c */
const char *sg_copy_text(sg_call call, sg_arena *arena, const char *text);

/* leaf.c */
bool sg_leaf_register(sg_node *leaf, const char *name);
bool sg_check_settable(sg_call call, const sg_node *node);
void sg_leaf_changed(sg_node *leaf);

static inline sg_call sg_call_on(const sg_node *node, const char *name, sg_site site)
{
    return (sg_call){node ? node->graph : NULL, site, name};
}

/* The call that made the node. */
static inline sg_call sg_call_of(const sg_node *node)
{
    return sg_call_on(node, node->op->name, node->site);
}

/* If the graph has an error, this fails without a report: the handler has had one already. */
static inline bool sg_check_node(sg_call call, const sg_node *node)
{
    if (node && !node->graph->error[0])
        return !call.graph->hooks || call.graph->hooks->use_node(call, node);
    return sg_not_null(call, node, "the node") && node->graph->owner &&
           sg_check_dropped(call, node);
}

static inline bool sg_hook_memory(sg_call call, const void *address)
{
    return !call.graph->hooks || call.graph->hooks->use_memory(call, address);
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

static inline void sg_clear_grad(sg_node *node)
{
    if (node->op->kind) {
        node->op->kind->clear_grad(node);
    } else {
        ((sg_value *)node)->grad = 0;
        node->has_grad = false;
    }
}

/* The node must hold one number. */
static inline bool sg_add_grad(sg_node *node, double amount, sg_call call)
{
    if (node->op->kind)
        return node->op->kind->add_grad(node, amount, call);
    sg_accumulate((sg_value *)node, amount);
    return true;
}

static inline void *sg_alloc(sg_call call, sg_arena *arena, size_t size)
{
    void *memory = sg_arena_alloc(arena, size);
    return memory ? memory : sg_report_no_memory(call, size);
}

static inline bool sg_is_persistent(const sg_op *op)
{
    return op->role == SG_PARAM || op->role == SG_BUFFER;
}

static inline sg_arena *sg_arena_for(sg_graph *g, const sg_op *op)
{
    return sg_is_persistent(op) ? &g->persistent : &g->step;
}

/* A node ends with the list of its inputs. */
static inline size_t sg_node_size(const sg_node *node)
{
    return (size_t)((const char *)(node->inputs + node->input_count) - (const char *)node);
}

/* Allocates a node of `size` bytes, followed by room for its inputs. It has no inputs yet. This is
 * inline because a network of values makes millions of nodes in a second. */
static inline sg_node *sg_graph_add_node(sg_graph *g, const sg_op *op, size_t size, int input_count,
                                         sg_site site)
{
    sg_call call = {g, site, op->name};
    if (!sg_not_null(call, g, input_count ? "an input" : "the graph"))
        return NULL;
    sg_arena *arena = sg_is_persistent(op) ? &g->persistent : &g->nodes;
    sg_node *node = sg_alloc(call, arena, size + input_count * sizeof(sg_node *));
    if (!node)
        return NULL;
    *node = (sg_node){op, (sg_node **)((char *)node + size), .time = g->clock, g, site};
    g->node_count++;
    g->persistent_nodes += sg_is_persistent(op);
    return node;
}

/* After a reset, a new node may get the memory of a dropped node that the program still uses as an
 * input. This is seen in any step, and not only in those that dropped.c checks. */
static inline bool sg_check_input(sg_node *node, int i, const sg_node *input)
{
    if (input && input != node && input->graph == node->graph)
        return true;
    sg_report_input(node, i, input);
    return false;
}

/* sg_add_input, with its checks. An op with no backward stops the gradient. */
static inline bool sg_connect(sg_node *node, sg_node *input)
{
    if (!sg_check_input(node, node->input_count, input))
        return false;
    sg_add_input(node, input);
    node->wants_grad &= node->op->backward != NULL;
    return true;
}

/* The same check for the constant that a plain number has become, and the op's other operand. */
static inline void *sg_number_beside(sg_node *number, const sg_node *other)
{
    if (number != other)
        return number;
    sg_report_input(number, 0, other);
    return NULL;
}

#endif
