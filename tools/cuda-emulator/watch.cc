/* Emulated threads never interrupt each other, so a race would give the right answer every time.
 * It is found by its definition instead: two threads touch one element, at least one changes it,
 * and nothing puts them in order. So each element remembers who has touched it, and when. */
#include "watch.h"

#include <stdlib.h>

#include <map>

#include "inside.h"

using namespace emulation;

struct visit {
    moment when; /* its block is 0 if there was none */
    const void *code;
};

struct history {
    visit by[3]; /* for each kind of access */
};

struct array {
    const char *start;
    size_t size;
    const char *name;
    bool is_shared;
    history *words, *bytes; /* for accesses of at least 4 bytes, and for smaller ones */
};

/* One access to one element. */
struct touch {
    const array *in;
    const char *address;
    size_t size;
    action how;
    visit now;
};

tally emulation::counted;
static uint64_t launch_start; /* the first block of the launch that is running, or 0 on the host */
static touch latest;

/* By their ends, gap included, so that the first end after an address belongs to its array. */
static std::map<const char *, array> &arrays()
{
    static auto *all = new std::map<const char *, array>;
    return *all;
}

static array *array_around(const void *address)
{
    auto found = arrays().upper_bound(static_cast<const char *>(address));
    return found != arrays().end() && address >= found->second.start - GAP ? &found->second
                                                                           : nullptr;
}

static const char *name_of(const array *a)
{
    return a->name ? a->name : "an array";
}

static const char *element_text(const touch &t)
{
    if (!t.in)
        return "a static variable";
    long index = (t.address - t.in->start) / (long)t.size;
    if (!t.in->name)
        return said("element %ld of an array", index);
    return t.in->size == t.size && index == 0 ? t.in->name : said("%s[%ld]", t.in->name, index);
}

/* "thread 3 of block 0 writes y[3] at 22-threads/exercise.cu:7" */
static const char *deed(visit v, action how, const char *element)
{
    const char *verbs[] = {"reads", "writes", "adds to"};
    const char *who = launch_start ? said("thread %d of block %llu", v.when.thread,
                                          (unsigned long long)(v.when.block - launch_start))
                                   : "the host";
    return said("%s %s %s%s", who, verbs[how], element, place_of(v.code));
}

[[noreturn]] static void report_touch(const char *kind, const touch &t, const char *but)
{
    report({kind, t.in ? t.in->name : nullptr,
            said("%s%s", deed(t.now, t.how, element_text(t)), but)});
}

/* In a handover, one thread needs what another makes, and a barrier is the cure. */
[[noreturn]] static void report_race(const touch &t, visit earlier, action how, bool is_handover)
{
    bool same_block = earlier.when.block == t.now.when.block;
    const char *kind = !same_block ? "race-between-blocks" : is_handover ? "no-barrier" : "race";
    report({kind, t.in ? t.in->name : nullptr,
            said("%s, and %s, and either may come first", deed(earlier, how, element_text(t)),
                 deed(t.now, t.how, "it"))});
}

/* Whether every card would make this visit before the present one. Each block has its own shared
 * memory, so there the other blocks do not matter. */
static bool is_past(moment m, const array *a)
{
    if (m.block != present.block)
        return m.block < launch_start || (a && a->is_shared);
    return m.barriers != present.barriers || m.thread == present.thread ||
           (m.thread / warpSize == present.thread / warpSize &&
            m.warp_barriers != present.warp_barriers);
}

/* Two findings have to wait. Two writes do no harm if they write the same, which shows only after
 * the second. And a read of what nobody has written may yet turn out to be half of a race. */
static struct {
    touch second;
    visit first;
    char before[4];
} rewrite;
static touch early_read;

static void settle_rewrite()
{
    const touch &t = rewrite.second;
    if (t.address && memcmp(t.address, rewrite.before, t.size) != 0)
        report_race(t, rewrite.first, WRITE, false);
    rewrite.second.address = nullptr;
}

static void settle_early_read()
{
    if (early_read.address)
        report_touch("unset-shared", early_read, ", and no thread of its block has written that");
}

static void compare(const touch &t, history *h)
{
    for (action how : {WRITE, ATOMIC, READ}) {
        if (is_past(h->by[how].when, t.in) || (how == t.how && how != WRITE))
            continue;
        bool both_update = how == WRITE && t.how == READ && h->by[READ].code == t.now.code &&
                           h->by[READ].when.thread == h->by[WRITE].when.thread; /* as in sum += x */
        if (how != WRITE || t.how != WRITE)
            report_race(t, h->by[how], how, !both_update);
        rewrite.second = t, rewrite.first = h->by[how];
        memcpy(rewrite.before, t.address, t.size);
    }
}

static void note_element(const touch &t, history *h)
{
    settle_rewrite();
    compare(t, h);
    auto is_fresh = [&](action how) { return h->by[how].when.block < launch_start; };
    if (t.in && t.in->is_shared) {
        counted.shared++;
        if (t.how != WRITE && h->by[WRITE].when.block != present.block && !early_read.address)
            early_read = t;
    } else if (is_fresh(WRITE) && is_fresh(ATOMIC)) {
        counted.bytes += (long)t.size * ((t.how != WRITE && is_fresh(READ)) + (t.how != READ));
    }
    if (is_past(h->by[t.how].when, t.in)) /* otherwise the earlier one conflicts with more */
        h->by[t.how] = t.now;
}

static history *history_of(array *a, const char *address, size_t size)
{
    size_t unit = size < 4 ? 1 : 4;
    history *&all = size < 4 ? a->bytes : a->words;
    if (!all && !(all = static_cast<history *>(calloc(a->size / unit + 1, sizeof(history)))))
        report({"refused", nullptr, "the emulation has no room to watch so large an array"});
    return &all[(address - a->start) / unit];
}

/* A static variable is one for the whole grid. It is watched from its first change on. */
static void note_elsewhere(touch t)
{
    static auto *statics = new std::map<const char *, history>;
    const char *frame = static_cast<const char *>(__builtin_frame_address(0));
    bool is_local = t.address > frame && t.address < frame + (128 << 10);
    t.size = t.size < 4 ? t.size : 4;
    if (!is_local && (t.how != READ || statics->count(t.address)))
        note_element(t, &(*statics)[t.address]);
}

static void count_for_thread()
{
    static struct {
        uint64_t block;
        long accesses;
    } made[MOST_THREADS];
    auto &own = made[present.thread];
    own = {present.block, own.block == present.block ? own.accesses + 1 : 1};
    counted.busiest = own.accesses > counted.busiest ? own.accesses : counted.busiest;
}

void emulation::note_access(const void *address, size_t size, action how, const void *code)
{
    array *a = array_around(address);
    touch t = latest = {a, static_cast<const char *>(address), size, how, {present, code}};
    if (!launch_start && a)
        report_touch("host-touches", t, ", which is in the card's memory");
    if (!launch_start || size == 0)
        return;
    if (early_read.now.when.block != present.block ||
        early_read.now.when.barriers != present.barriers)
        settle_early_read();
    if (!a)
        return note_elsewhere(t);
    if (t.address < a->start || t.address + size > a->start + a->size)
        report_touch(t.address < a->start ? "before-start"
                     : a->is_shared       ? "outside-shared"
                                          : "no-bounds-check",
                     t,
                     said(", but %s has only %zu element%s", name_of(a), a->size / size,
                          a->size / size == 1 ? "" : "s"));
    count_for_thread();
    counted.atomics += how == ATOMIC && !a->is_shared;
    for (const char *end = t.address + size; t.address < end; t.address += t.size) {
        t.size = end - t.address < 4 ? 1 : 4;
        note_element(t, history_of(a, t.address, t.size));
    }
}

void emulation::explain_bad_address(const void *address)
{
    if (latest.now.code && (address == latest.address || !address))
        report({"wild-address", nullptr, deed(latest.now, latest.how, "memory that is not there")});
}

/* The calls that each thread is inside, from the outermost. Only watched code tells of them. */
constexpr int MOST_CALLS = 16;
static struct path {
    int depth;
    const void *calls[MOST_CALLS];
} paths[MOST_THREADS];

void emulation::note_call(const void *code)
{
    path &own = paths[present.thread];
    if (launch_start && own.depth++ < MOST_CALLS)
        own.calls[own.depth - 1] = code;
}

void emulation::note_return()
{
    if (launch_start)
        paths[present.thread].depth--;
}

/* Two threads are at the same barrier only if the same calls took them there. Code that is not
 * watched is optimised, and may have several copies of one barrier, so it is left alone. */
static void note_barrier(const void *code)
{
    static moment first;
    static path first_path;
    if (paths[present.thread].depth == 0)
        return;
    note_call(code);
    path own = paths[present.thread];
    note_return();
    if (first.block != present.block || first.barriers != present.barriers)
        first = present, first_path = own;
    for (int k = 0; k < own.depth && k < MOST_CALLS; k++)
        if (own.calls[k] != first_path.calls[k])
            report({"lonely-barrier", nullptr,
                    said("thread %d of block %u waits%s, and thread %d waits in another place%s",
                         first.thread, blockIdx.x, place_of(first_path.calls[k]), present.thread,
                         place_of(own.calls[k]))});
}

static void watch_array(void *start, size_t size)
{
    const char *bytes = static_cast<const char *>(start);
    arrays()[bytes + size + GAP] = {bytes, size, nullptr, false, nullptr, nullptr};
}

static void forget_array(void *start)
{
    const array *a = array_around(start);
    free(a->words), free(a->bytes);
    arrays().erase(a->start + a->size + GAP);
}

void emulation::watch_shared(void *start, size_t size, const char *name)
{
    if (array_around(start))
        forget_array(start);
    watch_array(start, size);
    array_around(start)->is_shared = true;
    name_array(start, name);
}

void emulation::name_array(const void *start, const char *name)
{
    if (array *a = array_around(start))
        a->name = name;
}

__attribute__((constructor)) static void start_watching()
{
    static const observer calls = {
        watch_array,
        forget_array,
        [](uint64_t first_block) { launch_start = first_block; },
        [] {
            settle_rewrite();
            settle_early_read();
            launch_start = 0;
        },
        note_barrier,
        [](const char *what, const void *code) {
            report({"lonely-barrier", nullptr,
                    said("%s%s%s", what, place_of(code)[0] ? "," : "", place_of(code))});
        }};
    watcher = &calls;
}
