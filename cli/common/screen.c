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

const char *coloured(FILE *file, colour c, const char *string)
{
    const char *no_color = getenv("NO_COLOR");
    if (c == PLAIN || !is_terminal(file) || (no_color && *no_color) || same(getenv("TERM"), "dumb"))
        return string;
    return text("\033[%dm%s\033[0m", (int)c, string);
}

static struct winsize size_of(FILE *file)
{
    struct winsize size = {0};
    return ioctl(fileno(file), TIOCGWINSZ, &size) == 0 ? size : (struct winsize){0};
}

int rows_of(FILE *file)
{
    return size_of(file).ws_row;
}

/* Longer lines are hard to read, however wide the window. */
static int columns_of(FILE *file)
{
    int columns = size_of(file).ws_col;
    return columns < 100 ? columns : 100;
}

static words wrapped(const char *lead, words parts, const char *gap, int columns)
{
    words lines = {0};
    const char *line = text("%s%s", lead, parts.at[0]);
    for (int i = 1; i < parts.count; i++) {
        if (columns && width_of(line) + width_of(gap) + width_of(parts.at[i]) >= columns) {
            add_word(&lines, line);
            line = text("%*s%s", width_of(lead), "", parts.at[i]);
        } else {
            line = text("%s%s%s", line, gap, parts.at[i]);
        }
    }
    add_word(&lines, line);
    return lines;
}

static void print_lines(FILE *file, colour c, words lines)
{
    for (int i = 0; i < lines.count; i++)
        fprintf(file, "%s\n", coloured(file, c, lines.at[i]));
}

void print_wrapped(FILE *file, colour c, const char *lead, const char *string)
{
    print_lines(file, c, wrapped(lead, split(string, ' '), " ", columns_of(file)));
}

void print_choices(FILE *file, colour c, words choices)
{
    print_lines(file, c, wrapped("", choices, "   ", columns_of(file)));
}

/* If the line starts a list item, returns the length of its "- " or "12. " with the indent.
 * Otherwise returns 0. */
static size_t marker_length(const char *line)
{
    size_t indent = strspn(line, " "), digits = strspn(line + indent, "0123456789");
    const char *rest = line + indent + digits;
    bool is_item =
        digits ? starts_with(rest, ". ") : starts_with(rest, "- ") || starts_with(rest, "* ");
    return is_item ? indent + digits + 2 : 0;
}

/* False for a blank line, a heading, a table row, a quotation, or the ``` around a code block. */
static bool is_prose(const char *line)
{
    line += strspn(line, " ");
    return *line && !strchr("#|>", *line) && !starts_with(line, "```");
}

const char *wrap_markdown(FILE *file, const char *markdown)
{
    int columns = columns_of(file);
    words lines = lines_of(markdown), shown = {0};
    bool in_code_block = false;
    for (int i = 0; i < lines.count; i++) {
        const char *line = lines.at[i];
        in_code_block ^= starts_with(trimmed(line), "```");
        size_t lead = marker_length(line);
        if (!columns || in_code_block || !is_prose(line) || (!lead && starts_with(line, "    "))) {
            add_word(&shown, line);
            continue;
        }
        if (!lead)
            lead = strspn(line, " ");
        words parts = split(line + lead, ' ');
        while (i + 1 < lines.count && is_prose(lines.at[i + 1]) && !marker_length(lines.at[i + 1]))
            add_words(&parts, split(trimmed(lines.at[++i]), ' '));
        add_words(&shown, wrapped(text("%.*s", (int)lead, line), parts, " ", columns));
    }
    return text("%s\n", joined(shown, "\n"));
}

void print_excerpt(FILE *file, const char *output, const char *lead, int first, int last)
{
    enum { MAX_LINE = 300 };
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
        fprintf(file, "%s%.*s%s\n", lead, MAX_LINE, lines.at[i],
                strlen(lines.at[i]) > MAX_LINE ? "..." : "");
    }
}
