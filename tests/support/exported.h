/* Compares exported code with the library. Many models go into one program, since compiling takes
 * most of the time. The compilers are those that CC and CXX name. */
#ifndef TESTS_SUPPORT_EXPORTED_H
#define TESTS_SUPPORT_EXPORTED_H

#include "harness.h"

/* Exports a model of g. Then the library runs it three times, takes 20 training steps if it has a
 * loss, and runs it again. The inputs and the targets keep the numbers that they have. */
void add_model(const char *where, const sg_export_options *options, double tolerance);

/* Compiles all models as C99 under AddressSanitizer, runs them, and compares the numbers. The flags
 * may be "". They must also compile as C++. */
void assert_models_agree(const char *flags);

/* Runs a shell command in the scratch folder, with $CC, $CXX and $WARNINGS set. If it fails, so
 * does the test. Returns what it has printed. */
const char *run_in_scratch(const char *command);

#endif
