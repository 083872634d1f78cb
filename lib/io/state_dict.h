/* A state dict is every array that a graph saves and loads, under its name in the file. It is
 * visited one entry at a time and never stored, because a graph of values has very many entries. */
#ifndef SG_IO_STATE_DICT_H
#define SG_IO_STATE_DICT_H

#include "io/file.h"
#include "tensor/state.h"

#define SG_STATE_PREFIX "stepgrad/" /* starts the names that only a checkpoint has */

/* The entry has its full name, which is valid during this call. `leaf` is NULL unless the entry is
 * a parameter or a buffer. Returning false stops the visit. */
typedef bool sg_entry_action(void *context, const sg_state_entry *entry, sg_node *leaf);

typedef struct sg_state_dict {
    sg_call call;
    bool with_state; /* it is a checkpoint */
    sg_file *source; /* NULL when saving */
    char *name;      /* the latest full name; free it after the last visit */
    size_t name_size;
} sg_state_dict;

/* Visits the parameters and named buffers. */
bool sg_visit_params(const sg_state_dict *dict, sg_entry_action *action, void *context);

/* Visits the other entries, if the state dict is a checkpoint. */
bool sg_visit_training_state(sg_state_dict *dict, sg_entry_action *action, void *context);

/* fit.c: how the names of a file match those of a graph */

sg_item *sg_item_for(const sg_file *file, const char *name); /* NULL if there is none */
bool sg_is_training_state(const char *name);
bool sg_last_part_is(const char *name, const char *part); /* as "bias" is of "fc.bias" */

/* Reports the differences between dict->source and the graph, as one error. If `partial` is true,
 * names may be missing or unexpected. */
bool sg_check_fit(sg_state_dict *dict, bool partial);

#endif
