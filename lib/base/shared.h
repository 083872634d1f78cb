/* Two things that only the compiler needs to know. */
#ifndef SG_BASE_SHARED_H
#define SG_BASE_SHARED_H

/* Marks a small function that is compiled both as C and, for the GPU, as CUDA C++. */
#ifdef __CUDACC__
#define SG_SHARED static inline __host__ __device__
#else
#define SG_SHARED static inline
#endif

/* Asks the CPU to load two cache lines, 4 KB after a node. The sort meets nodes roughly in the
 * order in which they lie in memory, and would otherwise spend most of its time waiting for them.
 */
#define SG_PREFETCH_AFTER(node) \
    (__builtin_prefetch((char *)(node) + 4096), __builtin_prefetch((char *)(node) + 4096 + 64))

#endif
