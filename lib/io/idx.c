/* IDX, the format of MNIST: two zero bytes, a type, a rank, a 32-bit size for each axis, and then
 * the elements in row-major order. Every number has its most significant byte first. */
#include "io/elements.h"

bool sg_read_idx_header(sg_reader *r, sg_layout *layout)
{
    uint8_t magic[4], size[4];
    *layout = (sg_layout){.big_endian = true};
    if (!sg_reader_read_header(r, magic, sizeof magic))
        return false;
    for (const sg_stored_type *type = sg_stored_types; type->name; type++)
        if (magic[2] && (uint8_t)type->in_idx[0] == magic[2])
            sg_set_stored_type(layout, type);
    if (!layout->type)
        return SG_FAIL(r->call, "%s: byte 2 is %02x, which is not an IDX type", r->path, magic[2]);
    if (magic[3] > SG_MAX_RANK)
        return SG_FAIL(r->call, "%s: byte 3 gives rank %d, but the limit is %d", r->path, magic[3],
                       SG_MAX_RANK);
    for (int axis = 0; axis < magic[3]; axis++) {
        if (!sg_reader_read_header(r, size, sizeof size))
            return false;
        sg_add_axis(layout, (int64_t)sg_number_in(size, sizeof size, true));
    }
    return sg_finish_layout(r, layout);
}
