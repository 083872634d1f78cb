/* Graphviz decides where the page's boxes go. It sees their sizes and edges, and never a label. */
#ifndef SG_DEBUG_LAYOUT_H
#define SG_DEBUG_LAYOUT_H

#include "debug/picture.h"

/* What `dot -Tplain` says of the picture, in a file to read and close. NULL if dot cannot be run.
 */
FILE *sg_lay_out(const sg_picture *picture);
bool sg_can_lay_out(void);

#endif
