/* The CUDA built-ins that nvcc provides without an #include. stepgrad includes this header before a
 * lesson's .cu file. cli/course/rewrite.c rewrites the two constructs that are not valid C++:
 *
 *     kernel<<<grid, block>>>(x)     kernel % emulation::launch_at{file, line}(grid, block)(x)
 *     __shared__ float part[256];    a reference to emulation::shared_memory(...)
 */
#ifndef EMULATED_DIALECT_H
#define EMULATED_DIALECT_H

#include "cuda_runtime.h"

#define __forceinline__ inline
#define __launch_bounds__(...)
#define __expf(x) expf(x)
#define __logf(x) logf(x)
#define __fdividef(a, b) ((float)(a) / (float)(b))
#define __ldg(pointer) (*(pointer))
#define rsqrtf(x) (1 / sqrtf(x))

template <class A, class B> auto min(A a, B b)
{
    return a < b ? a : b;
}

template <class A, class B> auto max(A a, B b)
{
    return a > b ? a : b;
}

float atomicAdd(float *sum, float x);
double atomicAdd(double *sum, double x);
int atomicAdd(int *sum, int x);
unsigned atomicAdd(unsigned *sum, unsigned x);
float atomicAdd(double not_an_address, double x)
    __attribute__((error("atomicAdd needs the address of the sum: put & before it")));

namespace emulation
{

/* `slot` stores the address for later calls. A size of 0 means the size given in the launch. */
void *shared_memory(void **slot, size_t size, const char *name);

/* A launch that has its arguments, but not yet its kernel. */
template <class Start> struct prepared {
    Start start;
};

template <class Start, class... Parameters>
void operator%(void (*kernel)(Parameters...), prepared<Start> launch)
{
    launch.start(kernel);
}

struct grid {
    const char *file;
    int line;
    cudaLaunchConfig_t config;
    size_t shared_bytes;

    void start(bool pointers_are_on_device, task thread) const;

    template <class... Arguments> auto operator()(Arguments... arguments) const
    {
        auto with = [=, *this](auto kernel) {
            start((can_be_passed(arguments) && ...), task_of([=] { kernel(arguments...); }));
        };
        return prepared<decltype(with)>{with};
    }
};

struct launch_at {
    const char *file;
    int line;

    grid operator()(dim3 blocks, dim3 threads, size_t shared_bytes = 0,
                    cudaStream_t stream = nullptr) const
    {
        return {file, line, {blocks, threads, stream}, shared_bytes};
    }
};

} // namespace emulation

#endif
