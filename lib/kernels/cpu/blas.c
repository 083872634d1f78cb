/* Matrix products by CBLAS, and the looking after that OpenBLAS needs. */
#include "kernels/cpu/blas.h"

#if HAVE_CBLAS
#include <cblas.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#ifdef _OPENMP
#include <omp.h>
#endif

static pthread_once_t prepared = PTHREAD_ONCE_INIT;
static bool blas_is_slow;
static char blas_name[256] = "CBLAS";

/* At the first product. In a static program, OpenBLAS is not ready for this before main. */
static void prepare_blas(void)
{
#if HAVE_OPENBLAS
    /* A thread pool of its own would fight OpenMP's for the cores. matmul.c shares out the work. */
    if (openblas_get_parallel() == OPENBLAS_THREAD)
        openblas_set_num_threads(1);
#if HAVE_CPU_SUPPORTS
    /* Before 0.3.25 it takes some new CPUs for a Pentium 4. Our own loop is then much faster. */
    blas_is_slow =
        strcmp(openblas_get_corename(), "Prescott") == 0 && __builtin_cpu_supports("avx2");
#endif
    /* It writes this text into one buffer anew at each call, so threads must not ask it. */
    snprintf(blas_name, sizeof blas_name, "%s", openblas_get_config());
#endif
}

/* BLAS takes a matrix whose rows, or whose columns, are contiguous and `pitch` apart. */
typedef struct {
    enum CBLAS_TRANSPOSE order;
    int pitch; /* 0 if the matrix is neither */
} layout;

static int pitch_of(int64_t lines, int64_t line_stride, int64_t length, int64_t stride)
{
    int64_t pitch = lines == 1 ? length : line_stride;
    bool fits =
        (stride == 1 || length == 1) && pitch >= length && pitch <= INT_MAX && lines <= INT_MAX;
    return fits ? (int)pitch : 0;
}

static layout layout_of(const sg_matrix *m)
{
    int pitch = pitch_of(m->rows, m->row_stride, m->columns, m->column_stride);
    if (pitch)
        return (layout){CblasNoTrans, pitch};
    return (layout){CblasTrans, pitch_of(m->columns, m->column_stride, m->rows, m->row_stride)};
}

bool sg_blas_multiply(sg_dtype type, const sg_matrix *out, const sg_matrix *a, const sg_matrix *b,
                      sg_mode mode)
{
    pthread_once(&prepared, prepare_blas);
    layout la = layout_of(a), lb = layout_of(b), lo = layout_of(out);
    if (blas_is_slow || !la.pitch || !lb.pitch || !lo.pitch || lo.order != CblasNoTrans)
        return false;
#ifdef _OPENMP
    int threads = omp_get_max_threads(); /* a BLAS that is built on OpenMP would start a team */
    omp_set_num_threads(1);
#endif
    int m = (int)a->rows, k = (int)a->columns, n = (int)b->columns;
    float keep = mode == SG_ADD ? 1 : 0; /* out = 1 * a b + keep * out */
    if (type == SG_F32)
        cblas_sgemm(CblasRowMajor, la.order, lb.order, m, n, k, 1, a->data, la.pitch, b->data,
                    lb.pitch, keep, out->data, lo.pitch);
    else
        cblas_dgemm(CblasRowMajor, la.order, lb.order, m, n, k, 1, a->data, la.pitch, b->data,
                    lb.pitch, keep, out->data, lo.pitch);
#ifdef _OPENMP
    omp_set_num_threads(threads);
#endif
    return true;
}

const char *sg_blas_name(void)
{
    pthread_once(&prepared, prepare_blas);
    return blas_is_slow ? "stepgrad's own loop, since OpenBLAS takes this CPU for a Prescott"
                        : blas_name;
}

#else

const char *sg_blas_name(void)
{
    return "stepgrad's own loop (built without BLAS)";
}

bool sg_blas_multiply(sg_dtype type, const sg_matrix *out, const sg_matrix *a, const sg_matrix *b,
                      sg_mode mode)
{
    (void)type, (void)out, (void)a, (void)b, (void)mode;
    return false;
}

#endif
