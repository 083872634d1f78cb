/* The CUDA back end, lib/gpu/, is a module that is opened when a GPU is first asked for. Loading
 * cuBLAS is slow, and a CPU program should neither wait for it nor need it. The module and the
 * library know each other only through these two tables. */
#ifndef SG_KERNELS_GPU_MODULE_H
#define SG_KERNELS_GPU_MODULE_H

#include "kernels/kernels.h"

typedef struct sg_gpu sg_gpu; /* one graph's use of one card */

typedef struct sg_library {
    void (*report)(sg_call call, const char *format, ...) __attribute__((format(printf, 2, 3)));
    void (*report_bad_index)(const sg_bad_index *bad);
    sg_gpu *(*gpu_of)(sg_call call);
    bool (*allows_tf32)(sg_call call);
    bool (*scratch)(sg_call call, sg_array *out, sg_dtype type, const sg_shape *shape);
} sg_library;

/* For the tests: how work has reached the card so far. */
typedef struct sg_gpu_tally {
    int64_t lists, graphs; /* lists of jobs, and how many of those went as a CUDA graph */
    const char *refusal;   /* why the last graph that could not be had was refused, or NULL */
} sg_gpu_tally;

typedef struct sg_gpu_module {
    const char *version; /* of stepgrad. It stays first, and a module of another is refused. */

    int (*start)(const sg_library *library, sg_text *problem); /* gives the number of cards */
    sg_text (*describe)(int card);
    sg_gpu *(*open)(sg_call call, int card);
    void (*close)(sg_gpu *gpu);

    void *(*allocate_memory)(void *gpu, size_t size);
    void (*free_memory)(void *gpu, void *memory);

    /* upload returns at once, and `from` is then free again. download waits for all earlier work,
     * and reports what has gone wrong in it. */
    bool (*upload)(sg_call call, void *to, const void *from, size_t size);
    bool (*download)(sg_call call, void *to, const void *from, size_t size);

    const sg_kernels *kernels;
    sg_gpu_tally (*tally)(const sg_gpu *gpu);
} sg_gpu_module;

/* The module, if it has found a card. If not, NULL, and *problem says what is missing. */
const sg_gpu_module *sg_find_gpus(const char **problem);

#endif
