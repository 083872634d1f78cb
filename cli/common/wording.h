/* Text from a file must stay text: it may not drive a terminal, or run in a spreadsheet. */
#ifndef CLI_COMMON_WORDING_H
#define CLI_COMMON_WORDING_H

#include "text.h"

char *shown(const char *string);   /* with control characters spelt out, as in \x1b */
char *cited(const char *string);   /* the same in quotes, and cut short if it is long */
char *as_cell(const char *string); /* for CSV */

char *counted(int64_t count, const char *noun); /* "1 row", "2 rows" */
char *some_of(words list);                      /* the first few, cited */

#endif
