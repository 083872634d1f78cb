/* Counts of the calls that the emulator has received. With them, a test can check things that a
 * real GPU does not report. */
#ifndef EMULATED_COUNTS_H
#define EMULATED_COUNTS_H

struct emulated_counts {
    long launches;    /* kernel launches, without matrix products */
    long products;    /* calls of cuBLAS */
    long copies;      /* to the GPU, from it, or within it */
    long graphs;      /* launches of CUDA graphs; their contents count once, at capture */
    long waits;       /* times that the host waited for a stream */
    long allocations; /* of GPU memory or pinned memory */
    long live;        /* allocations, streams, events and graphs that are not yet freed */
};

#ifdef __cplusplus
extern "C" __attribute__((visibility("default"))) emulated_counts emulated_so_far;

/* A test may put the name of a call here, and the next such call fails. */
extern "C" __attribute__((visibility("default"))) const char *emulated_to_fail;
#endif

#endif
