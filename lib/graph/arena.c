/* The blocks behind an arena: a list that only grows. */
#include "graph/arena.h"

#include <stdint.h>
#include <stdlib.h>

enum { SMALLEST_BLOCK = 1 << 16 };

typedef struct sg_arena_block {
    struct sg_arena_block *next;
    size_t size;
    char memory[];
} block;

/* Moves on to the next block with room for `size`, and adds one if there is none. Each new block
 * is half as large again as the last, so there are never many. */
bool sg_arena_next_block(sg_arena *arena, size_t size)
{
    block *last = arena->current, **link = last ? &last->next : &arena->first;
    for (; *link && (*link)->size <= size; link = &last->next)
        last = *link;
    if (!*link) {
        size_t usual = last ? last->size + last->size / 2 : SMALLEST_BLOCK;
        size_t least = size + SMALLEST_BLOCK, capacity = size < usual ? usual : least;
        block *fresh = malloc(sizeof *fresh + capacity);
        if (!fresh && least < capacity)
            fresh = malloc(sizeof *fresh + (capacity = least));
        if (!fresh)
            return false;
        *fresh = (block){.size = capacity};
        ASAN_POISON_MEMORY_REGION(fresh->memory, capacity);
        *link = fresh;
    }
    *arena = (sg_arena){arena->first, *link, (*link)->memory, (*link)->size};
    return true;
}

void sg_arena_reset(sg_arena *arena)
{
    for (block *b = arena->first; arena->current && b != arena->current->next; b = b->next)
        ASAN_POISON_MEMORY_REGION(b->memory, b->size);
    *arena = (sg_arena){.first = arena->first};
}

void sg_arena_free(sg_arena *arena)
{
    while (arena->first) {
        block *next = arena->first->next;
        free(arena->first);
        arena->first = next;
    }
}

bool sg_arena_holds(const sg_arena *arena, const void *address)
{
    const block *b = arena->first;
    while (b && (uintptr_t)address - (uintptr_t)b->memory >= b->size)
        b = b->next;
    return b != NULL;
}
