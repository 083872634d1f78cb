/* The kernel table of export. Each kernel arranges its arrays as a function of loops.h takes them.
 */
#include <string.h>

#include "export/program.h"
#include "kernels/compute.h"

#define WHOLE(number) SG_NUMBER_OF(SG_I32, number)

const sg_array *sg_number_array(sg_array *out, double *room, sg_dtype type, double number)
{
    *out = sg_row_major(room, type, &SG_SCALAR);
    sg_fill((sg_call){0}, out, number);
    return out;
}

/* A loop may need one more axis than its arrays have. */
static bool check_rank(sg_call call, const sg_array *x)
{
    return x->shape.rank < SG_MAX_RANK ||
           sg_refuse_export(sg_program_of(call), call, "it has 8 axes, and the limit here is 7");
}

static bool export_copy(sg_call call, const sg_array *out, const sg_array *x, sg_mode mode)
{
    const char *type = sg_c_type(out->dtype);
    const char *range = out->dtype == SG_U8    ? "0, 255"
                        : out->dtype == SG_I32 ? "INT32_MIN, INT32_MAX"
                                               : "INT64_MIN, INT64_MAX";
    bool fits = sg_is_float(out->dtype) ||
                (!sg_is_float(x->dtype) && sg_dtype_size(x->dtype) <= sg_dtype_size(out->dtype));
    char value[80] = "*x", text[160];
    if (out->dtype != x->dtype)
        snprintf(value, sizeof value, fits ? "(%s)*x%.0s" : "(%s)to_integer((double)*x, %s)", type,
                 range);
    snprintf(text, sizeof text, "(real *out, const real *x)\n{\n    *out += %s;\n}", value);
    return sg_record_text(call, text, SG_ARRAYS(out, x), mode);
}

static bool export_fill(sg_call call, const sg_array *out, double number)
{
    return export_copy(call, out, SG_NUMBER_OF(out->dtype, number), SG_WRITE);
}

static bool export_where(sg_call call, const sg_array *out, const sg_array *mask, const sg_array *a,
                         const sg_array *b)
{
    static const char text[] = "(real *out, const real *mask, const real *a, const real *b)\n{\n"
                               "    *out = *mask != 0 ? *a : *b;\n}";
    return sg_record_text(call, text, SG_ARRAYS(out, mask, a, b), SG_WRITE);
}

/* The statement is a call of the rule, with the arguments that the rule uses. */
static bool export_map(sg_call call, const sg_array *out, sg_rule rule, sg_part part,
                       const sg_operands *in, sg_mode mode)
{
    static const char *const names[] = {
#define UNARY(id, ...) #id,
#define BINARY(id, ...) #id,
#define FORWARD_ONLY(id) #id,
#include "kernels/rules.h"
    };
    char name[64], declared[128] = "", passed[64] = "", text[320];
    snprintf(name, sizeof name, "%s_%s", names[rule], part == SG_RESULT ? "forward" : "backward");
    sg_parameter parameters[SG_MOST_PARAMETERS];
    const sg_definition *d =
        sg_find_definition(&sg_program_of(call)->source, (sg_span){name, strlen(name)});
    int count = sg_parameters_of(d->start, parameters), used = 0;
    const sg_array *unary[] = {in->a, in->y, in->dy},
                   *binary[] = {WHOLE(part == SG_GRAD_B), in->a, in->b, in->y, in->dy};
    const sg_array **operands = part == SG_RESULT ? binary + 1
                                : count == 3      ? unary
                                                  : binary,
                   *arrays[6] = {out};
    for (int i = 0; i < count; i++)
        if (parameters[i].is_used) {
            snprintf(strchr(declared, 0), 20, ", const real *x%c", '0' + i);
            snprintf(strchr(passed, 0), 8, "%s*x%c", used ? ", " : "", '0' + i);
            arrays[++used] = operands[i];
        }
    snprintf(text, sizeof text, "(real *out%s)\n{\n    *out += %s(%s);\n}", declared, name, passed);
    return sg_record_text(call, text, arrays, mode);
}

/* The random numbers continue the graph's sequence. */
static bool export_random(sg_call call, const sg_array *out, const sg_draw *draw)
{
    sg_program *p = sg_program_of(call);
    sg_array *fields = p->random_fields,
             y = sg_reshaped(out, &SG_SHAPE(sg_shape_count(&out->shape)));
    for (int i = 0; i < 2 && !fields[i].data; i++) {
        sg_array first = sg_row_major(&p->random_state[i], SG_I64, &SG_SCALAR);
        if (!sg_persistent_array(call, &fields[i], SG_FIELD, &first, "random"))
            return false;
        snprintf(sg_buffer_of(p, &fields[i])->name, 16, "%s", i ? "random_count" : "random_key");
    }
    const sg_array *shift = SG_NUMBER_OF(SG_F64, draw->shift),
                   *scale = SG_NUMBER_OF(SG_F64, draw->scale);
    return draw->normal ? sg_record(call, "draw_normal",
                                    SG_ARRAYS(&y, &fields[1], &fields[0], shift, scale), SG_WRITE)
                        : sg_record(call, "draw_uniform",
                                    SG_ARRAYS(&y, &fields[1], &fields[0],
                                              WHOLE(y.dtype == SG_F32 ? 24 : 53), shift, scale),
                                    SG_WRITE);
}

/* x as (outer, inner, length). */
static sg_array reduced_axis_last(const sg_array *x, sg_split split)
{
    sg_array view = sg_reshaped(x, &SG_SHAPE(split.outer, split.length, split.inner));
    return sg_matrix_transposed(&view);
}

static bool export_sum(sg_call call, const sg_array *out, const sg_array *x, sg_split split,
                       double divisor, sg_mode mode)
{
    sg_array y = sg_reshaped(out, &SG_SHAPE(split.outer, split.inner)),
             terms = reduced_axis_last(x, split);
    if (split.length == 1)
        terms = sg_selected(&terms, 2, 0);
    const sg_array *number = SG_NUMBER_OF(x->dtype, divisor);
    return split.length == 1 ? sg_map_binary(call, &y, SG_RULE_div, &terms, number, mode)
                             : sg_record(call, split.length > 256 ? "long_sum" : "short_sum",
                                         SG_ARRAYS(&y, &terms, number), mode);
}

/* A result that the op has not asked for goes to scratch memory. */
static bool wanted_or_scratch(sg_call call, sg_array *out, const sg_array *wanted, sg_dtype type,
                              const sg_shape *shape)
{
    if (wanted)
        *out = sg_reshaped(wanted, shape);
    return wanted || sg_scratch(call, out, type, shape);
}

static bool export_max(sg_call call, const sg_array *largest, const sg_array *argmax,
                       const sg_array *x, sg_split split)
{
    sg_shape shape = SG_SHAPE(split.outer, split.inner);
    sg_array y, index, terms = reduced_axis_last(x, split);
    return wanted_or_scratch(call, &y, largest, x->dtype, &shape) &&
           wanted_or_scratch(call, &index, argmax, SG_I64, &shape) &&
           sg_record(call, "first_largest", SG_ARRAYS(&y, &index, &terms), SG_WRITE);
}

/* A product is fastest if it reads the rows of b in order, but a layer's weight is stored as the
 * transpose of b. So a weight that nothing else uses is stored the other way round. */
static bool store_by_rows(sg_call call, sg_array *b)
{
    sg_program *p = sg_program_of(call);
    sg_export_buffer *weight = sg_buffer_of(p, b);
    sg_array stored = sg_matrix_transposed(b), copy = sg_row_major(NULL, b->dtype, &b->shape);
    if (p->trains || weight->storage != SG_CONSTANT || (weight->is_read && !weight->transposed) ||
        b->shape.rank != 2 || !sg_same_shape(&stored.shape, &weight->shape) ||
        !sg_is_contiguous(&stored))
        return true;
    if (!weight->transposed) {
        sg_array on_host = sg_row_major(weight->contents, b->dtype, &weight->shape);
        on_host = sg_matrix_transposed(&on_host);
        if (!(copy.data = sg_program_alloc(p, sg_bytes_in(b))) ||
            !sg_copy(call, &copy, &on_host, SG_WRITE) ||
            !sg_persistent_array(call, b, SG_CONSTANT, &copy, weight->name))
            return false;
        weight->transposed = sg_buffer_of(p, b);
        weight->transposed->label = weight->label;
        snprintf(weight->transposed->name, sizeof weight->name, "%.32s_transposed", weight->name);
    }
    *b = sg_reshaped(b, &copy.shape);
    b->data = (void *)weight->transposed->address; /* NOLINT(performance-no-int-to-ptr) */
    return true;
}

/* Splits the last axis into parts of `size` elements. An axis that is broadcast stays so. */
static sg_array in_parts(const sg_array *x, int64_t size)
{
    if (x->shape.rank == 0)
        return *x;
    sg_array view = sg_unsqueezed(x, x->shape.rank);
    int last = view.shape.rank - 1;
    bool is_broadcast = view.shape.dim[last - 1] == 1;
    view.stride[last] = is_broadcast ? 0 : view.stride[last - 1];
    view.shape.dim[last] = size;
    view.shape.dim[last - 1] /= is_broadcast ? 1 : size;
    view.stride[last - 1] *= size;
    return view;
}

/* The columns go in blocks, because the sums of one block are an array on the stack. */
static bool product_by_rows(sg_call call, const sg_array *const arrays[4], sg_mode mode)
{
    enum { MOST_BYTES = 1024 };
    const sg_array *out = arrays[0];
    int64_t columns = sg_size_from_end(&out->shape, 1),
            block = MOST_BYTES / (int64_t)sg_dtype_size(out->dtype);
    block = sg_smaller(block, columns);
    while (columns % block != 0)
        block -= block > 4 && block % 4 == 0 && columns % 4 == 0 ? 4 : 1;
    sg_array y = in_parts(out, block), start = in_parts(arrays[3], block),
             b = in_parts(arrays[2], block);
    sg_array a = sg_unsqueezed(arrays[1], arrays[1]->shape.rank - 1);
    b = sg_transposed(&b, b.shape.rank - 3, b.shape.rank - 2);
    b = sg_unsqueezed(&b, b.shape.rank - 3);
    if (sg_size_from_end(&a.shape, 1) % 4 != 0)
        return sg_record(call, "product_by_rows", SG_ARRAYS(&y, &a, &b, &start), mode);
    a = in_parts(&a, 4);
    b = sg_matrix_transposed(&b);
    b = in_parts(&b, 4);
    b = sg_transposed(&b, b.shape.rank - 3, b.shape.rank - 2);
    b = sg_matrix_transposed(&b);
    return sg_record(call, "product_by_four_rows", SG_ARRAYS(&y, &a, &b, &start), mode);
}

/* out = a b + start */
static bool export_product(sg_call call, const sg_array *out, const sg_array *left, sg_array right,
                           const sg_array *start, sg_mode mode)
{
    int64_t columns = sg_size_from_end(&out->shape, 1), inner = sg_size_from_end(&left->shape, 1);
    if (inner == 1)
        return sg_record(call, "outer_product", SG_ARRAYS(out, left, &right, start), mode);
    bool has_room = out->shape.rank + 3 <= SG_MAX_RANK && inner > 0;
    if (!check_rank(call, out) || (has_room && columns >= 4 && !store_by_rows(call, &right)))
        return false;
    if (has_room && columns >= 4 && right.stride[right.shape.rank - 1] == 1)
        return product_by_rows(call, SG_ARRAYS(out, left, &right, start), mode);
    sg_array a = sg_unsqueezed(left, left->shape.rank - 1), b = sg_matrix_transposed(&right);
    b = sg_unsqueezed(&b, b.shape.rank - 2);
    if (!has_room || inner % 8 != 0)
        return sg_record(call, "product_by_element", SG_ARRAYS(out, &a, &b, start), mode);
    a = in_parts(&a, 8);
    b = in_parts(&b, 8);
    return sg_record(call, "product_by_lanes", SG_ARRAYS(out, &a, &b, start), mode);
}

static bool export_matmul(sg_call call, const sg_array *out, const sg_array *a, const sg_array *b,
                          sg_mode mode)
{
    return export_product(call, out, a, *b, SG_NUMBER_OF(out->dtype, 0), mode);
}

static bool export_affine(sg_call call, const sg_array *out, const sg_array *a, const sg_array *b,
                          const sg_array *bias)
{
    return export_product(call, out, a, *b, bias, SG_WRITE);
}

static bool export_triangular_matmul(sg_call call, const sg_array *out, const sg_array *a,
                                     const sg_array *b, bool upper)
{
    return sg_record(call, "triangular_product", SG_ARRAYS(out, a, b, WHOLE(upper)), SG_WRITE);
}

static bool export_softmax(sg_call call, const sg_array *y, const sg_array *x, bool take_log)
{
    if (!take_log || sg_shape_count(&x->shape) == 0)
        return sg_record(call, "softmax", SG_ARRAYS(y, x), SG_WRITE);
    sg_shape rows = sg_without_axis(x->shape, x->shape.rank - 1);
    sg_array largest, rest;
    return sg_scratch(call, &largest, x->dtype, &rows) &&
           sg_scratch(call, &rest, x->dtype, &rows) &&
           sg_record(call, "sum_of_exps", SG_ARRAYS(&largest, &rest, x), SG_WRITE) &&
           sg_record(call, "log_softmax", SG_ARRAYS(y, x, &largest, &rest), SG_WRITE);
}

static bool export_softmax_grad(sg_call call, const sg_array *dx, const sg_array *y,
                                const sg_array *dy, bool take_log, sg_mode mode)
{
    return sg_record(call, take_log ? "log_softmax_grad" : "softmax_grad", SG_ARRAYS(dx, y, dy),
                     mode);
}

static bool export_cross_entropy(sg_call call, const sg_array *loss,
                                 const sg_cross_entropy_saved *s)
{
    static const char mean[] =
        "(real *loss, const int64_t *counted)\n{\n    *loss /= (real)(int32_t)*counted;\n}";
    if (sg_size_from_end(&s->logits.shape, 1) == 0)
        return sg_refuse_export(sg_program_of(call), call, "it has no classes");
    return export_fill(call, loss, 0) && export_fill(call, &s->counted, 0) &&
           sg_record(call, "sum_of_exps", SG_ARRAYS(&s->maxima, &s->rests, &s->logits), SG_WRITE) &&
           sg_record(call, "add_row_loss",
                     SG_ARRAYS(loss, &s->counted, &s->logits, &s->labels, &s->maxima, &s->rests),
                     SG_ADD) &&
           sg_record_text(call, mean, SG_ARRAYS(loss, &s->counted), SG_ADD);
}

static bool export_cross_entropy_grad(sg_call call, const sg_array *dx,
                                      const sg_cross_entropy_saved *s, const sg_array *dy,
                                      sg_mode mode)
{
    return sg_record(call, "cross_entropy_grad",
                     SG_ARRAYS(dx, &s->logits, &s->labels, &s->maxima, &s->rests, &s->counted, dy),
                     mode);
}

/* For each id, the elements of x that it chooses from. They are along a new last axis. */
static sg_array choices_of(const sg_array *x, int axis, const sg_array *ids)
{
    sg_array view = sg_unsqueezed(x, x->shape.rank);
    view = sg_transposed(&view, axis, x->shape.rank);
    for (int i = 0; i < ids->shape.rank; i++)
        view.shape.dim[i] = i == axis ? 1 : ids->shape.dim[i];
    return view;
}

static bool export_gather(sg_call call, const sg_array *out, const sg_array *x, int axis,
                          const sg_array *ids)
{
    if (!check_rank(call, x))
        return false;
    sg_array choices = choices_of(x, axis, ids);
    return sg_record(call, "gather", SG_ARRAYS(out, &choices, ids), SG_WRITE);
}

static bool export_scatter_add(sg_call call, const sg_array *dx, const sg_array *dy, int axis,
                               const sg_array *ids)
{
    if (!check_rank(call, dx))
        return false;
    sg_array choices = choices_of(dx, axis, ids);
    return sg_record(call, "scatter_add", SG_ARRAYS(&choices, dy, ids), SG_ADD);
}

/* An embedding is a gather from the transposed table. This gives its ids a last axis of size 1. */
static sg_array as_column(const sg_array *ids)
{
    return sg_unsqueezed(ids, ids->shape.rank);
}

static bool export_lookup(sg_call call, const sg_array *out, const sg_array *table,
                          const sg_array *ids)
{
    sg_array choices = sg_matrix_transposed(table), column = as_column(ids);
    return sg_record(call, "gather", SG_ARRAYS(out, &choices, &column), SG_WRITE);
}

static bool export_lookup_grad(sg_call call, const sg_array *dtable, const sg_array *dy,
                               const sg_array *ids)
{
    sg_array choices = sg_matrix_transposed(dtable), column = as_column(ids);
    return sg_record(call, "scatter_add", SG_ARRAYS(&choices, dy, &column), SG_ADD);
}

static bool export_convolve(sg_call call, const sg_array *const arrays[3], int wanted,
                            const sg_windows *w, const sg_array *bias, sg_mode mode)
{
    static const char *const names[] = {"convolve_image", "convolve_weight", "convolve_features"};
    const sg_window_axis *r = &w->rows, *c = &w->columns;
    const int64_t *n = arrays[2]->shape.dim, in = arrays[1]->shape.dim[2] / (r->size * c->size);
    sg_array image = sg_reshaped(arrays[0], &SG_SHAPE(n[0], n[1], in, r->length, c->length)),
             weight = sg_reshaped(arrays[1], &SG_SHAPE(n[1], n[2], in, r->size, c->size)),
             features = sg_reshaped(arrays[2], &SG_SHAPE(n[0], n[1], n[2], r->count, c->count));
    return (bias ? sg_copy(call, arrays[2], bias, SG_WRITE)
                 : sg_zero_if_writing(call, arrays[wanted], mode)) &&
           sg_record(call, names[wanted],
                     SG_ARRAYS(&image, &weight, &features, WHOLE(r->stride), WHOLE(r->dilation),
                               WHOLE(r->padding), WHOLE(c->stride), WHOLE(c->dilation),
                               WHOLE(c->padding)),
                     SG_ADD);
}

static sg_array image_planes(const sg_array *x, const sg_windows *w)
{
    return sg_reshaped(x, &SG_SHAPE(w->planes, w->rows.length, w->columns.length));
}

static sg_array pooled_planes(const sg_array *y, const sg_windows *w)
{
    return sg_reshaped(y, &SG_SHAPE(w->planes, w->rows.count, w->columns.count));
}

#define WINDOW(axis) WHOLE((axis).stride), WHOLE((axis).size), WHOLE((axis).padding)

static bool export_pool(sg_call call, const sg_array *y, const sg_array *argmax, const sg_array *x,
                        const sg_windows *w)
{
    sg_array out = pooled_planes(y, w), in = image_planes(x, w),
             best = pooled_planes(argmax ? argmax : y, w);
    return argmax ? sg_record(call, "max_pool",
                              SG_ARRAYS(&out, &in, &best, WINDOW(w->rows), WINDOW(w->columns)),
                              SG_WRITE)
                  : sg_record(call, "avg_pool",
                              SG_ARRAYS(&out, &in, WINDOW(w->rows), WINDOW(w->columns)), SG_WRITE);
}

static bool export_pool_grad(sg_call call, const sg_array *dx, const sg_array *dy,
                             const sg_array *argmax, const sg_windows *w, sg_mode mode)
{
    const sg_window_axis *r = &w->rows, *c = &w->columns;
    sg_array out = image_planes(dx, w), in = pooled_planes(dy, w),
             best = pooled_planes(argmax ? argmax : dy, w);
    if (!sg_zero_if_writing(call, dx, mode))
        return false;
    if (!argmax)
        return sg_record(call, "avg_pool_grad", SG_ARRAYS(&out, &in, WINDOW(*r), WINDOW(*c)),
                         SG_ADD);
    out = sg_reshaped(dx, &SG_SHAPE(w->planes, r->length * c->length));
    return sg_record(call, "max_pool_grad",
                     SG_ARRAYS(&out, &in, &best, WHOLE(r->stride), WHOLE(r->padding),
                               WHOLE(c->stride), WHOLE(c->padding), WHOLE(c->length)),
                     SG_ADD);
}

static bool export_normalize(sg_call call, const sg_norm_saved *s, double eps, const sg_array *x,
                             const sg_array *y, const sg_array *weight, const sg_array *bias)
{
    sg_shape row = SG_SHAPE(s->z.shape.dim[1]);
    sg_array rows = sg_reshaped(x, &s->z.shape);
    if (!sg_record(call, "normalize",
                   SG_ARRAYS(&s->z, &s->means, &s->variances, &rows, SG_NUMBER_OF(SG_F64, eps)),
                   SG_WRITE))
        return false;
    if (!weight)
        return true;
    sg_array out = sg_reshaped(y, &s->z.shape), w = sg_reshaped(weight, &row),
             b = sg_reshaped(bias ? bias : weight, &row);
    return sg_map_binary(call, &out, SG_RULE_mul, &s->z, &w, SG_WRITE) &&
           (!bias || export_copy(call, &out, &b, SG_ADD));
}

static bool export_normalize_grad(sg_call call, const sg_array *dx, const sg_norm_saved *s,
                                  double eps, const sg_array *dy, const sg_array *weight,
                                  const sg_array *start)
{
    sg_array out = sg_reshaped(dx, &s->z.shape), in = sg_reshaped(dy, &s->z.shape);
    const sg_array *one = SG_NUMBER_OF(dx->dtype, 1);
    sg_array w = weight ? sg_reshaped(weight, &SG_SHAPE(s->z.shape.dim[1])) : *one;
    return sg_record(call, "normalize_grad",
                     SG_ARRAYS(&out, &s->z, &s->variances, &in, &w, SG_NUMBER_OF(SG_F64, eps)),
                     start ? SG_ADD : SG_WRITE); /* export shares no gradients, so start is dx */
}

/* Only batch norm calls this, with plain SGD. passes.c records the user's optimizer. */
static bool export_optimizer_step(sg_call call, const sg_optimizer_rule *rule,
                                  const sg_param_update *updates, int64_t count)
{
    for (const sg_param_update *u = updates; u < updates + count; u++) {
        sg_array param = sg_row_major(u->data, u->dtype, &SG_SHAPE(u->count)),
                 grad = sg_row_major(u->grad, u->dtype, &param.shape);
        param.home_ = grad.home_ = call.graph->device;
        if (!sg_record(call, "sgd",
                       SG_ARRAYS(&param, &grad, SG_NUMBER_OF(u->dtype, rule->lr),
                                 SG_NUMBER_OF(u->dtype, rule->weight_decay)),
                       SG_ADD))
            return false;
    }
    return true;
}

static bool export_keep_top(sg_call call, const sg_array *logits, int64_t k, double p,
                            double temperature)
{
    return sg_record(
        call, "keep_top",
        SG_ARRAYS(logits, WHOLE(k), SG_NUMBER_OF(SG_F64, p), SG_NUMBER_OF(SG_F64, temperature)),
        SG_WRITE);
}

static int64_t smallest_tile(int64_t bytes_each)
{
    (void)bytes_each;
    return 1;
}

const sg_kernels sg_export_kernels = {
    .fill = export_fill,
    .copy = export_copy,
    .random = export_random,
    .map = export_map,
    .sum = export_sum,
    .max = export_max,
    .matmul = export_matmul,
    .softmax = export_softmax,
    .softmax_grad = export_softmax_grad,
    .cross_entropy = export_cross_entropy,
    .gather = export_gather,
    .cross_entropy_grad = export_cross_entropy_grad,
    .scatter_add = export_scatter_add,
    .where = export_where,
    .optimizer_step = export_optimizer_step,
    .tile_size = smallest_tile,
    .pool = export_pool,
    .pool_grad = export_pool_grad,
    .normalize = export_normalize,
    .normalize_grad = export_normalize_grad,
    .lookup = export_lookup,
    .lookup_grad = export_lookup_grad,
    .affine = export_affine,
    .triangular_matmul = export_triangular_matmul,
    .most_direct_weights = INT64_MAX,
    .convolve = export_convolve,
    .keep_top = export_keep_top,
};
