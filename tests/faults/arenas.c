/* An arena calls malloc once for many requests, so few requests could ever be made to fail. The
 * linker sends the arena's call for a new block here, and we give it only enough room for the one
 * request. So the next request comes here too, and each request counts as an allocation. */
#include <stdlib.h>

#include "base/arena.h"

enum { REMEMBERED = 64 }; /* to forget where a block ends only wastes the rest of it */

static struct {
    const void *block;
    const char *end;
} ends[REMEMBERED];

static int place_of(const void *block)
{
    int place = 0;
    while (place < REMEMBERED && ends[place].block != block)
        place++;
    return place;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
bool __real_sg_arena_next_block(sg_arena *arena, size_t size);
bool __wrap_sg_arena_next_block(sg_arena *arena, size_t size);

bool __wrap_sg_arena_next_block(sg_arena *arena, size_t size)
{
    static int oldest;
    void *volatile permission = malloc(1);
    if (!permission)
        return false;
    free(permission);

    size = (size + 7) / 8 * 8; /* as sg_arena_alloc pads it */
    int place = arena->current ? place_of(arena->current) : REMEMBERED;
    if (place == REMEMBERED || (size_t)(ends[place].end - arena->next) <= size) {
        if (!__real_sg_arena_next_block(arena, size))
            return false;
        if ((place = place_of(arena->current)) == REMEMBERED)
            place = oldest = (oldest + 1) % REMEMBERED;
        ends[place].block = arena->current;
        ends[place].end = arena->next + arena->room;
    }
    arena->room = size;
    return true;
}
/* NOLINTEND(bugprone-reserved-identifier) */
