/* Leaves out the steps whose results nothing needs, and gives each temporary buffer a place. Two
 * buffers can share memory if one is last used before the other is first used. */
#include <stdlib.h>

#include "export/program.h"

/* From the last step to the first. A step that checks an index is always kept. */
static void find_needed(const sg_steps *steps)
{
    for (sg_export_step *step = steps->last; step; step = step->before) {
        step->is_needed = step->can_fail || step->heading->has_argument;
        for (const sg_use *use = step->uses; use < step->uses + step->use_count; use++)
            step->is_needed |=
                use->writes && (use->buffer->is_needed || use->buffer->storage != SG_TEMPORARY);
        for (int i = 0; step->is_needed && i < step->use_count; i++)
            step->uses[i].buffer->is_needed = true;
    }
}

static void find_lifetimes(const sg_steps *steps, int64_t *time)
{
    for (const sg_export_step *step = steps->first; step; step = step->after, ++*time)
        for (int i = 0; step->is_needed && i < step->use_count; i++) {
            sg_export_buffer *b = step->uses[i].buffer;
            b->first = b->first ? b->first : *time;
            b->last = *time;
        }
}

static sg_export_buffer *owner_of(sg_export_buffer *b)
{
    return b->replaces ? b->replaces : b;
}

static bool can_overwrite(const sg_export_step *step, sg_export_buffer *input, int64_t time)
{
    const sg_export_buffer *result = step->uses[0].buffer;
    for (const sg_use *use = step->uses; use < step->uses + step->use_count; use++)
        if ((use->buffer == input || use->buffer == result) && !use->is_in_order)
            return false;
    return input != result && input->storage == SG_TEMPORARY && input->dtype == result->dtype &&
           owner_of(input)->last == time;
}

/* An elementwise step, such as relu, can write its result over an input that it uses last. */
static void work_in_place(const sg_steps *steps, int64_t *time)
{
    for (const sg_export_step *step = steps->first; step; step = step->after, ++*time) {
        sg_export_buffer *result = step->uses[0].buffer;
        if (!step->is_needed || result->storage != SG_TEMPORARY || result->first != *time)
            continue;
        for (int i = 1; i < step->use_count && !result->replaces; i++)
            if (can_overwrite(step, step->uses[i].buffer, *time)) {
                result->replaces = owner_of(step->uses[i].buffer);
                result->replaces->last = result->last;
            }
    }
}

static int64_t size_of(const sg_export_buffer *b)
{
    return sg_shape_count(&b->shape);
}

/* Large buffers are the hardest to fit, so they come first. */
static int placed_earlier(const void *left, const void *right)
{
    const sg_export_buffer *a = *(sg_export_buffer *const *)left,
                           *b = *(sg_export_buffer *const *)right;
    if (a->dtype != b->dtype)
        return (int)a->dtype - (int)b->dtype;
    int64_t difference = size_of(a) != size_of(b)  ? size_of(b) - size_of(a)
                         : a->first != b->first    ? a->first - b->first
                         : a->address < b->address ? -1
                                                   : 1;
    return difference < 0 ? -1 : 1;
}

/* Takes the first gap that is free for the whole lifetime. `placed` is sorted by offset. */
static void place_array(sg_export_buffer **placed, sg_export_buffer *b)
{
    for (const sg_export_buffer *other = *placed; other && other->offset < b->offset + size_of(b);
         other = other->next)
        if (other->first <= b->last && b->first <= other->last &&
            other->offset + size_of(other) > b->offset)
            b->offset = other->offset + size_of(other);
    while (*placed && (*placed)->offset < b->offset)
        placed = &(*placed)->next;
    b->next = *placed;
    *placed = b;
}

/* A graph of values has too many buffers for that search. Single numbers come after the arrays, in
 * the order of their first steps, and each takes the place of one that has ended. `ending` has a
 * list for each step. */
static void place_numbers(sg_export_buffer **buffers, int64_t count, sg_export_buffer **ending,
                          int64_t *total)
{
    sg_export_buffer *unused = NULL;
    for (int64_t i = 0, time = 0; i < count; i++) {
        sg_export_buffer *b = buffers[i];
        for (; time < b->first; time++)
            while (ending[time]) {
                sg_export_buffer *ended = ending[time];
                ending[time] = ended->next;
                ended->next = unused;
                unused = ended;
            }
        b->offset = unused ? unused->offset : (*total)++;
        unused = unused ? unused->next : NULL;
        b->next = ending[b->last];
        ending[b->last] = b;
    }
}

static bool place_type(sg_program *p, sg_export_buffer **buffers, int64_t count, int64_t steps)
{
    int64_t *total = &p->shared_count[buffers[0]->dtype], arrays = 0;
    sg_export_buffer *placed = NULL,
                     **ending = sg_program_alloc(p, steps * sizeof(sg_export_buffer *));
    for (; arrays < count && size_of(buffers[arrays]) > 1; arrays++) {
        sg_export_buffer *b = buffers[arrays];
        place_array(&placed, b);
        *total = *total > b->offset + size_of(b) ? *total : b->offset + size_of(b);
    }
    if (ending)
        place_numbers(buffers + arrays, count - arrays, ending, total);
    return ending != NULL;
}

bool sg_plan_memory(sg_program *p, sg_steps *const *functions, int count)
{
    int64_t steps = 1, time = 1, owners = 0;
    for (int i = 0; i < count; i++) {
        find_needed(functions[i]);
        find_lifetimes(functions[i], &steps);
        work_in_place(functions[i], &time);
    }
    sg_export_buffer **sorted = sg_program_alloc(p, p->buffer_count * sizeof(sg_export_buffer *));
    if (!sorted)
        return false;
    for (int64_t i = 0; i < p->buffer_count; i++)
        if (p->buffers[i]->is_needed && p->buffers[i]->storage == SG_TEMPORARY &&
            !p->buffers[i]->replaces)
            sorted[owners++] = p->buffers[i];
    qsort(sorted, owners, sizeof(sg_export_buffer *), placed_earlier);
    for (int64_t start = 0, end = 0; start < owners; start = end) {
        while (end < owners && sorted[end]->dtype == sorted[start]->dtype)
            end++;
        if (!place_type(p, sorted + start, end - start, steps))
            return false;
    }
    for (int64_t i = 0; i < p->buffer_count; i++)
        p->buffers[i]->offset = owner_of(p->buffers[i])->offset;
    return true;
}
