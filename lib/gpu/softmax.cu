/* Softmax and cross-entropy, with one block for each row. On a GPU these are limited by memory
 * bandwidth and not by arithmetic. So the loss reads the logits only once in forward, and backward
 * has one read and one write. */
#include "gpu/reduce.cuh"

template <class real> struct row_summary {
    real maximum, total; /* the largest x, and the sum of exp(x - maximum) */
};

/* Online softmax finds the maximum and the sum in one pass. A thread sums relative to the largest
 * number that it has seen so far. When it sees a larger one, it rescales its sum to match. */
template <class real> static __device__ row_summary<real> summarize(const real *row, int64_t width)
{
    real maximum = -INFINITY;
    double total = 0;
    for (int64_t first = threadIdx.x; first < width; first = unrolled_index(first, UNROLL)) {
        real x[UNROLL], before = maximum, sum = 0;
        load_unrolled<real>(x, row, first, width, -INFINITY);
        for (real each : x)
            maximum = fmax(maximum, each);
        for (real each : x)
            sum += shifted_exp(each, maximum);
        total = total * shifted_exp(before, maximum) + sum;
    }
    real overall = block_reduce(maximum, [](real a, real b) { return fmax(a, b); });
    return {overall, (real)block_sum(total * shifted_exp(maximum, overall))};
}

template <class real> struct row_logs {
    real rest, log_total; /* total - 1, and log(total) */
};

/* In a confident row the total has lost the digits of the rest, so the rest is added up again
 * without the 1. All threads have the same summary, so they all take the same branch. */
template <class real>
static __device__ row_logs<real> take_logs(row_summary<real> s, const real *row, int64_t width)
{
    if (!(s.total >= 1 && s.total - 1 < SG_CONFIDENT))
        return {s.total - 1, log(s.total)};
    real rest = (real)row_sum(
        width, [&](int64_t i) { return row[i] < s.maximum ? exp(row[i] - s.maximum) : 0; });
    return {rest, log1p(rest)};
}

template <class real>
static __global__ void softmax(int64_t rows, int64_t width, real *y, const real *x, bool take_log)
{
    for (int64_t r = blockIdx.x; r < rows; r += gridDim.x) {
        row_summary<real> s = summarize(x + r * width, width);
        real log_total = take_log ? take_logs(s, x + r * width, width).log_total : 0;
        for (int64_t i = r * width + threadIdx.x; i < (r + 1) * width; i += blockDim.x)
            y[i] = take_log ? (x[i] - s.maximum) - log_total : exp(x[i] - s.maximum) / s.total;
    }
}

/* For the likely class of a confident row, exp(y) is nearly 1, so it is written as 1 + expm1(y). */
template <class real> static __device__ real log_softmax_grad(real y, real dy, double sum)
{
    return y > -SG_CONFIDENT ? (real)((dy - sum) - expm1(y) * sum) : dy - exp(y) * (real)sum;
}

/* y = p:  dx = p (dy - sum(p dy))        y = log(p):  dx = dy - p sum(dy) */
template <class real>
static __global__ void softmax_grad(int64_t rows, int64_t width, real *dx, const real *y,
                                    const real *dy, bool take_log, sg_mode mode)
{
    for (int64_t r = blockIdx.x; r < rows; r += gridDim.x) {
        int64_t first = r * width;
        double sum = row_sum(width, [&](int64_t i) {
            return take_log ? dy[first + i] : y[first + i] * dy[first + i];
        });
        for (int64_t i = first + threadIdx.x; i < first + width; i += blockDim.x)
            store(dx + i,
                  take_log ? log_softmax_grad(y[i], dy[i], sum) : y[i] * (dy[i] - (real)sum), mode);
    }
}

/* What turns the losses of the rows into their mean. */
template <class real> struct mean_job {
    real *loss;
    int64_t *counted;
    double *losses;
    const int64_t *labels;
    int64_t rows;
    const sg_bad_index *about;
    sg_bad_index *bad;

    __device__ void run() const /* in one block */
    {
        int64_t n = check_indices(labels, rows, *about, bad);
        double sum = row_sum(rows, [&](int64_t r) { return losses[r]; });
        if (threadIdx.x == 0) {
            *counted = n;
            *loss = (real)(sum / (double)n);
        }
    }
};

template <class real> static __global__ void mean_loss(mean_job<real> mean)
{
    mean.run();
}

/* loss = -log(softmax(x)[label]) = (maximum - x[label]) + log(total)
 * With a counter, the block that finishes last also takes the mean. */
template <class real>
static __global__ void row_losses(int64_t rows, int64_t width, real *maxima, real *rests,
                                  const real *x, mean_job<real> mean, unsigned *counter)
{
    for (int64_t r = blockIdx.x; r < rows; r += gridDim.x) {
        row_summary<real> s = summarize(x + r * width, width);
        row_logs<real> logs = take_logs(s, x + r * width, width);
        if (threadIdx.x != 0)
            continue;
        maxima[r] = s.maximum;
        rests[r] = logs.rest;
        int64_t label = mean.labels[r];
        mean.losses[r] = label >= 0 && label < width
                             ? ((double)s.maximum - x[r * width + label]) + logs.log_total
                             : 0;
    }
    if (counter && is_last_block(counter, gridDim.x))
        mean.run();
}

/* dx = dy / n * (softmax(x) - one_hot(label)) */
template <class real>
static __global__ void loss_grad(int64_t rows, int64_t width, real *dx, const real *x,
                                 const real *maxima, const real *rests, const int64_t *labels,
                                 const int64_t *counted, const real *dy, sg_mode mode)
{
    real scale = *dy / (real)*counted;
    for (int64_t r = blockIdx.x; r < rows; r += gridDim.x) {
        int64_t label = labels[r];
        real maximum = maxima[r], rest = rests[r], total = 1 + rest, factor = scale / total;
        for (int64_t first = threadIdx.x; first < width; first = unrolled_index(first, UNROLL)) {
            real logits[UNROLL];
            load_unrolled<real>(logits, x + r * width, first, width, 0);
            for (int k = 0; k < UNROLL; k++) {
                int64_t i = unrolled_index(first, k);
                real e = exp(logits[k] - maximum);
                real grad = (i != label ? e : e == 1 ? -rest : e - total) * factor;
                if (i < width)
                    store(dx + r * width + i, label == SG_IGNORE ? 0 : grad, mode);
            }
        }
    }
}

bool gpu_softmax(sg_call call, const sg_array *y, const sg_array *x, bool take_log)
{
    return with_real(x->dtype, [&](auto zero) {
        return each_row(call, softmax<decltype(zero)>, x->shape, data_of(y, zero), data_of(x, zero),
                        take_log);
    });
}

bool gpu_softmax_grad(sg_call call, const sg_array *dx, const sg_array *y, const sg_array *dy,
                      bool take_log, sg_mode mode)
{
    return with_real(y->dtype, [&](auto zero) {
        return each_row(call, softmax_grad<decltype(zero)>, y->shape, data_of(dx, zero),
                        data_of(y, zero), data_of(dy, zero), take_log, mode);
    });
}

/* The blocks of short rows are small, so the mean of very many rows gets a launch of its own. */
bool gpu_cross_entropy(sg_call call, const sg_array *loss, const sg_cross_entropy_saved *saved)
{
    enum { FEW_ROWS = 1024 };
    const sg_array *x = &saved->logits;
    const sg_gpu *gpu = library->gpu_of(call);
    int64_t rows = sg_shape_count(&saved->labels.shape);
    bool is_one_launch = rows > 0 && rows <= FEW_ROWS;
    sg_array losses;
    if (!library->scratch(call, &losses, SG_F64, &saved->labels.shape))
        return false;
    return with_real(x->dtype, [&](auto zero) {
        typedef decltype(zero) real;
        mean_job<real> mean = {data_of(loss, zero),
                               data_of(&saved->counted, int64_t{}),
                               data_of(&losses, 0.0),
                               data_of(&saved->labels, int64_t{}),
                               rows,
                               nullptr,
                               gpu->bad};
        auto stage_check = [&] {
            mean.about = stage_index_check({call, true, x->shape.rank - 1, x->shape, 1, 0, 0});
            return mean.about != nullptr;
        };
        auto launch_rows = [&](unsigned *counter) {
            return each_row(call, row_losses<real>, x->shape, data_of(&saved->maxima, zero),
                            data_of(&saved->rests, zero), data_of(x, zero), mean, counter);
        };
        if (is_one_launch)
            return stage_check() && launch_rows(gpu->counters);
        return launch_rows(nullptr) && stage_check() &&
               launch(call, mean_loss<real>, 1, BLOCK, mean);
    });
}

bool gpu_cross_entropy_grad(sg_call call, const sg_array *dx, const sg_cross_entropy_saved *saved,
                            const sg_array *dy, sg_mode mode)
{
    return with_real(dx->dtype, [&](auto zero) {
        return each_row(call, loss_grad<decltype(zero)>, dx->shape, data_of(dx, zero),
                        data_of(&saved->logits, zero), data_of(&saved->maxima, zero),
                        data_of(&saved->rests, zero), data_of(&saved->labels, int64_t{}),
                        data_of(&saved->counted, int64_t{}), data_of(dy, zero), mode);
    });
}
