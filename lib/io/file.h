/* An open file is a list of the arrays in it. The code for each format fills in the list, and
 * provides a function that reads one item. */
#ifndef SG_IO_FILE_H
#define SG_IO_FILE_H

#include "base/hash_table.h"
#include "io/elements.h"
#include "io/format.h"
#include "stepgrad/io.h"

typedef struct sg_item {
    sg_entry entry; /* the part that users see */
    const sg_stored_type *type;
    int64_t place, end; /* its byte range; in NPZ and CSV, `place` is its index */
    bool big_endian, column_major;
    bool wanted; /* the graph that is being loaded has an entry for it */
} sg_item;

sg_layout sg_layout_of(const sg_item *item);

/* A list of named things: the items of a file, or its metadata. */
typedef struct sg_directory {
    struct sg_pair {
        const char *name;
        const void *thing;
        bool is_repeated; /* a later pair has the same name */
    } * listed;
    int64_t count, capacity;
    sg_hash_table positions; /* of the first pair with each name */
} sg_directory;

struct sg_file {
    sg_reader reader; /* reader.call is the user's current call */
    sg_format format;
    sg_arena memory;
    sg_directory items, metadata;

    sg_array (*read)(sg_file *file, const sg_item *item);
    void *source; /* what `read` needs: an archive, or a table */
    void (*close_source)(void *source);
};

/* Opens the file, recognises its format, and calls `list`. */
sg_file *sg_file_new(sg_call call, const char *path, bool (*list)(sg_file *file));

/* These are for `list` to call. Strings are copied. */
sg_item *sg_file_add(sg_file *file, const char *name, const sg_layout *layout);
bool sg_file_add_metadata(sg_file *file, const char *key, const char *value);
bool sg_file_check_plain(const sg_file *file); /* reports a pipe or a gzipped file */

enum { SG_MOST_JSON = 100000000 }; /* bytes in the header of safetensors */

bool sg_list_npz(sg_file *file);
bool sg_list_safetensors(sg_file *file);

/* CSV is a format too. lib/table/arrays.c provides these two. */
bool sg_list_csv(sg_file *file);
sg_array sg_read_csv_array(sg_reader *r);

/* From now on, a name that starts with `prefix` is looked up without it. Entries keep their names,
 * for messages. */
bool sg_file_remove_prefix(sg_file *file, const char *prefix);

sg_array sg_file_read(sg_call call, sg_file *file, const char *name);

/* How an error message names an item, as in: model.npz, "weight" */
typedef struct sg_item_path {
    char text[4400];
} sg_item_path;

sg_item_path sg_path_of(const sg_file *file, const char *name);

/* The arrays of a save. `visit` calls `action` on each, in the same order every time, and stops
 * when an action returns false. */
typedef bool sg_array_action(void *context, const char *name, const sg_array *array);

typedef struct sg_named_arrays {
    bool (*visit)(void *owner, sg_array_action *action, void *context);
    void *owner;
} sg_named_arrays;

/* Does the work of sg_save_named, and reports errors under the name of `call`. */
bool sg_write_safetensors(sg_call call, const char *path, sg_named_arrays arrays,
                          const char *const *metadata);

#endif
