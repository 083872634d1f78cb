#include "config.h" /* first, since it asks for the POSIX functions */

#include "screen.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

bool is_terminal(FILE *file)
{
    return isatty(fileno(file));
}

const char *painted(FILE *file, colour c, const char *string)
{
    const char *refusal = getenv("NO_COLOR");
    if (c == PLAIN || !is_terminal(file) || (refusal && *refusal) || same(getenv("TERM"), "dumb"))
        return string;
    return text("\033[%dm%s\033[0m", (int)c, string);
}

/* The bytes that only continue a UTF-8 letter take no room. */
static int width_of(const char *string)
{
    int width = 0;
    for (; *string; string++)
        width += (*string & 0xc0) != 0x80;
    return width;
}

void print_wrapped(FILE *file, colour c, const char *lead, const char *string)
{
    struct winsize size = {0};
    bool wraps = is_terminal(file) && ioctl(fileno(file), TIOCGWINSZ, &size) == 0 && size.ws_col;
    int columns = size.ws_col < 100 ? size.ws_col : 100;
    words parts = split(string, ' ');
    const char *line = text("%s%s", lead, parts.at[0]);
    for (int i = 1; i < parts.count; i++) {
        if (wraps && width_of(line) + 1 + width_of(parts.at[i]) >= columns) {
            fprintf(file, "%s\n", painted(file, c, line));
            line = text("%*s%s", width_of(lead), "", parts.at[i]);
        } else {
            line = text("%s %s", line, parts.at[i]);
        }
    }
    fprintf(file, "%s\n", painted(file, c, line));
}

void print_excerpt(FILE *file, const char *output, const char *lead, int first, int last)
{
    enum { LONGEST = 300 };
    words lines = lines_of(output);
    for (int i = 0; i < lines.count; i++) {
        if (i == first && lines.count - last > first + 1) {
            fprintf(file, "%s(and %d more lines)\n", lead, lines.count - last - first);
            i = lines.count - last - 1;
            continue;
        }
        for (char *c = lines.at[i]; *c; c++)
            if (((unsigned char)*c < ' ' && *c != '\t') || *c == 0x7f)
                *c = '?';
        fprintf(file, "%s%.*s%s\n", lead, LONGEST, lines.at[i],
                strlen(lines.at[i]) > LONGEST ? "..." : "");
    }
}
