/* The user's own program, to quote from. */
#ifndef SG_DEBUG_SOURCE_H
#define SG_DEBUG_SOURCE_H

#include "array/text.h"

/* The line of source that a site names, without its indentation. "" if it cannot be read. */
sg_text sg_source_line(sg_site site);

#endif
