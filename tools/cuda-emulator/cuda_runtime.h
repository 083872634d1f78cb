/* A small CUDA emulator that runs on the CPU, for tests and lessons. With this folder on the
 * include path, a C++ compiler can compile a .cu file. Its speed says nothing about a GPU.
 *
 * It is stricter than a GPU, so that a bug shows in every run. The host cannot access GPU memory,
 * new memory is filled with garbage, and work in a stream is delayed as long as CUDA allows. */
#ifndef EMULATED_CUDA_RUNTIME_H
#define EMULATED_CUDA_RUNTIME_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#include <type_traits>

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's */
#define CUDA_IS_EMULATED 1
#define CUDART_VERSION 12000

#define __global__
#define __device__
#define __host__
#define __shared__ static /* blocks run one after another, so they can all use the same memory */

struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned size_x = 1, unsigned size_y = 1, unsigned size_z = 1)
        : x(size_x), y(size_y), z(size_z)
    {
    }
};

extern dim3 threadIdx, blockIdx, blockDim, gridDim;
constexpr int warpSize = 32;

enum cudaError_t {
    cudaSuccess = 0,
    cudaErrorInvalidValue = 1,
    cudaErrorMemoryAllocation = 2,
    cudaErrorInvalidConfiguration = 9,
    cudaErrorStubLibrary = 34,
    cudaErrorInsufficientDriver = 35,
    cudaErrorNoDevice = 100,
    cudaErrorInvalidDevice = 101,
    cudaErrorNoKernelImageForDevice = 209,
    cudaErrorUnsupportedPtxVersion = 222,
    cudaErrorIllegalAddress = 700,
    cudaErrorLaunchFailure = 719,
    cudaErrorStreamCaptureUnsupported = 900,
    cudaErrorStreamCaptureInvalidated = 901
};

enum cudaMemcpyKind {
    cudaMemcpyHostToDevice = 1,
    cudaMemcpyDeviceToHost,
    cudaMemcpyDeviceToDevice
};
enum cudaDeviceAttr { cudaDevAttrMultiProcessorCount = 16 };
enum cudaStreamCaptureMode { cudaStreamCaptureModeThreadLocal = 1 };
enum { cudaStreamNonBlocking = 1, cudaEventDisableTiming = 2 };

typedef struct emulated_stream *cudaStream_t;
typedef struct emulated_event *cudaEvent_t;
typedef struct emulated_graph *cudaGraph_t;
typedef struct emulated_graph_exec *cudaGraphExec_t;

struct cudaDeviceProp {
    char name[256];
    size_t totalGlobalMem;
    int major, minor;
};

struct cudaLaunchConfig_t {
    dim3 gridDim, blockDim;
    cudaStream_t stream;
};

/* device.cc */
cudaError_t cudaGetDeviceCount(int *count);
cudaError_t cudaDriverGetVersion(int *version);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device);
cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device);
cudaError_t cudaGetLastError();
const char *cudaGetErrorName(cudaError_t error);
const char *cudaGetErrorString(cudaError_t error);

/* memory.cc */
cudaError_t cudaMalloc(void **memory, size_t size);
cudaError_t cudaMallocHost(void **memory, size_t size);
cudaError_t cudaFree(void *memory);
cudaError_t cudaFreeHost(void *memory);
cudaError_t cudaMemcpy(void *to, const void *from, size_t size, cudaMemcpyKind kind);
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream = nullptr);
cudaError_t cudaMemset(void *to, int byte, size_t size);
cudaError_t cudaMemsetAsync(void *to, int byte, size_t size, cudaStream_t stream = nullptr);

template <class T> cudaError_t cudaMalloc(T **memory, size_t size)
{
    return cudaMalloc(reinterpret_cast<void **>(memory), size);
}

template <class T> cudaError_t cudaMallocHost(T **memory, size_t size)
{
    return cudaMallocHost(reinterpret_cast<void **>(memory), size);
}

/* streams.cc */
cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaDeviceSynchronize();
cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventDestroy(cudaEvent_t event);

/* graphs.cc */
cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode);
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph);
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *exec, cudaGraph_t graph,
                                          unsigned long long flags);
cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream);
cudaError_t cudaGraphDestroy(cudaGraph_t graph);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec);

/* threads.cc */
void __syncthreads();
void __syncwarp(unsigned mask = UINT32_MAX);

/* Only one thread runs at a time, so these need no synchronization. */
inline void __threadfence()
{
}

inline unsigned atomicInc(unsigned *counter, unsigned most)
{
    unsigned old = *counter;
    *counter = old >= most ? 0 : old + 1;
    return old;
}

namespace emulation
{

uint64_t shuffle(unsigned mask, uint64_t bits, unsigned from_lane);
unsigned lane();
bool is_device_memory(const void *start, size_t size);

/* What each thread of a launch runs: a kernel and its arguments, stored as bytes to copy. */
struct task {
    void (*run)(const void *bytes);
    const void *bytes;
    size_t size;
};

template <class Call> task task_of(const Call &call)
{
    return {[](const void *bytes) { (*static_cast<const Call *>(bytes))(); }, &call, sizeof call};
}

cudaError_t launch(const cudaLaunchConfig_t &config, bool pointers_are_on_device, task thread);

template <class T> T shuffle_any(unsigned mask, T x, unsigned from_lane)
{
    static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8, "a shuffle passes one number");
    uint64_t bits = 0;
    memcpy(&bits, &x, sizeof x);
    bits = shuffle(mask, bits, from_lane < warpSize ? from_lane : lane());
    memcpy(&x, &bits, sizeof x);
    return x;
}

template <class T> bool can_be_passed(const T &argument)
{
    static_assert(std::is_trivially_copyable_v<T>, "a kernel's arguments are copied as bytes");
    if constexpr (std::is_pointer_v<T>)
        return !argument || is_device_memory(argument, 0);
    return true;
}

} // namespace emulation

template <class T> T __shfl_sync(unsigned mask, T x, int from_lane)
{
    return emulation::shuffle_any(mask, x, (unsigned)from_lane % warpSize);
}

template <class T> T __shfl_down_sync(unsigned mask, T x, unsigned distance)
{
    return emulation::shuffle_any(mask, x, emulation::lane() + distance);
}

template <class T> T __shfl_up_sync(unsigned mask, T x, unsigned distance)
{
    return emulation::shuffle_any(mask, x, emulation::lane() - distance);
}

template <class T> T __shfl_xor_sync(unsigned mask, T x, int distance)
{
    return emulation::shuffle_any(mask, x, emulation::lane() ^ (unsigned)distance);
}

template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(Parameters...),
                               Arguments &&...arguments)
{
    static_assert((sizeof(Parameters) + ... + 0) <= 4096,
                  "a kernel takes at most 4 KiB of arguments");
    return [&](Parameters... copies) {
        return emulation::launch(*config, (emulation::can_be_passed(copies) && ...),
                                 emulation::task_of([=] { kernel(copies...); }));
    }(arguments...);
}
/* NOLINTEND(bugprone-reserved-identifier) */

#endif
