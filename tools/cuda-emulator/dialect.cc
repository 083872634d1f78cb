/* Launches, shared memory and atomic sums, for the lessons. */
#include "dialect.h"

#include <sys/mman.h>

#include "inside.h"
#include "watch.h"

using namespace emulation;

constexpr size_t MOST_SHARED = 48 << 10; /* bytes for a block */
static void *sized_by_launch;

/* Between gaps, like the card's memory, so that an index that is too large meets no other array. */
static void *new_shared_memory(size_t room)
{
    void *whole =
        mmap(nullptr, GAP + room + GAP, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (whole == MAP_FAILED || room > MOST_SHARED)
        report({"too-much-shared", nullptr, said("there is no room for %zu shared bytes", room)});
    return memset(static_cast<char *>(whole) + GAP, 0xff, room);
}

void *emulation::shared_memory(void **slot, size_t size, const char *name)
{
    if (!*slot && size > 0)
        watch_shared(*slot = new_shared_memory(size), size, name);
    if (size == 0)
        name_array(sized_by_launch, name);
    return size > 0 ? *slot : sized_by_launch;
}

void grid::start(bool pointers_are_on_card, task thread) const
{
    dim3 blocks = config.gridDim, threads = config.blockDim;
    uint64_t count = (uint64_t)threads.x * threads.y * threads.z;
    auto refuse = [&](const char *kind, const char *what) {
        report({kind, nullptr, said("the launch at %s:%d %s", file, line, what)});
    };
    if (!pointers_are_on_card)
        refuse("host-pointer", "passes a pointer that is not to the card's memory");
    if (count > MOST_THREADS)
        refuse("block-too-large",
               said("asks for %llu threads in a block", (unsigned long long)count));
    if (count == 0)
        refuse("empty-block", "asks for blocks of 0 threads");
    if (blocks.x == 0 || blocks.y == 0 || blocks.z == 0)
        refuse("empty-grid", "asks for 0 blocks");
    if (shared_bytes > MOST_SHARED)
        refuse("too-much-shared", said("asks for %zu shared bytes", shared_bytes));
    if (!sized_by_launch)
        sized_by_launch = new_shared_memory(MOST_SHARED);
    enqueue(config.stream, [size = shared_bytes] { watch_shared(sized_by_launch, size, nullptr); });
    counted.blocks += (long)blocks.x * blocks.y * blocks.z;
    counted.threads += (long)(count * blocks.x * blocks.y * blocks.z);
    cudaError_t error = launch(config, true, thread);
    if (error != cudaSuccess)
        refuse("refused", said("is refused: %s", cudaGetErrorString(error)));
}

/* No thread is ever interrupted here, so a plain sum is atomic already. */
template <class T> static T add_atomically(T *sum, T x, const void *code)
{
    note_access(sum, sizeof x, ATOMIC, code);
    T before = *sum;
    *sum += x;
    return before;
}

float atomicAdd(float *sum, float x)
{
    return add_atomically(sum, x, __builtin_return_address(0));
}

double atomicAdd(double *sum, double x)
{
    return add_atomically(sum, x, __builtin_return_address(0));
}

int atomicAdd(int *sum, int x)
{
    return add_atomically(sum, x, __builtin_return_address(0));
}

unsigned atomicAdd(unsigned *sum, unsigned x)
{
    return add_atomically(sum, x, __builtin_return_address(0));
}
