/* Watching a program at work. */
#ifndef STEPGRAD_INSPECT_H
#define STEPGRAD_INSPECT_H

#include <stdio.h>

#include "graph.h"

SG_PUBLIC_BEGIN_

/* Does what sg_backward does, to the bit, and writes a line for each contribution. */
int sg_node_trace(sg_node *root, FILE *file, sg_site site);

/* Progress through `total` steps: one bar, redrawn in place, on a terminal, and elsewhere a plain
 * line for each tenth. The note is formatted as by printf, and may be NULL. */
typedef struct sg_progress sg_progress;
sg_progress *sg_progress_new(FILE *file, const char *title, int64_t total);
void sg_progress_update(sg_progress *bar, int64_t done, const char *note, ...)
    __attribute__((format(printf, 3, 4)));
void sg_progress_free(sg_progress *bar);

SG_PUBLIC_END_
#endif
