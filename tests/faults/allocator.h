/* Replaces malloc, calloc, realloc and free for the whole process, including zlib, libzip, Jansson,
 * libcsv and libc. The replacements can fail on purpose, and they track what has not been freed. */
#ifndef TESTS_FAULTS_ALLOCATOR_H
#define TESTS_FAULTS_ALLOCATOR_H

#include <stdbool.h>
#include <stddef.h>

bool can_refuse_allocations(void); /* says why not */

typedef struct shortage {
    long first;           /* the allocation that is refused, from 1; or 0 for none */
    bool lasts;           /* so is every later one */
    const char *lasts_in; /* or they are only if the first is made by this library; or NULL */
    size_t spared;        /* blocks under this size are neither counted nor refused */
} shortage;

void begin_shortage(shortage wanted);
bool end_shortage(void);              /* whether anything was refused */
bool refused_in(const char *library); /* whether it asked for the first of those */

void track_blocks(bool on);
int blocks_in_use(void); /* of those that were allocated while that was on */

#endif
