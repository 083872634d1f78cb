/* Files that would fill the memory, and saves that cannot finish. */
#include "support/files.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Each of these unpacks to 3 MiB. */
static const char *const packed[] = {
#if HAVE_ZLIB
    "zeros.npy.gz",
#if HAVE_LIBCSV
    "zeros.csv.gz",
#endif
#endif
#if HAVE_LIBZIP
    "zeros.npz",
#endif
    NULL};

static sg_array first_array(const char *path)
{
    sg_file *file = sg_file_open(path);
    sg_array x = file ? sg_file_load(file, sg_file_entry(file, 0)->name) : SG_NO_ARRAY;
    sg_file_close(file);
    return x;
}

START_TEST(packed_data_may_unpack_to_the_limit_and_no_further)
{
    setenv("STEPGRAD_UNPACK_MIB", "4", 1);
    sg_array x = first_array(fixture(packed[_i]));
    ck_assert_int_gt(sg_count(x), 1000);
    sg_array_free(x);
    setenv("STEPGRAD_UNPACK_MIB", "2", 1);
    assert_error(!sg_array_ok(first_array(fixture(packed[_i]))), "limit of 2 MiB");
}
END_TEST

/* The header of an IDX file of 2 GiB, and 64 of its bytes. */
START_TEST(a_compressed_file_whose_header_exceeds_the_limit_is_refused_unread)
{
#if HAVE_ZLIB
    assert_error(!sg_array_ok(sg_load(fixture("vast.idx.gz"))), "limit of 1024 MiB");
#else
    assert_error(!sg_array_ok(sg_load(fixture("vast.idx.gz"))), "zlib1g-dev");
#endif
}
END_TEST

START_TEST(other_formats_are_named)
{
    assert_refused(sg_load(FILE_WITH("PAR1\x15\x04")), "Parquet");
    assert_refused(sg_load(FILE_WITH("version https://git-lfs.github.com/spec/v1")),
                   "git lfs pull");
    assert_refused(sg_load(FILE_WITH("\x89PNG\r\n\x1a\n\0\0")), "starts with the byte 89");
    assert_not_opened(sg_table_load(FILE_WITH("PK\3\4"), 0), "must be saved as CSV");
}
END_TEST

static int save_large(const char *path, bool named)
{
    static float zeros[1 << 16];
    sg_array x = sg_view(zeros, SG_SHAPE(COUNT(zeros)));
    return named ? sg_save_named(path, (const char *[]){"x"}, &x, 1, NULL) : sg_save(path, x);
}

/* A limit on the size of files stands in for the end of the disk. A write past it kills the
 * process, or fails, if that signal is ignored. */
static void limit_files(void (*on_excess)(int))
{
    struct rlimit size = {100000, 100000}, no_core = {0, 0};
    ck_assert(setrlimit(RLIMIT_FSIZE, &size) == 0 && setrlimit(RLIMIT_CORE, &no_core) == 0);
    signal(SIGXFSZ, on_excess);
}

START_TEST(a_full_disk_leaves_the_old_file_and_no_other)
{
    const char *path = FILE_WITH("old");
    limit_files(SIG_IGN);
    assert_error(save_large(path, _i), "cannot write: File too large");
    ck_assert_str_eq(contents_of(path), "old");
}
END_TEST

START_TEST(a_save_that_is_killed_halfway_leaves_the_old_file)
{
    const char *path = FILE_WITH("old");
    limit_files(SIG_DFL);
    pid_t child = fork();
    if (child == 0)
        _exit(save_large(path, _i));
    int status = 0;
    ck_assert(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
    ck_assert_str_eq(contents_of(path), "old");
    char half[64];
    snprintf(half, sizeof half, ".stepgrad-%ld-0", (long)child);
    ck_assert_int_eq(unlink(scratch_path(half)), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    int writers = 1;
#if HAVE_JANSSON
    writers++;
#endif
    tcase_add_loop_test(tests, packed_data_may_unpack_to_the_limit_and_no_further, 0,
                        COUNT(packed) - 1);
    tcase_add_test(tests, a_compressed_file_whose_header_exceeds_the_limit_is_refused_unread);
    tcase_add_test(tests, other_formats_are_named);
    tcase_add_loop_test(tests, a_full_disk_leaves_the_old_file_and_no_other, 0, writers);
    tcase_add_loop_test(tests, a_save_that_is_killed_halfway_leaves_the_old_file, 0, writers);
}
