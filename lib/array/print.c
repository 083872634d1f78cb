/* Printing an array in nested brackets, as NumPy does. */
#include <string.h>

#include "array/array.h"
#include "array/digits.h"

/* If an array has more than MAX_SHOWN elements, only EDGE items at each end of an axis are
 * shown. */
enum { LINE_WIDTH = 75, MAX_SHOWN = 1000, EDGE = 3 };

typedef struct {
    FILE *file;
    const sg_array *x;
    sg_style style;
    int column, spaces; /* the spaces are written only if more text follows on this line */
} printer;

static bool is_omitted(const sg_array *x, int axis, int64_t i)
{
    return sg_shape_count(&x->shape) > MAX_SHOWN && i >= EDGE && i < x->shape.dim[axis] - EDGE;
}

/* The index after i. All the omitted indices count as one. */
static int64_t next_index(const sg_array *x, int axis, int64_t i)
{
    return is_omitted(x, axis, i) ? x->shape.dim[axis] - EDGE : i + 1;
}

/* In scan and print_axis, `index` counts in row-major order through the axes before `axis`. The
 * depth of the recursion is the rank. */
/* NOLINTBEGIN(misc-no-recursion) */
static void scan(printer *p, int axis, int64_t index, void (*visit)(sg_style *, const void *))
{
    const sg_array *x = p->x;
    if (axis == x->shape.rank) {
        visit(&p->style, sg_element_at(x, index));
        return;
    }
    for (int64_t i = 0; i < x->shape.dim[axis]; i = next_index(x, axis, i))
        if (!is_omitted(x, axis, i))
            scan(p, axis + 1, index * x->shape.dim[axis] + i, visit);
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
        bool omitted = is_omitted(x, axis, i);
        int64_t inner = index * x->shape.dim[axis] + i;
        if (axes_left == 1) {
            put_word(p, omitted ? "..." : sg_styled(&p->style, sg_element_at(x, inner)).text);
            continue;
        }
        if (i > 0) /* a new line between rows, and a blank one more for each further axis */
            fprintf(p->file, "%.*s%*s", axes_left - 1, "\n\n\n\n\n\n\n", axis + 1, "");
        if (omitted)
            fputs("...", p->file);
        else
            print_axis(p, axis + 1, inner);
    }
    fprintf(p->file, "%*s]", axes_left == 1 ? p->spaces - 1 : 0, "");
}
/* NOLINTEND(misc-no-recursion) */

void sg_format_array(FILE *file, const sg_array *x)
{
    printer p = {.file = file, .x = x, .style = {.dtype = x->dtype, .smallest = INFINITY}};
    if (x->shape.rank == 0) {
        fputs(sg_lone_number(x->dtype, x->data).text, file);
    } else if (sg_shape_count(&x->shape) == 0) {
        fputs("[]", file);
    } else {
        scan(&p, 0, 0, sg_style_range);
        scan(&p, 0, 0, sg_style_widths);
        print_axis(&p, 0, 0);
    }
    fputc('\n', file);
}
