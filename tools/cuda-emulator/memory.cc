/* The card's memory is the host's, in pages that are locked while the card is not working. */
#include <sys/mman.h>

#include <algorithm>
#include <map>

#include "inside.h"

using namespace emulation;

typedef std::map<uintptr_t, size_t> regions; /* sizes, by their starts */
static regions on_card, pinned;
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

bool emulation::is_on_card(const void *start, size_t size)
{
    in_turn now(turn);
    return lies_in(on_card, start, size);
}

/* NOLINTBEGIN(performance-no-int-to-ptr): the addresses are kept as numbers, to compare them */
void emulation::open_memory(bool open)
{
    for (auto [start, size] : on_card)
        mprotect(reinterpret_cast<void *>(start), size, open ? PROT_READ | PROT_WRITE : PROT_NONE);
}
/* NOLINTEND(performance-no-int-to-ptr) */

/* With a gap on each side that stays locked. Bytes of all ones are NaN, or -1. */
static cudaError_t allocate(regions &all, void **memory, size_t size, int access)
{
    const size_t most_rubbish = &all == &on_card ? 1 << 20 : 1 << 14;
    in_turn now(turn);
    *memory = nullptr;
    if (spoils_capture())
        return fail(cudaErrorStreamCaptureUnsupported);
    if (size == 0 || status() != cudaSuccess)
        return status();
    void *whole = size > CAPACITY - used ? MAP_FAILED
                                         : mmap(nullptr, GAP + size + GAP, PROT_NONE,
                                                MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (whole == MAP_FAILED)
        return fail(cudaErrorMemoryAllocation);
    void *start = static_cast<char *>(whole) + GAP;
    if (mprotect(start, size, PROT_READ | PROT_WRITE) != 0) {
        munmap(whole, GAP + size + GAP);
        return fail(cudaErrorMemoryAllocation);
    }
    memset(start, 0xff, std::min(size, most_rubbish));
    mprotect(start, size, access);
    all[reinterpret_cast<uintptr_t>(*memory = start)] = size;
    used += size;
    if (watcher && &all == &on_card)
        watcher->allocated(start, size);
    emulated_so_far.allocations++;
    emulated_so_far.live++;
    return cudaSuccess;
}

static cudaError_t release(regions &all, void *memory)
{
    in_turn now(turn);
    if (spoils_capture())
        return fail(cudaErrorStreamCaptureUnsupported);
    auto found = all.find(reinterpret_cast<uintptr_t>(memory));
    if (found == all.end())
        return memory ? fail(cudaErrorInvalidValue) : cudaSuccess;
    cudaError_t result = cudaDeviceSynchronize();
    if (watcher && &all == &on_card)
        watcher->released(memory);
    munmap(static_cast<char *>(memory) - GAP, GAP + found->second + GAP);
    used -= found->second;
    all.erase(found);
    emulated_so_far.live--;
    return result;
}

cudaError_t cudaMalloc(void **memory, size_t size)
{
    return allocate(on_card, memory, size, PROT_NONE);
}

cudaError_t cudaMallocHost(void **memory, size_t size)
{
    return allocate(pinned, memory, size, PROT_READ | PROT_WRITE);
}

cudaError_t cudaFree(void *memory)
{
    return release(on_card, memory);
}

cudaError_t cudaFreeHost(void *memory)
{
    return release(pinned, memory);
}

/* Only pinned memory can be copied while the host goes on. With any other, the host waits. */
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    in_turn now(turn);
    if (size == 0)
        return status();
    if (is_on_card(to, size) != (kind != cudaMemcpyDeviceToHost) ||
        is_on_card(from, size) != (kind != cudaMemcpyHostToDevice))
        return fail(cudaErrorInvalidValue);
    emulated_so_far.copies++;
    cudaError_t result = enqueue(stream, [=] { memcpy(to, from, size); });
    bool can_go_on = kind == cudaMemcpyDeviceToDevice ||
                     lies_in(pinned, kind == cudaMemcpyHostToDevice ? from : to, size);
    return can_go_on || result != cudaSuccess ? result : cudaStreamSynchronize(stream);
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
    return is_on_card(to, size) ? enqueue(stream, [=] { memset(to, byte, size); })
                                : fail(cudaErrorInvalidValue);
}
