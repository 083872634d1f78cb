/* Times the five matrix products of one mlp step in CBLAS, with nothing else, and prints
 * "products MICROSECONDS". */
#include "config.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#if HAVE_CBLAS
#include <cblas.h>

#include "clock.h"

enum { BATCH = 128, IN = 784, HIDDEN = 256, OUT = 10 };

static _Alignas(64) float x[BATCH * IN], w1[HIDDEN * IN], h[BATCH * HIDDEN], w2[OUT * HIDDEN];
static _Alignas(64) float y[BATCH * OUT], dw1[HIDDEN * IN], dh[BATCH * HIDDEN], dw2[OUT * HIDDEN];

/* out (m, n) = a (m, k) times b (k, n), where either may be stored as its transpose. */
static void multiply(float *out, const float *a, bool a_transposed, const float *b,
                     bool b_transposed, int m, int n, int k)
{
    cblas_sgemm(CblasRowMajor, a_transposed ? CblasTrans : CblasNoTrans,
                b_transposed ? CblasTrans : CblasNoTrans, m, n, k, 1, a, a_transposed ? m : k, b,
                b_transposed ? k : n, 0, out, n);
}

static double time_products(void *unused, int count)
{
    (void)unused;
    double start = now();
    for (int i = 0; i < count; i++) { /* y is also used as its own gradient */
        multiply(h, x, false, w1, true, BATCH, HIDDEN, IN);
        multiply(y, h, false, w2, true, BATCH, OUT, HIDDEN);
        multiply(dh, y, false, w2, false, BATCH, HIDDEN, OUT);
        multiply(dw2, y, true, h, false, OUT, HIDDEN, BATCH);
        multiply(dw1, dh, true, x, false, HIDDEN, IN, BATCH);
    }
    return (now() - start) / count;
}

static void fill(float *numbers, int count)
{
    for (int i = 0; i < count; i++)
        numbers[i] = (float)sin(i);
}

int main(void)
{
#if HAVE_OPENBLAS
    if (strcmp(openblas_get_corename(), "Prescott") == 0) { /* an unfair comparison */
        fputs("Skipping the matrix products: OpenBLAS uses its slowest kernel here.\n", stderr);
        return 0;
    }
#endif
    fill(x, BATCH * IN);
    fill(w1, HIDDEN * IN);
    fill(w2, OUT * HIDDEN);
    printf("products %.2f\n", 1e6 * best_time(time_products, NULL));
    return 0;
}

#else

int main(void)
{
    fputs("Skipping the matrix products: stepgrad was built without BLAS.\n", stderr);
    return 0;
}

#endif
