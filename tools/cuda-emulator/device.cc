/* The one emulated card, and errors. */
#include <stdio.h>
#include <stdlib.h>

#include "inside.h"

emulated_counts emulated_so_far;
const char *emulated_to_fail;
std::recursive_mutex emulation::turn;
const emulation::observer *emulation::watcher;
static thread_local cudaError_t last_error;
static cudaError_t ruined_by;

cudaError_t emulation::fail(cudaError_t error)
{
    return last_error = error;
}

void emulation::ruin(cudaError_t error, const char *why)
{
    if (ruined_by == cudaSuccess)
        fprintf(stderr, "CUDA emulation: %s\n", why);
    ruined_by = ruined_by == cudaSuccess ? error : ruined_by;
}

cudaError_t emulation::status()
{
    in_turn now(turn);
    return ruined_by;
}

bool emulation::is_to_fail(const char *call)
{
    in_turn now(turn);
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

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *about, int device)
{
    *about = {"a CPU emulation for tests and lessons, not a GPU", emulation::CAPACITY, 0, 0};
    return cudaSetDevice(device);
}

/* So few multiprocessors that even small work has to go round the grid. */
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
     "an argument is wrong, or points to the wrong kind of memory"},
    {cudaErrorMemoryAllocation, "cudaErrorMemoryAllocation", "out of memory"},
    {cudaErrorInvalidConfiguration, "cudaErrorInvalidConfiguration",
     "the grid or the block is empty, or too large"},
    {cudaErrorNoDevice, "cudaErrorNoDevice", "there is no card"},
    {cudaErrorInvalidDevice, "cudaErrorInvalidDevice", "there is no card with that number"},
    {cudaErrorIllegalAddress, "cudaErrorIllegalAddress",
     "a kernel was given memory that is not the card's"},
    {cudaErrorLaunchFailure, "cudaErrorLaunchFailure", "a kernel went wrong"},
    {cudaErrorStreamCaptureUnsupported, "cudaErrorStreamCaptureUnsupported",
     "that cannot be done during a capture"},
    {cudaErrorStreamCaptureInvalidated, "cudaErrorStreamCaptureInvalidated",
     "an earlier call has spoilt the capture"},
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
