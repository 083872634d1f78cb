/* Recognising the format of a file by its first bytes. */
#ifndef SG_IO_FORMAT_H
#define SG_IO_FORMAT_H

#include "io/reader.h"

typedef enum sg_format { SG_IDX, SG_NPY, SG_NPZ, SG_SAFETENSORS, SG_CSV } sg_format;

bool sg_tell_format(const sg_reader *r, sg_format *format); /* reports an unknown format */
const char *sg_format_name(sg_format format);

bool sg_starts_as_npy(const sg_reader *r);
const char *sg_utf16_order(const sg_reader *r); /* "UTF-16LE", "UTF-16BE" or NULL */

/* Reports that this build lacks the library for a format. It always returns false. */
bool sg_lacks_library(sg_call call, const char *path, const char *format, const char *package);

static inline bool sg_is_json_blank(int c)
{
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

#endif
