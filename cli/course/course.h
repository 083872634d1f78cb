/* A course is a folder of lessons. docs/lessons.md describes their files. */
#ifndef CLI_COURSE_COURSE_H
#define CLI_COURSE_COURSE_H

#include "../common/files.h"

typedef struct lesson {
    int number;
    const char *name; /* of its folder, as in "01-slope" */
    const char *folder, *title;
    const char *ending;      /* of its exercise, solution and mistakes: ".c" or ".cu" */
    const char *unit, *step; /* or NULL */
    int seconds;             /* of CPU time for its check */
    bool library;            /* it is built with stepgrad's own */
    bool borrowed;           /* from stepgrad's own course, by an instructor's */

    /* The lessons whose code it needs, directly or not, in their order. It is the last itself. */
    const struct lesson **pieces;
    int piece_count;
    const struct lesson *finale; /* the same lesson, with the pieces that its finale.c adds */
} lesson;

typedef struct course {
    const char *folder;
    const char *kit;      /* the files that all lessons are built with */
    const char *emulator; /* the sources of the CUDA emulator */
    lesson *lessons;
    int count;
} course;

const course *load_course(const char *folder);                /* NULL for stepgrad's own */
const lesson *find_lesson(const course *c, const char *name); /* or its number; NULL if none */

const char *file_of(const lesson *l, const char *name);
const char *with_ending(const lesson *l, const char *stem); /* as in "exercise.cu" */
const char *exercise_of(const lesson *l);                   /* its path in a workspace */
bool needs_cuda(const lesson *l); /* for itself, or for one of its pieces */
words hints_of(const lesson *l);
const char *question_of(const lesson *l); /* the first paragraph of its text, on one line */

#endif
