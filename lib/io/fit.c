/* Compares a file with the graph that is about to load it, and reports how they differ. */
#include <stdarg.h>
#include <string.h>

#include "io/state_dict.h"
#include "runtime/runtime.h"

/* Tied weights are one tensor with several names. PyTorch's safetensors.torch.save_model stores it
 * under one of them, and the metadata maps each other name to that one. */
sg_item *sg_item_for(const sg_file *file, const char *name)
{
    const sg_entry *found = sg_file_find(file, name);
    const char *stored_as = found ? NULL : sg_file_metadata(file, name);
    return (sg_item *)(stored_as ? sg_file_find(file, stored_as) : found);
}

bool sg_is_training_state(const char *name)
{
    return strncmp(name, SG_STATE_PREFIX, strlen(SG_STATE_PREFIX)) == 0;
}

bool sg_last_part_is(const char *name, const char *part)
{
    const char *dot = strrchr(name, '.');
    return strcmp(dot ? dot + 1 : name, part) == 0;
}

typedef enum { NAME_MISSING, NAME_UNEXPECTED, WRONG_SHAPE_OR_TYPE, MISMATCH_KINDS } mismatch_kind;
enum { EXAMPLES_OF_A_KIND = 4, MISMATCH_SIZE = 600 };

/* The differences are all counted, and the first few of each kind are described. */
typedef struct {
    const sg_file *file;
    bool partial;
    int64_t matches, counts[MISMATCH_KINDS], total, shown;
    char text[MISMATCH_KINDS * EXAMPLES_OF_A_KIND * (MISMATCH_SIZE + 2)];
} mismatches;

__attribute__((format(printf, 3, 4))) static void add_mismatch(mismatches *c, mismatch_kind kind,
                                                               const char *format, ...)
{
    if (c->partial && kind != WRONG_SHAPE_OR_TYPE)
        return;
    c->total++;
    if (++c->counts[kind] > EXAMPLES_OF_A_KIND)
        return;
    char *end = c->text + strlen(c->text);
    end += snprintf(end, sizeof "; ", "%s", c->shown++ ? "; " : "");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(end, MISMATCH_SIZE, format, arguments);
    va_end(arguments);
}

/* Any float type converts to any other. An integer type converts to one that is at least as
 * wide. */
static bool converts(sg_dtype from, sg_dtype to)
{
    return from != SG_NO_DTYPE && sg_is_float(from) == sg_is_float(to) &&
           (sg_is_float(to) || sg_dtype_size(from) <= sg_dtype_size(to));
}

/* As in PyTorch, shape (1,) may stand for a scalar. */
static bool shape_fits(const sg_shape *from, const sg_shape *to)
{
    return sg_same_shape(from, to) || (to->rank == 0 && from->rank == 1 && from->dim[0] == 1);
}

/* Batch norm's count of batches does not affect its results. Files from old versions of PyTorch
 * lack it, and scripts that convert a whole model to float16 convert it too. */
static bool compare(void *context, const sg_state_entry *wanted, sg_node *leaf)
{
    mismatches *c = context;
    sg_item *item = sg_item_for(c->file, wanted->name);
    bool is_count = leaf && sg_last_part_is(wanted->name, "num_batches_tracked");
    if (!item) {
        if (!wanted->optional && !is_count)
            add_mismatch(c, NAME_MISSING, "\"%.200s\" is missing", wanted->name);
        return true;
    }
    item->wanted = true;
    c->matches++;
    const sg_entry *in_file = &item->entry;
    const sg_array *x = &wanted->array;
    if (is_count ? in_file->dtype == SG_NO_DTYPE : !converts(in_file->dtype, x->dtype))
        add_mismatch(c, WRONG_SHAPE_OR_TYPE, "\"%.200s\" is %s, not %s", wanted->name,
                     in_file->type, sg_dtype_name(x->dtype));
    else if (!shape_fits(&in_file->shape, &x->shape))
        add_mismatch(c, WRONG_SHAPE_OR_TYPE, "\"%.200s\" has shape %s, not %s", wanted->name,
                     sg_shape_text(&in_file->shape).text, sg_shape_text(&x->shape).text);
    return true;
}

/* Looks among the parameters and buffers, or, if `state` is true, among the other entries. */
static void find_unexpected(mismatches *c, bool state)
{
    for (int64_t i = 0; i < sg_file_count(c->file); i++) {
        const sg_item *item = (const sg_item *)sg_file_entry(c->file, i);
        if (!item->wanted && sg_is_training_state(item->entry.name) == state)
            add_mismatch(c, NAME_UNEXPECTED, "\"%.200s\" is unexpected", item->entry.name);
    }
}

/* The length of the shortest prefix, such as "module.", without which an unexpected name would be
 * one of the missing names. It is 0 if there is none. */
static size_t useful_prefix(const sg_state_dict *dict, const sg_item *item)
{
    const char *name = item->entry.name;
    if (item->wanted || sg_is_training_state(name))
        return 0;
    for (const char *mark = strpbrk(name, "./"); mark; mark = strpbrk(mark + 1, "./"))
        if (sg_hash_get(&dict->call.graph->name_positions, mark + 1) >= 0 &&
            !sg_item_for(dict->source, mark + 1))
            return (size_t)(mark + 1 - name);
    return 0;
}

/* PyTorch adds a prefix to every name when one module wraps another. */
static sg_text prefix_hint(const sg_state_dict *dict)
{
    const char *prefix = NULL;
    size_t shortest = 100; /* a longer prefix would not fit in the hint */
    int64_t count = 0;
    for (int64_t i = 0; i < sg_file_count(dict->source); i++) {
        const sg_item *item = (const sg_item *)sg_file_entry(dict->source, i);
        size_t length = useful_prefix(dict, item);
        if (length > 0 && length < shortest) {
            prefix = item->entry.name;
            shortest = length;
            count = 0;
        }
        count += prefix && length == shortest && strncmp(item->entry.name, prefix, length) == 0;
    }
    sg_text hint = {""};
    if (prefix && !dict->with_state)
        snprintf(hint.text, sizeof hint.text,
                 ". sg_load_params_with and .prefix = \"%.*s\" would find %" PRId64
                 " of the missing names",
                 (int)shortest, prefix, count);
    return hint;
}

static bool report_mismatches(const sg_state_dict *dict, const mismatches *c)
{
    sg_text more = {""};
    if (c->total > c->shown)
        snprintf(more.text, sizeof more.text,
                 "; and %" PRId64 " more (in all: %" PRId64 " missing, %" PRId64
                 " unexpected, %" PRId64 " with another shape or type)",
                 c->total - c->shown, c->counts[NAME_MISSING], c->counts[NAME_UNEXPECTED],
                 c->counts[WRONG_SHAPE_OR_TYPE]);
    return SG_FAIL(dict->call, "%s does not fit the graph: %s%s%s", c->file->reader.path, c->text,
                   more.text, prefix_hint(dict).text);
}

bool sg_check_fit(sg_state_dict *dict, bool partial)
{
    mismatches c = {.file = dict->source, .partial = partial};
    sg_visit_params(dict, compare, &c);
    if (partial && c.matches == 0) { /* a load of nothing is a mistake, so it lists the names */
        c.partial = false;
        sg_visit_params(dict, compare, &c);
    }
    find_unexpected(&c, false);
    /* If the parameters differ, the optimizer's state would only repeat each difference. */
    if (dict->with_state && c.total == 0) {
        if (!sg_visit_training_state(dict, compare, &c))
            return false;
        find_unexpected(&c, true);
    }
    return c.total == 0 || report_mismatches(dict, &c);
}
