/* Finds the most probable classes of each row, on the host. A language model has tens of thousands
 * of classes, and few are kept, so this is a heapsort that stops early. Building the heap takes
 * O(n) steps, and each class that is taken from it takes O(log n). */
#include "nn/top_classes.h"

/* order[0] to order[unsorted - 1] are a heap, with its most probable class first. The classes that
 * have been taken from it follow, with the most probable last. */
typedef struct {
    const double *logits;
    int64_t *order;
    int64_t classes, unsorted;
} ranking;

/* In a tie the lower index wins, as in argmax. */
static bool ranks_above(const ranking *r, int64_t a, int64_t b)
{
    return r->logits[a] > r->logits[b] || (r->logits[a] == r->logits[b] && a < b);
}

/* Puts a class at place i of the heap, or lower if it ranks below a child of that place. */
static void sift_down(ranking *r, int64_t i, int64_t moved)
{
    for (int64_t child; (child = 2 * i + 1) < r->unsorted; i = child) {
        if (child + 1 < r->unsorted && ranks_above(r, r->order[child + 1], r->order[child]))
            child++;
        if (ranks_above(r, moved, r->order[child]))
            break;
        r->order[i] = r->order[child];
    }
    r->order[i] = moved;
}

/* Place 0 is the most probable class. */
static int64_t class_in_place(ranking *r, int64_t place)
{
    while (r->classes - r->unsorted <= place) {
        int64_t best = r->order[0];
        r->unsorted--;
        sift_down(r, 0, r->order[r->unsorted]);
        r->order[r->unsorted] = best;
    }
    return r->order[r->classes - 1 - place];
}

/* How many of the top k classes are needed to reach the share top_p of their total probability. */
static int64_t nucleus_size(ranking *r, int64_t k, const sg_sample_options *options)
{
    double largest = r->logits[class_in_place(r, 0)], total = 0, reached = 0;
    for (int64_t i = 0; i < k; i++) {
        int64_t which = k < r->classes ? class_in_place(r, i) : i; /* a sum needs no order */
        total += exp((r->logits[which] - largest) / options->temperature);
    }
    int64_t size = 0;
    while (size < k && reached < options->top_p * total)
        reached += exp((r->logits[class_in_place(r, size++)] - largest) / options->temperature);
    return size;
}

/* A row whose largest logit is not finite gives one certain class or an error, so it is left as it
 * is. */
static bool has_finite_maximum(const double *logits, int64_t classes)
{
    bool any_finite = false;
    for (int64_t i = 0; i < classes; i++) {
        if (!(logits[i] < INFINITY))
            return false;
        any_finite = any_finite || isfinite(logits[i]);
    }
    return any_finite;
}

static bool uses_top_p(const sg_sample_options *options)
{
    return options->top_p > 0 && options->top_p < 1;
}

static void keep_top_of_row(double *logits, const sg_array *order, int64_t k,
                            const sg_sample_options *options)
{
    int64_t classes = order->shape.dim[0];
    ranking r = {logits, order->data, classes, classes};
    for (int64_t i = classes - 1; i >= 0; i--)
        sift_down(&r, i, i);
    int64_t kept = uses_top_p(options) ? nucleus_size(&r, k, options) : k;
    class_in_place(&r, kept - 1); /* now the classes to keep are at the end of the order */
    for (int64_t i = 0; i < classes - kept; i++)
        logits[r.order[i]] = -INFINITY;
}

bool sg_keep_top_classes(sg_call call, const sg_array *logits, const sg_sample_options *options)
{
    int64_t classes = sg_size_from_end(&logits->shape, 1);
    int64_t k = options->top_k > 0 ? sg_smaller(options->top_k, classes) : classes;
    if (k == classes && !uses_top_p(options))
        return true;
    const sg_kernels *kernels = sg_kernels_for(call);
    if (kernels->keep_top)
        return kernels->keep_top(call, logits, k, uses_top_p(options) ? options->top_p : INFINITY,
                                 options->temperature);
    sg_array on_host = *logits, order;
    if (!sg_make_readable(call, &on_host, SG_F64) ||
        !sg_host_scratch(call, &order, SG_I64, &SG_SHAPE(classes)))
        return false;
    for (int64_t start = 0; start < sg_shape_count(&logits->shape); start += classes) {
        double *row = (double *)on_host.data + start;
        if (has_finite_maximum(row, classes))
            keep_top_of_row(row, &order, k, options);
    }
    return on_host.data == logits->data || sg_copy(call, logits, &on_host, SG_WRITE);
}
