/* Declarations that the emulator's files share. */
#ifndef EMULATED_INTERNAL_H
#define EMULATED_INTERNAL_H

#include <functional>
#include <mutex>
#include <vector>

#include "counts.h"
#include "cuda_runtime.h"

namespace emulation
{

constexpr int MAX_THREADS = 1024;             /* in a block */
constexpr size_t CAPACITY = size_t{32} << 30; /* in bytes */
constexpr size_t GUARD_BYTES = 256 << 10;     /* protected bytes on each side of an allocation */

/* There is one emulated GPU, and only one host thread may use it at a time. */
extern std::recursive_mutex device_mutex;
typedef std::lock_guard<std::recursive_mutex> device_lock;

/* device.cc. `fail` makes one call fail. After a sticky error every call fails, as it does after a
 * crash on a real GPU. */
cudaError_t fail(cudaError_t error);
void set_sticky_error(cudaError_t error, const char *why);
cudaError_t status();
bool should_fail(const char *call); /* see counts.h */

/* memory.cc. GPU memory can be accessed only while it is unlocked. */
void unlock_device_memory(bool unlocked);

/* streams.cc */
cudaError_t enqueue(cudaStream_t stream, std::function<void()> work);

/* While a host thread captures a stream, it may only add work to that stream. A real GPU also lets
 * it use other streams. Calls that allocate, free or wait call invalidates_capture first. */
struct capture {
    cudaStream_t stream;
    std::vector<std::function<void()>> work;
    bool is_invalidated;
};
extern thread_local capture *capturing; /* or nullptr */
bool invalidates_capture();

/* The logical time of an access. It records only the order that a kernel may rely on. */
struct timestamp {
    uint64_t block;    /* numbered across all launches, from 1 */
    uint32_t barriers; /* that the block has passed */
    uint16_t thread, warp_barriers;
};

/* The callbacks of access_checks.cc, in a program that is linked with it. */
struct observer {
    void (*allocated)(void *start, size_t size);
    void (*released)(void *start);
    void (*grid_starts)(uint64_t first_block);
    void (*grid_ends)();
    void (*at_barrier)(const void *code);
    void (*deadlock)(const char *what, const void *code);
};
extern const observer *access_checker; /* or nullptr */

/* threads.cc */
extern timestamp current_time;
void run_grid(dim3 blocks, dim3 block, const std::function<void()> &thread);

} // namespace emulation

#endif
