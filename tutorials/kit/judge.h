/* What a lesson's check.c is written with. The first failure ends the check, so the smallest cases
 * go first. Texts with arguments are formatted as by printf. */
#ifndef JUDGE_H
#define JUDGE_H

#include "lesson.h"

void check(void); /* the lesson defines this */

/* Starts a case, and names it as the learner would write it. */
void trying(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Before an expect or an insist: if that fails and this sign held, this is the mistake. The first
 * such one counts. Its name is that of its file in mistakes/. */
void suspect(const char *name, bool sign, const char *diagnosis);

/* Likewise, if the code crashes or runs for ever in the rest of this case. */
void suspect_crash(const char *name, const char *diagnosis);

void expect(const char *what, double got, double expected);
void insist_on(const char *format, ...) __attribute__((format(printf, 1, 2), noreturn));
#define insist(truth, ...) ((truth) ? clear_suspect() : insist_on(__VA_ARGS__))
void clear_suspect(void);

/* Within tolerance * (1 + |b|), or both NaN. expect uses it. The tolerance starts at 1e-9. */
bool near(double a, double b);
void set_tolerance(double tolerance);

/* For `what`. The text lasts for the next seven calls. */
const char *phrase(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
