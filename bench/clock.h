#ifndef BENCH_CLOCK_H
#define BENCH_CLOCK_H

#include <math.h>
#include <time.h>

/* The current time, in seconds. */
static inline double now(void)
{
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Does some work `count` times, and returns the mean time in seconds. */
typedef double timed_work(void *data, int count);

/* The best of seven rounds of about 0.2 seconds each. PyTorch is timed in the same way. */
static inline double best_time(timed_work *work, void *data)
{
    work(data, 5);
    int count = (int)fmax(3, 0.2 / work(data, 3));
    double best = INFINITY;
    for (int round = 0; round < 7; round++)
        best = fmin(best, work(data, count));
    return best;
}

#endif
