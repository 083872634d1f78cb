#include "quotes.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../common/process.h"
#include "../common/programs.h"

static const char digits[] = "0123456789", command_start[] = "$ stepgrad explain ";

static outcome explain(const char *arguments)
{
    job j = {one_word(own_program()), .seconds = 10, .output_megabytes = 1};
    add_words(&j.command, words_of(text("explain %s", arguments)));
    return run_job(j);
}

static bool matches_at(words quote, int start, int end, words output, int place)
{
    for (int i = start; i < end; i++, place++)
        if (place >= output.count || !same(quote.at[i], output.at[place]))
            return false;
    return true;
}

/* The quoted lines from start to end must be consecutive lines of the output, and "..." matches any
 * lines. Returns the first line of a group that is not found, or -1 if all are found. */
static int find_misquote(words quote, int start, int end, words output)
{
    for (int place = 0, stop = start; start < end; place += stop - start, start = stop + 1) {
        for (stop = start; stop < end && !same(trimmed(quote.at[stop]), "...");)
            stop++;
        while (place <= output.count && !matches_at(quote, start, stop, output, place))
            place++;
        if (place > output.count)
            return start;
    }
    return -1;
}

/* Whether the absolute value of some number in the output rounds to this number. */
static bool is_printed(double number, int decimals, const char *output)
{
    for (const char *c = output + strcspn(output, digits); *c; c += strcspn(c, digits)) {
        char *end;
        if (fabs(strtod(c, &end) - number) <= 0.5000001 * pow(10, -decimals))
            return true;
        c = end;
    }
    return false;
}

/* Returns a number of the line that the output lacks, or NULL. Only numbers with a decimal point
 * and at least three significant digits are checked. */
static const char *find_unprinted_number(const char *line, const char *output)
{
    for (const char *c = line + strcspn(line, digits); *c; c += strcspn(c, digits)) {
        size_t whole = strspn(c, digits), decimals = 0;
        if (c[whole] == '.')
            decimals = strspn(c + whole + 1, digits);
        const char *number = text("%.*s", (int)(decimals ? whole + 1 + decimals : whole), c);
        const char *significant = number + strspn(number, "0.");
        c += strlen(number);
        bool is_result = decimals &&
                         strlen(significant) - (strchr(significant, '.') != NULL) >= 3 &&
                         *c != 'e' && !(*c == '.' && isdigit((unsigned char)c[1]));
        if (is_result && !is_printed(strtod(number, NULL), (int)decimals, output))
            return number;
    }
    return NULL;
}

/* Checks the code block between the lines `open` and `close`. If the block has a command, returns
 * the output of that command. */
static const char *check_block(words lines, int open, int close, const char *printed, words *errors)
{
    const char *own = "";
    int first = open + 1;
    if (same(lines.at[open], "```console")) {
        if (first == close || !starts_with(lines.at[first], command_start)) {
            add_word(errors, text("README.md:%d: expected \"%s...\"", first + 1, command_start));
            return own;
        }
        printed = own = explain(lines.at[first++] + strlen(command_start)).output;
    } else if (!same(lines.at[open], "```text")) {
        return own;
    }
    int line = find_misquote(lines, first, close, lines_of(printed));
    if (line >= 0)
        add_word(errors,
                 text("README.md:%d: the code does not print what is quoted here", line + 1));
    return own;
}

words check_quotes(const lesson *l, const char *printed)
{
    words errors = {0}, lines = read_lines(file_of(l, "README.md"));
    if (l->step) {
        outcome o = explain(l->step);
        if (!succeeded(o))
            add_word(&errors, text("lesson.txt: step does not work:\n%s", o.output));
        printed = text("%s\n%s", printed, o.output);
    }
    const char *all = printed;
    int open = -1;
    for (int i = 0; i < lines.count; i++) {
        if (!starts_with(lines.at[i], "```"))
            continue;
        if (open >= 0)
            all = text("%s\n%s", all, check_block(lines, open, i, printed, &errors));
        open = open >= 0 ? -1 : i;
    }
    if (open >= 0)
        add_word(&errors, text("README.md:%d: this block is never closed", open + 1));
    for (int i = 0; i < lines.count; i++) {
        const char *number = find_unprinted_number(lines.at[i], all);
        if (number)
            add_word(&errors, text("README.md:%d: the code prints nothing that rounds to %s", i + 1,
                                   number));
    }
    return errors;
}
