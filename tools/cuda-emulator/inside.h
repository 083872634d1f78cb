/* What the parts of the emulation need of each other. */
#ifndef EMULATED_INSIDE_H
#define EMULATED_INSIDE_H

#include <functional>
#include <mutex>
#include <vector>

#include "counts.h"
#include "cuda_runtime.h"

namespace emulation
{

constexpr int MOST_THREADS = 1024;            /* in a block */
constexpr size_t CAPACITY = size_t{32} << 30; /* in bytes */
constexpr size_t GAP = 256 << 10;             /* locked bytes on each side of an allocation */

/* There is one emulated card, and the host's threads take turns at it. */
extern std::recursive_mutex turn;
typedef std::lock_guard<std::recursive_mutex> in_turn;

/* device.cc: `fail` is for one call. After `ruin`, as after a crash on a card, every call fails. */
cudaError_t fail(cudaError_t error);
void ruin(cudaError_t error, const char *why);
cudaError_t status();
bool is_to_fail(const char *call); /* see counts.h */

/* memory.cc: the card's memory can be touched only while it is open */
void open_memory(bool open);

/* streams.cc */
cudaError_t enqueue(cudaStream_t stream, std::function<void()> work);

/* A thread that captures a stream may do nothing but put work into it. A card lets it use other
 * streams too. Calls that allocate, free or wait ask spoils_capture first. */
struct capture {
    cudaStream_t stream;
    std::vector<std::function<void()>> work;
    bool is_spoilt;
};
extern thread_local capture *capturing; /* or nullptr */
bool spoils_capture();

/* When a thread does something, as far as a kernel can rely on the order. */
struct moment {
    uint64_t block;    /* counted through all launches, from 1 */
    uint32_t barriers; /* that the block has passed */
    uint16_t thread, warp_barriers;
};

/* What watch.cc wants to be told, in a program that has it. */
struct observer {
    void (*allocated)(void *start, size_t size);
    void (*released)(void *start);
    void (*grid_starts)(uint64_t first_block);
    void (*grid_ends)();
    void (*at_barrier)(const void *code);
    void (*stuck)(const char *what, const void *code);
};
extern const observer *watcher; /* or nullptr */

/* threads.cc */
extern moment present;
void run_grid(dim3 blocks, dim3 block, const std::function<void()> &thread);

} // namespace emulation

#endif
