/* zlib reads plain files too. Without it, stdio reads those, and a gzipped one is refused. */
#include "io/reader.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "config.h"

#if HAVE_ZLIB
#include <zlib.h>

static void *open_file(const char *path)
{
    return gzopen(path, "rb");
}

void sg_reader_close(sg_reader *r)
{
    gzclose(r->file);
}

static bool read_some(sg_reader *r, void *out, unsigned size, int64_t *got)
{
    int status = Z_OK;
    *got = gzread(r->file, out, size);
    gzerror(r->file, &status);
    if (status == Z_ERRNO)
        return SG_FAIL(r->call, "%s: cannot read: %s", r->path, strerror(errno));
    if (status == Z_MEM_ERROR)
        return SG_FAIL(r->call, "%s: out of memory", r->path);
    return status == Z_OK ||
           SG_FAIL(r->call, "%s: the gzip data is %s, somewhere after unpacked byte %" PRId64,
                   r->path, status == Z_BUF_ERROR ? "truncated" : "damaged", r->offset);
}

#else

static void *open_file(const char *path)
{
    return fopen(path, "rb");
}

void sg_reader_close(sg_reader *r)
{
    fclose(r->file);
}

static bool read_some(sg_reader *r, void *out, unsigned size, int64_t *got)
{
    *got = (int64_t)fread(out, 1, size, r->file);
    if (ferror((FILE *)r->file))
        return SG_FAIL(r->call, "%s: cannot read: %s", r->path, strerror(errno));
    return r->offset > 0 || *got < 2 || memcmp(out, "\x1f\x8b", 2) != 0 ||
           SG_FAIL(r->call,
                   "%s is gzipped, and this stepgrad was built without zlib: gunzip it, "
                   "or install zlib1g-dev and build again",
                   r->path);
}

#endif

bool sg_reader_open(sg_reader *r, sg_call call, const char *path)
{
    if (!path)
        return SG_FAIL(call, "the path is NULL");
    *r = (sg_reader){.call = call, .path = path, .file = open_file(path)};
    return r->file || SG_FAIL(call, "%s: cannot open: %s", path, strerror(errno));
}

int64_t sg_reader_read(sg_reader *r, void *out, int64_t size)
{
    enum { MOST_AT_ONCE = 1 << 20 };
    int64_t total = 0, got = 1;
    for (; total < size && got > 0; total += got, r->offset += got) {
        unsigned wanted = size - total < MOST_AT_ONCE ? (unsigned)(size - total) : MOST_AT_ONCE;
        if (!read_some(r, (char *)out + total, wanted, &got))
            return -1;
    }
    return total;
}
