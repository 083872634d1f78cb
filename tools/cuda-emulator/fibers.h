/* A fiber is a function with a stack of its own, which can be left half way and taken up again. */
#ifndef EMULATED_FIBERS_H
#define EMULATED_FIBERS_H

#include <setjmp.h>
#include <stddef.h>

namespace emulation
{

struct fiber {
    jmp_buf place;
    bool has_run;
    const void *stack;
    size_t stack_size;
};

/* Leaves `from`, the one that is running, and comes back when some fiber switches to it. A `to`
 * that has never run starts in `work`, which must not return. */
void switch_fiber(fiber *from, fiber *to, void (*work)());

} // namespace emulation

#endif
