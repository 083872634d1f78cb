/* Ctrl-C and similar signals only set a flag, so that a command can stop its work and clean up. A
 * signal that the parent process ignores, as nohup does, stays ignored. */
#ifndef CLI_COMMON_INTERRUPTS_H
#define CLI_COMMON_INTERRUPTS_H

#include <stdbool.h>

/* What a signal does to a system call that is blocked. */
typedef enum { BREAK_WAITS, RESUME_WAITS } on_interrupt;

void catch_interrupts(on_interrupt waits);
bool interrupted(void);
int caught_signal(void);      /* or 0 */
void forget_control_c(void);  /* call this when the task that it interrupted has stopped */
void pass_on_interrupt(void); /* if a signal was caught, ends the program with that signal */

#endif
