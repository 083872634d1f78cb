/* stepgrad explain: the value of an expression, every step of backward, and every gradient. */
#include <stdlib.h>
#include <string.h>

#include "../commands.h"
#include "../common/options.h"
#include "../common/same_file.h"
#include "../common/wording.h"
#include "functions.h"
#include "literal.h"
#include "parse.h"
#include "results.h"
#include "tokens.h"

typedef struct {
    const char *expression;
    const char *html, *dot, *step, *json, *jacobian,
        *upstream; /* NULL unless that option is given */
    scope scope;
} request;

static int help(void)
{
    printf(
        "Usage: stepgrad explain EXPRESSION [NAME=NUMBER | NAME=ARRAY]... [OPTION...]\n\n"
        "Prints the value of the expression, every step of backward, and every gradient.\n\n"
        "  stepgrad explain \"tanh(x*w + b)^2\" x=2 w=-0.5 b=1.5\n"
        "  stepgrad explain \"b = a+a; b*b\" a=3\n"
        "  stepgrad explain \"sum(x @ w + b)\" \"x=[[1,2],[3,4]]\" \"w=[5,6]\" b=1\n\n"
        "  --step        pause at each step\n"
        "  --html FILE   write an interactive web page of the graph\n"
        "  --dot FILE    write the graph for Graphviz\n"
        "  --json        print only an object with \"value\", \"gradients\" and \"steps\"\n"
        "  --jacobian    also print the Jacobian; the result may then be an array\n"
        "  --upstream A  the array that multiplies the Jacobian (default: all ones)\n\n"
        "The operators are + - * / and ^. 2^3^2 is 2^9, and -x^2 is -(x^2). Semicolons separate\n"
        "named steps, and the last one is differentiated. Nesting may be %d levels deep.\n\n"
        "Arrays broadcast as in NumPy, and @ is the matrix product. Without --jacobian, the\n"
        "result must be one number. transpose swaps the last two axes. For softmax and "
        "cross_entropy,\n"
        "the last axis holds the classes. Labels are whole numbers, as in labels=[2,0].\n\n",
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
    sg_array given = read_literal(s, argument + length + 1);
    if (!sg_array_ok(given))
        return s->place && point_at(argument, s->place, s->problem);
    s->names[s->name_count++] = (binding){.name = argument, .length = length, .given = given};
    s->variable_count++;
    s->tensors |= given.shape.rank > 0;
    return true;
}

/* An expression may start with minus signs, as -x and --x do. So an option is two dashes followed
 * by a word of at least two characters. */
static bool is_option(const char *argument)
{
    return starts_with(argument, "--") && name_length(argument + 2) > 1;
}

/* Replacing a file would lose whatever else this command has written to it. */
static void check_output(const char *path, const char *other)
{
    if (!path || !save_replaces(path))
        return;
    if (other && same_file(path, other))
        misuse("--html and --dot need different files");
    if (is_standard_output(path))
        misuse("standard output goes to %s too. To have both there, save to /dev/stdout",
               shown(path));
}

static bool read_arguments(request *r, int count, char **arguments)
{
    const option options[] = {{"--step", &r->step, .is_switch = true},
                              {"--json", &r->json, .is_switch = true},
                              {"--jacobian", &r->jacobian, .is_switch = true},
                              {"--upstream", .value = &r->upstream},
                              {"--html", .value = &r->html},
                              {"--dot", .value = &r->dot},
                              {0}};
    words given = read_options_where(is_option, "explain", "", options, count, arguments);
    if ((r->html && starts_with(r->html, "--")) || (r->dot && starts_with(r->dot, "--")))
        misuse("the name of a file may not start with --");
    check_output(r->html, r->dot);
    check_output(r->dot, r->html);
    r->scope.tensors = r->scope.any_shape = r->jacobian != NULL;
    r->expression = given.count > 0 ? given.at[0] : NULL;
    for (int i = 1; i < given.count; i++)
        if (!add_variable(r, given.at[i]))
            return false;
    const char *problem = !r->expression       ? "explain needs an expression"
                          : r->step && r->json ? "--step and --json cannot be used together"
                          : r->upstream && !r->jacobian ? "--upstream needs --jacobian"
                                                        : NULL;
    if (problem)
        fprintf(stderr, "stepgrad: %s. See stepgrad explain --help.\n", problem);
    return !problem;
}

/* The upstream gradient of the result y. After a mistake it is NULL. */
static sg_tensor *upstream_of(request *r, const sg_tensor *y)
{
    scope *s = &r->scope;
    if (!r->upstream)
        return sg_tensor_full(s->graph, y->data.shape, SG_F64, 1, NULL);
    sg_array given = read_literal(s, r->upstream);
    sg_tensor *upstream = sg_array_ok(given) ? sg_tensor_const(s->graph, given, NULL) : NULL;
    if (upstream && sg_count(given) != sg_count(y->data))
        upstream = mistake(s, r->upstream,
                           "--upstream needs %lld numbers, as the result has, and was given %lld",
                           (long long)sg_count(y->data), (long long)sg_count(given));
    sg_array_free(given);
    if (s->place)
        r->expression = r->upstream; /* the text that the caret points into */
    return upstream ? sg_tensor_reshape(upstream, y->data.shape, NULL) : NULL;
}

static bool explain(request *r, sg_node *root)
{
    sg_tensor *y = r->jacobian ? sg_as_tensor(root) : NULL,
              *upstream = y ? upstream_of(r, y) : NULL;
    if (y && !upstream)
        return false;
    if (y) {
        sg_tensor *terms = sg_tensor_mul(y, sg_tensor_label(upstream, "upstream", NULL), NULL);
        root = (sg_node *)sg_tensor_sum(terms, SG_ALL, NULL);
    }
    if (r->html && sg_node_save_html(root, r->html, NULL) != 0)
        return false;
    if (!r->json && y)
        put_jacobians(&r->scope, y, upstream);
    else if (!r->json)
        put_value(root);
    if (sg_node_wants_grad(root, NULL)) {
        if (!r->json && !r->step)
            puts(r->scope.tensors ? "\nBackward, with each array as (shape) [row; row]:"
                                  : "\nBackward, as gradient += upstream * local = contribution:");
        int failed = r->json   ? sg_node_backward(root, NULL)
                     : r->step ? sg_node_step_through(root, stdout, NULL)
                               : sg_node_trace(root, stdout, NULL);
        if (failed)
            return false;
    }
    if (r->json)
        put_json(&r->scope, root, y);
    else
        put_gradients(&r->scope);
    return !sg_error(r->scope.graph) && (!r->dot || sg_node_save_dot(root, r->dot, NULL) == 0);
}

/* Stores the library's error, so that it can be shown with a caret. A message has the form
 * "sg_name: cause". */
static void keep_cause(const char *message, void *s)
{
    const char *cause = strstr(message, ": ");
    mistake(s, NULL, "%s", cause ? cause + 2 : message);
}

static int run(request *r, int count, char **arguments)
{
    scope *s = &r->scope;
    if (read_arguments(r, count, arguments)) {
        sg_node *root = parse(s, r->expression);
        if (root && explain(r, root))
            return EXIT_SUCCESS;
        if (s->place)
            point_at(r->expression, s->place, s->problem);
    }
    if (s->place || !s->problem[0]) /* the user's mistake has been shown already */
        return EXIT_USAGE;
    fflush(stdout);
    fprintf(stderr, "stepgrad: %s\n", s->problem);
    return EXIT_FAILURE;
}

int explain_command(int count, char **arguments)
{
    size_t most_names = 1; /* each name needs an "=" */
    for (int i = 0; i < count; i++) {
        if (strcmp(arguments[i], "--help") == 0 || (count == 1 && strcmp(arguments[i], "-h") == 0))
            return help();
        for (const char *c = arguments[i]; *c; c++)
            most_names += *c == '=';
    }
    request r = {.scope = {.graph = sg_graph_new(), .names = calloc(most_names, sizeof(binding))}};
    int status = EXIT_FAILURE;
    sg_on_error(keep_cause, &r.scope);
    if (r.scope.names)
        status = run(&r, count, arguments);
    else
        fputs("stepgrad: out of memory\n", stderr);
    sg_on_error(NULL, NULL);
    for (int i = 0; r.scope.names && i < r.scope.variable_count; i++)
        sg_array_free(r.scope.names[i].given);
    free(r.scope.names);
    sg_graph_free(r.scope.graph);
    return status;
}
