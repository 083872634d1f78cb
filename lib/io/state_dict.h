/* The list of all that a graph saves and loads, under the names that a file has for it. */
#ifndef SG_IO_STATE_DICT_H
#define SG_IO_STATE_DICT_H

#include "io/file.h"
#include "tensor/state.h"

#define SG_STATE_PREFIX "stepgrad/" /* of the names that only a checkpoint has */

typedef struct sg_dict_entry {
    sg_state_entry piece; /* with its full name */
    sg_node *leaf;        /* NULL for state */
    sg_array incoming;
    struct sg_dict_entry *next;
} sg_dict_entry;

typedef struct sg_state_dict {
    sg_state_visitor visitor;
    sg_arena memory;
    sg_dict_entry *first, *last;
    int64_t count;
    const sg_file *source; /* NULL when saving */
    char keeper[64];       /* as in "adam.0": whose pieces are being noted */
} sg_state_dict;

/* The dict must be freed, whether this succeeds or not. */
bool sg_state_dict_build(sg_call call, sg_state_dict *dict, bool with_state, const sg_file *source);
void sg_state_dict_free(sg_state_dict *dict);

#endif
