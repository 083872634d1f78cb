/* The tuned matrix product against the plain loop, for each kind of vector that this CPU has. A
 * program gets only the widest, so this reaches inside the library. */
#include "kernels/cpu/blas.h" /* before the harness declares its `g` */
#include "kernels/cpu/loops.h"

#include "support/harness.h"

#include <pthread.h>

enum { MARGIN = 3, UNTOUCHED = -7 };

/* A matrix inside a larger array. The product must not change the margin around it. */
typedef struct {
    sg_array whole;
    sg_matrix matrix;
} framed;

static double get(sg_dtype type, const sg_matrix *m, int64_t i, int64_t j)
{
    int64_t at = i * m->row_stride + j * m->column_stride;
    return type == SG_F32 ? ((const float *)m->data)[at] : ((const double *)m->data)[at];
}

static void put(sg_dtype type, void *data, int64_t at, double x)
{
    if (type == SG_F32)
        ((float *)data)[at] = (float)x;
    else
        ((double *)data)[at] = x;
}

/* Small whole numbers, whose products and sums are exact in any order. The array ends with the
 * matrix, so that AddressSanitizer sees a read past it. */
static framed whole_numbers(sg_dtype type, int64_t rows, int64_t columns, bool transposed)
{
    static uint64_t state = 1;
    int64_t leading = (transposed ? rows : columns) + MARGIN;
    framed f = {.whole =
                    sg_array_new(type, SG_SHAPE((transposed ? columns : rows) * leading - MARGIN))};
    f.matrix = (sg_matrix){f.whole.data, rows, columns, transposed ? 1 : leading,
                           transposed ? leading : 1};
    for (int64_t at = 0; at < sg_count(f.whole); at++) {
        state = state * 48271 % 2147483647;
        put(type, f.whole.data, at,
            at % leading < leading - MARGIN ? (double)(state % 8) : UNTOUCHED);
    }
    return f;
}

typedef enum { FROM_OUT, FROM_A_ROW, FROM_A_COLUMN, START_COUNT } start_kind;

static void check_product(sg_simd simd, sg_dtype type, const int64_t size[3], int layout,
                          start_kind kind)
{
    int64_t m = size[0], inner = size[1], n = size[2];
    framed a = whole_numbers(type, m, inner, layout & 1), out = whole_numbers(type, m, n, false);
    framed b = whole_numbers(type, inner, n, layout & 2), bias = whole_numbers(type, m, n, false);
    sg_product p = {out.matrix, kind == FROM_OUT ? out.matrix : bias.matrix, a.matrix, b.matrix};
    p.start.row_stride *= kind != FROM_A_ROW;
    p.start.column_stride *= kind != FROM_A_COLUMN;

    double *expected = doubles_of(out.whole);
    for (int64_t i = 0; i < m; i++)
        for (int64_t j = 0; j < n; j++) {
            double sum = get(type, &p.start, i, j);
            for (int64_t k = 0; k < inner; k++)
                sum += get(type, &p.a, i, k) * get(type, &p.b, k, j);
            expected[i * p.out.row_stride + j] = sum;
        }
    sg_loops_for(type)->multiply(&p, simd);
    assert_elements_at(out.whole, expected, sg_count(out.whole), 0, SG_HERE);
    free(expected);
    sg_array_free(a.whole), sg_array_free(b.whole);
    sg_array_free(out.whole), sg_array_free(bias.whole);
}

/* Whole tiles, tiles that hang over each edge, and more than one panel down and across. */
static const int64_t sizes[][3] = {{1, 1, 1},  {24, 16, 64},  {5, 3, 7},     {9, 132, 17},
                                   {7, 8, 33}, {13, 12, 118}, {17, 257, 48}, {16, 9, 53}};

START_TEST(the_tuned_product_is_the_plain_loop)
{
    for (int s = 0; s < COUNT(sizes); s++)
        for (int layout = 0; layout < 4; layout++)
            for (int kind = 0; kind < START_COUNT; kind++) {
                check_product((sg_simd)_i, SG_F32, sizes[s], layout, (start_kind)kind);
                check_product((sg_simd)_i, SG_F64, sizes[s], layout, (start_kind)kind);
            }
}
END_TEST

/* Gives NULL if the name is ever not the expected one. */
static void *ask_for_the_name(void *expected)
{
    for (int i = 0; i < 200000; i++)
        if (strcmp(sg_blas_name(), expected) != 0)
            return NULL;
    return expected;
}

/* ThreadSanitizer does not see into the BLAS, so this provokes the race by asking often. */
START_TEST(threads_may_ask_at_once_which_blas_it_is)
{
    char name[256];
    snprintf(name, sizeof name, "%s", sg_blas_name());
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, ask_for_the_name, name), 0);
    void *mine = ask_for_the_name(name), *theirs = NULL;
    ck_assert_int_eq(pthread_join(thread, &theirs), 0);
    ck_assert(mine && theirs);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, threads_may_ask_at_once_which_blas_it_is);
    tcase_add_loop_test(tests, the_tuned_product_is_the_plain_loop, 0, (int)sg_detect_simd() + 1);
}
