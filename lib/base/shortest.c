#include "base/shortest.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

/* Tries one more digit at a time. DBL_DECIMAL_DIG digits, which is 17, are always enough. */
int sg_write_shortest(char text[SG_NUMBER_SIZE], double x, int at_least,
                      double (*round_to_type)(double))
{
    for (int digits = at_least;; digits++) {
        snprintf(text, SG_NUMBER_SIZE, "%.*g", digits, x);
        double read_back = strtod(text, NULL); /* it uses the same locale as snprintf */
        if (digits >= DBL_DECIMAL_DIG ||
            (round_to_type ? round_to_type(read_back) : read_back) == x)
            return digits;
    }
}

/* %g drops trailing zeros, so 0.5 stays short even when 15 digits are asked for. */
char *sg_write_double(char text[SG_NUMBER_SIZE], double x)
{
    sg_write_shortest(text, x, DBL_DIG, NULL);
    return text;
}
