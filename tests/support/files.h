/* Files for the tests of lib/io/. A returned path is valid until the next such call. */
#ifndef TESTS_SUPPORT_FILES_H
#define TESTS_SUPPORT_FILES_H

#include "harness.h"

const char *fixture(const char *name); /* in tests/data/files */

const char *file_with(const void *bytes, size_t size);
#define FILE_WITH(text) file_with(text, sizeof(text) - 1)

typedef struct {
    uint8_t at[1 << 14];
    size_t size;
} file_bytes;

file_bytes bytes_in(const char *path);
void assert_same_bytes(file_bytes got, file_bytes expected);

/* The error message must contain the cause, and the path that file_with returned. */
#define assert_refused(array, cause) assert_error(names_the_file(!sg_array_ok(array)), cause)
#define assert_not_opened(thing, cause) assert_error(names_the_file(!(thing)), cause)
bool names_the_file(bool failed);

#endif
