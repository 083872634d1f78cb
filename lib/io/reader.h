/* The bytes of a file, unpacked on the way if it is gzipped, whatever its name says. */
#ifndef SG_IO_READER_H
#define SG_IO_READER_H

#include "base/error.h"

enum { SG_START_SIZE = 32 };

typedef struct sg_reader {
    sg_call call;
    const char *path;

    /* The source. read_some gives fewer bytes than are asked for only at the end. */
    void *file;
    bool (*read_some)(struct sg_reader *r, void *out, unsigned size, int64_t *got);
    void (*close)(void *file);

    int64_t offset; /* how many bytes have been given */
    int64_t size;   /* how many there are in all; -1 for a pipe, and for gzip */
    int64_t limit;  /* how many packed data may unpack to */

    uint8_t start[SG_START_SIZE]; /* read ahead, to tell the format by */
    int64_t start_size;
} sg_reader;

bool sg_reader_open(sg_reader *r, sg_call call, const char *path);
bool sg_reader_begin(sg_reader *r); /* for a source of the caller's own, which a failure closes */
void sg_reader_close(sg_reader *r);

/* Reads into new memory that is the caller's to free, with a zero byte after the last. Gives how
 * many bytes were read, which is fewer than `size` only at the end, or -1 on an error. */
int64_t sg_reader_take(sg_reader *r, uint8_t **memory, int64_t size);

bool sg_reader_read_header(sg_reader *r, void *out, int64_t size); /* all of it, or an error */
bool sg_reader_seek(sg_reader *r, int64_t offset);                 /* in a plain file only */

int64_t sg_unpack_limit(int64_t packed_size);
bool sg_reader_allows(const sg_reader *r, int64_t size); /* an error if that is past the limit */
bool sg_reader_resize(const sg_reader *r, uint8_t **memory, int64_t size);

#endif
