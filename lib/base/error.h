/* Errors name the user's line, the function, and the cause. */
#ifndef SG_BASE_ERROR_H
#define SG_BASE_ERROR_H

#include "stepgrad/graph.h"

enum { SG_MESSAGE_SIZE = 8192 }; /* room for the longest path, and the cause after it */

/* The user's call that is running: its graph (or NULL), its line, and its name without "sg_". */
typedef struct sg_call {
    sg_graph *graph;
    sg_site site;
    const char *name;
} sg_call;

void sg_report(sg_call call, const char *format, ...) __attribute__((format(printf, 2, 3), cold));

/* Reports an error and evaluates to false, so that a check can end with `return SG_FAIL(...)`. */
#define SG_FAIL(...) (sg_report(__VA_ARGS__), false)

/* Reports that an argument is NULL, unless an earlier error explains it. */
void sg_report_null(sg_call call, const char *what) __attribute__((cold));

/* Stores an error in call.graph without calling the handler. It is for the error of an earlier call
 * that had no graph, such as a load. */
void sg_record_error(sg_call call, const char *cause);

/* A call on this thread has returned NULL in place of a node, and the graph that receives that NULL
 * may not know of the error. Until it is cleared, a NULL cannot mean "this op has no bias". */
#ifndef __cplusplus /* the CUDA back end does not use it */
extern _Thread_local bool sg_returned_null;
#endif

static inline bool sg_not_null(sg_call call, const void *argument, const char *what)
{
    if (!argument)
        sg_report_null(call, what);
    return argument != NULL;
}

#endif
