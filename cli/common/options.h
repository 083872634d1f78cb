/* A subcommand's options. A mistake in them ends the program. */
#ifndef CLI_COMMON_OPTIONS_H
#define CLI_COMMON_OPTIONS_H

#include "text.h"

enum { EXIT_USAGE = 2 }; /* the command line, or the expression on it, makes no sense */

/* --NAME VALUE, or --NAME=VALUE. The last value goes to *value, or each is added to *values. */
typedef struct {
    const char *name;
    const char **value;
    words *values;
    bool is_switch; /* it takes no value, and its own name goes to *value */
} option;

/* Gives the operands. The options end with a NULL name. --help prints the help, and ends the
 * program. */
words read_options(const char *command, const char *help, const option *options, int count,
                   char **arguments);

/* The same, for a command whose operands may start with a dash. `is_option` tells the two apart. */
words read_options_where(bool (*is_option)(const char *argument), const char *command,
                         const char *help, const option *options, int count, char **arguments);

PRINTF_LIKE(1) _Noreturn void misuse(const char *format, ...);
int64_t whole_option(const char *name, const char *value, int64_t least, int64_t most);

#endif
