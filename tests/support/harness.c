#include "harness.h"

#include <dirent.h>
#include <inttypes.h>
#include <unistd.h>

sg_graph *g;
static int errors;
static char message[8192];

static void record_error(const char *text, void *user)
{
    ++*(int *)user;
    snprintf(message, sizeof message, "%s", text);
}

int take_errors(void)
{
    int count = errors;
    errors = 0;
    return count;
}

const char *last_error(void)
{
    return message;
}

void assert_error_at(bool failed, const char *cause, const char *start, const char *where)
{
    int count = take_errors();
    ck_assert_msg(count == 1, "%s: %d errors, the last \"%.500s\"", where, count, message);
    ck_assert_msg(failed, "%s: the call reported an error, and yet succeeded", where);
    ck_assert_msg(strstr(message, cause), "%s: \"%.500s\" lacks \"%s\"", where, message, cause);
    ck_assert_msg(strncmp(message, start, strlen(start)) == 0, "%s: \"%.500s\"", where, message);
    sg_clear_error(g);
}

sg_tensor *variable(sg_tensor *contents)
{
    ck_assert_msg(contents, "%.500s", message);
    return sg_var(g, contents->data, NULL);
}

sg_tensor *ones(sg_shape shape)
{
    return variable(sg_full(g, shape, SG_F32, 1));
}

bool is_close(double got, double expected, double tolerance)
{
    if (!isfinite(expected))
        return isnan(expected) ? isnan(got) : got == expected;
    return fabs(got - expected) <= tolerance * (1 + fabs(expected));
}

void assert_close_at(double got, double expected, double tolerance, const char *where)
{
    if (!is_close(got, expected,
                  tolerance)) /* Check writes to a file for each assertion that holds */
        ck_abort_msg("%s: got %.17g, expected %.17g", where, got, expected);
}

double *doubles_of(sg_array array)
{
    double *numbers = calloc(sg_count(array) + 1, sizeof *numbers);
    ck_assert(numbers && sg_read(array, SG_F64, numbers) == 0);
    return numbers;
}

void *raw_copy_of(sg_array array)
{
    void *bytes = calloc(sg_count(array) + 1, sg_dtype_size(array.dtype));
    ck_assert(bytes && sg_read(array, array.dtype, bytes) == 0);
    return bytes;
}

double element_of(sg_array array, int64_t index)
{
    return sg_array_element(array, index, SG_HERE);
}

bool fails_in_time(bool at_once)
{
    return sg_graph_device(g) == SG_CPU ? at_once : sg_graph_wait(g) != 0;
}

void assert_elements_at(sg_array got, const double *expected, int64_t n, double tolerance,
                        const char *where)
{
    ck_assert_msg(sg_count(got) == n, "%s: %" PRId64 " elements, expected %" PRId64, where,
                  sg_count(got), n);
    double *numbers = doubles_of(got);
    for (int64_t i = 0; i < n; i++)
        if (!is_close(numbers[i], expected[i], tolerance))
            ck_abort_msg("%s: element %" PRId64 " is %.17g, expected %.17g", where, i, numbers[i],
                         expected[i]);
    free(numbers);
}

void assert_arrays(sg_array got, sg_array expected, double tolerance, const char *where)
{
    bool same = got.shape.rank == expected.shape.rank;
    for (int i = 0; same && i < got.shape.rank; i++)
        same = got.shape.dim[i] == expected.shape.dim[i];
    ck_assert_msg(same, "%s: the shapes differ", where);
    double *numbers = doubles_of(expected);
    assert_elements_at(got, numbers, sg_count(expected), tolerance, where);
    free(numbers);
}

FILE *capture(void)
{
    FILE *file = tmpfile();
    ck_assert_ptr_nonnull(file);
    return file;
}

const char *captured(FILE *file)
{
    static char text[1 << 20];
    rewind(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

const char *contents_of(const char *path)
{
    FILE *file = fopen(path, "r");
    ck_assert_msg(file, "%s is not there", path);
    return captured(file);
}

void assert_contains_at(const char *text, const char *part, const char *where)
{
    ck_assert_msg(strstr(text, part), "%s: \"%s\" is not in \"%.2000s\"", where, part, text);
}

void use_graph_with(const char *variable)
{
    sg_graph_free(g);
    setenv(variable, "1", 1);
    g = sg_graph_new();
    unsetenv(variable);
}

static char folder[2048];

const char *scratch_path(const char *name)
{
    static char path[4096];
    if (!folder[0]) {
        const char *parent = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/stepgrad test XXXXXX", parent ? parent : "/tmp");
        ck_assert_ptr_nonnull(mkdtemp(folder));
    }
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

/* The library's temporary files are hidden files. The test fails if one is left behind. */
static void remove_scratch(void)
{
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (entry->d_name[0] != '.')
            unlink(scratch_path(entry->d_name));
    ck_assert(!listing || (closedir(listing) == 0 && rmdir(folder) == 0));
    folder[0] = '\0';
}

static void set_up(void)
{
    sg_on_error(record_error, &errors);
    g = sg_graph_new();
    ck_assert_msg(g, "%.500s", message);
}

static void tear_down(void)
{
    sg_graph_free(g);
    remove_scratch();
    ck_assert_msg(take_errors() == 0, "unexpected error: %.500s", message);
}

const char *tests_path(const char *name)
{
    static char path[4096];
    const char *chosen = getenv("STEPGRAD_TESTS");
    snprintf(path, sizeof path, "%s/%s", chosen ? chosen : TESTS_FOLDER, name);
    return path;
}

/* This process must not use OpenMP or CUDA, which would hang in the children that Check forks. */
int main(int argc, char **argv)
{
    enum { SECONDS_BEFORE_A_TEST_COUNTS_AS_HUNG = 300 };
    TCase *tests = tcase_create("all");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_set_timeout(tests, SECONDS_BEFORE_A_TEST_COUNTS_AS_HUNG);
    add_tests(tests);

    const char *slash = argc > 0 ? strrchr(argv[0], '/') : NULL;
    Suite *suite = suite_create(slash ? slash + 1 : "stepgrad");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
