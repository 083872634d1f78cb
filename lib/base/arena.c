/* The blocks behind an arena: a list that only grows. */
#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>

enum { SMALLEST_BLOCK = 1 << 16 };

typedef struct sg_arena_block {
    struct sg_arena_block *next;
    size_t size;
    char *memory; /* right after this header, unless it comes from an allocator */
    size_t used;  /* set when the arena moves on to a later block */
    size_t kept;  /* the bytes before `memory`, which sg_arena_keep has taken out */
} block;

static block *new_block(const sg_allocator *source, size_t size)
{
    block *b = malloc(sizeof *b + (source ? 0 : size));
    if (b)
        *b = (block){.size = size, .memory = source ? source->get(source->owner, size) : b + 1};
    if (b && b->memory)
        return b;
    free(b);
    return NULL;
}

/* Moves on to the next block with room for `size`, and adds one if there is none. Each new block
 * is half as large again as the last, so there are never many. */
bool sg_arena_next_block(sg_arena *arena, size_t size)
{
    bool is_exact = arena->source && arena->source->one_per_block;
    size_t padded = (size + 7) & ~(size_t)7, exact = size > 0 ? size : 1;
    block *last = arena->current, **link = last ? &last->next : &arena->first;
    if (last)
        last->used = (size_t)(arena->next - last->memory);
    for (; *link && (is_exact ? (*link)->size != exact : (*link)->size <= padded);
         link = &last->next) {
        last = *link;
        last->used = 0;
    }
    if (!*link) {
        size_t usual = last ? last->size + last->size / 2 : SMALLEST_BLOCK;
        size_t least = is_exact ? exact : padded + SMALLEST_BLOCK;
        size_t capacity = padded < usual && !is_exact ? usual : least;
        block *fresh = new_block(arena->source, capacity);
        if (!fresh && least < capacity)
            fresh = new_block(arena->source, least);
        if (!fresh)
            return false;
        ASAN_POISON_MEMORY_REGION(fresh->memory, fresh->size);
        *link = fresh;
    }
    *arena = (sg_arena){arena->first, *link, (*link)->memory, is_exact ? padded : (*link)->size,
                        arena->source};
    return true;
}

void sg_arena_reset(sg_arena *arena)
{
    for (block *b = arena->first; arena->current && b != arena->current->next; b = b->next)
        ASAN_POISON_MEMORY_REGION(b->memory, sg_is_on_gpu(arena) ? 0 : b->size);
    *arena = (sg_arena){.first = arena->first, .source = arena->source};
}

void sg_arena_free(sg_arena *arena)
{
    while (arena->first) {
        block *next = arena->first->next;
        if (arena->source) {
            ASAN_UNPOISON_MEMORY_REGION(arena->first->memory, arena->first->size);
            arena->source->put_back(arena->source->owner,
                                    arena->first->memory - arena->first->kept);
        }
        free(arena->first);
        arena->first = next;
    }
}

static size_t used_in(const sg_arena *arena, const block *b)
{
    return b == arena->current ? (size_t)(arena->next - b->memory) : b->used;
}

void sg_arena_for_each(const sg_arena *arena, size_t (*visit)(void *item, void *user), void *user)
{
    for (block *b = arena->first; arena->current && b != arena->current->next; b = b->next)
        for (size_t offset = 0; offset < used_in(arena, b);)
            offset += visit(b->memory + offset, user);
}

void sg_arena_keep(sg_arena *arena, size_t most)
{
    for (block *b = arena->first; arena->current && b != arena->current->next; b = b->next) {
        size_t used = used_in(arena, b), taken = used < most ? used : most;
        b->memory += taken;
        b->size -= taken;
        b->kept += taken;
        most -= taken;
    }
}

bool sg_arena_holds(const sg_arena *arena, const void *address)
{
    const block *b = arena->first;
    while (b && (uintptr_t)address - (uintptr_t)b->memory >= b->size)
        b = b->next;
    return b != NULL;
}
