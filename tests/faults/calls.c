#include "calls.h"

#include <dirent.h>
#include <inttypes.h>
#include <limits.h>

bad_arguments bad;
sg_site site;
bool built_in = true;

static const char *shape_cause, *array_cause;

void begin_round(int round)
{
    static float x[1];
    const sg_shape vast = SG_SHAPE(INT64_MAX, INT64_MAX);
    bad.index = (int64_t[]){-7, 1000, INT64_MAX, INT64_MIN}[round];
    bad.size = (int64_t[]){-1, -2, INT64_MIN, -INT64_MAX}[round];
    bad.small = (int[]){-1, -2, INT_MIN, INT_MAX}[round];
    bad.axis = (int[]){2, -3, INT_MAX, INT_MIN}[round];
    bad.number = (double[]){-1, NAN, INFINITY, -INFINITY}[round];
    bad.dtype = (sg_dtype)(int[]){SG_NO_DTYPE, SG_I64 + 1, -1, INT_MAX}[round];
    bad.shape = (sg_shape[]){SG_SHAPE(2, -3), {.rank = -1}, {.rank = 9}, vast}[round];
    shape_cause = (const char *[]){"(2, -3)", "rank -1", "rank 9", "too large"}[round];
    bad.array = (sg_array[]){{x, SG_I64 + 1, .shape = SG_SCALAR},
                             {NULL, SG_F32, .shape = SG_SHAPE(2, 3)},
                             {x, SG_F32, .shape = vast},
                             {x, SG_F32, .device = 5}}[round];
    array_cause = (const char *[]){"type", "is NULL", "too large", "device 5"}[round];
    bad.no_array = (sg_array){.dtype = bad.dtype, .shape = bad.shape};
    site = round % 2 ? NULL : "net.c:1";
}

bool is_nonzero(int status)
{
    return status != 0;
}

bool is_below_1(int64_t count)
{
    return count < 1;
}

bool is_nan(double x)
{
    return isnan(x);
}

bool is_failed_array(sg_array x)
{
    return !sg_array_ok(x);
}

bool is_null(const void *pointer)
{
    return pointer == NULL;
}

/* Returns where the next argument or parameter of a list starts, or NULL after the last. */
static const char *after(const char *item)
{
    for (int depth = 0; *item && (depth > 0 || *item != ')'); item++) {
        depth += (*item == '(' || *item == '{') - (*item == ')' || *item == '}');
        if (depth == 0 && *item == ',')
            return item + 1 + strspn(item + 1, " \n");
    }
    return NULL;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

enum { MOST_CALLS = 2000 };

static struct {
    const char *function;
    int place; /* of the bad argument */
} calls[MOST_CALLS];
static int call_count;

/* In a struct of options, as in (sg_conv_options){.groups = bad.size}, the first one counts. So
 * does the first size of a shape. */
static const char *value_of(const char *item)
{
    if (starts_with(item, "(sg_") && starts_with(item + strcspn(item, "{"), "{."))
        item = strstr(item, "= ") + 2;
    return starts_with(item, "SG_SHAPE(") ? item + strlen("SG_SHAPE(") : item;
}

static bool is_bad(const char *item)
{
    return starts_with(value_of(item), "NULL") || starts_with(value_of(item), "bad.");
}

/* Returns the text from the first bad argument on. */
static const char *list_call(const char *function, const char *arguments)
{
    int place = 0;
    const char *item = arguments;
    for (; item && !is_bad(item); item = after(item))
        place++;
    ck_assert_msg(item && call_count < MOST_CALLS, "%s(%s) has no bad argument", function,
                  arguments);
    calls[call_count].function = function;
    calls[call_count++].place = place;
    return value_of(item);
}

static const char *cause_for(const char *argument)
{
    static char digits[32];
    snprintf(digits, sizeof digits, "%" PRId64,
             starts_with(argument, "bad.index")   ? bad.index
             : starts_with(argument, "bad.size")  ? bad.size
             : starts_with(argument, "bad.small") ? bad.small
                                                  : bad.axis);
    return starts_with(argument, "NULL")         ? "NULL"
           : starts_with(argument, "bad.number") ? "must be"
           : starts_with(argument, "bad.dtype")  ? "type"
           : starts_with(argument, "bad.shape")  ? shape_cause
           : starts_with(argument, "bad.array")  ? array_cause
                                                 : digits;
}

void judge_refusal(bool failed, const char *function, const char *arguments)
{
    const char *cause = cause_for(list_call(function, arguments));
    char call[300];
    snprintf(call, sizeof call, "%s(%s)", function, arguments);
    if (built_in)
        assert_error_at(failed, cause, site && strstr(arguments, "site") ? "net.c:1: sg_" : "sg_",
                        call);
}

void judge_acceptance(bool as_expected, const char *function, const char *arguments)
{
    list_call(function, arguments);
    ck_assert_msg(take_errors() == 0, "%s(%s): %.500s", function, arguments, last_error());
    ck_assert_msg(as_expected, "%s(%s) has the wrong result", function, arguments);
}

static bool was_tried(const char *name, int length, int place)
{
    for (int i = 0; i < call_count; i++)
        if (calls[i].place == place && strncmp(calls[i].function, name, length) == 0 &&
            !calls[i].function[length])
            return true;
    return false;
}

/* A bool has no bad value, and a site is NULL in every other round. */
static bool needs_trying(const char *parameter)
{
    return !starts_with(parameter, "void)") && !starts_with(parameter, "...") &&
           !starts_with(parameter, "bool ") && !starts_with(parameter, "sg_site ");
}

/* A function's declaration starts at the margin, and its name stands before the first bracket. */
static int check_declarations(const char *header)
{
    int functions = 0;
    for (const char *line = header; (line = strchr(line, '\n')) && *++line;) {
        const char *bracket = line + strcspn(line, "(/;\n"), *name = bracket;
        if (*line < 'a' || *line > 'z' || *bracket != '(' || starts_with(line, "typedef"))
            continue;
        while (!strchr(" *\n", name[-1]))
            name--;
        if (bracket[-1] == '_')
            continue; /* a private function, behind a macro */
        int length = (int)(bracket - name), place = 0;
        for (const char *parameter = bracket + 1; parameter; parameter = after(parameter), place++)
            if (needs_trying(parameter) && !was_tried(name, length, place))
                ck_abort_msg("%.*s is not tried with a bad argument %d: add that to "
                             "tests/faults/*_arguments.c",
                             length, name, place + 1);
        functions++;
    }
    return functions;
}

void assert_every_parameter_was_tried(void)
{
    static const char folder[] = TESTS_FOLDER "/../lib/stepgrad";
    DIR *listing = opendir(folder);
    int functions = 0;
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        char path[sizeof folder + sizeof entry->d_name];
        const char *ending = strrchr(entry->d_name, '.');
        snprintf(path, sizeof path, "%s/%s", folder, entry->d_name);
        if (ending && strcmp(ending, ".h") == 0)
            functions += check_declarations(contents_of(path));
    }
    ck_assert(listing && closedir(listing) == 0);
    printf("%d calls to %d functions\n", call_count, functions);
    ck_assert_int_gt(functions, 200);
}
