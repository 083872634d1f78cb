/* Allocates the blocks of the host's arenas. The CPU's TLB holds the addresses of a few thousand
 * pages, and a training step can use more than that many pages of 4 KB. So a large block asks for
 * huge pages, of 2 MB each. */
#include "config.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/arena.h"

enum { HUGE_PAGE = 2 << 20 };

static void *get_block(void *owner, size_t size)
{
    (void)owner;
#ifdef MADV_HUGEPAGE
    if (size >= HUGE_PAGE) {
        void *memory = aligned_alloc(HUGE_PAGE, size + -size % HUGE_PAGE);
        if (memory) /* this is only a hint, so a failure does not matter */
            madvise(memory, size - size % HUGE_PAGE, MADV_HUGEPAGE);
        return memory;
    }
#endif
    return malloc(size);
}

/* For a large block, calloc writes nothing. The system gives it pages that read as zeros, and that
 * take memory only when they are first written. */
static void *get_zeros(void *owner, size_t size)
{
    (void)owner;
    char *memory = calloc(size, 1);
#ifdef MADV_HUGEPAGE
    size_t skipped = -(uintptr_t)memory % HUGE_PAGE;
    if (memory && size >= skipped + HUGE_PAGE)
        madvise(memory + skipped, (size - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#endif
    return memory;
}

static void put_back_block(void *owner, void *memory)
{
    (void)owner;
    free(memory);
}

const sg_allocator sg_host_allocator = {.get = get_block, .put_back = put_back_block};
const sg_allocator sg_zeros_allocator = {.get = get_zeros, .put_back = put_back_block};
