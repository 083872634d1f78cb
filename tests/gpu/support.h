/* For the tests that tests/gpu/suite.sh runs with STEPGRAD_DEVICE=cuda. */
#ifndef TESTS_GPU_SUPPORT_H
#define TESTS_GPU_SUPPORT_H

#include "support/harness.h"

#include <dlfcn.h>

#include "../../tools/cuda-emulator/counts.h"

static inline sg_graph *on_cpu(void)
{
    ck_assert_int_eq(sg_graph_device(g), SG_CUDA);
    sg_graph *cpu = sg_graph_new();
    ck_assert_int_eq(sg_graph_use(cpu, "cpu"), 0);
    return cpu;
}

static inline void assert_same_bits(sg_array got, sg_array expected)
{
    ck_assert(got.device == SG_CUDA && got.data != expected.data &&
              sg_count(got) == sg_count(expected));
    void *ours = raw_copy_of(got), *theirs = raw_copy_of(expected);
    ck_assert_msg(memcmp(ours, theirs, sg_count(got) * sg_dtype_size(got.dtype)) == 0,
                  "the %s bits differ", sg_dtype_name(got.dtype));
    free(ours), free(theirs);
}

/* Finds a variable of the emulator's counts.h. Returns NULL on a real GPU. */
static inline void *of_emulation(const char *name)
{
    const char *path = getenv("STEPGRAD_CUDA_MODULE");
    void *module = path ? dlopen(path, RTLD_NOW | RTLD_NOLOAD) : NULL;
    return module ? dlsym(module, name) : NULL;
}

static inline const struct emulated_counts *emulation(void)
{
    return of_emulation("emulated_so_far");
}

#endif
