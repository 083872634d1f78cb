/* IDX, the format of MNIST: two zero bytes, a type, a rank, a 32-bit size for each axis, and then
 * the elements in row-major order. Every number has its most significant byte first. */
#include <stdlib.h>
#include <string.h>

#include "io/reader.h"
#include "stepgrad/io.h"
#include "tensor/array.h"

typedef struct {
    uint8_t code;
    int size;       /* in the file */
    sg_dtype dtype; /* in memory: int8 and int16, which stepgrad lacks, widen to int32 */
} idx_type;

static const idx_type idx_types[] = {
    {0x08, 1, SG_U8},  {0x09, 1, SG_I32}, {0x0B, 2, SG_I32},
    {0x0C, 4, SG_I32}, {0x0D, 4, SG_F32}, {0x0E, 8, SG_F64},
};

static uint64_t big_endian(const uint8_t *bytes, int size)
{
    uint64_t number = 0;
    for (int i = 0; i < size; i++)
        number = number << 8 | bytes[i];
    return number;
}

static bool read_header_part(sg_reader *r, uint8_t part[4])
{
    int64_t got = sg_reader_read(r, part, 4);
    if (got < 0 || got == 4)
        return got == 4;
    if (r->offset == 0)
        return SG_FAIL(r->call, "%s: the file is empty", r->path);
    return SG_FAIL(r->call,
                   "%s: the file is truncated: it ends at byte %" PRId64 ", inside the IDX header",
                   r->path, r->offset);
}

static bool read_header(sg_reader *r, idx_type *type, sg_shape *shape)
{
    uint8_t magic[4], size[4];
    if (!read_header_part(r, magic))
        return false;
    if (magic[0] || magic[1])
        return SG_FAIL(r->call,
                       "%s: not an IDX file: it starts with the bytes %02x %02x, not 00 00",
                       r->path, magic[0], magic[1]);
    for (size_t i = 0; i < sizeof idx_types / sizeof idx_types[0]; i++)
        if (idx_types[i].code == magic[2])
            *type = idx_types[i];
    if (!type->size)
        return SG_FAIL(r->call, "%s: byte 2 is %02x, which is not an IDX type", r->path, magic[2]);
    if (magic[3] > SG_MAX_RANK)
        return SG_FAIL(r->call, "%s: byte 3 gives rank %d, and the most is %d", r->path, magic[3],
                       SG_MAX_RANK);
    for (shape->rank = 0; shape->rank < magic[3]; shape->rank++) {
        if (!read_header_part(r, size))
            return false;
        shape->dim[shape->rank] = (int64_t)big_endian(size, 4);
    }
    return sg_shape_fits(shape) ||
           SG_FAIL(r->call, "%s: the header gives shape %s, which is too large", r->path,
                   sg_shape_text(shape).text);
}

static bool resize(const sg_reader *r, uint8_t **memory, int64_t size)
{
    uint8_t *larger = realloc(*memory, size ? size : 1);
    if (!larger)
        return SG_FAIL(r->call, "%s: out of memory: no room for %" PRId64 " bytes", r->path, size);
    *memory = larger;
    return true;
}

/* The header's word is not taken for the size: memory is doubled as the bytes really arrive. */
static bool read_elements(sg_reader *r, const sg_shape *shape, int64_t size, uint8_t **memory)
{
    enum { FIRST_PART = 1 << 16 };
    for (int64_t done = 0; done < size;) {
        int64_t part = sg_smaller(size - done, done + FIRST_PART);
        int64_t got = resize(r, memory, done + part) ? sg_reader_read(r, *memory + done, part) : -1;
        if (got < 0)
            return false;
        done += got;
        if (got < part)
            return SG_FAIL(r->call,
                           "%s: the file is truncated: shape %s needs %" PRId64
                           " bytes of data, and there are %" PRId64,
                           r->path, sg_shape_text(shape).text, size, done);
    }
    uint8_t extra; /* reading on to the end also makes zlib check its checksum */
    int64_t got = sg_reader_read(r, &extra, 1);
    if (got > 0)
        return SG_FAIL(r->call,
                       "%s: there is more data after byte %" PRId64 ", where shape %s ends",
                       r->path, r->offset - 1, sg_shape_text(shape).text);
    return got == 0;
}

/* In place. It goes from the last element to the first, since an element may get wider. */
static void decode(uint8_t *memory, int64_t count, idx_type type)
{
    for (int64_t i = count - 1; type.dtype != SG_U8 && i >= 0; i--) {
        uint64_t bits = big_endian(memory + i * type.size, type.size);
        uint64_t sign = (uint64_t)1 << (8 * type.size - 1);
        uint32_t extended = (uint32_t)((bits ^ sign) - sign); /* the sign fills the new bits */
        if (type.size == 8)
            memcpy(memory + i * 8, &bits, 8);
        else
            memcpy(memory + i * 4, &extended, 4);
    }
}

static sg_array read_idx(sg_reader *r)
{
    idx_type type = {0};
    sg_shape shape = {0};
    if (!read_header(r, &type, &shape))
        return sg_failed_array();
    int64_t count = sg_shape_count(&shape);
    uint8_t *memory = NULL;
    if (!read_elements(r, &shape, count * type.size, &memory) ||
        !resize(r, &memory, count * (int64_t)sg_dtype_size(type.dtype))) {
        free(memory);
        return sg_failed_array();
    }
    decode(memory, count, type);
    sg_array array = sg_row_major(memory, type.dtype, &shape);
    array.owned_ = memory;
    return array;
}

sg_array sg_load_at(const char *path, sg_site site)
{
    sg_reader r;
    if (!sg_reader_open(&r, (sg_call){NULL, site, "load"}, path))
        return sg_failed_array();
    sg_array array = read_idx(&r);
    sg_reader_close(&r);
    return array;
}
