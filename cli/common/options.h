/* The option parser of every subcommand. A mistake in the options ends the program. */
#ifndef CLI_COMMON_OPTIONS_H
#define CLI_COMMON_OPTIONS_H

#include "text.h"

enum { EXIT_USAGE = 2 }; /* the exit status for a mistake in the command line */

/* An option is written --NAME VALUE or --NAME=VALUE. Its last value is stored in *value, or all of
 * its values are added to *values. */
typedef struct {
    const char *name;
    const char **value;
    words *values;
    bool is_switch; /* it takes no value, and *value is set to its name */
} option;

/* Returns the operands, which are the arguments that are not options. The list of options ends with
 * a NULL name. --help prints the help and ends the program. */
words read_options(const char *command, const char *help, const option *options, int count,
                   char **arguments);

/* The same, for a command whose operands may start with a dash. `is_option` tells the two apart. */
words read_options_where(bool (*is_option)(const char *argument), const char *command,
                         const char *help, const option *options, int count, char **arguments);

PRINTF_LIKE(1) _Noreturn void misuse(const char *format, ...);
int64_t whole_option(const char *name, const char *value, int64_t least, int64_t most);

#endif
