/* Checks against simple ways to cheat. They are on when the builder has a secret. An exercise runs
 * in the same process as its check, so they cannot stop code that reads or changes the check's
 * memory. */
#ifndef CLI_COURSE_CHEAT_CHECKS_H
#define CLI_COURSE_CHEAT_CHECKS_H

#include "build.h"

const char *new_secret(void); /* a random string that no submission can know */

words cheat_check_flags(const builder *b, const source *s, const char *object);

/* If the exercise that was built in `scratch` included a source file from outside the current
 * folder, returns the path of that file. Otherwise returns NULL. */
const char *outside_source(const char *scratch);

#endif
