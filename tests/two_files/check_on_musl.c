/* Debian's Check is compiled for glibc. To link it with musl, a program must add these functions:
 * the versions of libc calls that glibc checks for overflow, and two features that no test uses. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* NOLINTBEGIN(bugprone-reserved-identifier, misc-unused-parameters): glibc chose these. */
int __vfprintf_chk(FILE *file, int flag, const char *format, va_list arguments)
{
    return vfprintf(file, format, arguments);
}

int __vsnprintf_chk(char *text, size_t size, int flag, size_t room, const char *format,
                    va_list arguments)
{
    return vsnprintf(text, size, format, arguments);
}

int __fprintf_chk(FILE *file, int flag, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vfprintf(file, format, arguments);
    va_end(arguments);
    return length;
}

int __snprintf_chk(char *text, size_t size, int flag, size_t room, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return length;
}

void __longjmp_chk(jmp_buf place, int value)
{
    longjmp(place, value);
}

/* No test cancels a thread, so Check's clean-up for that case need not be registered. */
void __pthread_register_cancel(void *handler)
{
}

void __pthread_unregister_cancel(void *handler)
{
}
/* NOLINTEND(bugprone-reserved-identifier, misc-unused-parameters) */

/* Check calls these only if it is asked to report in the subunit format. */
void subunit_test_start(void)
{
    abort();
}
void subunit_test_pass(void) __attribute__((alias("subunit_test_start")));
void subunit_test_fail(void) __attribute__((alias("subunit_test_start")));
void subunit_test_error(void) __attribute__((alias("subunit_test_start")));
