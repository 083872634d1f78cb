/* A state dict lists every array that a graph saves and loads, under its name in the file. */
#ifndef SG_IO_STATE_DICT_H
#define SG_IO_STATE_DICT_H

#include "io/file.h"
#include "tensor/state.h"

#define SG_STATE_PREFIX "stepgrad/" /* starts the names that only a checkpoint has */

typedef struct sg_dict_entry {
    sg_state_entry state; /* with its full name */
    sg_node *leaf;        /* NULL unless it is a parameter or a buffer */
    sg_array incoming;    /* read from the file, and not yet copied into the graph */
    struct sg_dict_entry *next;
} sg_dict_entry;

typedef struct sg_state_dict {
    sg_state_visitor visitor;
    sg_arena memory;
    sg_dict_entry *first, *last;
    int64_t count;
    const sg_file *source; /* NULL when saving */
    char owner_name[64];   /* whose entries are being added, as in "adam.0" */
} sg_state_dict;

/* Call sg_state_dict_free afterwards, even if this fails. */
bool sg_state_dict_build(sg_call call, sg_state_dict *dict, bool with_state, const sg_file *source);
void sg_state_dict_free(sg_state_dict *dict);

#endif
