/* The functions for writing a lesson's check.c. The first failure ends the check, so put the
 * smallest test cases first. A `format` and its arguments work as in printf. */
#ifndef JUDGE_H
#define JUDGE_H

#include "lesson.h"

void check(void); /* the lesson defines this */

/* Starts a test case. Describe it in the way that the student would write it. */
void trying(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Call this before expect or insist. If that fails and `sign` is true, the student sees this
 * diagnosis. Only the first call with a true sign counts. `name` is the file's name in
 * mistakes/. */
void suspect(const char *name, bool sign, const char *diagnosis);

/* Gives the diagnosis to show if the code crashes or runs forever in the rest of this case. */
void suspect_crash(const char *name, const char *diagnosis);

/* expect fails unless the two numbers are near. insist fails with a message unless `truth`
 * holds. */
void expect(const char *what, double got, double expected);
void insist_on(const char *format, ...) __attribute__((format(printf, 1, 2), noreturn));
#define insist(truth, ...) ((truth) ? clear_suspect() : insist_on(__VA_ARGS__))
void clear_suspect(void);

/* True if |a - b| <= tolerance * (1 + |b|), or if both are NaN. The tolerance starts at 1e-9. */
bool near(double a, double b);
void set_tolerance(double tolerance);

/* Formats a string, for example for `what`. It stays valid during the next seven calls. */
const char *phrase(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
