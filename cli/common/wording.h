/* Formatting text for messages and CSV. Text from a file is escaped, so that it cannot control a
 * terminal or run as a formula in a spreadsheet. */
#ifndef CLI_COMMON_WORDING_H
#define CLI_COMMON_WORDING_H

#include "text.h"

char *shown(const char *string);   /* shows control characters by their codes, as in \x1b */
char *cited(const char *string);   /* the same, in quotes, and shortened if it is long */
char *as_cell(const char *string); /* escapes and quotes it for a CSV cell */

char *counted(int64_t count, const char *noun); /* "1 row", "2 rows" */
char *some_of(words list);                      /* lists the first few words, each in quotes */

#endif
