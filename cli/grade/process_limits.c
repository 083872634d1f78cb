#include "config.h" /* first, since it asks for the POSIX functions */

#include "process_limits.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "../common/files.h"
#include "../common/process.h"

typedef struct {
    pid_t id, parent;
    double megabytes; /* that are resident */
} process;

typedef struct {
    process *at;
    int count;
} family;

/* /proc/ID/stat is "ID (NAME) STATE PARENT ...", and its 24th field counts the resident pages. */
static process read_process(const char *id)
{
    char line[1024] = "";
    FILE *file = fopen(text("/proc/%s/stat", id), "r");
    if (file) {
        line[fread(line, 1, sizeof line - 1, file)] = '\0';
        fclose(file);
    }
    const char *name_end = strrchr(line, ')');
    words fields = words_of(name_end ? name_end + 1 : ""); /* from the third */
    if (fields.count < 22)
        return (process){0};
    return (process){(pid_t)strtol(id, NULL, 10), (pid_t)strtol(fields.at[1], NULL, 10),
                     strtod(fields.at[21], NULL) * (double)sysconf(_SC_PAGESIZE) / (1 << 20)};
}

/* None, unless there is a /proc that knows this process by its own number. */
static family descendants(void)
{
    bool has_proc = same(full_path("/proc/self"), text("/proc/%ld", (long)getpid()));
    words ids = has_proc ? names_in("/proc", "") : (words){0};
    family f = {take((size_t)ids.count * sizeof *f.at), 0};
    for (int i = 0; i < ids.count; i++)
        if (strchr("123456789", ids.at[i][0]))
            f.at[i] = read_process(ids.at[i]);
    /* A breadth-first search, which moves those that it finds to the front. */
    for (int next = -1; next < f.count; next++) {
        pid_t parent = next < 0 ? getpid() : f.at[next].id;
        for (int i = f.count; i < ids.count; i++) {
            process p = f.at[i];
            if (p.parent == parent)
                f.at[i] = f.at[f.count], f.at[f.count++] = p;
        }
    }
    return f;
}

static fence_ending measure(void)
{
    void *top = pile_top();
    family f = descendants();
    double megabytes = 0;
    for (int i = 0; i < f.count; i++)
        megabytes += f.at[i].megabytes;
    give_back(top);
    return f.count > MOST_PROCESSES ? TOO_MANY : megabytes > MOST_MEGABYTES ? TOO_LARGE : FINISHED;
}

/* The most that any one of them held, which no look at the wrong moment can miss. */
static double peak_megabytes(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_CHILDREN, &usage);
#ifdef __APPLE__
    return (double)usage.ru_maxrss / (1 << 20);
#else
    return (double)usage.ru_maxrss / (1 << 10);
#endif
}

/* An orphan becomes a child of this process, so when it has no child, nothing is left. */
static void end_descendants(void)
{
    for (pid_t ended; (ended = waitpid(-1, NULL, WNOHANG)) >= 0;) {
        if (ended > 0)
            continue;
        void *top = pile_top();
        family f = descendants();
        int reached = 0;
        for (int i = 0; i < f.count; i++) {
            kill(-f.at[i].id, SIGKILL); /* a group dies at once, however fast it forks */
            reached += kill(f.at[i].id, SIGKILL) == 0;
        }
        give_back(top);
        if (reached == 0)
            return;
        poll(NULL, 0, 1);
    }
}

/* The pipe carries nothing, and closes when the child ends. */
static fence_ending watch(pid_t child, int lifeline, bool limited)
{
    while (poll(&(struct pollfd){lifeline, POLLIN, 0}, 1, 200) <= 0) {
        kill(child, interrupted() ? SIGTERM : SIGCONT); /* an exercise may stop its parent */
        fence_ending breach = limited ? measure() : FINISHED;
        if (breach != FINISHED)
            return breach;
    }
    int status = -1;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status == 0 ? FINISHED : BROKEN;
}

fence_ending run_fenced(void (*work)(const void *task), const void *task, bool limited)
{
#ifdef __linux__
    prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
    int ends[2];
    pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0)
        die("cannot start a process: %s", strerror(errno));
    if (child == 0) {
        close(ends[0]);
        fcntl(ends[1], F_SETFD, FD_CLOEXEC);
        work(task);
        _exit(interrupted() ? EXIT_FAILURE : EXIT_SUCCESS);
    }
    close(ends[1]);
    fence_ending end = watch(child, ends[0], limited);
    close(ends[0]);
    end_descendants();
    return end == FINISHED && limited && peak_megabytes() > MOST_MEGABYTES ? TOO_LARGE : end;
}
