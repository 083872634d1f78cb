/* Writing a file atomically, so that a crash or a full disk leaves the old file intact. The data
 * goes to a temporary file, which is synced and then renamed to replace the old one. */
#ifndef SG_IO_WRITER_H
#define SG_IO_WRITER_H

#include <stdio.h>

#include "base/error.h"

enum { SG_PATH_SIZE = 4096 };

typedef struct sg_writer {
    FILE *file;
    sg_call call;
    const char *path;
    char target[SG_PATH_SIZE], temporary[SG_PATH_SIZE + 64]; /* "" if written in place */
} sg_writer;

bool sg_writer_open(sg_writer *w, sg_call call, const char *path);

/* Replaces the old file if `complete` is true, and otherwise deletes the temporary file. */
bool sg_writer_close(sg_writer *w, bool complete);

#endif
