/* Files, memory and errors. Each function here ends the program with a message if it fails. */
#ifndef GPT2_FILES_H
#define GPT2_FILES_H

#include <jansson.h>

_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
void *allocate(size_t count, size_t size); /* zeros, which you must free */

typedef struct {
    char text[4096];
} path;

path path_in(const char *folder, const char *name);

/* The text of a file, without a byte order mark, and with \n for each \r\n. You must free it. */
char *read_text(const char *file);
json_t *read_json(const char *file); /* you must call json_decref */

void make_empty_folder(const char *folder); /* it may exist already, if it is empty */
void copy_if_present(const char *from, const char *to);

#endif
