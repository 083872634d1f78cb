#include "io/elements.h"

#include <stdlib.h>
#include <string.h>

static const bool host_is_big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;

/* stepgrad's own types come first. */
const sg_stored_type sg_stored_types[] = {
    {"float16", "f2", "F16", "", 2, false, SG_F16},
    {"bfloat16", "", "BF16", "", 2, false, SG_BF16},
    {"float32", "f4", "F32", "\x0d", 4, false, SG_F32},
    {"float64", "f8", "F64", "\x0e", 8, false, SG_F64},
    {"uint8", "u1", "U8", "\x08", 1, false, SG_U8},
    {"int32", "i4", "I32", "\x0c", 4, true, SG_I32},
    {"int64", "i8", "I64", "", 8, true, SG_I64},
    {"bool", "b1", "BOOL", "", 1, false, SG_U8},
    {"int8", "i1", "I8", "\x09", 1, true, SG_I32},
    {"int16", "i2", "I16", "\x0b", 2, true, SG_I32},
    {"uint16", "u2", "U16", "", 2, false, SG_I32},
    {"uint32", "u4", "U32", "", 4, false, SG_I64},
    {0},
};

const sg_stored_type *sg_stored_as(sg_dtype dtype)
{
    const sg_stored_type *type = sg_stored_types;
    while (type->name && type->dtype != dtype)
        type++;
    return type;
}

void sg_set_stored_type(sg_layout *layout, const sg_stored_type *type)
{
    layout->type = type;
    snprintf(layout->type_name, sizeof layout->type_name, "%s", type->name);
}

void sg_add_axis(sg_layout *layout, int64_t size)
{
    if (layout->shape.rank < SG_MAX_RANK)
        layout->shape.dim[layout->shape.rank] = size;
    layout->shape.rank++;
}

bool sg_finish_layout(const sg_reader *r, sg_layout *layout)
{
    if (layout->shape.rank > SG_MAX_RANK) {
        snprintf(layout->type_name, sizeof layout->type_name, "rank %d", layout->shape.rank);
        layout->type = NULL;
        layout->shape = SG_SCALAR;
    }
    return sg_shape_fits(&layout->shape) ||
           SG_FAIL(r->call, "%s: the header gives shape %s, which is too large", r->path,
                   sg_shape_text(&layout->shape).text);
}

uint64_t sg_number_in(const uint8_t *bytes, int size, bool big_endian)
{
    uint64_t number = 0;
    for (int i = 0; i < size; i++)
        number = number << 8 | bytes[big_endian ? i : size - 1 - i];
    return number;
}

void sg_write_number(FILE *file, uint64_t number, int size)
{
    for (int i = 0; i < size; i++)
        fputc((uint8_t)(number >> 8 * i), file);
}

/* Converts the stored elements, in place, to the host's byte order and to stepgrad's type. It goes
 * from the last element to the first, because an element may become wider. */
static void decode(uint8_t *memory, int64_t count, const sg_stored_type *type, bool big_endian)
{
    int wide = (int)sg_dtype_size(type->dtype);
    if (wide == type->size && (wide == 1 || big_endian == host_is_big_endian))
        return;
    uint64_t sign = type->is_signed ? (uint64_t)1 << (8 * type->size - 1) : 0;
    for (int64_t i = count - 1; i >= 0; i--) {
        uint64_t bits = sg_number_in(memory + i * type->size, type->size, big_endian);
        bits = (bits ^ sign) - sign; /* sign extension */
        for (int k = 0; k < wide; k++)
            memory[i * wide + (host_is_big_endian ? wide - 1 - k : k)] = (uint8_t)(bits >> 8 * k);
    }
}

static int64_t stored_size(const sg_layout *layout)
{
    return sg_shape_count(&layout->shape) * layout->type->size;
}

/* Compares the size that the header gives with the `present` bytes that follow byte `start`. */
static bool check_length(const sg_reader *r, const sg_layout *layout, int64_t start,
                         int64_t present)
{
    int64_t size = stored_size(layout);
    if (present < size)
        return SG_FAIL(r->call,
                       "%s: the file is truncated: shape %s needs %" PRId64
                       " bytes of data, and there are %" PRId64,
                       r->path, sg_shape_text(&layout->shape).text, size, present);
    return present == size ||
           SG_FAIL(r->call, "%s: there is more data after byte %" PRId64 ", where shape %s ends",
                   r->path, start + size, sg_shape_text(&layout->shape).text);
}

bool sg_check_rest(const sg_reader *r, const sg_layout *layout)
{
    return !layout->type || r->size < 0 || check_length(r, layout, r->offset, r->size - r->offset);
}

static bool read_bytes(sg_reader *r, const sg_layout *layout, bool is_last, uint8_t **memory)
{
    if (!layout->type)
        return SG_FAIL(r->call, "%s: stepgrad has no arrays of %s", r->path, layout->type_name);
    int64_t start = r->offset, size = stored_size(layout);
    if ((is_last && !sg_check_rest(r, layout)) || !sg_reader_allows(r, start + size))
        return false;
    /* Asking for one more byte finds any extra data, and makes zlib or libzip verify the
     * checksum. */
    int64_t got = sg_reader_take(r, memory, size + is_last);
    return got >= 0 && check_length(r, layout, start, got);
}

/* Converts from column-major to row-major order. In column-major order the first axis has stride 1,
 * so copying from a view with those strides reorders the elements. */
static sg_array reordered(sg_call call, sg_array x)
{
    int64_t stride = 1;
    for (int i = 0; i < x.shape.rank; i++) {
        x.stride[i] = stride;
        stride *= x.shape.dim[i];
    }
    sg_array y = sg_array_new_at(x.dtype, x.shape, call.site);
    if (sg_array_ok(y))
        sg_read_array(call, &x, x.dtype, y.data); /* this cannot fail on the host */
    sg_array_free(x);
    return y;
}

sg_array sg_read_elements(sg_reader *r, const sg_layout *layout, bool is_last)
{
    int64_t count = sg_shape_count(&layout->shape);
    uint8_t *memory = NULL;
    if (!read_bytes(r, layout, is_last, &memory) ||
        !sg_reader_resize(r, &memory, count * (int64_t)sg_dtype_size(layout->type->dtype))) {
        free(memory);
        return sg_failed_array();
    }
    decode(memory, count, layout->type, layout->big_endian);
    sg_array array = sg_row_major(memory, layout->type->dtype, &layout->shape);
    array.owned_ = memory;
    return layout->column_major ? reordered(r->call, array) : array;
}

bool sg_read_block(sg_reader *r, const sg_stored_type *type, const sg_array *block)
{
    int64_t count = sg_shape_count(&block->shape);
    int64_t got = sg_reader_read(r, block->data, count * type->size);
    if (got != count * type->size)
        return got >= 0 &&
               SG_FAIL(r->call, "%s: the file was truncated while it was being read", r->path);
    decode(block->data, count, type, false);
    return true;
}

bool sg_write_elements(sg_call call, FILE *file, const sg_array *x, sg_dtype type)
{
    size_t count = sg_shape_count(&x->shape), size = sg_dtype_size(type);
    if (count == 0)
        return true;
    if (x->device == SG_CPU && x->dtype == type && sg_is_contiguous(x) && !host_is_big_endian) {
        fwrite(x->data, size, count, file);
        return true;
    }
    uint8_t *copy = malloc(count * size);
    if (!copy)
        return SG_FAIL(call, "out of memory: no room for %zu bytes", count * size);
    bool read = sg_read_array(call, x, type, copy);
    if (read) {
        decode(copy, (int64_t)count, sg_stored_as(type), false); /* swaps bytes if needed */
        fwrite(copy, size, count, file);
    }
    free(copy);
    return read;
}
