/* Judging an exercise: build it with the lesson's check, run that, and say what happened. */
#ifndef CLI_COURSE_VERDICT_H
#define CLI_COURSE_VERDICT_H

#include <stdio.h>

#include "../common/process.h"
#include "build.h"

/* A lesson's program reports in lines that start with this, as tutorials/kit/lesson.c says. */
#define REPORT "\036stepgrad\t"

typedef enum {
    PASSED,
    UNWRITTEN, /* it reached a TODO() */
    WRONG,
    UNBUILT,
    STOPPED /* it crashed, ran too long, printed too much, or ended the program */
} result;

typedef struct {
    result result;
    const char *headline;
    const char *advice;  /* or NULL */
    const char *mistake; /* the name of the one that the check recognised, or NULL */
    const char *cause;   /* why it was stopped or refused, without the case or the line; or NULL */
    const char *printed; /* by the learner's code, in the last case */
    const char *compiler_messages;
} verdict;

/* `code` is the exercise, and `path` its name in messages. The earlier pieces are the solutions,
 * so that a failure is never another lesson's. */
verdict judge(const builder *b, const lesson *l, const char *path, const char *code);

verdict verdict_on_build(program p); /* in compile_errors.c */
verdict verdict_on_run(outcome o, job j, bool needs_pass);
void print_verdict(FILE *file, verdict v);

#endif
