#ifndef BENCH_CLOCK_H
#define BENCH_CLOCK_H

#include <time.h>

/* In seconds. */
static inline double now(void)
{
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

#endif
