/* stepgrad learn verify: tests a lesson's files, for the person who writes the lesson. */
#ifndef CLI_LEARN_VERIFY_H
#define CLI_LEARN_VERIFY_H

#include "../course/course.h"

/* Tests the named lessons, or every lesson if none is named. With only_solutions, it tests only
 * that each solution passes, which is much quicker. */
bool verify(const course *c, words names, bool only_solutions);

#endif
