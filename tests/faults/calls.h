/* Calls to public functions with one bad argument each, and the list of those that have been made.
 * An argument counts as bad if it is written NULL, or as a field of `bad`, or if it is a struct of
 * options that holds one of these. */
#ifndef TESTS_FAULTS_CALLS_H
#define TESTS_FAULTS_CALLS_H

#include "support/files.h"

/* The bad values. Each round of the test uses different ones. */
typedef struct bad_arguments {
    int64_t index; /* outside any list here */
    int64_t size;  /* negative */
    int small;     /* the same as an int, or far too large */
    int axis;      /* outside a shape of rank 2 */
    double number; /* negative, or not finite */
    sg_dtype dtype;
    sg_shape shape;
    sg_array array, no_array; /* the second has no type */
} bad_arguments;

enum { ROUNDS = 4 };
void begin_round(int round);

extern bad_arguments bad;
extern sg_site site;  /* NULL in every other round */
extern bool built_in; /* while this is false, calls are only listed */

/* Expects the call to fail with exactly one error, which starts with the site and names the bad
 * argument. */
#define REFUSES(f, ...) REFUSES_WITH(FAILED(f, __VA_ARGS__), f, #__VA_ARGS__)
/* The same, for a function that returns nothing, or that returns 0 on failure. */
#define REPORTS(f, ...) REFUSES_WITH(((f)(__VA_ARGS__), true), f, #__VA_ARGS__)
#define REFUSES_WITH_0(f, ...) REFUSES_WITH((f)(__VA_ARGS__) == 0, f, #__VA_ARGS__)

/* For an argument that is allowed after all. Expects no error, and either a result or none. */
#define ACCEPTS(f, ...) judge_acceptance(!built_in || !FAILED(f, __VA_ARGS__), #f, #__VA_ARGS__)
#define DECLINES(f, ...) judge_acceptance(!built_in || FAILED(f, __VA_ARGS__), #f, #__VA_ARGS__)
#define IGNORES(f, ...) judge_acceptance(((f)(__VA_ARGS__), true), #f, #__VA_ARGS__)
#define MAKES(free, f, ...)                       \
    __extension__({                               \
        void *made = (f)(__VA_ARGS__);            \
        judge_acceptance(made, #f, #__VA_ARGS__); \
        free(made);                               \
    })

/* Fails for each parameter in the public headers that has had no bad argument. */
void assert_every_parameter_was_tried(void);

/* The functions behind those macros. */
#define REFUSES_WITH(failed, f, arguments) judge_refusal(built_in && (failed), #f, arguments)
/* clang-format off */
#define FAILED(f, ...) _Generic((f)(__VA_ARGS__), \
    int: is_nonzero, int64_t: is_below_1, bool: is_below_1, sg_dtype: is_below_1, size_t: is_below_1, \
    double: is_nan, sg_array: is_failed_array, default: is_null)((f)(__VA_ARGS__))
/* clang-format on */
bool is_nonzero(int status), is_below_1(int64_t count), is_nan(double x);
bool is_failed_array(sg_array x), is_null(const void *pointer);
void judge_refusal(bool failed, const char *function, const char *arguments);
void judge_acceptance(bool as_expected, const char *function, const char *arguments);

#endif
