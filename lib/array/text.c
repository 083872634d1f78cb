/* Shapes and numbers as text. */
#include "array/text.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

sg_text sg_shape_text(const sg_shape *shape)
{
    sg_text out = {"("};
    char *at = out.text + 1, *end = out.text + sizeof out.text;
    for (int i = 0; i < shape->rank && i < SG_MAX_RANK; i++)
        at += snprintf(at, end - at, "%s%" PRId64, i ? ", " : "", shape->dim[i]);
    snprintf(at, end - at, shape->rank == 1 ? ",)" : ")");
    return out;
}

sg_text sg_axis_text(int axis)
{
    sg_text out = {"SG_ALL"};
    if (axis != SG_ALL)
        snprintf(out.text, sizeof out.text, "%d", axis);
    return out;
}

sg_text sg_number_text(char conversion, int precision, double x)
{
    sg_text out;
    snprintf(out.text, sizeof out.text,
             conversion == 'e'   ? "%.*e"
             : conversion == 'f' ? "%.*f"
                                 : "%.*g",
             precision, isnan(x) ? fabs(x) : x);
    /* Unless an exponent follows the first digits, the locale's decimal mark does. Replace it. */
    char *point = out.text + strspn(out.text, "-0123456789");
    if (isfinite(x) && *point && *point != 'e') {
        const char *fraction = point + strcspn(point, "0123456789");
        *point = '.';
        memmove(point + 1, fraction, strlen(fraction) + 1);
    }
    return out;
}

bool sg_check_written(sg_call call, FILE *file)
{
    return (fflush(file) == 0 && !ferror(file)) ||
           SG_FAIL(call, "cannot write: %s", strerror(errno));
}
