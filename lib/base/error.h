/* Errors name the user's line, the function, and the cause. */
#ifndef SG_BASE_ERROR_H
#define SG_BASE_ERROR_H

#include "stepgrad/graph.h"

enum { SG_MESSAGE_SIZE = 8192 }; /* room for the longest path, and the cause after it */

/* The user's call that is being served: its graph (or NULL), its line, and its name less "sg_". */
typedef struct sg_call {
    sg_graph *graph;
    sg_site site;
    const char *name;
} sg_call;

void sg_report(sg_call call, const char *format, ...) __attribute__((format(printf, 2, 3), cold));

/* Reports an error and is false, so that a check can end with `return SG_FAIL(...)`. */
#define SG_FAIL(...) (sg_report(__VA_ARGS__), false)

/* For an argument that is NULL, as it is after a failed call. That has been reported already. */
void sg_report_null(sg_call call, const char *what) __attribute__((cold));

/* Keeps the error of an earlier call that had no graph, such as a load, in call.graph. */
void sg_record_error(sg_call call, const char *cause);

static inline bool sg_not_null(sg_call call, const void *argument, const char *what)
{
    if (!argument)
        sg_report_null(call, what);
    return argument != NULL;
}

#endif
