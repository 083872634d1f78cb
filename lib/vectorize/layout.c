/* Arranging a group as a matrix. Any arrangement gives the right numbers. A good one lets each
 * input be a tensor that exists already, or one row or column that is broadcast. For example, if
 * the sums in a row share their weights and those in a column share their inputs, then all the sums
 * are one matrix product. */
#include "vectorize/vectorize.h"

/* The ways to arrange a group by one of its inputs, from the best to the worst. */
typedef enum { AS_PRODUCT, LIKE_MATRIX, BY_REPEATS, LIKE_VECTOR, WAY_COUNT } layout_way;

typedef struct {
    sg_vectorizer *v;
    sg_group *group;
    int64_t *rank[2], *arranged; /* these have an element for each member */
    sg_term *sorted;
} layout;

static int64_t input_of_member(const layout *l, int64_t member, int64_t term, int side)
{
    return l->v->plans[l->group->members[member]].terms[term].node[side];
}

/* Numbers the different nodes that the members have as this input, and returns how many there are.
 * If they are a whole tensor, they keep its order. */
static int64_t rank_inputs(const layout *l, int64_t term, int side, int64_t *rank)
{
    int64_t different = 0, stamp = ++l->v->stamp, first = input_of_member(l, 0, term, side);
    if (first == SG_NO_FACTOR)
        return 0;
    for (int64_t i = 0; i < l->group->count; i++) {
        sg_plan *input = &l->v->plans[input_of_member(l, i, term, side)];
        if (input->stamp != stamp)
            input->stamp = stamp, input->rank = different++;
        rank[i] = input->rank;
    }
    if (sg_is_in_tensor(l->v, first) && sg_group_of(l->v, first)->count == different)
        for (int64_t i = 0; i < l->group->count; i++)
            rank[i] = l->v->plans[input_of_member(l, i, term, side)].place;
    return different;
}

/* Members that share this input go in one row or one column. The rows are the longer of the two,
 * since loops along them are faster. */
static bool arrange_by_repeats(const layout *l, int64_t term, int side, int64_t different)
{
    int64_t count = l->group->count, *a = l->rank[0], *b = l->rank[1];
    if (different <= 1 || different >= count || count % different != 0)
        return false;
    int64_t repeats = count / different;
    if (rank_inputs(l, term, !side, b) != repeats) {
        int64_t *seen = l->arranged;
        for (int64_t i = 0; i < different; i++)
            seen[i] = 0;
        for (int64_t i = 0; i < count; i++)
            if ((b[i] = seen[a[i]]++) == repeats)
                return false;
    }
    for (int64_t i = 0; i < count; i++)
        l->arranged[i] = -1;
    for (int64_t i = 0; i < count; i++) {
        int64_t place = different <= repeats ? a[i] * repeats + b[i] : b[i] * different + a[i];
        if (l->arranged[place] >= 0)
            return false;
        l->arranged[place] = l->group->members[i];
    }
    l->group->rows = sg_smaller(different, repeats);
    return true;
}

/* Each member has an element of its own in a tensor, and follows the order of that tensor. */
static bool arrange_like_input(const layout *l, int64_t term, int side, int64_t columns)
{
    int64_t count = l->group->count;
    for (int64_t i = 0; i < count; i++)
        l->sorted[i] = (sg_term){.node = {l->group->members[i]},
                                 .key = {l->v->plans[input_of_member(l, i, term, side)].place}};
    sg_sort_terms(l->sorted, count);
    for (int64_t i = 0; i < count; i++)
        l->arranged[i] = l->sorted[i].node[0];
    l->group->rows = count % columns == 0 ? count / columns : 1;
    return true;
}

static bool try_layout(const layout *l, layout_way way, sg_run run, int side)
{
    int64_t first = input_of_member(l, 0, run.start, side), count = l->group->count;
    if (first == SG_NO_FACTOR || sg_group_of(l->v, first)->kind == SG_GROUP_OF_NUMBERS)
        return false;
    const sg_group *source = sg_group_of(l->v, first);
    int64_t different = rank_inputs(l, run.start, side, l->rank[0]);
    bool is_product = run.length > 1 && input_of_member(l, 0, run.start, 1) != SG_NO_FACTOR;
    if (way == BY_REPEATS || (way == AS_PRODUCT && is_product))
        return arrange_by_repeats(l, run.start, side, different);
    bool is_matrix = source->tensor && count > source->columns && count % source->columns == 0;
    return source->tensor && different == count &&
           (way == LIKE_VECTOR || (way == LIKE_MATRIX && is_matrix)) &&
           arrange_like_input(l, run.start, side, source->columns);
}

static bool find_layout(const layout *l)
{
    const sg_plan *first = &l->v->plans[l->group->members[0]];
    for (int way = 0; way < WAY_COUNT; way++)
        for (sg_run run = sg_run_at(first, 0); run.length;
             run = sg_run_at(first, run.start + run.length))
            if (try_layout(l, (layout_way)way, run, 0) || try_layout(l, (layout_way)way, run, 1))
                return true;
    return false;
}

bool sg_arrange_group(sg_vectorizer *v, sg_group *group)
{
    int64_t count = group->count, *memory = sg_index_zeros(&v->index, 3 * count, sizeof *memory);
    sg_term *sorted = memory ? sg_index_zeros(&v->index, count, sizeof *sorted) : NULL;
    if (!sorted)
        return false;
    layout l = {v, group, {memory, memory + count}, memory + 2 * count, sorted};
    group->rows = 1;
    if (find_layout(&l))
        group->members = l.arranged;
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a group is never empty. */
    group->columns = count / group->rows;
    for (int64_t i = 0; i < count; i++)
        v->plans[group->members[i]].place = i;
    return true;
}
