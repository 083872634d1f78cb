/* Running out of memory, at every allocation in turn. trials.h says what must hold. */
#include "trials.h"

#include <fcntl.h>
#include <unistd.h>

#include "allocator.h"

enum { PATH_SIZE = 4096, SKIPPED = 77 };

char input[PATH_SIZE], output[PATH_SIZE];
static char target[PATH_SIZE]; /* of the output */

static uint64_t notes; /* a hash: FNV-1a */
static int errors;
static char unclear[1000];

static void note_bytes(const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        notes = (notes ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3U + 1;
}

bool note_number(double x)
{
    note_bytes(&x, sizeof x);
    return !isnan(x);
}

bool note_text(const char *text)
{
    note_bytes(text, text ? strlen(text) + 1 : 0);
    return text != NULL;
}

/* It must be contiguous. */
bool note_array(sg_array x)
{
    if (!sg_array_ok(x))
        return false;
    note_bytes(x.shape.dim, x.shape.rank * sizeof x.shape.dim[0]);
    note_bytes(x.data, sg_count(x) * sg_dtype_size(x.dtype));
    return true;
}

bool note_and_free(sg_array x)
{
    bool ok = note_array(x);
    sg_array_free(x);
    return ok;
}

/* Hashes the parameters, the output file, and all that the job has noted so far. */
static uint64_t state_after(uint64_t noted)
{
    notes = noted;
    for (int64_t i = 0; i < sg_param_count(g); i++) {
        sg_node *param = sg_param_at(g, i);
        if (sg_as_tensor(param))
            note_array(sg_as_tensor(param)->data);
        else
            note_number(sg_as_value(param)->data);
    }
    uint8_t part[4096];
    int file = open(target, O_RDONLY);
    for (ssize_t got; (got = read(file, part, sizeof part)) > 0;)
        note_bytes(part, got);
    close(file);
    return notes;
}

/* The message may be the library's own, or strerror's. */
static void hear_error(const char *message, void *user)
{
    ++*(int *)user;
    if (!strstr(message, "out of memory") && !strstr(message, "Cannot allocate memory"))
        snprintf(unclear, sizeof unclear, "%s", message);
}

static void write_old_output(void)
{
    unlink(target);
    int file = open(target, O_WRONLY | O_CREAT, 0600);
    if (write(file, "old", 3) != 3 || close(file) != 0)
        abort();
}

/* Waiting for the disk would take most of the time, and is not what is tested here. */
int fsync(int fd)
{
    (void)fd;
    return 0;
}

static int open_files(void)
{
    enum { MOST = 12 };
    int count = 0;
    for (int file = 0; file < MOST; file++)
        count += fcntl(file, F_GETFD) >= 0;
    return count;
}

typedef struct {
    bool refused, failed;
    uint64_t state;
    const char *problem; /* or NULL */
} outcome;

static outcome attempt_and_recover(const job *j, shortage plan)
{
    uint64_t before = state_after(0);
    notes = errors = 0;
    begin_shortage(plan);
    outcome o = {.failed = !j->attempt()};
    o.refused = end_shortage();
    if (unclear[0])
        return (outcome){.problem = unclear};
    if (o.failed != (errors > 0))
        return (outcome){.problem = o.failed ? "it fails in silence" : "it ignores its error"};
    if (o.failed && state_after(0) != before)
        return (outcome){.problem = "it fails, and yet changes the parameters or the output"};
    if (o.failed) {
        sg_graph_reset(g);
        notes = errors = 0;
    }
    if ((o.failed && !j->attempt()) || (j->afterwards && !j->afterwards()) || errors > 0)
        return (outcome){.problem = unclear[0] ? unclear : "it does not work again"};
    o.state = state_after(notes);
    return o;
}

static outcome trial(const job *j, shortage plan)
{
    write_old_output();
    track_blocks(true);
    g = sg_graph_new();
    if (j->prepare)
        j->prepare();
    outcome o = attempt_and_recover(j, plan);
    sg_graph_free(g);
    g = NULL;
    track_blocks(false);
    return o;
}

static void choose_paths(const char *name)
{
    snprintf(input, sizeof input, "%s", name ? fixture(name) : scratch_path("input"));
    snprintf(target, sizeof target, "%s", scratch_path("target"));
    snprintf(output, sizeof output, "%s", scratch_path("output"));
    ck_assert_int_eq(symlink(target, output), 0);
}

/* The run without failures also fills the caches that libraries never free. The harness checks for
 * leftover temporary files. */
void try_every_shortage(const job *j)
{
    choose_paths(j->input);
    if (j->write_input)
        j->write_input();
    sg_graph_free(g);
    sg_on_error(hear_error, &errors);
    outcome expected = trial(j, (shortage){0});
    ck_assert_msg(!expected.problem, "%s, undisturbed: %s", j->name, expected.problem);
    int failures = 0, blocks = blocks_in_use(), files = open_files();
    for (int lasts = 0; lasts <= 1; lasts++)
        for (long first = 1, more = true; more; first++) {
            outcome o = trial(j, (shortage){first, lasts, .lasts_in = j->lasts_in});
            if (refused_in(j->leaks_in) && blocks_in_use() == blocks + 1)
                blocks++;
            const char *problem = o.problem                   ? o.problem
                                  : o.state != expected.state ? "the result is another"
                                  : blocks_in_use() > blocks  ? "it leaks"
                                  : open_files() > files      ? "it leaves a file open"
                                                              : NULL;
            if (problem)
                ck_abort_msg("%s, with allocation %ld refused %s: %s", j->name, first,
                             lasts ? "for good" : "once", problem);
            failures += o.failed;
            more = o.refused;
        }
    ck_assert_msg(failures > 0, "%s never ran out of memory", j->name);
    printf("%s: %d trials ran out of memory\n", j->name, failures);
}

void add_tests(TCase *tests)
{
    if (!can_refuse_allocations())
        exit(SKIPPED);
    setenv("STEPGRAD_DEVICE", "cpu", 1);
    add_step_jobs(tests);
    add_file_jobs(tests);
    add_tool_jobs(tests);
}
