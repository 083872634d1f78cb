#include "terminal.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

bool has_terminals(void)
{
    int keyboard = posix_openpt(O_RDWR | O_NOCTTY);
    if (keyboard >= 0)
        return close(keyboard) == 0;
    puts("The tests on a terminal are left out: this system has no pseudo-terminals.");
    return false;
}

terminal terminal_open(unsigned short columns)
{
    terminal t = {.keyboard = posix_openpt(O_RDWR | O_NOCTTY)};
    ck_assert(t.keyboard >= 0 && grantpt(t.keyboard) == 0 && unlockpt(t.keyboard) == 0);
    t.file = fdopen(open(ptsname(t.keyboard), O_RDWR | O_NOCTTY), "w");
    struct termios settings;
    ck_assert(t.file && tcgetattr(fileno(t.file), &settings) == 0);
    settings.c_lflag &= ~(tcflag_t)ECHO;
    ck_assert_int_eq(tcsetattr(fileno(t.file), TCSANOW, &settings), 0);
    ck_assert_int_eq(ioctl(t.keyboard, TIOCSWINSZ, &(struct winsize){.ws_col = columns}), 0);
    setenv("TERM", "xterm", 1);
    return t;
}

const char *terminal_close(terminal t)
{
    static char screen[8192];
    memset(screen, 0, sizeof screen);
    fputs("THE END", t.file);
    fflush(t.file);
    for (size_t size = 0; !strstr(screen, "THE END");) {
        ssize_t got = read(t.keyboard, screen + size, sizeof screen - 1 - size);
        ck_assert_int_gt(got, 0);
        size += got;
    }
    fclose(t.file);
    close(t.keyboard);
    *strstr(screen, "THE END") = '\0';
    return screen;
}
