/* makecontext gives a fiber its stack. From then on _longjmp does the switching, since swapcontext
 * makes a system call each time. The fortified _longjmp would take that for an accident. */
#undef _FORTIFY_SOURCE
#ifdef __APPLE__
#define _XOPEN_SOURCE 700
#define _DARWIN_C_SOURCE
#pragma GCC diagnostic ignored "-Wdeprecated-declarations" /* makecontext has no successor */
#endif

#include "fibers.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

#ifndef __has_feature
#define __has_feature(name) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#include <sanitizer/common_interface_defs.h>
#else
#define __sanitizer_start_switch_fiber(saved, stack, size) ((void)(saved))
#define __sanitizer_finish_switch_fiber(saved, stack, size) ((void)(saved))
#endif

using emulation::fiber;

static fiber *left;
static void (*first_work)();

/* AddressSanitizer has to be told of each change of stack, and tells us of the host thread's. */
static void arrive(void *saved)
{
    __sanitizer_finish_switch_fiber(saved, &left->stack, &left->stack_size);
}

static void begin()
{
    arrive(nullptr);
    first_work();
}

static void start(fiber *f, void **saved)
{
    enum { STACK = 128 << 10, GUARD = 64 << 10 };
    char *memory = static_cast<char *>(
        mmap(nullptr, GUARD + STACK, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    static ucontext_t context;
    if (memory == MAP_FAILED || mprotect(memory + GUARD, STACK, PROT_READ | PROT_WRITE) != 0 ||
        getcontext(&context) != 0) {
        fputs("CUDA emulation: out of memory for the stack of a thread\n", stderr);
        abort();
    }
    f->stack = context.uc_stack.ss_sp = memory + GUARD;
    f->stack_size = context.uc_stack.ss_size = STACK;
    makecontext(&context, begin, 0);
    __sanitizer_start_switch_fiber(saved, f->stack, f->stack_size);
    setcontext(&context);
}

void emulation::switch_fiber(fiber *from, fiber *to, void (*work)())
{
    void *saved = nullptr;
    from->has_run = true;
    if (_setjmp(from->place) != 0)
        return arrive(saved);
    left = from;
    first_work = work;
    if (!to->has_run)
        start(to, &saved);
    __sanitizer_start_switch_fiber(&saved, to->stack, to->stack_size);
    _longjmp(to->place, 1);
}
