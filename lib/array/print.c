/* Arrays in nested brackets, as NumPy lays them out. */
#include <string.h>

#include "array/digits.h"
#include "tensor/tensor.h"

/* Of an array with more than MOST_SHOWN elements, only the EDGE at each end of an axis show. */
enum { LINE_WIDTH = 75, MOST_SHOWN = 1000, EDGE = 3 };

typedef struct {
    FILE *file;
    const sg_array *x;
    sg_style style;
    int column, spaces; /* the spaces are owed: they are dropped if the line ends here */
} printer;

static bool is_left_out(const sg_array *x, int axis, int64_t i)
{
    return sg_shape_count(&x->shape) > MOST_SHOWN && i >= EDGE && i < x->shape.dim[axis] - EDGE;
}

/* The index after i, where the ones that are left out count as one. */
static int64_t next_index(const sg_array *x, int axis, int64_t i)
{
    return is_left_out(x, axis, i) ? x->shape.dim[axis] - EDGE : i + 1;
}

/* In these two, `index` counts in row-major order through the axes before `axis`. The recursion
 * is as deep as the rank. */
/* NOLINTBEGIN(misc-no-recursion) */
static void survey(printer *p, int axis, int64_t index, void (*look)(sg_style *, const void *))
{
    const sg_array *x = p->x;
    if (axis == x->shape.rank) {
        look(&p->style, sg_element_at(x, index));
        return;
    }
    for (int64_t i = 0; i < x->shape.dim[axis]; i = next_index(x, axis, i))
        if (!is_left_out(x, axis, i))
            survey(p, axis + 1, index * x->shape.dim[axis] + i, look);
}

static void put_word(printer *p, const char *word)
{
    int rank = p->x->shape.rank, length = (int)strlen(word), visible = (int)strlen(word);
    if (p->column > rank && p->column + length > LINE_WIDTH - rank) {
        fputc('\n', p->file);
        p->column = p->spaces = rank;
    }
    while (word[visible - 1] == ' ')
        visible--;
    fprintf(p->file, "%*s%.*s", p->spaces, "", visible, word);
    p->spaces = length - visible + 1;
    p->column += length + 1;
}

static void print_axis(printer *p, int axis, int64_t index)
{
    const sg_array *x = p->x;
    int axes_left = x->shape.rank - axis;
    fputc('[', p->file);
    p->column = axis + 1;
    p->spaces = 0;
    for (int64_t i = 0; i < x->shape.dim[axis]; i = next_index(x, axis, i)) {
        bool left_out = is_left_out(x, axis, i);
        int64_t inner = index * x->shape.dim[axis] + i;
        if (axes_left == 1) {
            put_word(p, left_out ? "..." : sg_styled(&p->style, sg_element_at(x, inner)).text);
            continue;
        }
        if (i > 0) /* a new line between rows, and a blank one more for each further axis */
            fprintf(p->file, "%.*s%*s", axes_left - 1, "\n\n\n\n\n\n\n", axis + 1, "");
        if (left_out)
            fputs("...", p->file);
        else
            print_axis(p, axis + 1, inner);
    }
    fprintf(p->file, "%*s]", axes_left == 1 ? p->spaces - 1 : 0, "");
}
/* NOLINTEND(misc-no-recursion) */

static void put_array(FILE *file, const sg_array *x)
{
    printer p = {.file = file, .x = x, .style = {.dtype = x->dtype, .smallest = INFINITY}};
    if (x->shape.rank == 0) {
        fputs(sg_lone_number(x->dtype, x->data).text, file);
    } else if (sg_shape_count(&x->shape) == 0) {
        fputs("[]", file);
    } else {
        survey(&p, 0, 0, sg_style_range);
        survey(&p, 0, 0, sg_style_widths);
        print_axis(&p, 0, 0);
    }
    fputc('\n', file);
}

static int print(sg_call call, FILE *file, const sg_array *x)
{
    sg_array here;
    if (!sg_not_null(call, file, "the file") || !sg_check_array(call, x) ||
        !sg_fetch(call, x, &here))
        return -1;
    put_array(file, &here);
    sg_array_free(here);
    return sg_check_written(call, file) ? 0 : -1;
}

int sg_array_print(FILE *file, sg_array array, sg_site site)
{
    return print((sg_call){NULL, site, "print"}, file, &array);
}

int sg_node_print(FILE *file, const sg_node *node, sg_site site)
{
    sg_call call = sg_call_on(node, "print", site);
    if (!sg_check_node(call, node))
        return -1;
    sg_array data = sg_data_of(node);
    return print(call, file, &data);
}
