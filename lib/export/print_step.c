/* Prints the body of a function of loops.h for particular arrays, and records it as a step. */
#include <stdlib.h>
#include <string.h>

#include "export/program.h"

/* A parameter of the function. It is an array with `rank` axes of its own, or else a size. */
typedef struct {
    sg_span name;
    const sg_array *array;
    sg_export_buffer *buffer; /* NULL if the array is printed as a number */
    bool writes;
    int rank;
    int64_t size;
    int64_t outer_stride[SG_MAX_RANK]; /* for each loop around the body */
} argument;

typedef struct {
    sg_program *p;
    argument arguments[SG_MOST_PARAMETERS];
    int count;
    const argument *result; /* the first array */
    sg_shape outer;         /* the loops around the body */
} step_call;

static argument *argument_named(step_call *s, const char *word)
{
    for (argument *a = s->arguments; a < s->arguments + s->count; a++)
        if (a->name.length == sg_word_length(word) &&
            strncmp(a->name.text, word, a->name.length) == 0)
            return a;
    return NULL;
}

/* A declaration such as x[rows][n] also gives the sizes `rows` and `n` their values. */
static void bind_array(step_call *s, argument *a, sg_span declaration)
{
    a->buffer = sg_buffer_of(s->p, a->array);
    a->writes = strncmp(declaration.text, "const", 5) != 0;
    for (const char *c = declaration.text + declaration.length; c-- > declaration.text;) {
        argument *size = *c == '[' ? argument_named(s, c + 1) : NULL;
        a->rank += *c == '[';
        if (size && a->array->home_)
            size->size = sg_size_from_end(&a->array->shape, a->rank);
    }
    sg_shape outer = a->array->shape;
    outer.rank = outer.rank > a->rank ? outer.rank - a->rank : 0;
    sg_broadcast_shape(&s->outer, &outer);
    s->result = s->result ? s->result : a;
}

static void bind_arguments(step_call *s, const char *text, const sg_array *const *arrays)
{
    sg_parameter parameters[SG_MOST_PARAMETERS];
    s->count = sg_parameters_of(text, parameters);
    for (int i = 0; i < s->count; i++) {
        sg_span declaration = parameters[i].declaration;
        s->arguments[i] = (argument){.name = parameters[i].name};
        if (strcspn(declaration.text, "*[") < declaration.length) {
            s->arguments[i].array = *arrays++;
            bind_array(s, &s->arguments[i], declaration);
        }
    }
}

/* The stride of an axis, counted from the last. It is 0 where the array is broadcast. */
static int64_t stride_from_end(const sg_array *x, int place)
{
    return sg_size_from_end(&x->shape, place) == 1 ? 0 : x->stride[x->shape.rank - place];
}

/* An axis of size 1 needs no loop. Two axes need only one if every array continues from one row to
 * the next. */
static void simplify_loops(step_call *s)
{
    sg_shape all = s->outer;
    s->outer.rank = 0;
    for (int axis = 0; axis < all.rank; axis++) {
        if (all.dim[axis] == 1)
            continue;
        bool continues = s->outer.rank > 0;
        for (const argument *a = s->arguments; a < s->arguments + s->count && continues; a++)
            continues = !a->array ||
                        a->outer_stride[s->outer.rank - 1] ==
                            all.dim[axis] * stride_from_end(a->array, a->rank + all.rank - axis);
        int loop = continues ? s->outer.rank - 1 : s->outer.rank++;
        s->outer.dim[loop] = all.dim[axis] * (continues ? s->outer.dim[loop] : 1);
        for (argument *a = s->arguments; a < s->arguments + s->count; a++)
            a->outer_stride[loop] =
                a->array ? stride_from_end(a->array, a->rank + all.rank - axis) : 0;
    }
}

static void put_term(sg_code *code, int *terms, sg_span index, int64_t stride)
{
    bool is_number = index.text[0] <= '9';
    if (stride == 0 || index.text[0] == '0')
        return;
    if (is_number) {
        sg_emit(code, "%s%" PRId64, (*terms)++ ? " + " : "", stride * (index.text[0] - '0'));
        return;
    }
    sg_emit(code, "%s%.*s",
            stride < 0 ? (*terms ? " - " : "-")
            : *terms   ? " + "
                       : "",
            (int)index.length, index.text);
    if (llabs(stride) != 1)
        sg_emit(code, " * %lld", llabs(stride));
    ++*terms;
}

static const char loop_names[] = "i0i1i2i3i4i5i6i7";

static void put_number(sg_code *code, const void *element, sg_dtype type)
{
    sg_code number = {0};
    sg_emit_element(&number, element, type, 0);
    code->failed |= number.failed;
    if (!number.failed)
        sg_emit(code, number.text[0] == '-' ? "(%s)" : "%s", number.text);
    free(number.text);
}

/* Prints one element, whose indices start at `at`, and returns what follows them. */
static const char *put_element(const step_call *s, const argument *a, const char *at)
{
    sg_code *code = &s->p->text;
    const sg_export_buffer *b = a->buffer;
    if (!b) {
        const sg_export_buffer *constant = sg_buffer_of(s->p, a->array);
        put_number(code, constant ? constant->contents : a->array->data, a->array->dtype);
        for (int axis = 0; axis < a->rank; axis++)
            at = strchr(at, ']') + 1;
        return at;
    }
    sg_emit(code, "%s%s%s[", b->storage == SG_CONSTANT ? s->p->source.prefix : "",
            b->storage == SG_CONSTANT ? "_"
            : b->storage == SG_FIELD  ? "m->"
                                      : "",
            b->name);
    uintptr_t offset = ((uintptr_t)a->array->data - b->address) / sg_dtype_size(b->dtype);
    int terms = offset > 0;
    if (offset > 0)
        sg_emit(code, "%" PRIuPTR, offset);
    for (int64_t loop = 0; loop < s->outer.rank; loop++)
        put_term(code, &terms, (sg_span){loop_names + 2 * loop, 2}, a->outer_stride[loop]);
    for (int place = a->rank; place > 0; place--, at = strchr(at, ']') + 1) {
        bool is_single =
            place <= a->array->shape.rank && sg_size_from_end(&a->array->shape, place) == 1;
        put_term(code, &terms, (sg_span){at + 1, sg_word_length(at + 1)},
                 is_single ? 1 : stride_from_end(a->array, place));
    }
    sg_emit(code, "%s]", terms ? "" : "0");
    return at;
}

static void put_body(step_call *s, sg_span body, int depth, sg_mode mode)
{
    sg_code *code = &s->p->text;
    sg_dtype real = sg_is_float(s->result->array->dtype) ? s->result->array->dtype : SG_F64;
    for (const char *at = body.text; at < body.text + body.length;) {
        if (at[-1] == '\n')
            sg_emit(code, "%*s", 4 * depth, "");
        const argument *a = argument_named(s, at + (*at == '*'));
        if (!a) {
            at = sg_emit_token(code, &s->p->source, at, real);
            continue;
        }
        at += (*at == '*') + a->name.length;
        if (a->array)
            at = put_element(s, a, at);
        else
            sg_emit(code, "%" PRId64, a->size);
        if (a == s->result && mode == SG_WRITE && strncmp(at, " += ", 4) == 0) {
            sg_emit(code, " ");
            at += 2;
        }
    }
}

/* A body of several statements gets braces, which also keep its variables to itself. */
static void put_loops(step_call *s, sg_span body, sg_mode mode)
{
    sg_code *code = &s->p->text;
    int statements = 0, depth = s->outer.rank;
    for (const char *line = body.text; line < body.text + body.length;
         line = strchr(line, '\n') + 1)
        statements += line[4] != ' ' && line[4] != '}';
    for (int loop = 0; loop < depth; loop++)
        sg_emit(code, "%*sfor (int i%d = 0; i%d < %" PRId64 "; i%d++)%s\n", 8 + 4 * loop, "", loop,
                loop, s->outer.dim[loop], loop, loop == depth - 1 && statements > 1 ? " {" : "");
    if (depth == 0 && statements > 1)
        sg_emit(code, "%*s{\n", 8 + 4 * depth++, "");
    put_body(s, body, depth + 1, mode);
    if (statements > 1)
        sg_emit(code, "%*s}\n", 4 + 4 * depth, "");
    sg_emit(code, "%c", '\0');
}

/* Whether an elementwise step goes through the whole buffer from its start. */
static bool is_in_order(const step_call *s, const argument *a)
{
    for (const argument *other = s->arguments; other < s->arguments + s->count; other++)
        if (other->rank > 0 || (other->writes && other != s->result))
            return false;
    return (uintptr_t)a->array->data == a->buffer->address && sg_is_contiguous(a->array) &&
           sg_shape_count(&a->array->shape) == sg_shape_count(&s->outer) &&
           sg_shape_count(&a->buffer->shape) == sg_shape_count(&s->outer);
}

static sg_export_step *new_step(const step_call *s)
{
    sg_program *p = s->p;
    sg_export_step *step = sg_program_alloc(p, sizeof *step + s->count * sizeof(sg_use));
    if (!step)
        return NULL;
    *step = (sg_export_step){p->steps->last, .heading = p->heading, .text = p->text.length};
    *(p->steps->last ? &p->steps->last->after : &p->steps->first) = step;
    p->steps->last = step;
    for (const argument *a = s->arguments; a < s->arguments + s->count; a++)
        if (a->buffer) {
            step->uses[step->use_count++] = (sg_use){a->buffer, a->writes, is_in_order(s, a)};
            a->buffer->is_read = true;
            p->heading->has_argument |= a->buffer->storage == SG_ARGUMENT;
        }
    return step;
}

bool sg_record_text(sg_call call, const char *text, const sg_array *const *arrays, sg_mode mode)
{
    step_call s = {.p = sg_program_of(call)};
    if (sg_shape_count(&arrays[0]->shape) == 0)
        return true;
    bind_arguments(&s, text, arrays);
    if (!s.result || sg_shape_count(&s.outer) == 0)
        return true;
    simplify_loops(&s);
    for (argument *a = s.arguments; a < s.arguments + s.count; a++)
        if (a->buffer && a->buffer->storage == SG_CONSTANT && a->rank == 0 &&
            sg_shape_count(&a->buffer->shape) == 1)
            a->buffer = NULL;
    sg_export_step *step = new_step(&s);
    if (!step)
        return false;
    sg_span body = sg_body_of(text);
    step->can_fail = strncmp(text, "SG_SHARED int ", 14) == 0;
    body.length -= step->can_fail ? strlen("    return 0;\n") : 0;
    put_loops(&s, body, mode);
    return true;
}

bool sg_record(sg_call call, const char *function, const sg_array *const *arrays, sg_mode mode)
{
    const sg_definition *d =
        sg_find_definition(&sg_program_of(call)->source, (sg_span){function, strlen(function)});
    return sg_record_text(call, d->start, arrays, mode);
}
