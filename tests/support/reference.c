#include "reference.h"

enum { LINE_SIZE = 1 << 14 };

static FILE *open_cases(const char *file)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", tests_path("reference"), file);
    FILE *cases = fopen(path, "r");
    if (!cases) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    return cases;
}

static bool starts_case(const char *line)
{
    return strncmp(line, "case ", 5) == 0;
}

int reference_count(const char *file)
{
    FILE *cases = open_cases(file);
    char line[LINE_SIZE];
    int count = 0;
    while (fgets(line, sizeof line, cases))
        count += starts_case(line);
    fclose(cases);
    if (count == 0) {
        fprintf(stderr, "%s has no cases\n", file);
        exit(EXIT_FAILURE);
    }
    return count;
}

static char *next_word(void)
{
    char *word = strtok(NULL, " \n");
    if (!word)
        ck_abort_msg("a line of a reference file ends too soon");
    return word;
}

/* C's own conversions fill in the types that C has. The 16-bit ones hold their numbers exactly. */
static void parse_element(sg_array array, int64_t i, const char *word)
{
    double number = strtod(word, NULL);
    if (array.dtype == SG_I64)
        ((int64_t *)array.data)[i] = strtoll(word, NULL, 10);
    else if (array.dtype == SG_I32)
        ((int32_t *)array.data)[i] = (int32_t)number;
    else if (array.dtype == SG_U8)
        ((uint8_t *)array.data)[i] = (uint8_t)number;
    else if (array.dtype == SG_F64)
        ((double *)array.data)[i] = number;
    else if (array.dtype == SG_F32)
        ((float *)array.data)[i] = (float)number;
    else
        sg_read(sg_view(&number, SG_SCALAR), array.dtype, (uint16_t *)array.data + i);
}

static sg_array parse_array(void)
{
    sg_dtype type = sg_dtype_named(next_word());
    sg_shape shape = {.rank = (int)strtol(next_word(), NULL, 10)};
    for (int i = 0; i < shape.rank; i++)
        shape.dim[i] = strtoll(next_word(), NULL, 10);
    sg_array array = sg_array_new(type, shape);
    for (int64_t i = 0; i < sg_count(array); i++)
        parse_element(array, i, next_word());
    return array;
}

static void parse_line(reference *c, char *line)
{
    const char *role = strtok(line, " ");
    if (strcmp(role, "case") == 0) {
        snprintf(c->name, sizeof c->name, "%s", next_word());
        for (const char *word; (word = strtok(NULL, " \n"));)
            c->arguments[c->argument_count++] = strtod(word, NULL);
    } else if (strcmp(role, "text") == 0) {
        snprintf(c->text, sizeof c->text, "%s", strtok(NULL, "\n"));
        for (char *bar; (bar = strchr(c->text, '|'));)
            *bar = '\n';
    } else if (strcmp(role, "in") == 0) {
        c->in[c->input_count++] = parse_array();
    } else if (strcmp(role, "grad") == 0) {
        c->grad[c->grad_count++] = parse_array();
    } else if (strcmp(role, "second") == 0) {
        c->second = parse_array();
    } else {
        *(strcmp(role, "out") == 0 ? &c->out : &c->up) = parse_array();
    }
}

/* Where the last case began, so that a walk through a file reads it only once. */
typedef struct {
    const char *file;
    int index, line;
    long offset;
} bookmark;

const reference *reference_case(const char *file, int index)
{
    static reference c;
    static bookmark last = {.file = ""};
    for (int i = 0; i < MOST_INPUTS; i++)
        sg_array_free(c.in[i]), sg_array_free(c.grad[i]);
    sg_array_free(c.out), sg_array_free(c.up), sg_array_free(c.second);
    c = (reference){0};

    if (strcmp(file, last.file) != 0 || index < last.index)
        last = (bookmark){file, 0, 1, 0};
    FILE *cases = open_cases(file);
    fseek(cases, last.offset, SEEK_SET);
    char line[LINE_SIZE];
    long offset = last.offset;
    for (int number = last.line, current = last.index - 1;
         current <= index && fgets(line, sizeof line, cases); number++) {
        current += starts_case(line);
        if (current == index && starts_case(line)) {
            snprintf(c.where, sizeof c.where, "%s:%d", file, number);
            last = (bookmark){file, index, number, offset};
        }
        offset += (long)strlen(line);
        if (current == index)
            parse_line(&c, line);
    }
    fclose(cases);
    ck_assert_msg(c.input_count > 0, "%s has no case %d", file, index);
    return &c;
}
