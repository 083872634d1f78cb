/* Reads and writes whole files and folders. A failed write prints its cause and ends the
 * program. */
#ifndef CLI_COMMON_FILES_H
#define CLI_COMMON_FILES_H

#include "text.h"

char *path_in(const char *folder, const char *name);
char *folder_of(const char *path);
char *full_path(const char *path); /* absolute, with links resolved; NULL if the file is missing */
bool exists(const char *path);
bool is_folder(const char *path);

/* Returns the text without its byte-order mark. Returns NULL if the file cannot be read or is not
 * text, and read_problem then gives the reason. must_read ends the program instead. */
char *read_text(const char *path);
const char *read_problem(void);
char *must_read(const char *path);
words read_lines(const char *path); /* replaces no-break spaces with plain ones */

void write_text(const char *path, const char *contents); /* atomic: all or nothing */
bool copy_if_missing(const char *from, const char *to);  /* true if it copied */

words names_in(const char *folder, const char *ending); /* sorted, without the hidden ones */
void make_folder(const char *path);                     /* and its missing parents */
char *make_scratch_folder(const char *in);
void remove_folder(const char *path);

/* One temporary folder under TMPDIR. It is also removed when the program exits. */
const char *make_temporary_folder(void);
void remove_temporary_folder(void);

#endif
