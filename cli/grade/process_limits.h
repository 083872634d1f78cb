/* A fence around all the processes of one exercise, the compiler included. process.c limits each
 * by itself and ends its process group, which is all that POSIX offers. On Linux the fence also
 * adds up their memory, and finds those that have left the group. */
#ifndef CLI_GRADE_PROCESS_LIMITS_H
#define CLI_GRADE_PROCESS_LIMITS_H

#include <stdbool.h>

enum { MOST_PROCESSES = 64 };

typedef enum { FINISHED, BROKEN, TOO_LARGE, TOO_MANY } fence_ending;

/* Does the work in a child, and afterwards ends all that descends from the caller. So the caller
 * must be a process that was forked for this alone. */
fence_ending run_fenced(void (*work)(const void *task), const void *task, bool limited);

#endif
