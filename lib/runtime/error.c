/* Where errors go: to the graph, which keeps the first, and to the thread's handler. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime/runtime.h"

static _Thread_local void (*handler)(const char *message, void *user);
static _Thread_local void *handler_user;
static _Thread_local bool has_reported; /* since an error was last cleared */
_Thread_local bool sg_returned_null;

void sg_on_error(void (*new_handler)(const char *message, void *user), void *user)
{
    handler = new_handler;
    handler_user = user;
    sg_clear_error(NULL);
}

static void compose(char message[SG_MESSAGE_SIZE], sg_call call, const char *cause)
{
    snprintf(message, SG_MESSAGE_SIZE, "%.1000s%ssg_%.100s: %.7000s", call.site ? call.site : "",
             call.site ? ": " : "", call.name, cause);
    for (char *c = message; *c; c++)
        if ((unsigned char)*c < ' ') /* from a name or a path: it must not drive the terminal */
            *c = '?';
}

void sg_record_error(sg_call call, const char *cause)
{
    if (call.graph && !sg_error(call.graph))
        compose(call.graph->error, call, cause);
}

void sg_report(sg_call call, const char *format, ...)
{
    char cause[SG_MESSAGE_SIZE], message[SG_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);

    sg_record_error(call, cause);
    compose(message, call, cause);
    has_reported = true;
    if (handler) {
        handler(message, handler_user);
        return;
    }
    fflush(stdout); /* so that the message comes after what the program has printed */
    fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

/* A NULL is passed along quietly only while there is an error that can explain it. */
void sg_report_null(sg_call call, const char *what)
{
    if (call.graph ? !sg_error(call.graph) : !has_reported)
        sg_report(call, "%s is NULL", what);
    sg_returned_null |= !call.graph;
}

/* A reset hands out the same memory again. So a new node lands on its own input if the program
 * kept a pointer to the first node of the step before. Other such pointers need STEPGRAD_CHECK. */
void sg_report_input(const sg_node *node, int i, const sg_node *input)
{
    if (input == node)
        sg_report(sg_call_of(node), "an input is " SG_DROPPED ". " SG_HOW_TO_KEEP);
    else if (input)
        sg_report(sg_call_of(node), "input %d belongs to a different graph than input 0", i);
    else
        sg_report_null(sg_call_of(node), "an input");
    sg_returned_null |= input != NULL;
}

const char *sg_error(sg_graph *g)
{
    return g && g->error[0] ? g->error : NULL;
}

void sg_clear_error(sg_graph *g)
{
    if (g)
        g->error[0] = '\0';
    has_reported = sg_returned_null = false;
}
