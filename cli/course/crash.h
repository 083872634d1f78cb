/* Explains in plain words why a program did not finish. */
#ifndef CLI_COURSE_CRASH_H
#define CLI_COURSE_CRASH_H

#include "../common/process.h"

typedef struct {
    const char *what, *advice;
    const char *printed; /* the program's output, without the sanitizer's report */
} crash;

crash explain_crash(outcome o, job j, const char *printed);

#endif
