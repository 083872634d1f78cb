/* stdio reads regular files. zlib reads gzipped files, and also pipes, which may be gzipped. */
#include "config.h" /* first, since it asks for the POSIX functions */

#include "io/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "array/shape.h"

static const int64_t mebibyte = 1 << 20;

static bool read_plain(sg_reader *r, void *out, unsigned size, int64_t *got)
{
    *got = (int64_t)fread(out, 1, size, r->file);
    return !ferror((FILE *)r->file) ||
           SG_FAIL(r->call, "%s: cannot read: %s", r->path, strerror(errno));
}

static void close_plain(void *file)
{
    fclose(file);
}

static void use_stdio(sg_reader *r, int descriptor)
{
    r->file = fdopen(descriptor, "rb");
    r->read_some = read_plain;
    r->close = close_plain;
}

#if HAVE_ZLIB
#include <zlib.h>

static bool read_gzip(sg_reader *r, void *out, unsigned size, int64_t *got)
{
    int status = Z_OK;
    *got = gzread(r->file, out, size);
    gzerror(r->file, &status);
    /* Since 1.3.2, zlib takes a file for a plain one if its fourth byte is missing or invalid. */
    if (out == r->start && *got >= 3 && memcmp(out, "\x1f\x8b\x08", 3) == 0 && gzdirect(r->file))
        status = *got == 3 ? Z_BUF_ERROR : Z_DATA_ERROR;
    if (status == Z_ERRNO)
        return SG_FAIL(r->call, "%s: cannot read: %s", r->path, strerror(errno));
    if (status == Z_MEM_ERROR)
        return SG_FAIL(r->call, "%s: out of memory", r->path);
    return status == Z_OK ||
           SG_FAIL(r->call, "%s: the gzip data is %s, somewhere after unpacked byte %" PRId64,
                   r->path, status == Z_BUF_ERROR ? "truncated" : "damaged", r->offset);
}

static void close_gzip(void *file)
{
    gzclose(file);
}

static void use_zlib(sg_reader *r, int descriptor, int64_t packed_size)
{
    r->file = gzdopen(descriptor, "rb");
    r->read_some = read_gzip;
    r->close = close_gzip;
    if (r->file && !gzdirect(r->file))
        r->limit = sg_unpack_limit(packed_size);
}

#else

/* Without zlib, format.c recognises a gzipped file and reports an error. */
static void use_zlib(sg_reader *r, int descriptor, int64_t packed_size)
{
    (void)packed_size;
    use_stdio(r, descriptor);
}

#endif

/* The limit guards against a decompression bomb: a small file that is made to fill the memory. Real
 * data seldom compresses by a factor of 100. */
int64_t sg_unpack_limit(int64_t packed_size)
{
    const char *setting = getenv("STEPGRAD_UNPACK_MIB");
    int64_t chosen = setting ? strtoll(setting, NULL, 10) : 0;
    if (chosen > 0)
        return sg_smaller(chosen, INT64_MAX / mebibyte) * mebibyte;
    int64_t hundredfold = 100 * sg_smaller(packed_size, INT64_MAX / 100);
    return hundredfold > 1024 * mebibyte ? hundredfold : 1024 * mebibyte;
}

bool sg_reader_allows(const sg_reader *r, int64_t size)
{
    return size <= r->limit || SG_FAIL(r->call,
                                       "%s: it unpacks to more than the limit of %" PRId64
                                       " MiB: if you trust it, set STEPGRAD_UNPACK_MIB higher",
                                       r->path, r->limit / mebibyte);
}

static bool is_gzipped(int descriptor)
{
    uint8_t start[3];
    ssize_t got = pread(descriptor, start, sizeof start, 0);
    return got >= 2 && memcmp(start, "\x1f\x8b\x08", got) == 0;
}

bool sg_reader_open(sg_reader *r, sg_call call, const char *path)
{
    if (!path)
        return SG_FAIL(call, "the path is NULL");
    *r = (sg_reader){.call = call, .path = path, .size = -1, .limit = INT64_MAX};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return SG_FAIL(call, "%s: cannot open: %s", path, strerror(errno));
    struct stat info = {0};
    if (fstat(descriptor, &info) == 0 && S_ISREG(info.st_mode) && !is_gzipped(descriptor)) {
        r->size = info.st_size;
        use_stdio(r, descriptor);
    } else {
        use_zlib(r, descriptor, info.st_size);
    }
    if (r->file)
        return sg_reader_begin(r);
    close(descriptor);
    return SG_FAIL(call, "%s: out of memory", path);
}

bool sg_reader_begin(sg_reader *r)
{
    if (r->read_some(r, r->start, SG_START_SIZE, &r->start_size))
        return true;
    sg_reader_close(r);
    return false;
}

void sg_reader_close(sg_reader *r)
{
    if (r->file)
        r->close(r->file);
    r->file = NULL;
}

int64_t sg_reader_read(sg_reader *r, void *out, int64_t size)
{
    int64_t total = 0, got = 1;
    if (r->offset < r->start_size) {
        total = sg_smaller(size, r->start_size - r->offset);
        memcpy(out, r->start + r->offset, total);
        r->offset += total;
    }
    for (; total < size && got > 0; total += got, r->offset += got)
        if (!r->read_some(r, (char *)out + total, sg_smaller(size - total, mebibyte), &got) ||
            !sg_reader_allows(r, r->offset + got))
            return -1;
    return total;
}

bool sg_reader_resize(const sg_reader *r, uint8_t **memory, int64_t size)
{
    uint8_t *larger = realloc(*memory, size ? size : 1);
    if (!larger)
        return SG_FAIL(r->call, "%s: out of memory: no room for %" PRId64 " bytes", r->path, size);
    *memory = larger;
    return true;
}

/* The size in a header is not trusted. The buffer doubles as the bytes really arrive. */
int64_t sg_reader_take(sg_reader *r, uint8_t **memory, int64_t size)
{
    enum { FIRST_PART = 1 << 16 };
    int64_t done = 0, part, got;
    do {
        part = sg_smaller(size - done, done + FIRST_PART);
        if (!sg_reader_resize(r, memory, done + part + 1) ||
            (got = sg_reader_read(r, *memory + done, part)) < 0)
            return -1;
        done += got;
    } while (got == part && done < size);
    (*memory)[done] = 0;
    return done;
}

bool sg_reader_read_header(sg_reader *r, void *out, int64_t size)
{
    int64_t got = sg_reader_read(r, out, size);
    if (got < 0 || got == size)
        return got == size;
    return SG_FAIL(r->call,
                   "%s: the file is truncated: it ends at byte %" PRId64 ", inside the header",
                   r->path, r->offset);
}

bool sg_reader_seek(sg_reader *r, int64_t offset)
{
    r->offset = offset;
    off_t place = offset < r->start_size ? r->start_size : offset;
    /* Tensors are mostly read in order, and a needless seek would cost a system call for each. */
    return ftello(r->file) == place || fseeko(r->file, place, SEEK_SET) == 0 ||
           SG_FAIL(r->call, "%s: cannot read: %s", r->path, strerror(errno));
}
