/* A real pseudo-terminal. */
#ifndef TESTS_SUPPORT_TERMINAL_H
#define TESTS_SUPPORT_TERMINAL_H

#include "harness.h"

typedef struct terminal {
    int keyboard; /* what is written here is typed, and is not echoed */
    FILE *file;   /* the program's side */
} terminal;

bool has_terminals(void); /* prints a note if the system has none */
terminal terminal_open(unsigned short columns);
const char *terminal_close(terminal t); /* all that was shown, which must be under 4 kB */

#endif
