/* An arena allocates memory by moving a pointer, and frees all of it at once. A reset keeps
 * the blocks, so a training loop stops calling malloc after its first steps. */
#ifndef SG_BASE_ARENA_H
#define SG_BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>

/* Under AddressSanitizer, memory that is not allocated is marked as invalid. */
#ifndef __has_feature
#define __has_feature(name) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#endif

/* Where blocks come from, if not from malloc. */
typedef struct sg_allocator {
    void *(*get)(void *owner, size_t size);
    void (*put_back)(void *owner, void *memory);
    void *owner;
    bool on_gpu;        /* a GPU may still be using memory after a reset has freed it */
    bool one_per_block; /* each allocation is a whole block, so that a sanitizer knows its bounds */
} sg_allocator;

extern const sg_allocator sg_host_allocator, sg_zeros_allocator; /* pages.c */

typedef struct sg_arena {
    struct sg_arena_block *first, *current;
    char *next;                 /* the free part of the current block */
    size_t room;                /* and its size */
    const sg_allocator *source; /* or NULL */
} sg_arena;

bool sg_arena_next_block(sg_arena *arena, size_t size);
void sg_arena_reset(sg_arena *arena);
void sg_arena_free(sg_arena *arena);
bool sg_arena_holds(const sg_arena *arena, const void *address);

/* Visits everything that has been allocated since the last reset, oldest first. `visit` must return
 * the size of its item, as a multiple of 8. */
void sg_arena_for_each(const sg_arena *arena, size_t (*visit)(void *item, void *user), void *user);

/* Call this just before a reset. What has been allocated, up to `most` bytes (a multiple of 8),
 * then stays as it is until the arena is freed. */
void sg_arena_keep(sg_arena *arena, size_t most);

static inline bool sg_is_on_gpu(const sg_arena *arena)
{
    return arena->source && arena->source->on_gpu;
}

/* Frees what has been allocated since `earlier` was copied from the arena. */
static inline void sg_arena_rewind(sg_arena *arena, const sg_arena *earlier)
{
    *arena =
        (sg_arena){arena->first, earlier->current, earlier->next, earlier->room, arena->source};
}

/* Returns `size` bytes, aligned for a double or a pointer, or NULL if memory has run out. */
static inline void *sg_arena_alloc(sg_arena *arena, size_t size)
{
    size_t padded = (size + 7) & ~(size_t)7;
    if (padded >= arena->room && !sg_arena_next_block(arena, size))
        return NULL;
    char *memory = arena->next;
    arena->next += padded;
    arena->room -= padded;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

#endif
