/* Finds programs: stepgrad itself, and the tools that it runs. */
#ifndef CLI_COMMON_PROGRAMS_H
#define CLI_COMMON_PROGRAMS_H

#include "text.h"

extern const char *program_name; /* argv[0] */
const char *own_program(void);   /* the full path of stepgrad */

char *find_program(const char *name); /* searches PATH; NULL if it is not found */

/* Returns the command in an environment variable such as CC, even if that program is missing. If
 * the variable is empty, returns the first of the `usual` programs that exists, or an empty
 * list. */
words chosen_tool(const char *variable, const char *usual);

/* Call this before changing directory. It makes relative paths absolute: the path of stepgrad, and
 * those in the variables that name the compilers and the data. */
void make_paths_absolute(void);

#endif
