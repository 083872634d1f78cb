/* Puts what the emulation has found into plain words, with the learner's line, and tells the
 * runner. */
#include <dlfcn.h>
#include <signal.h>
#include <stdarg.h>

#include "card.h"
#include "inside.h"
#include "watch.h"

using namespace emulation;

static const struct {
    const char *kind, *advice;
} meanings[] = {
    {"no-bounds-check", "That is past the end. The last block has more threads than there are "
                        "elements left, and those must do nothing. Is a bounds check missing, or "
                        "off by one? If not, look at the index."},
    {"before-start", "That is before the start of the array. Look at the index."},
    {"outside-shared", "A shared array belongs to one block. Is it indexed by the thread's place "
                       "in its block, and is it large enough?"},
    {"no-barrier", "A barrier is missing. On a card either thread may come first, so the result "
                   "would change from run to run. Put __syncthreads() between the two."},
    {"race", "That is a race. Both threads may read the old number, and then one's share is lost. "
             "Give each element to one thread, or use atomicAdd."},
    {"race-between-blocks", "That is a race between blocks, and no barrier can put blocks in "
                            "order. Give each element to one thread, or use atomicAdd."},
    {"unset-shared", "Shared memory starts as rubbish, in every block. Each place that is read "
                     "must have been written, by the threads past the end of the data too."},
    {"lonely-barrier",
     "Every thread of the block must reach the same barrier, or they may wait for ever. Is it "
     "inside an if, or in a function that is called inside one? Does a thread return before it?"},
    {"host-touches", "The host cannot follow a pointer to the card's memory. Only a kernel can, "
                     "and only when it is launched with <<<blocks, threads>>>."},
    {"host-pointer", "A kernel cannot follow a pointer to the host's memory. Pass numbers by "
                     "value, and arrays that are on the card."},
    {"block-too-large", "A block has at most 1024 threads. The launch takes the number of blocks "
                        "first, and then the threads in each."},
    {"empty-grid", "The grid drops the tail, which here is all there is. Dividing ints rounds "
                   "down, and the number of blocks must be rounded up."},
    {"empty-block", "The launch takes the number of blocks first, and then the threads in each."},
    {"too-much-shared", "A block has 48 KB of shared memory."},
    {"wild-address", "Is each index, and each pointer, set before it is used?"},
};

static struct suspicion {
    const char *kind, *array, *name, *diagnosis;
} suspicions[32];
static int suspicion_count;

void suspect_fault(const char *fault, const char *array, const char *name, const char *diagnosis)
{
    if (suspicion_count == sizeof suspicions / sizeof *suspicions)
        give_up("a check may call suspect_fault only %d times", suspicion_count);
    suspicions[suspicion_count++] = {fault, array, name, diagnosis};
}

void forget_faults(void)
{
    suspicion_count = 0;
}

/* The runner takes the last mistake that it is told of, so a check's own words come last. */
void emulation::report(fault f)
{
    for (const auto &known : meanings)
        if (strcmp(known.kind, f.kind) == 0)
            tell_runner("mistake\t%s\t%s", known.kind, known.advice);
    for (const suspicion *s = suspicions; s < suspicions + suspicion_count; s++)
        if (strcmp(s->kind, f.kind) == 0 &&
            (!s->array || (f.array && strcmp(s->array, f.array) == 0)))
            tell_runner("mistake\t%s\t%s", s->name, s->diagnosis);
    give_up("%s", f.what);
}

/* Only on the way to a report, so the texts need not be given back. */
const char *emulation::said(const char *format, ...)
{
    static char texts[32][512];
    static int next;
    next = (next + 1) % 32;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(texts[next], sizeof texts[next], format, arguments);
    va_end(arguments);
    return texts[next];
}

/* The last two parts of a path, as in "22-threads/exercise.cu". */
static const char *short_path(const char *path, const char *end)
{
    for (int slashes = 0; end > path; end--)
        if (end[-1] == '/' && ++slashes == 2)
            break;
    return end;
}

/* addr2line comes with the linker. It wants the distance from the program's start if the program
 * can be moved, and the address itself if not, so it is given both. */
const char *emulation::place_of(const void *code)
{
    Dl_info program;
    if (!code || !dladdr(code, &program))
        return "";
    size_t call = reinterpret_cast<size_t>(code) - 1;
    setenv("PROGRAM_TO_READ", program.dli_fname, 1); /* so that the shell takes any name */
    FILE *answer = popen(said("addr2line -e \"$PROGRAM_TO_READ\" %zx %zx 2>/dev/null", call,
                              call - reinterpret_cast<size_t>(program.dli_fbase)),
                         "r");
    const char *place = "";
    for (char line[4096]; answer && fgets(line, sizeof line, answer);) {
        char *ending = strstr(line, ".cu:");
        if (!ending || strspn(ending + 4, "0123456789") == 0)
            continue;
        ending[4 + strspn(ending + 4, "0123456789")] = '\0';
        place = said(" at %s", short_path(line, ending));
    }
    if (answer)
        pclose(answer);
    return place;
}

/* If this returns, the access is made again, and ends the program in the usual way. */
__attribute__((constructor)) static void catch_bad_addresses()
{
    struct sigaction handler = {};
    handler.sa_sigaction = [](int, siginfo_t *about, void *) {
        explain_bad_address(about->si_addr);
    };
    handler.sa_flags = SA_SIGINFO | SA_RESETHAND;
    sigaction(SIGSEGV, &handler, nullptr);
}

static emulated_counts at_start;

void start_counting(void)
{
    wait_for_card();
    at_start = emulated_so_far;
    counted = {};
}

Work stop_counting(void)
{
    long waits = emulated_so_far.waits - at_start.waits;
    wait_for_card();
    return {emulated_so_far.launches - at_start.launches,
            counted.blocks,
            counted.threads,
            waits,
            counted.bytes,
            counted.busiest,
            counted.shared,
            counted.atomics};
}
