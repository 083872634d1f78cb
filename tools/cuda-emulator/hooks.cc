/* With -fsanitize=thread, gcc and clang insert a call before every read and write of memory. The
 * sanitizer's own library is not linked, so this file receives those calls. */
#include <string.h>

#include "access_checks.h"

using namespace emulation;

#define HOOK(name, size, how)                                           \
    void __tsan_##name(void *address)                                   \
    {                                                                   \
        record_access(address, size, how, __builtin_return_address(0)); \
    }

#define HOOKS(size)                        \
    HOOK(read##size, size, READ)           \
    HOOK(write##size, size, WRITE)         \
    HOOK(unaligned_read##size, size, READ) \
    HOOK(unaligned_write##size, size, WRITE)

extern "C" {

HOOKS(1)
HOOKS(2)
HOOKS(4)
HOOKS(8)
HOOKS(16)

void __tsan_read_range(void *address, size_t size)
{
    record_access(address, size, READ, __builtin_return_address(0));
}

void __tsan_write_range(void *address, size_t size)
{
    record_access(address, size, WRITE, __builtin_return_address(0));
}

void *__tsan_memmove(void *to, const void *from, size_t size)
{
    record_access(from, size, READ, __builtin_return_address(0));
    record_access(to, size, WRITE, __builtin_return_address(0));
    return memmove(to, from, size);
}

void *__tsan_memcpy(void *to, const void *from, size_t size)
{
    record_access(from, size, READ, __builtin_return_address(0));
    record_access(to, size, WRITE, __builtin_return_address(0));
    return memcpy(to, from, size);
}

void *__tsan_memset(void *to, int byte, size_t size)
{
    record_access(to, size, WRITE, __builtin_return_address(0));
    return memset(to, byte, size);
}

void __tsan_func_entry(void *caller)
{
    record_call(caller);
}

void __tsan_func_exit()
{
    record_return();
}

/* The compilers call these too. */
void __tsan_init()
{
}

void __tsan_vptr_read(void ** /* table */)
{
}

void __tsan_vptr_update(void ** /* table */, void * /* value */)
{
}
}
