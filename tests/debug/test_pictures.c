/* sg_save_dot and sg_save_html. .ci/page.sh tries the page in a browser. */
#include "support/harness.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *dot_of(sg_value *root)
{
    ck_assert_int_eq(sg_save_dot(root, scratch_path("graph")), 0);
    return contents_of(scratch_path("graph"));
}

/* Returns the page from the start of its recording. */
static const char *page_of(sg_node *root)
{
    ck_assert_int_eq(sg_save_html(root, scratch_path("page")), 0);
    const char *page = contents_of(scratch_path("page"));
    assert_contains(page, "{\"steps\":");
    return strstr(page, "{\"steps\":");
}

START_TEST(a_dot_file_has_every_edge_and_tells_no_gradient_from_zero)
{
    sg_value *x = sg_var(g, 0, "x"), *y = sg_mul(x, x);
    assert_contains(dot_of(y), "x = var\\ndata 0\\nno gradient yet");
    sg_backward(y);
    assert_contains(dot_of(y), "x = var\\ndata 0\\ngrad 0");
    assert_contains(dot_of(y), "  n0 -> n1;\n  n0 -> n1;\n}");
}
END_TEST

START_TEST(labels_stay_text)
{
    sg_value *y = sg_exp(sg_var(g, 0, "\"\\N&lt;</script>\n\xce\xb8\xff"));
    assert_contains(dot_of(y), "\"\\\"\\\\N&#38;lt;</script>\\\\x0a\xce\xb8\\\\xff = var");
    assert_contains(
        page_of(&y->node),
        "\"\\u0022\\u005cN\\u0026lt;\\u003c/script\\u003e\\u005cx0a\xce\xb8\\u005cxff\"");
}
END_TEST

START_TEST(a_page_starts_from_zero_and_leaves_the_gradients_alone)
{
    sg_value *x = sg_var(g, 3, "x"), *y = sg_square(x);
    sg_tensor *t = F32(SG_SHAPE(2), 3, 4);
    sg_backward(sg_mul(x, 100));
    assert_contains(page_of(&y->node), "\"total\":{\"text\":\"6\"");
    assert_contains(page_of((sg_node *)sg_square(t)), "\"total\":{\"text\":\"(2,) [6 8]\"");
    ck_assert(x->grad == 100 && y->grad == 0);
    assert_elements(t->grad, 0, 0, 0);
    assert_contains(page_of((sg_node *)sg_exp(sg_const(g, 1))), "{\"steps\":[\n]");
}
END_TEST

START_TEST(a_large_graph_is_summarised)
{
    sg_value *x = sg_var(g, 1, "x"), *y = x;
    for (int i = 0; i < 100000; i++)
        y = sg_add(y, x);
    assert_contains(dot_of(y), "48 of 100001 nodes nearest the root. Left out: 99953 add, and");
    const char *page = page_of(&y->node);
    assert_contains(page, "Left out: 99953 add");
    assert_contains(page, "\"grad\":{\"text\":\"100001\"");
    ck_assert_int_lt(strlen(page), 200000);
}
END_TEST

START_TEST(a_page_is_written_without_graphviz_too)
{
    setenv("PATH", "/no/such/folder", 1);
    assert_contains(page_of((sg_node *)sg_var(g, 1, "x")), "\"layout\":\"\"");
}
END_TEST

START_TEST(a_failed_write_leaves_the_old_file_whole)
{
    sg_value *y = sg_exp(sg_var(g, 1, "x"));
    size_t size = strlen(dot_of(y));
    struct rlimit usual, small;
    getrlimit(RLIMIT_FSIZE, &usual);
    small = (struct rlimit){10000, usual.rlim_max};
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    int status = sg_save_html(y, scratch_path("graph"));
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_error(status, "graph: cannot write");
    ck_assert_int_eq(strlen(contents_of(scratch_path("graph"))), size);
    assert_error(sg_save_dot(y, "/no/such/folder/graph"), "/no/such/folder/graph: cannot write");
    assert_error(sg_save_dot(y, scratch_path("")), "cannot write");
    assert_error(sg_save_html(y, NULL), "the path is NULL");
}
END_TEST

START_TEST(a_link_and_permissions_are_kept)
{
    dot_of(sg_var(g, 1, "old"));
    ck_assert(chmod(scratch_path("graph"), 0600) == 0 &&
              symlink("graph", scratch_path("link")) == 0);
    sg_save_dot(sg_var(g, 1, "new"), scratch_path("link"));
    assert_contains(contents_of(scratch_path("graph")), "new = var");
    struct stat status;
    ck_assert(stat(scratch_path("graph"), &status) == 0 && (status.st_mode & 0777) == 0600);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_dot_file_has_every_edge_and_tells_no_gradient_from_zero);
    tcase_add_test(tests, labels_stay_text);
    tcase_add_test(tests, a_page_starts_from_zero_and_leaves_the_gradients_alone);
    tcase_add_test(tests, a_large_graph_is_summarised);
    tcase_add_test(tests, a_page_is_written_without_graphviz_too);
    tcase_add_test(tests, a_failed_write_leaves_the_old_file_whole);
    tcase_add_test(tests, a_link_and_permissions_are_kept);
}
