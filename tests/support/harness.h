/* Helpers for all unit tests. Each test runs in a process of its own, with a new graph `g`, and
 * fails if the library reports an error that the test did not expect. */
#ifndef TESTS_SUPPORT_HARNESS_H
#define TESTS_SUPPORT_HARNESS_H

#include "config.h" /* first, since it asks for the POSIX functions */

#include <check.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <stepgrad.h>

extern sg_graph *g;

/* Each test file defines this, and adds its tests to `tests`. */
void add_tests(TCase *tests);

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* Variables from a list of numbers: F64(SG_SHAPE(2), 1.5, 2) */
#define F64(shape, ...) sg_var(g, sg_view((double[]){__VA_ARGS__}, shape), NULL)
#define F32(shape, ...) sg_var(g, sg_view((float[]){__VA_ARGS__}, shape), NULL)
#define I64(shape, ...) sg_const(g, sg_view((int64_t[]){__VA_ARGS__}, shape))
sg_tensor *variable(sg_tensor *contents);
sg_tensor *ones(sg_shape shape); /* a float32 variable */

/* Within `tolerance` times (1 + the size of `expected`). NaN and infinities must match exactly. */
bool is_close(double got, double expected, double tolerance);
#define assert_close(got, expected, tolerance) assert_close_at(got, expected, tolerance, SG_HERE)
void assert_close_at(double got, double expected, double tolerance, const char *where);

/* The same shape, and close elements. */
void assert_arrays(sg_array got, sg_array expected, double tolerance, const char *where);
#define assert_elements(array, tolerance, ...)                                           \
    assert_elements_at(array, (double[]){__VA_ARGS__}, COUNT(((double[]){__VA_ARGS__})), \
                       tolerance, SG_HERE)
void assert_elements_at(sg_array got, const double *expected, int64_t n, double tolerance,
                        const char *where);
double *doubles_of(sg_array array); /* the caller frees it */
void *raw_copy_of(sg_array array);  /* the same, in the array's own type */
double element_of(sg_array array, int64_t index);

/* For a label or an index out of range: the CPU reports it at once, a GPU at the next read. */
bool fails_in_time(bool at_once);

/* `failed` must be true, and there must have been exactly one error since the last such check,
 * with `cause` in it. assert_error also checks that it names the test's file, and clears it. */
#define assert_error(failed, cause) assert_error_at(failed, cause, __FILE__ ":", SG_HERE)
#define assert_error_without_site(failed, cause) assert_error_at(failed, cause, "sg_", SG_HERE)
void assert_error_at(bool failed, const char *cause, const char *start, const char *where);
int take_errors(void); /* how many there have been since the last check */
const char *last_error(void);

#define assert_contains(text, part) assert_contains_at(text, part, SG_HERE)
void assert_contains_at(const char *text, const char *part, const char *where);

/* Replaces g by a graph that is made while this environment variable is 1. */
void use_graph_with(const char *variable);

/* A path in a temporary folder, which is removed when the test ends; and a file's contents. */
const char *scratch_path(const char *name);

/* A file in the folder tests/ of the source, or in $STEPGRAD_TESTS. It is valid until the next
 * call. */
const char *tests_path(const char *name);
const char *contents_of(const char *path);

/* capture opens a temporary file. captured returns its text, which is valid until the next call. */
FILE *capture(void);
const char *captured(FILE *file);

#endif
