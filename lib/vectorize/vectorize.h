/* sg_vectorize rewrites a graph of values as a few tensor ops, in four steps:
 *
 *     groups.c     Joins each tree of + and - into one sum, and finds the groups of like nodes.
 *     layout.c     Arranges the nodes of a group as the rows and columns of a matrix.
 *     operands.c   Makes a tensor that holds an input of each of those nodes.
 *     build.c      Applies the group's op to these tensors, once.
 *
 * A node is known here by its position in the topological order. */
#ifndef SG_VECTORIZE_VECTORIZE_H
#define SG_VECTORIZE_VECTORIZE_H

#include <string.h>

#include "autodiff/index.h"

enum { SG_NO_FACTOR = -1 };

/* The relative time that each of these adds to a replay and a backward pass. */
enum {
    SG_COST_OF_VALUE = 12,
    SG_COST_OF_EDGE = 4,
    SG_COST_OF_TENSOR = 600,
    SG_COST_OF_ELEMENT = 3
};

/* A term of a sum: a product of two nodes, or one node and SG_NO_FACTOR. The inputs of an
 * elementwise op are also stored as one term, and those of any other op as one term each. */
typedef struct sg_term {
    int64_t node[2];
    int64_t key[3]; /* for sorting: usually the groups of the two nodes, and the term's index */
    bool is_subtracted;
} sg_term;

typedef enum sg_group_kind {
    SG_GROUP_OF_NUMBERS, /* constants that no program can change, such as the 2 in sg_mul(x, 2) */
    SG_GROUP_OF_LEAVES,  /* and values that come from a tensor */
    SG_GROUP_OF_SUMS,
    SG_GROUP_OF_ELEMENTWISE,
    SG_GROUP_OF_OTHERS /* such as a user's op; these stay values */
} sg_group_kind;

/* Nodes are alike if they have the same op, and their inputs are alike. So no node of a group
 * depends on another one, and each group comes after the groups of its inputs. */
typedef struct sg_group {
    sg_group_kind kind;
    int64_t count, *members; /* after the layout, in row-major order */
    int64_t rows, columns;
    sg_tensor *tensor,
        *flat; /* the results, as a matrix and as a vector; NULL if they are values */
} sg_group;

/* What is known about one node of the original graph. */
typedef struct sg_plan {
    int64_t uses;
    bool is_added;                    /* its last user is an addition */
    bool is_reached, is_user_reached; /* by the backward pass */
    bool is_joined;                   /* it has become a part of the sum that uses it */
    sg_term *terms;
    int64_t term_count;
    int64_t same;         /* itself, or an earlier plain number that is equal to it */
    int64_t group, place; /* it is members[place] of that group */
    int64_t stamp, rank;  /* for layout.c */
    sg_value *value;      /* the same number in the new graph, if that has been made */
} sg_plan;

typedef struct sg_vectorizer {
    sg_index index;
    sg_plan *plans;
    sg_group *groups;
    int64_t group_count, stamp;
    int64_t *key; /* room for any key: key[0] counts the numbers that follow it */
    sg_hash_table group_keys, number_keys, operand_keys;
    sg_list operands;
} sg_vectorizer;

/* Adjacent terms of a node that have the same sign, and come from the same groups. All members of a
 * group have the same runs. */
typedef struct sg_run {
    int64_t start, length;
} sg_run;

/* Node positions with three axes: the rows of a group, the terms of a run, and the columns. */
typedef struct sg_box {
    int64_t size[3], *nodes;
} sg_box;

/* groups.c */
extern const sg_key_type sg_number_list_keys;
bool sg_find_groups(sg_vectorizer *v);
void sg_sort_terms(sg_term *terms, int64_t count);    /* by their keys */
sg_run sg_run_at(const sg_plan *plan, int64_t start); /* its length is 0 after the last term */

/* Looks up v->key. If it is new, it gets the position `fresh`. -1 means an error. */
int64_t sg_look_up_key(sg_vectorizer *v, sg_hash_table *table, int64_t fresh);

/* layout.c */
bool sg_arrange_group(sg_vectorizer *v, sg_group *group);

/* operands.c */
bool sg_fill_boxes(sg_vectorizer *v, const sg_group *group, sg_run run, sg_box boxes[2]);
sg_tensor *sg_operand(sg_vectorizer *v, const sg_box *box, sg_shape shape, sg_site site);
sg_value *sg_new_value_of(sg_vectorizer *v, int64_t node);

/* build.c */
bool sg_build_group(sg_vectorizer *v, sg_group *group);

/* A user's op may have any name, but it also has `rules`. */
static inline bool sg_is_built_in(const sg_node *node, const char *name)
{
    return !node->op->rules && !node->op->kind && strcmp(node->op->name, name) == 0;
}

static inline sg_group *sg_group_of(const sg_vectorizer *v, int64_t node)
{
    return &v->groups[v->plans[node].group];
}

static inline bool sg_is_in_tensor(const sg_vectorizer *v, int64_t node)
{
    return node != SG_NO_FACTOR && sg_group_of(v, node)->tensor;
}

#endif
