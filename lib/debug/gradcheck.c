/* Checks backward against finite differences: change one element by a small step h, recompute the
 * root, and divide the root's change by h. That estimate has two errors, and we allow for both:
 *
 *   rounding    The root has some rounding error, which is also divided by h.
 *   curvature   The left and right derivatives may differ, as at relu(0). Any gradient between
 *               the two is accepted.
 */
#include <float.h>

#include "debug/printer.h"
#include "kernels/random.h"
#include "stepgrad/inspect.h"

/* If checking all of a leaf would recompute more numbers than this, only a sample is checked. */
static const double most_work = 2e8;
enum { LEAST_SAMPLES = 64 };

typedef struct {
    const sg_node *leaf;
    int64_t element;
    double backward, numeric;
    bool at_kink;       /* they agree only because the left and right derivatives differ */
    double error_ratio; /* difference / tolerance: up to 1 passes, and NaN means unknown */
} comparison;

typedef struct {
    sg_index index;
    sg_node *root;
    double root_value, noise, epsilon, size;
    bool blocked; /* some node stops a gradient that would pass through it */
    int64_t leaves, elements, checked, wrong, unknown;
    comparison worst;
} checker;

static double epsilon_of(sg_dtype type)
{
    if (type == SG_F16 || type == SG_BF16)
        return ldexp(1, -sg_half_format_of(type).fraction_bits);
    return type == SG_F32 ? FLT_EPSILON : DBL_EPSILON;
}

/* Rounding changes a number by up to epsilon times its size. That changes the root by the same
 * amount times the number's gradient. These errors are independent, so their squares add. */
static double squared_noise_of(sg_call call, sg_array data, sg_array grad)
{
    sg_array x = {0}, dx = {0};
    double squares = 0;
    bool fetched = sg_fetch(call, &data, &x) && sg_fetch(call, &grad, &dx);
    for (int64_t i = 0; fetched && i < sg_count(x); i++) {
        double error = epsilon_of(x.dtype) * sg_number_at(&x, i) * sg_number_at(&dx, i);
        squares += isfinite(error) ? error * error : 0;
    }
    sg_array_free(x), sg_array_free(dx);
    return squares;
}

static void estimate_noise(checker *c)
{
    double squares = 0;
    for (int64_t place = 0; place < c->index.count; place++) {
        const sg_node *node = c->index.nodes[place];
        sg_array data = sg_data_of(node), grad = sg_grad_of(node);
        c->size += (double)(sg_count(data) + node->input_count);
        for (int i = 0; i < node->input_count; i++)
            c->blocked |=
                node->inputs[i]->wants_grad && !node->wants_grad && sg_is_float(data.dtype);
        if (node->has_grad)
            c->epsilon = fmax(c->epsilon, epsilon_of(data.dtype));
        if (node->has_grad && node->input_count)
            squares += squared_noise_of(c->index.call, data, grad);
    }
    c->noise = 2 * sqrt(squares) + DBL_TRUE_MIN;
}

/* Does not use sg_set, which would make other roots stale. Returns x as its type has rounded it. */
static double set_element(const checker *c, const sg_node *leaf, int64_t element, double x)
{
    sg_array data = sg_data_of(leaf);
    sg_array one = sg_element_of(&data, element);
    sg_fill(c->index.call, &one, x);
    return sg_number_at(&one, 0);
}

static double replay(const checker *c)
{
    sg_site site = c->index.call.site;
    return sg_node_forward(c->root, site) == 0 ? sg_node_item(c->root, site) : NAN;
}

static comparison compare(const checker *c, comparison v, double x, double h)
{
    double up = set_element(c, v.leaf, v.element, x + h) - x, above = replay(c);
    double down = x - set_element(c, v.leaf, v.element, x - h), below = replay(c);
    set_element(c, v.leaf, v.element, x);
    double right = (above - c->root_value) / up, left = (c->root_value - below) / down;
    v.numeric = (above - below) / (up + down);
    double rounding =
        c->noise / fmin(up, down) + 4 * sqrt(c->epsilon) * fmax(fabs(v.numeric), fabs(v.backward));
    double curvature = 0.51 * fabs(right - left), difference = fabs(v.backward - v.numeric);
    v.error_ratio = isfinite(v.numeric) ? difference / (rounding + curvature) : NAN;
    v.at_kink = v.error_ratio <= 1 && difference > rounding;
    return v;
}

/* For a smooth function, a step of the cube root of epsilon balances the two errors. Smaller steps
 * are tried if the function bends sharply, or if a kink or the edge of its domain is near. */
static comparison check_element(const checker *c, const sg_node *leaf, int64_t element)
{
    sg_array data = sg_data_of(leaf), grad = sg_grad_of(leaf);
    double x = sg_number_at(&data, element), usual = cbrt(c->epsilon) * fmax(1, fabs(x));
    double step_sizes[] = {usual, usual / 8, usual / 64,
                           cbrt(c->epsilon) * fmin(fabs(x), 1.0 / 512)};
    comparison best = {leaf, element, sg_number_at(&grad, element), NAN, false, NAN};
    for (size_t i = 0;
         isfinite(x) && i < sizeof step_sizes / sizeof step_sizes[0] && !(best.error_ratio <= 1);
         i++) {
        comparison v = compare(c, best, x, step_sizes[i]);
        /* A smaller step must give a closer estimate. Hiding the difference in noise proves
         * nothing. */
        bool closer = fabs(v.numeric - v.backward) < fabs(best.numeric - best.backward) / 2;
        if (isnan(best.error_ratio) || (closer && !isnan(v.error_ratio)))
            best = v;
    }
    if (!isfinite(best.backward))
        best.error_ratio = INFINITY;
    return best;
}

static void check_leaf(checker *c, const sg_node *leaf)
{
    int64_t count = sg_count(sg_data_of(leaf));
    int64_t samples = sg_smaller(count, (int64_t)fmax(LEAST_SAMPLES, most_work / c->size));
    c->leaves++;
    c->elements += count;
    for (int64_t i = 0; i < samples && !sg_error(c->index.call.graph); i++) {
        int64_t element = samples == count ? i : (int64_t)(sg_random_bits(0, i) % (uint64_t)count);
        comparison v = check_element(c, leaf, element);
        c->checked++;
        c->wrong += v.error_ratio > 1;
        c->unknown += isnan(v.error_ratio) != 0;
        if (!isnan(v.error_ratio) && (!c->worst.leaf || v.error_ratio > c->worst.error_ratio))
            c->worst = v;
    }
}

static void put_element(const sg_printer *printer, const sg_node *leaf, int64_t element)
{
    sg_shape shape = sg_data_of(leaf).shape;
    sg_put_name(printer, leaf);
    for (int axis = 0; axis < shape.rank; axis++)
        sg_putf(printer, "%s%" PRId64 "%s", axis ? ", " : "[",
                element / sg_split_at(&shape, axis, axis + 1).inner % shape.dim[axis],
                axis == shape.rank - 1 ? "]" : "");
}

static bool report(const checker *c, FILE *file)
{
    sg_printer printer = {file, SG_PLAIN, &c->index};
    fprintf(file, "gradcheck %s: %" PRId64 " of %" PRId64 " gradients %s finite differences.\n",
            c->wrong ? "FAILED" : "passed", c->wrong ? c->wrong : c->checked - c->unknown,
            c->checked, c->wrong ? "differ from" : "agree with");
    if (c->worst.leaf) {
        fputs("  The worst is ", file);
        put_element(&printer, c->worst.leaf, c->worst.element);
        fprintf(file, ": backward gives %s, and finite differences %s.\n",
                sg_number_text('g', 8, c->worst.backward).text,
                sg_number_text('g', 8, c->worst.numeric).text);
    }
    if (c->worst.at_kink)
        fputs("  There the left and right derivatives differ, as at relu(0), and the gradient lies "
              "between them.\n",
              file);
    if (c->checked < c->elements)
        fprintf(file, "  That is a sample: the leaves have %" PRId64 " elements.\n", c->elements);
    if (c->unknown)
        fprintf(file, "  %" PRId64 " could not be checked: the root is not finite on both sides.\n",
                c->unknown);
    if (c->wrong && c->blocked)
        fputs("  The graph has a node that stops the gradient, as sg_detach does. Finite "
              "differences are not stopped by it.\n",
              file);
    return sg_check_written(c->index.call, file);
}

static bool check_all(checker *c)
{
    sg_call call = c->index.call;
    if (!sg_backward_prepare(c->root, call) || !sg_add_grad(c->root, 1, call) ||
        !sg_backward_pass(call))
        return false;
    c->root_value = sg_node_item(c->root, call.site);
    if (!isfinite(c->root_value))
        return SG_FAIL(call, "the root is %s, so it has no derivative to measure",
                       sg_number_text('g', 6, c->root_value).text);
    estimate_noise(c);
    for (int64_t place = 0; place < c->index.count; place++)
        if (c->index.nodes[place]->wants_grad && c->index.nodes[place]->op->role != SG_COMPUTED)
            check_leaf(c, c->index.nodes[place]);
    return !isnan(replay(c)) &&
           (c->unknown == 0 || c->unknown < c->checked ||
            SG_FAIL(call, "no gradient could be checked: the root is not finite on both sides of "
                          "any element. Move the leaves away from the edge of its domain"));
}

int sg_node_gradcheck(sg_node *root, FILE *file, sg_site site)
{
    sg_call call = sg_call_on(root, "gradcheck", site);
    checker c = {.root = root};
    sg_snapshot snapshot;
    if (!sg_sort_fresh(root, call) || !sg_index_build(&c.index, call))
        return -1;
    bool done = sg_snapshot_take(&snapshot, &c.index);
    if (done) {
        done = check_all(&c);
        sg_snapshot_restore(&snapshot, &c.index);
    }
    done = done && (!file || report(&c, file));
    sg_index_free(&c.index);
    return !done ? -1 : c.wrong > 0;
}
