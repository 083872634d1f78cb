/* GPU memory is host memory, in pages that are protected except while the emulated GPU runs. */
#include <sys/mman.h>

#include <algorithm>
#include <map>

#include "emulator_internal.h"

using namespace emulation;

typedef std::map<uintptr_t, size_t> regions; /* maps the start of each allocation to its size */
static regions on_device, pinned;
static size_t used;

static bool lies_in(const regions &all, const void *start, size_t size)
{
    auto after = all.upper_bound(reinterpret_cast<uintptr_t>(start));
    if (after == all.begin())
        return false;
    --after;
    size_t offset = reinterpret_cast<uintptr_t>(start) - after->first;
    return offset <= after->second && size <= after->second - offset;
}

bool emulation::is_device_memory(const void *start, size_t size)
{
    device_lock lock(device_mutex);
    return lies_in(on_device, start, size);
}

/* NOLINTBEGIN(performance-no-int-to-ptr): the addresses are kept as numbers, to compare them */
void emulation::unlock_device_memory(bool unlocked)
{
    for (auto [start, size] : on_device)
        mprotect(reinterpret_cast<void *>(start), size,
                 unlocked ? PROT_READ | PROT_WRITE : PROT_NONE);
}
/* NOLINTEND(performance-no-int-to-ptr) */

/* Each side has a guard region that stays protected. The first bytes are set to 0xff, which reads
 * as NaN or -1. */
static cudaError_t allocate(regions &all, void **memory, size_t size, int access)
{
    const size_t max_poisoned = &all == &on_device ? 1 << 20 : 1 << 14;
    device_lock lock(device_mutex);
    *memory = nullptr;
    if (invalidates_capture())
        return fail(cudaErrorStreamCaptureUnsupported);
    if (size == 0 || status() != cudaSuccess)
        return status();
    void *whole = size > CAPACITY - used ? MAP_FAILED
                                         : mmap(nullptr, GUARD_BYTES + size + GUARD_BYTES,
                                                PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (whole == MAP_FAILED)
        return fail(cudaErrorMemoryAllocation);
    void *start = static_cast<char *>(whole) + GUARD_BYTES;
    if (mprotect(start, size, PROT_READ | PROT_WRITE) != 0) {
        munmap(whole, GUARD_BYTES + size + GUARD_BYTES);
        return fail(cudaErrorMemoryAllocation);
    }
    memset(start, 0xff, std::min(size, max_poisoned));
    mprotect(start, size, access);
    all[reinterpret_cast<uintptr_t>(*memory = start)] = size;
    used += size;
    if (access_checker && &all == &on_device)
        access_checker->allocated(start, size);
    emulated_so_far.allocations++;
    emulated_so_far.live++;
    return cudaSuccess;
}

static cudaError_t release(regions &all, void *memory)
{
    device_lock lock(device_mutex);
    if (invalidates_capture())
        return fail(cudaErrorStreamCaptureUnsupported);
    auto found = all.find(reinterpret_cast<uintptr_t>(memory));
    if (found == all.end())
        return memory ? fail(cudaErrorInvalidValue) : cudaSuccess;
    cudaError_t result = cudaDeviceSynchronize();
    if (access_checker && &all == &on_device)
        access_checker->released(memory);
    munmap(static_cast<char *>(memory) - GUARD_BYTES, GUARD_BYTES + found->second + GUARD_BYTES);
    used -= found->second;
    all.erase(found);
    emulated_so_far.live--;
    return result;
}

cudaError_t cudaMalloc(void **memory, size_t size)
{
    return allocate(on_device, memory, size, PROT_NONE);
}

cudaError_t cudaMallocHost(void **memory, size_t size)
{
    return allocate(pinned, memory, size, PROT_READ | PROT_WRITE);
}

cudaError_t cudaFree(void *memory)
{
    return release(on_device, memory);
}

cudaError_t cudaFreeHost(void *memory)
{
    return release(pinned, memory);
}

/* A copy to or from the host is asynchronous only for pinned memory. Otherwise the host waits. */
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    device_lock lock(device_mutex);
    if (size == 0)
        return status();
    if (is_device_memory(to, size) != (kind != cudaMemcpyDeviceToHost) ||
        is_device_memory(from, size) != (kind != cudaMemcpyHostToDevice))
        return fail(cudaErrorInvalidValue);
    emulated_so_far.copies++;
    cudaError_t result = enqueue(stream, [=] { memcpy(to, from, size); });
    bool is_asynchronous = kind == cudaMemcpyDeviceToDevice ||
                           lies_in(pinned, kind == cudaMemcpyHostToDevice ? from : to, size);
    return is_asynchronous || result != cudaSuccess ? result : cudaStreamSynchronize(stream);
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t size, cudaMemcpyKind kind)
{
    cudaError_t result = cudaMemcpyAsync(to, from, size, kind, nullptr);
    return result == cudaSuccess ? cudaStreamSynchronize(nullptr) : result;
}

cudaError_t cudaMemset(void *to, int byte, size_t size)
{
    return cudaMemsetAsync(to, byte, size, nullptr);
}

cudaError_t cudaMemsetAsync(void *to, int byte, size_t size, cudaStream_t stream)
{
    return is_device_memory(to, size) ? enqueue(stream, [=] { memset(to, byte, size); })
                                      : fail(cudaErrorInvalidValue);
}
