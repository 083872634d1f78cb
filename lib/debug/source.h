/* Quoting a line of the user's source code. */
#ifndef SG_DEBUG_SOURCE_H
#define SG_DEBUG_SOURCE_H

#include "array/text.h"

/* Returns the line that a site names, without its indentation, or "" if it cannot be read. */
sg_text sg_source_line(sg_site site);

#endif
