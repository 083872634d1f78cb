/* The CUDA back end, lib/gpu/, is a module that is loaded when a program first asks for a GPU.
 * Loading cuBLAS is slow, and a program that uses only the CPU should not wait for it or depend on
 * it. The library and the module call each other only through sg_library and sg_gpu_module. */
#ifndef SG_KERNELS_GPU_MODULE_H
#define SG_KERNELS_GPU_MODULE_H

#include "kernels/kernels.h"

typedef struct sg_gpu sg_gpu; /* the state that one graph keeps for one GPU */

typedef struct sg_library {
    void (*report)(sg_call call, const char *format, ...) __attribute__((format(printf, 2, 3)));
    void (*report_bad_index)(const sg_bad_index *bad);
    sg_gpu *(*gpu_of)(sg_call call);
    bool (*allows_tf32)(sg_call call);
    bool (*scratch)(sg_call call, sg_array *out, sg_dtype type, const sg_shape *shape);
} sg_library;

/* For the tests: how work has been sent to the GPU so far. */
typedef struct sg_gpu_stats {
    int64_t lists, graphs;   /* job lists, and how many of them ran as a CUDA graph */
    const char *graph_error; /* why a CUDA graph last failed to build or launch, or NULL */
} sg_gpu_stats;

typedef struct sg_gpu_module {
    /* The version of stepgrad. It must stay the first field, so that a mismatch can be detected. */
    const char *version;

    int (*start)(const sg_library *library, sg_text *problem); /* returns the number of GPUs */
    sg_text (*describe)(int gpu_id);
    sg_gpu *(*open)(sg_call call, int gpu_id);
    void (*close)(sg_gpu *gpu);

    void *(*allocate_memory)(void *gpu, size_t size);
    void (*free_memory)(void *gpu, void *memory);

    /* upload returns immediately, and the caller may then reuse `from`. download waits for all
     * earlier work, and reports any error in it. */
    bool (*upload)(sg_call call, void *to, const void *from, size_t size);
    bool (*download)(sg_call call, void *to, const void *from, size_t size);

    const sg_kernels *kernels;
    sg_gpu_stats (*stats)(const sg_gpu *gpu);
} sg_gpu_module;

/* Returns the module if it finds a GPU. Otherwise returns NULL, and *problem says what is
 * missing. */
const sg_gpu_module *sg_find_gpus(const char **problem);

#endif
