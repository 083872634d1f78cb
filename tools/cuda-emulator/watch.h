/* Watching every read and write of a kernel, for what a card would let pass, or get wrong only now
 * and then. `code` is always the return address of a call in the kernel. */
#ifndef EMULATED_WATCH_H
#define EMULATED_WATCH_H

#include <stddef.h>

namespace emulation
{

enum action { READ, WRITE, ATOMIC };

/* watch.cc */
void note_access(const void *address, size_t size, action how, const void *code);
void name_array(const void *start, const char *name);
void watch_shared(void *start, size_t size, const char *name);
void explain_bad_address(const void *address); /* reports it, if it was the last access */
void note_call(const void *code);
void note_return();

struct tally {
    long blocks, threads, bytes, busiest, shared, atomics; /* as in the Work of card.h */
};
extern tally counted;

/* faults.cc */
struct fault {
    const char *kind;
    const char *array; /* its name, or nullptr */
    const char *what;
};
[[noreturn]] void report(fault f);
const char *said(const char *format, ...) __attribute__((format(printf, 1, 2)));
const char *place_of(const void *code); /* " at 22-threads/exercise.cu:7", or "" */

} // namespace emulation

#endif
