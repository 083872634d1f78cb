/* What a builder with a secret adds, against the cheap ways to a pass. An exercise shares its
 * process with the check, so none of this stops one that sets out to read or change the check. */
#ifndef CLI_COURSE_CHEAT_CHECKS_H
#define CLI_COURSE_CHEAT_CHECKS_H

#include "build.h"

const char *new_secret(void); /* letters and digits, which no submission can have known */

words fairness_flags(const builder *b, const source *s, const char *object);

/* A source outside the current folder that the exercise built in `scratch` included, or NULL. */
const char *foreign_source(const char *scratch);

#endif
