/* Where the host's arenas get their blocks. The CPU remembers where a few thousand pages are, and
 * a step can use more than that of the usual 4 KB. So a large block gets as many pages of 2 MB as
 * it fills, if the system offers them. */
#include "config.h"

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
        if (memory) /* only a wish, so a refusal does not matter */
            madvise(memory, size - size % HUGE_PAGE, MADV_HUGEPAGE);
        return memory;
    }
#endif
    return malloc(size);
}

static void put_back_block(void *owner, void *memory)
{
    (void)owner;
    free(memory);
}

const sg_allocator sg_host_allocator = {get_block, put_back_block, NULL, false};
