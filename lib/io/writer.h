/* Writing a file so that a crash, or a full disk, leaves the old one whole: the new one is written
 * beside it, synced, and then renamed over it. */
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

/* Puts the file in place if it is `complete`, and otherwise throws it away. */
bool sg_writer_close(sg_writer *w, bool complete);

#endif
