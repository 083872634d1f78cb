/* Reduces each of many lines of numbers to one result, such as its sum. The threads merge partial
 * results, called states. States can be merged in any grouping, so many threads can take part.
 *
 * A block works on a group of lines. A few long lines would leave most of the GPU idle, so they are
 * also divided into segments, each with a block of its own. The block that finishes last merges the
 * states of the segments, always in the same order. */
#ifndef SG_GPU_REDUCE_CUH
#define SG_GPU_REDUCE_CUH

#include "gpu/block.cuh"

/* The state of a sum. It is a double, since a float32 total stops growing at 2^24. */
struct total {
    double sum;

    static constexpr float nothing = 0;
    static __device__ total none()
    {
        return {0};
    }
    static __device__ total merge(total a, total b)
    {
        return {a.sum + b.sum};
    }

    /* Most GPUs are 32 or 64 times slower in float64. So a few floats are added as floats, and
     * Knuth's two-sum collects what rounding has lost. That fails only at an infinity or a NaN. */
    template <class T>
    static __device__ total of(const T (&terms)[UNROLL], int64_t /* first */, int64_t /* step */)
    {
        if constexpr (std::is_same_v<T, float>) {
            float sum = 0, lost = 0;
            for (float term : terms) {
                float next = sum + term, added = next - sum;
                lost += (sum - (next - added)) + (term - added);
                sum = next;
            }
            if (isfinite(lost))
                return {(double)sum + lost};
        }
        double sum = 0;
        for (T term : terms)
            sum += term;
        return {sum};
    }
};

/* One thread's part of a line: term(first), term(first + step), and so on, up to `end`. */
template <class State, class Term>
__device__ State merge_terms(Term term, int64_t first, int64_t step, int64_t end)
{
    State state = State::none();
    for (; first < end; first += UNROLL * step) {
        decltype(term(first)) terms[UNROLL];
        for (int k = 0; k < UNROLL; k++)
            terms[k] = first + k * step < end ? term(first + k * step) : State::nothing;
        state = State::merge(state, State::of(terms, first, step));
    }
    return state;
}

/* The sum of term(i) over a row, for every thread of the block. */
template <class Term> __device__ double row_sum(int64_t width, Term term)
{
    return block_sum(merge_terms<total>(term, threadIdx.x, blockDim.x, width).sum);
}

struct line_plan {
    int64_t lines, length;
    int64_t
        across; /* the lines in a group: a power of two. Adjacent threads take adjacent lines. */
    int64_t groups, segments;
    void *states;       /* (segments, lines), if there are several segments */
    unsigned *counters; /* for is_last_block, one for each group */
};

/* Memory is fastest if adjacent threads read adjacent numbers. So `are_columns` says whether the
 * neighbours of a number are in the next lines, or in its own. Plans that run in the same launch
 * need different slots. */
template <class State>
bool plan_lines(sg_call call, line_plan *p, int64_t lines, int64_t length, bool are_columns,
                int64_t slot = 0)
{
    const sg_gpu *gpu = library->gpu_of(call);
    int64_t threads = 1, most = BLOCK; /* for each line */
    while (are_columns && most * lines > BLOCK && most > BLOCK / WARP)
        most /= 2;
    while (threads < most && threads * UNROLL < length)
        threads *= 2;
    *p = {lines,
          length,
          BLOCK / threads,
          divide_up(lines, BLOCK / threads),
          1,
          nullptr,
          gpu->counters + slot * COUNTERS_EACH};
    if (p->groups == 0 || p->groups > COUNTERS_EACH)
        return true;
    int64_t segments = sg_smaller(length / (threads * 2 * UNROLL),
                                  sg_smaller(gpu->max_blocks / p->groups, threads * 4 * UNROLL));
    if (segments < 2)
        return true;
    sg_array scratch;
    sg_shape shape = {3, {segments, lines, sizeof(State)}};
    if (!library->scratch(call, &scratch, SG_U8, &shape))
        return false;
    p->segments = segments;
    p->states = scratch.data;
    return true;
}

inline unsigned blocks_for_lines(sg_call call, const line_plan &p)
{
    return blocks_for(call, p.groups * p.segments, 1);
}

/* Merges the states of the threads that have the same line, into the first of those threads. */
template <class State> __device__ State merge_threads(State state, unsigned across)
{
    __shared__ State states[BLOCK];
    for (unsigned half = BLOCK / 2; half >= across; half /= 2) {
        if (threadIdx.x >= half && threadIdx.x < 2 * half)
            states[threadIdx.x] = state;
        __syncthreads();
        if (threadIdx.x < half)
            state = State::merge(state, states[threadIdx.x + half]);
    }
    if (across < BLOCK)
        __syncthreads(); /* every thread has read, so the next call may write */
    return state;
}

/* terms_of(line) gives a function from a position in that line to its number. put(line, state)
 * stores the result. The block must have BLOCK threads. */
template <class State, class Terms, class Put>
__device__ void reduce_lines(const line_plan &p, Terms terms_of, Put put)
{
    unsigned across = (unsigned)p.across, thread = threadIdx.x / across, threads = BLOCK / across;
    int64_t span = divide_up(p.length, p.segments);
    for (int64_t task = blockIdx.x; task < p.groups * p.segments; task += gridDim.x) {
        int64_t segment = quotient(task, p.groups), group = task - segment * p.groups;
        int64_t line = group * across + threadIdx.x % across;
        bool exists = line < p.lines;
        State state = State::none();
        if (exists)
            state = merge_terms<State>(terms_of(line), segment * span + thread, threads,
                                       sg_smaller(p.length, (segment + 1) * span));
        state = merge_threads(state, across);
        if (p.segments > 1) {
            State *states = static_cast<State *>(p.states);
            if (exists && thread == 0)
                states[segment * p.lines + line] = state;
            if (!is_last_block(p.counters + group, (unsigned)p.segments))
                continue;
            state = State::none();
            for (int64_t k = thread; exists && k < p.segments; k += threads)
                state = State::merge(state, states[k * p.lines + line]);
            state = merge_threads(state, across);
        }
        if (exists && thread == 0)
            put(line, state);
    }
}

#endif
