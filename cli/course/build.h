/* Making a program of lessons' code, with the learner's compiler. */
#ifndef CLI_COURSE_BUILD_H
#define CLI_COURSE_BUILD_H

#include "course.h"

typedef struct {
    const course *course;
    const char *cache; /* object files, named by a hash of all that went into them */
    words compiler;
    const char *version;
    const char *guards; /* the flags that catch bad memory accesses, as far as it has them */
    bool sanitizers;
    const char
        *secret; /* for grading, with a cache of its own: see cheat_checks.h. Otherwise NULL. */
    words includes, libraries;     /* more flags, for compiling and for linking */
    const struct cuda_tools *cuda; /* for lessons in CUDA, or NULL */
    bool uses_card;                /* for those, and not the emulation */
} builder;

/* The flag by which an unset variable is never 0 by luck. */
#define GARBAGE "-ftrivial-auto-var-init=pattern"

builder new_builder(const course *c, const char *cache);

/* One file of C or CUDA. It is compiled from `code`, so that a save in the meantime cannot mix two
 * states. */
typedef struct {
    const lesson *lesson; /* whose headers it may include */
    const char *path, *code;
    bool keep; /* in the cache: it is not being worked on, and its warnings are no news */
} source;

source lesson_source(const lesson *l, const char *name);

typedef enum { CHECKING, DEMO, FINALE } purpose; /* a finale is built for speed, without guards */

typedef struct {
    const char *path;     /* NULL if it could not be built */
    const char *messages; /* the compiler's */
    const source *failed; /* NULL if it was the linking that failed */
    const char *obstacle; /* if nothing was tried, for want of a C++ compiler: what to do */

    /* AddressSanitizer and a card's driver reserve far more than they use. */
    bool allows_memory_limit;
} program;

/* Of the sources, the kit, and what the lesson and its pieces give. */
program build_program(const builder *b, const lesson *l, const source *sources, int count,
                      purpose why, const char *scratch);

#endif
