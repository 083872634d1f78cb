/* The list of all that a graph saves and loads, under the names that a file has for it. */
#ifndef SG_IO_INVENTORY_H
#define SG_IO_INVENTORY_H

#include "io/file.h"
#include "tensor/state.h"

#define SG_STATE_PREFIX "stepgrad/" /* of the names that only a checkpoint has */

typedef struct sg_holding {
    sg_piece piece; /* with its full name */
    sg_node *leaf;  /* NULL for state */
    sg_array incoming;
    struct sg_holding *next;
} sg_holding;

typedef struct sg_inventory {
    sg_clerk clerk;
    sg_arena memory;
    sg_holding *first, *last;
    int64_t count;
    const sg_file *source; /* NULL when saving */
    char keeper[64];       /* as in "adam.0": whose pieces are being noted */
} sg_inventory;

/* The inventory must be freed, whether this succeeds or not. */
bool sg_take_inventory(sg_call call, sg_inventory *inventory, bool with_state,
                       const sg_file *source);
void sg_free_inventory(sg_inventory *inventory);

#endif
