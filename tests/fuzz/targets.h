/* A target reads a file in every way that its reader allows. Errors are expected, and ignored. A
 * finding is a crash, a leak, a hang, or a call that breaks its contract, which aborts. */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include <stdbool.h>

/* The target is "idx", "npy", "npz", "safetensors", "csv" or "checkpoint". It returns whether the
 * file was accepted. */
bool run_target(const char *target, const char *path);

#endif
