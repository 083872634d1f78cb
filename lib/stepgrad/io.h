/* Files. */
#ifndef STEPGRAD_IO_H
#define STEPGRAD_IO_H

#include "array.h"

SG_PUBLIC_BEGIN_

/* Reads an IDX file, gzipped or not, into an array that is yours to free. */
sg_array sg_load(const char *path);
sg_array sg_load_at(const char *path, sg_site site);

SG_PUBLIC_END_
#endif
