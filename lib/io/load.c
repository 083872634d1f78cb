/* sg_load, which reads a file that holds one array. */
#include "io/file.h"

static sg_array read_array(sg_reader *r)
{
    sg_format format;
    sg_layout layout;
    if (!sg_tell_format(r, &format))
        return sg_failed_array();
    if (format == SG_CSV)
        return sg_read_csv_array(r);
    bool read = format == SG_IDX ? sg_read_idx_header(r, &layout)
                : format == SG_NPY
                    ? sg_read_npy_header(r, &layout)
                    : SG_FAIL(r->call, "%s: %s holds named arrays: use sg_load_named", r->path,
                              sg_format_name(format));
    return read ? sg_read_elements(r, &layout, true) : sg_failed_array();
}

sg_array sg_load_at(const char *path, sg_site site)
{
    sg_reader r;
    if (!sg_reader_open(&r, (sg_call){NULL, site, "load"}, path))
        return sg_failed_array();
    sg_array array = read_array(&r);
    sg_reader_close(&r);
    return array;
}
