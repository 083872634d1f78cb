/* A fiber is a function with its own stack. It can be suspended, and resumed later. */
#ifndef EMULATED_FIBERS_H
#define EMULATED_FIBERS_H

#include <setjmp.h>
#include <stddef.h>

namespace emulation
{

struct fiber {
    jmp_buf context;
    bool has_run;
    const void *stack;
    size_t stack_size;
};

/* Suspends `from`, which is the running fiber, and returns when another fiber switches back to it.
 * If `to` has never run, it starts in `work`, which must not return. */
void switch_fiber(fiber *from, fiber *to, void (*work)());

} // namespace emulation

#endif
