/* stepgrad explain: the value of an expression, every step of backward, and every gradient. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "parse.h"

typedef struct {
    const char *expression, *html, *dot;
    bool step, json;
    scope scope;
    int variables; /* the first names of the scope */
} request;

static int help(void)
{
    printf("Usage: stepgrad explain EXPRESSION [NAME=NUMBER...] [OPTION...]\n\n"
           "Prints the value of the expression, every step of backward, and every gradient.\n\n"
           "  stepgrad explain \"tanh(x*w + b)^2\" x=2 w=-0.5 b=1.5\n"
           "  stepgrad explain \"b = a+a; b*b\" a=3\n\n"
           "  --step        pause at each step\n"
           "  --html FILE   write a page that plays the graph\n"
           "  --dot FILE    write the graph for Graphviz\n"
           "  --json        print only an object with \"value\", \"gradients\" and \"steps\"\n\n"
           "The operators are + - * / and ^. 2^3^2 is 2^9, and -x^2 is -(x^2). Semicolons part\n"
           "named steps, and the last one is differentiated. Nesting may be %d levels deep.\n\n"
           "Functions:",
           MOST_NESTING);
    list_functions(stdout);
    return EXIT_SUCCESS;
}

/* Shows the part of the text around the mistake, with a caret under it. */
static bool point_at(const char *text, const char *place, const char *problem)
{
    enum { AROUND = 36 };
    const char *from = place - text > 2 * (long)AROUND ? place - AROUND : text, *c = from;
    fprintf(stderr, "stepgrad: %s\n  %s", problem, from > text ? "..." : "");
    for (; *c && (c < place + AROUND || (*c & 0xc0) == 0x80); c++)
        fputc((unsigned char)*c < ' ' || *c == 0x7f ? ' ' : *c, stderr);
    fprintf(stderr, "%s\n  %*s^\n", *c ? "..." : "", (int)(place - from) + (from > text ? 3 : 0),
            "");
    return false;
}

static bool add_variable(request *r, const char *argument)
{
    scope *s = &r->scope;
    int length = name_length(argument);
    if (!length || argument[length] != '=')
        return point_at(argument, argument + length,
                        "expected NAME=NUMBER. An expression with spaces needs quotes");
    if (find_name(s, argument, length))
        return point_at(argument, argument, "this name has a value already");
    const char *number = argument + length + 1,
               *digits = number + (*number == '-' || *number == '+');
    const char *end = digits + number_length(digits);
    if (end == digits || *end)
        return point_at(argument, end, "expected a number, such as 2, -0.5 or 1e-3");
    if (isinf(strtod(number, NULL)))
        return point_at(argument, number, "this number is too large");
    char label[256];
    snprintf(label, sizeof label, "%.*s", length, argument);
    s->names[s->name_count++] =
        (binding){argument, length, sg_value_var(s->graph, strtod(number, NULL), label, NULL)};
    r->variables++;
    return true;
}

static bool is_option(const char *argument, const char *name)
{
    size_t length = strlen(name);
    return strncmp(argument, name, length) == 0 &&
           (argument[length] == '\0' || argument[length] == '=');
}

/* An expression may start with a minus, so only two of them, and a word, make an option. */
static bool read_arguments(request *r, int count, char **arguments)
{
    for (int i = 0; i < count; i++) {
        const char *argument = arguments[i], *equals = strchr(argument, '=');
        const char **path = is_option(argument, "--html")  ? &r->html
                            : is_option(argument, "--dot") ? &r->dot
                                                           : NULL;
        if (path) {
            *path = equals ? equals + 1 : i + 1 < count ? arguments[++i] : "";
            if (!**path || strncmp(*path, "--", 2) == 0)
                return point_at(argument, argument + strlen(argument),
                                "expected the name of a file");
        } else if (strcmp(argument, "--step") == 0) {
            r->step = true;
        } else if (strcmp(argument, "--json") == 0) {
            r->json = true;
        } else if (strncmp(argument, "--", 2) == 0 && name_length(argument + 2) > 1) {
            return point_at(argument, argument, "there is no such option: --help lists them");
        } else if (!r->expression) {
            r->expression = argument;
        } else if (!add_variable(r, argument)) {
            return false;
        }
    }
    const char *problem = !r->expression       ? "explain needs an expression"
                          : r->step && r->json ? "--step and --json cannot go together"
                                               : NULL;
    if (problem)
        fprintf(stderr, "stepgrad: %s. See stepgrad explain --help.\n", problem);
    return !problem;
}

/* With the fewest digits that read back as x. JSON has no NaN or infinity, so those are strings. */
static void put_json_number(const char *before, double x)
{
    char text[32];
    for (int digits = 15; digits <= 17 && (digits == 15 || strtod(text, NULL) != x); digits++)
        snprintf(text, sizeof text, "%.*g", digits, x);
    printf("%s%s", before,
           isnan(x)   ? "\"NaN\""
           : isinf(x) ? (x > 0 ? "\"Infinity\"" : "\"-Infinity\"")
                      : text);
}

/* Of a step whose name is used again, the last is given. */
static void put_json(const request *r, const sg_value *root)
{
    const scope *s = &r->scope;
    put_json_number("{\"value\": ", root->data);
    printf(", \"gradients\": {");
    for (const binding *b = s->names; b < s->names + r->variables; b++) {
        printf("%s\"%.*s\"", b > s->names ? ", " : "", b->length, b->name);
        put_json_number(": ", b->value->grad);
    }
    printf("}, \"steps\": {");
    const char *comma = "";
    for (const binding *b = s->names + r->variables; b < s->names + s->name_count; b++) {
        if (find_name(s, b->name, b->length) != b)
            continue;
        printf("%s\"%.*s\"", comma, b->length, b->name);
        put_json_number(": {\"value\": ", b->value->data);
        put_json_number(", \"gradient\": ", b->value->grad);
        putchar('}');
        comma = ", ";
    }
    puts("}}");
}

static double tidy(double x)
{
    return isnan(x) || x == 0 ? fabs(x) : x; /* -nan and -0 would only puzzle */
}

static void explain(const request *r, sg_value *root)
{
    sg_node *node = &root->node;
    bool flows = sg_node_wants_grad(node, NULL);
    if (r->html)
        sg_node_save_html(node, r->html, NULL);
    if (!r->json)
        printf("value = %.12g\n%s", tidy(root->data),
               flows && !r->step ? "\nBackward, as gradient += upstream * local = contribution:\n"
                                 : "");
    if (flows && r->json)
        sg_node_backward(node, NULL);
    else if (flows)
        (r->step ? sg_node_step_through : sg_node_trace)(node, stdout, NULL);

    if (r->json)
        put_json(r, root);
    else if (r->variables)
        puts("\nGradients:");
    for (const binding *b = r->scope.names; !r->json && b < r->scope.names + r->variables; b++)
        printf("  d/d%.*s = %.12g\n", b->length, b->name, tidy(b->value->grad));
    if (r->dot)
        sg_node_save_dot(node, r->dot, NULL);
}

int explain_command(int count, char **arguments)
{
    size_t most_names = 1; /* each takes an "=" */
    for (int i = 0; i < count; i++) {
        if (strcmp(arguments[i], "--help") == 0 || (count == 1 && strcmp(arguments[i], "-h") == 0))
            return help();
        for (const char *c = arguments[i]; *c; c++)
            most_names += *c == '=';
    }
    request r = {.scope = {.graph = sg_graph_new(), .names = calloc(most_names, sizeof(binding))}};
    sg_value *root = NULL;
    if (!r.scope.names)
        fputs("stepgrad: out of memory\n", stderr);
    else if (read_arguments(&r, count, arguments) && !(root = parse(&r.scope, r.expression)))
        point_at(r.expression, r.scope.place, r.scope.problem);
    if (root)
        explain(&r, root);
    free(r.scope.names);
    sg_graph_free(r.scope.graph);
    return root ? EXIT_SUCCESS : EXIT_USAGE;
}
