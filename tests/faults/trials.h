/* A job is tried with its first allocation refused, then with its second, and so on, until it
 * needs no more. Each is refused once, and also from then on. In every trial:
 *
 *   - the job fails if, and only if, it reports an error, which says that memory has run out;
 *   - a failure leaves the parameters and the output file as they were;
 *   - after a reset the job succeeds, with the same numbers and bytes as a run without failures;
 *   - no memory, open file or temporary file is left behind. */
#ifndef TESTS_FAULTS_TRIALS_H
#define TESTS_FAULTS_TRIALS_H

#include "support/files.h"

typedef struct job {
    const char *name;
    bool (*attempt)(void);     /* on g. It must not use Check, which allocates. */
    void (*prepare)(void);     /* optional: before it, on a new g */
    bool (*afterwards)(void);  /* optional: runs without failures, to reveal hidden state */
    const char *input;         /* optional: a file in tests/data/files, */
    void (*write_input)(void); /* or what makes one */
    const char *lasts_in;      /* as in allocator.h */
    const char *leaks_in;      /* optional: a library that loses a block of its own when refused */
} job;

void try_every_shortage(const job *j);

extern char input[], output[]; /* paths. The output is a link to a file that exists. */

/* These record an attempt's results, other than the parameters and the output. They return false
 * for a result that means failure. */
bool note_number(double x);
bool note_text(const char *text);
bool note_array(sg_array x);
bool note_and_free(sg_array x);

void add_step_jobs(TCase *tests);
void add_file_jobs(TCase *tests);
void add_tool_jobs(TCase *tests);

#endif
