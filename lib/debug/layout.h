/* Graphviz chooses where the page's boxes go. It is given their sizes and edges, but no labels. */
#ifndef SG_DEBUG_LAYOUT_H
#define SG_DEBUG_LAYOUT_H

#include "debug/picture.h"

/* Returns a file with the output of `dot -Tplain`, which the caller must close. Returns NULL if dot
 * cannot be run. */
FILE *sg_lay_out(const sg_picture *picture);
bool sg_can_lay_out(void);

#endif
