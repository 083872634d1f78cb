/* Saving and loading parameters and checkpoints, as safetensors. A load first makes every check
 * that could refuse the file, and only then reads the file into the graph. */
#include <stdlib.h>
#include <string.h>

#include "io/state_dict.h"
#include "runtime/names.h"
#include "tensor/tensor.h"

static const char params_key[] = "stepgrad.params", checkpoint_key[] = "stepgrad.checkpoint";
static const char version[] = "1";

static bool visit_all(sg_state_dict *dict, sg_entry_action *action, void *context)
{
    return sg_visit_params(dict, action, context) && sg_visit_training_state(dict, action, context);
}

/* The writer of safetensors needs only the name and the array of each entry. */
typedef struct {
    sg_array_action *action;
    void *context;
} array_visitor;

static bool pass_array(void *context, const sg_state_entry *entry, sg_node *leaf)
{
    const array_visitor *visitor = context;
    (void)leaf;
    return visitor->action(visitor->context, entry->name, &entry->array);
}

static bool visit_arrays(void *dict, sg_array_action *action, void *context)
{
    return visit_all(dict, pass_array, &(array_visitor){action, context});
}

static int save(sg_call call, const char *path, bool with_state)
{
    if (!sg_not_null(call, call.graph, "the graph") || sg_error(call.graph))
        return -1;
    const char *metadata[] = {params_key, version, with_state ? checkpoint_key : NULL, version,
                              NULL};
    sg_state_dict dict = {.call = call, .with_state = with_state};
    bool saved = sg_write_safetensors(call, path, (sg_named_arrays){visit_arrays, &dict}, metadata);
    free(dict.name);
    return saved ? 0 : -1;
}

/* An entry is read in blocks of this many elements, so a load never holds a second copy of it. */
enum { LOAD_BLOCK = 1 << 16 };

typedef struct {
    sg_state_dict dict;
    double *block, *converted; /* each has room for a block of any type */
} loader;

/* Reads the block of `item` that begins at element `start`, as a vector. */
static bool read_block(const loader *l, const sg_item *item, int64_t start, sg_array *block)
{
    sg_reader *r = &l->dict.source->reader;
    int64_t count = sg_smaller(sg_shape_count(&item->entry.shape) - start, LOAD_BLOCK);
    *block = sg_row_major(l->block, item->entry.dtype, &SG_SHAPE(count));
    return sg_reader_seek(r, item->place + start * item->type->size) &&
           sg_read_block(r, item->type, block);
}

/* `out` is contiguous. The host does the conversion of types, because a GPU would need memory for
 * it, and a load must not run out of memory when it has changed half of the graph. */
static bool read_into(const loader *l, const sg_item *item, const sg_array *out)
{
    sg_call call = l->dict.call;
    int64_t count = sg_shape_count(&out->shape);
    sg_array vector = sg_reshaped(out, &SG_SHAPE(count)), block;
    for (int64_t start = 0; start < count; start += LOAD_BLOCK) {
        if (!read_block(l, item, start, &block))
            return false;
        sg_array place = sg_sliced(&vector, 0, start, block.shape.dim[0]);
        sg_array converted = sg_row_major(l->converted, out->dtype, &block.shape);
        if (!sg_copy(call, &converted, &block, SG_WRITE) ||
            !sg_copy(call, &place, &converted, SG_WRITE))
            return false;
    }
    return true;
}

static bool check_bound(void *context, const sg_state_entry *entry, sg_node *leaf)
{
    const loader *l = context;
    (void)leaf;
    const sg_item *item = entry->bound ? sg_item_for(l->dict.source, entry->name) : NULL;
    sg_array block;
    for (int64_t i = 0, count = item ? sg_count(entry->array) : 0; i < count; i++) {
        if (i % LOAD_BLOCK == 0 && !read_block(l, item, i, &block))
            return false;
        double x = sg_number_at(&block, i % LOAD_BLOCK);
        if (x < 0 || x >= (double)entry->bound)
            return SG_FAIL(l->dict.call, "%s: %s is out of range",
                           sg_path_of(l->dict.source, entry->name).text,
                           sg_number_text('f', 0, x).text);
    }
    return true;
}

/* If the file lacks an entry, an optional one becomes zeros, and any other stays as it is. */
static bool replace_entry(void *context, const sg_state_entry *entry, sg_node *leaf)
{
    const loader *l = context;
    const sg_item *item = sg_item_for(l->dict.source, entry->name);
    if (!item)
        return !entry->optional || sg_fill(l->dict.call, &entry->array, 0);
    if (leaf)
        sg_leaf_changed(leaf);
    return read_into(l, item, &entry->array);
}

/* A file from another program has no version, and is accepted without one. */
static bool check_version(const sg_file *file, const char *key)
{
    const char *found = sg_file_metadata(file, key);
    if (!found)
        return key == params_key ||
               SG_FAIL(file->reader.call, "%s is not a checkpoint: use sg_load_params",
                       file->reader.path);
    return strcmp(found, version) == 0 || SG_FAIL(file->reader.call,
                                                  "%s has format %.20s of %s, and this stepgrad "
                                                  "reads format %s: it needs a newer stepgrad",
                                                  file->reader.path, found, key, version);
}

static bool list_if_safetensors(sg_file *file)
{
    if (file->format == SG_SAFETENSORS)
        return sg_list_safetensors(file);
    return SG_FAIL(
        file->reader.call, "%s is not safetensors%s", file->reader.path,
        file->format == SG_NPZ ? ": in place of torch.save, use safetensors.torch.save_file" : "");
}

/* Call close_loader afterwards, even if this fails. */
static bool open_loader(loader *l, sg_call call, const char *path, bool with_state)
{
    *l = (loader){.dict = {.call = call, .with_state = with_state}};
    if (!sg_not_null(call, call.graph, "the graph") || sg_error(call.graph))
        return false;
    sg_file *file = l->dict.source = sg_file_new(call, path, list_if_safetensors);
    return file && check_version(file, params_key) &&
           (!with_state || check_version(file, checkpoint_key)) &&
           (l->block = sg_alloc(call, &file->memory, LOAD_BLOCK * sizeof(double))) &&
           (l->converted = sg_alloc(call, &file->memory, LOAD_BLOCK * sizeof(double)));
}

static void close_loader(loader *l)
{
    free(l->dict.name);
    sg_file_close(l->dict.source);
}

static int load(sg_call call, const char *path, bool with_state, sg_load_options options)
{
    loader l;
    bool loaded = open_loader(&l, call, path, with_state) &&
                  (!options.prefix || sg_file_remove_prefix(l.dict.source, options.prefix)) &&
                  sg_check_fit(&l.dict, options.partial) && visit_all(&l.dict, check_bound, &l) &&
                  visit_all(&l.dict, replace_entry, &l);
    close_loader(&l);
    return loaded ? 0 : -1;
}

/* Half floats become float32, because arithmetic needs that. Batch norm's statistics are floats
 * too, but they are not trained. */
static bool add_leaf_for(const loader *l, const sg_item *item)
{
    const char *name = item->entry.name;
    sg_dtype type = item->entry.dtype;
    if (type == SG_NO_DTYPE)
        return SG_FAIL(l->dict.call, "%s: stepgrad has no arrays of %s",
                       sg_path_of(l->dict.source, name).text, item->entry.type);
    if (sg_last_part_is(name, "num_batches_tracked"))
        type = SG_I64;
    else if (type == SG_F16 || type == SG_BF16)
        type = SG_F32;
    bool is_param = sg_is_float(type) && !sg_last_part_is(name, "running_mean") &&
                    !sg_last_part_is(name, "running_var");
    if (!sg_name_is_free(l->dict.call, name))
        return false;
    sg_tensor *t =
        sg_tensor_blank(l->dict.call, is_param ? SG_PARAM : SG_BUFFER, type, &item->entry.shape);
    return t && read_into(l, item, &t->data) && sg_leaf_register(&t->node, name);
}

/* Adds either all of the leaves or none of them. */
static bool add_leaves(const loader *l)
{
    sg_graph *g = l->dict.call.graph;
    int64_t params = g->params.count, buffers = g->buffers.count;
    sg_name *last_name = g->last_name;
    for (int64_t i = 0; i < sg_file_count(l->dict.source); i++) {
        const sg_item *item = (const sg_item *)sg_file_entry(l->dict.source, i);
        if (!sg_is_training_state(item->entry.name) && !add_leaf_for(l, item)) {
            g->params.count = params;
            g->buffers.count = buffers;
            sg_forget_names_after(g, last_name);
            return false;
        }
    }
    return true;
}

int sg_graph_params_from_file(sg_graph *g, const char *path, sg_site site)
{
    loader l;
    bool loaded =
        open_loader(&l, (sg_call){g, site, "params_from_file"}, path, false) && add_leaves(&l);
    close_loader(&l);
    return loaded ? 0 : -1;
}

int sg_graph_load_params_with(sg_graph *g, const char *path, sg_load_options options, sg_site site)
{
    return load((sg_call){g, site, "load_params_with"}, path, false, options);
}

int sg_save_params_at(sg_graph *g, const char *path, sg_site site)
{
    return save((sg_call){g, site, "save_params"}, path, false);
}

int sg_load_params_at(sg_graph *g, const char *path, sg_site site)
{
    return load((sg_call){g, site, "load_params"}, path, false, (sg_load_options){0});
}

int sg_save_checkpoint_at(sg_graph *g, const char *path, sg_site site)
{
    return save((sg_call){g, site, "save_checkpoint"}, path, true);
}

int sg_load_checkpoint_at(sg_graph *g, const char *path, sg_site site)
{
    return load((sg_call){g, site, "load_checkpoint"}, path, true, (sg_load_options){0});
}
