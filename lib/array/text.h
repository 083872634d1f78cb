/* Shapes and numbers as text, for messages. The text is returned in a struct, so there is no buffer
 * to pass or free: printf("%s", sg_shape_text(&shape).text). */
#ifndef SG_ARRAY_TEXT_H
#define SG_ARRAY_TEXT_H

#include "base/error.h"
#include "stepgrad/array.h"

typedef struct sg_text {
    char text[200];
} sg_text;

sg_text sg_shape_text(const sg_shape *shape); /* (), (3,), (2, 3) */
sg_text sg_axis_text(int axis);

/* Writes x like printf's %.*e, %.*f or %.*g, but with a decimal point in every locale. */
sg_text sg_number_text(char conversion, int precision, double x);

/* Flushes the file, and reports an error if any write to it has failed. */
bool sg_check_written(sg_call call, FILE *file);

#endif
