/* The tools for CUDA lessons: a C++ compiler and the emulator, or nvcc. */
#ifndef CLI_COURSE_CUDA_H
#define CLI_COURSE_CUDA_H

#include "verdict.h"

typedef struct cuda_tools {
    words compiler; /* for .cu files, and for linking */
    const char *version;
    const char *language, *linking; /* flags */
    const char *instrumentation; /* extra flags that report each read and write to the emulator */
} cuda_tools;

/* If there is no C++ compiler, returns a message that says what to do. Otherwise returns NULL. */
const char *missing_cxx_advice(void);

/* Returns a builder with the CUDA tools if the lesson needs them, and otherwise b itself.
 * missing_cxx_advice() must be NULL. */
const builder *with_cuda(const builder *b, const lesson *l);

/* Returns a builder for the real GPU, or NULL if there is no GPU or no nvcc. */
const builder *gpu_builder(const builder *b);

/* Call this after a failure on the GPU. If even an empty kernel fails there, the student's code is
 * not the cause. It then says so, and returns true. */
bool explain_unusable_gpu(const builder *gpu);

/* Takes the emulator's verdict. If the code passed but nvcc refuses to build it, returns that
 * failure instead. This needs no GPU. The grader does not call it, because its marks must not
 * depend on what is installed. */
verdict confirm_with_nvcc(const builder *b, const lesson *l, const char *code, verdict emulated);

const char *where_kernels_run(const builder *b); /* a sentence for the student */
source emulator_source(const course *c);

#endif
