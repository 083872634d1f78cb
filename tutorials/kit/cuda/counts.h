/* What the emulation has been asked for so far. A test can see by these what a card would hide. */
#ifndef EMULATED_COUNTS_H
#define EMULATED_COUNTS_H

struct emulated_counts {
    long launches;    /* of kernels, products apart */
    long waits;       /* of the host, until a stream was empty */
    long allocations; /* on the card, or pinned */
    long live;        /* allocations, streams and events that have not been given back */
};

#ifdef __cplusplus
extern "C" __attribute__((visibility("default"))) emulated_counts emulated_so_far;
#endif

#endif
