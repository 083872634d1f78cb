/* Reading the bytes of a file. A gzipped file is decompressed on the way, whatever its name is. */
#ifndef SG_IO_READER_H
#define SG_IO_READER_H

#include "base/error.h"

enum { SG_START_SIZE = 32 };

typedef struct sg_reader {
    sg_call call;
    const char *path;

    /* Where the bytes come from. read_some reads fewer than `size` bytes only at the end. */
    void *file;
    bool (*read_some)(struct sg_reader *r, void *out, unsigned size, int64_t *got);
    void (*close)(void *file);

    int64_t offset; /* how many bytes have been read */
    int64_t size;   /* the size of the file; -1 for a pipe, and for gzip */
    int64_t limit;  /* the largest size allowed after decompression */

    uint8_t start[SG_START_SIZE]; /* the first bytes, which show the format */
    int64_t start_size;
} sg_reader;

bool sg_reader_open(sg_reader *r, sg_call call, const char *path);
bool sg_reader_begin(sg_reader *r); /* for the caller's own source; closes it on failure */
void sg_reader_close(sg_reader *r);

/* These return how many bytes were read, or -1 on an error. They read fewer than `size` only at the
 * end of the file. sg_reader_take reads into new memory, which the caller must free, and adds a
 * zero byte at the end. */
int64_t sg_reader_read(sg_reader *r, void *out, int64_t size);
int64_t sg_reader_take(sg_reader *r, uint8_t **memory, int64_t size);

bool sg_reader_read_header(sg_reader *r, void *out, int64_t size); /* a short read is an error */
bool sg_reader_seek(sg_reader *r, int64_t offset);                 /* only in a regular file */

int64_t sg_unpack_limit(int64_t packed_size);
bool sg_reader_allows(const sg_reader *r, int64_t size); /* reports a size over the limit */
bool sg_reader_resize(const sg_reader *r, uint8_t **memory, int64_t size);

#endif
