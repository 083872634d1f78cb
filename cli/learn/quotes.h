/* Checks that the output and the numbers in a lesson's README.md match what its code prints. */
#ifndef CLI_LEARN_QUOTES_H
#define CLI_LEARN_QUOTES_H

#include "../course/course.h"

/* `printed` is the output of the lesson's programs and checks. Returns one line for each
 * mismatch. */
words check_quotes(const lesson *l, const char *printed);

#endif
