/* The emulated GPU, and error handling. */
#include <stdio.h>
#include <stdlib.h>

#include "emulator_internal.h"

emulated_counts emulated_so_far;
const char *emulated_to_fail;
std::recursive_mutex emulation::device_mutex;
const emulation::observer *emulation::access_checker;
static thread_local cudaError_t last_error;
static cudaError_t sticky_error;

cudaError_t emulation::fail(cudaError_t error)
{
    return last_error = error;
}

void emulation::set_sticky_error(cudaError_t error, const char *why)
{
    if (sticky_error == cudaSuccess)
        fprintf(stderr, "CUDA emulator: %s\n", why);
    sticky_error = sticky_error == cudaSuccess ? error : sticky_error;
}

cudaError_t emulation::status()
{
    device_lock lock(device_mutex);
    return sticky_error;
}

bool emulation::should_fail(const char *call)
{
    device_lock lock(device_mutex);
    bool is_named = emulated_to_fail && strcmp(emulated_to_fail, call) == 0;
    if (is_named)
        emulated_to_fail = nullptr;
    return is_named;
}

cudaError_t cudaGetLastError()
{
    cudaError_t error = last_error == cudaSuccess ? emulation::status() : last_error;
    last_error = cudaSuccess;
    return error;
}

cudaError_t cudaGetDeviceCount(int *count)
{
    const char *allowed = getenv("CUDA_VISIBLE_DEVICES");
    *count = !allowed || (allowed[0] && allowed[0] != '-');
    return *count ? cudaSuccess : emulation::fail(cudaErrorNoDevice);
}

cudaError_t cudaDriverGetVersion(int *version)
{
    *version = CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device)
{
    return device == 0 ? cudaSuccess : emulation::fail(cudaErrorInvalidDevice);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device)
{
    *properties = {"a CPU emulator for tests and lessons, not a GPU", emulation::CAPACITY, 0, 0};
    return cudaSetDevice(device);
}

/* Reports only two multiprocessors, so that even small inputs test the grid-stride loops. */
cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr /* there is only one */, int device)
{
    *value = 2;
    return cudaSetDevice(device);
}

static const struct {
    cudaError_t error;
    const char *name, *meaning;
} errors[] = {
    {cudaSuccess, "cudaSuccess", "no error"},
    {cudaErrorInvalidValue, "cudaErrorInvalidValue",
     "an argument is invalid, or points to the wrong kind of memory"},
    {cudaErrorMemoryAllocation, "cudaErrorMemoryAllocation", "out of memory"},
    {cudaErrorInvalidConfiguration, "cudaErrorInvalidConfiguration",
     "the grid or the block is empty, or too large"},
    {cudaErrorNoDevice, "cudaErrorNoDevice", "there is no GPU"},
    {cudaErrorInvalidDevice, "cudaErrorInvalidDevice", "there is no GPU with that number"},
    {cudaErrorIllegalAddress, "cudaErrorIllegalAddress",
     "a kernel was given a pointer that is not to GPU memory"},
    {cudaErrorLaunchFailure, "cudaErrorLaunchFailure", "a kernel failed"},
    {cudaErrorStreamCaptureUnsupported, "cudaErrorStreamCaptureUnsupported",
     "this call is not allowed during a stream capture"},
    {cudaErrorStreamCaptureInvalidated, "cudaErrorStreamCaptureInvalidated",
     "an earlier call invalidated the capture"},
};

const char *cudaGetErrorName(cudaError_t error)
{
    for (const auto &known : errors)
        if (known.error == error)
            return known.name;
    return "an unknown error";
}

const char *cudaGetErrorString(cudaError_t error)
{
    for (const auto &known : errors)
        if (known.error == error)
            return known.meaning;
    return "an unknown error";
}
