#include "options.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "wording.h"

static const char *command_name;

void misuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("stepgrad: ", stderr);
    vfprintf(stderr, format, arguments);
    fprintf(stderr, ". See stepgrad %s --help.\n", command_name);
    va_end(arguments);
    exit(EXIT_USAGE);
}

int64_t whole_option(const char *name, const char *value, int64_t least, int64_t most)
{
    char *end;
    errno = 0;
    int64_t number = strtoll(value, &end, 10);
    if (errno || end == value || *end || number < least || number > most)
        misuse("%s takes a whole number from %" PRId64 " to %" PRId64 ", not %s", name, least, most,
               cited(value));
    return number;
}

/* Reads the option arguments[*i]. If its value is the next argument, *i moves on to that. */
static void take_option(const option *options, int *i, int count, char **arguments)
{
    const char *argument = arguments[*i];
    size_t length = strcspn(argument, "=");
    const option *o = options;
    while (o->name && (strlen(o->name) != length || strncmp(o->name, argument, length) != 0))
        o++;
    if (!o->name || (o->is_switch && argument[length]))
        misuse("there is no option %s", cited(argument));
    bool follows = *i + 1 < count && !starts_with(arguments[*i + 1], "--");
    const char *value = o->is_switch       ? o->name
                        : argument[length] ? argument + length + 1
                        : follows          ? arguments[++*i]
                                           : "";
    if (!value[0])
        misuse("%s needs a value", o->name);
    if (o->values)
        add_word(o->values, value);
    else
        *o->value = value;
}

static bool starts_with_dash(const char *argument)
{
    return argument[0] == '-' && argument[1];
}

words read_options(const char *command, const char *help, const option *options, int count,
                   char **arguments)
{
    return read_options_where(starts_with_dash, command, help, options, count, arguments);
}

words read_options_where(bool (*is_option)(const char *argument), const char *command,
                         const char *help, const option *options, int count, char **arguments)
{
    command_name = command;
    words operands = {0};
    bool options_ended = false;
    for (int i = 0; i < count; i++) {
        const char *argument = arguments[i];
        if (options_ended || !is_option(argument)) {
            add_word(&operands, argument);
        } else if (same(argument, "--")) {
            options_ended = true;
        } else if (same(argument, "--help") || same(argument, "-h")) {
            fputs(help, stdout);
            exit(fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
        } else {
            take_option(options, &i, count, arguments);
        }
    }
    return operands;
}
