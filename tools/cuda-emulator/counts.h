/* What the emulation has been asked for so far. A test can see by these what a card would hide. */
#ifndef EMULATED_COUNTS_H
#define EMULATED_COUNTS_H

struct emulated_counts {
    long launches;    /* of kernels, products apart */
    long products;    /* calls of cuBLAS */
    long copies;      /* to the card, from it, or within it */
    long graphs;      /* launches of a CUDA graph. What is in it was counted at its capture. */
    long waits;       /* of the host, until a stream was empty */
    long allocations; /* on the card, or pinned */
    long live;        /* allocations, streams, events and graphs that have not been given back */
};

#ifdef __cplusplus
extern "C" __attribute__((visibility("default"))) emulated_counts emulated_so_far;

/* A test may put the name of a call here, and the next such call fails. */
extern "C" __attribute__((visibility("default"))) const char *emulated_to_fail;
#endif

#endif
