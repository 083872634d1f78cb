/* The bytes of a file, unpacked on the way if it is gzipped, whatever its name says. */
#ifndef SG_IO_READER_H
#define SG_IO_READER_H

#include "graph/error.h"

typedef struct sg_reader {
    sg_call call;
    const char *path;
    void *file;
    int64_t offset; /* how many bytes have been given */
} sg_reader;

bool sg_reader_open(sg_reader *r, sg_call call, const char *path);
void sg_reader_close(sg_reader *r);

/* Gives how many bytes were read, which is fewer than `size` only at the end, or -1 on an error. */
int64_t sg_reader_read(sg_reader *r, void *out, int64_t size);

#endif
