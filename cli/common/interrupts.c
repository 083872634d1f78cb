#include "config.h" /* first, since it asks for the POSIX functions */

#include "interrupts.h"

#include <signal.h>
#include <stdio.h>

static volatile sig_atomic_t caught;

static void catch_signal(int number)
{
    caught = number;
}

void catch_interrupts(on_interrupt waits)
{
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    struct sigaction action = {.sa_flags = waits == RESUME_WAITS ? SA_RESTART : 0}, before;
    action.sa_handler = catch_signal;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, wait could not return an exit status */
}

bool interrupted(void)
{
    return caught != 0;
}

int caught_signal(void)
{
    return caught;
}

void forget_control_c(void)
{
    if (caught == SIGINT)
        caught = 0;
}

void pass_on_interrupt(void)
{
    if (!caught)
        return;
    fflush(stdout);
    signal(caught, SIG_DFL);
    raise(caught);
}
