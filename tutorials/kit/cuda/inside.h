/* What the parts of the emulation need of each other. */
#ifndef EMULATED_INSIDE_H
#define EMULATED_INSIDE_H

#include <mutex>

#include "counts.h"
#include "cuda_runtime.h"

namespace emulation
{

constexpr int MOST_THREADS = 1024;            /* in a block */
constexpr size_t CAPACITY = size_t{32} << 30; /* in bytes */

/* There is one emulated card, and the host's threads take turns at it. */
extern std::recursive_mutex turn;
typedef std::lock_guard<std::recursive_mutex> in_turn;

/* device.cc: `fail` is for one call. After `ruin`, as after a crash on a card, every call fails. */
cudaError_t fail(cudaError_t error);
void ruin(cudaError_t error, const char *why);
cudaError_t status();

/* memory.cc: the card's memory can be touched only while it is open */
void open_memory(bool open);

/* streams.cc */
cudaError_t enqueue(cudaStream_t stream, std::function<void()> work);

/* threads.cc */
void run_grid(dim3 blocks, dim3 block, const std::function<void()> &thread);

} // namespace emulation

#endif
