/* The CPU's kernels. Each one divides its work into independent items, distributes them among
 * threads, and runs a vectorized loop from loops/ on them. */
#ifndef SG_KERNELS_CPU_CPU_H
#define SG_KERNELS_CPU_CPU_H

#include "config.h"
#include "kernels/device.h"

/* Compiles a function once for each vector width. The dynamic loader picks the version that this
 * CPU can run. The function's helpers are SG_INLINE, so that they are compiled into each
 * version. */
#if HAVE_TARGET_CLONES && \
    !defined(__SANITIZE_THREAD__) /* it is not initialized when the loader runs */
#define SG_VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define SG_VECTORISED
#endif

extern const sg_kernels sg_cpu_kernels;

/* parallel.c: how many threads to use for work that costs about `cost` additions */
int sg_cpu_thread_count(sg_call call, double cost);
void sg_cpu_parallel_for(sg_call call, sg_worker *worker, const void *job, int64_t items,
                         double cost);

/* copy.c */
bool sg_cpu_fill(sg_call call, const sg_array *out, double number);
bool sg_cpu_copy(sg_call call, const sg_array *out, const sg_array *x, sg_mode mode);

/* select.c */
bool sg_cpu_gather(sg_call call, const sg_array *out, const sg_array *x, int axis,
                   const sg_array *ids);
bool sg_cpu_scatter_add(sg_call call, const sg_array *dx, const sg_array *dy, int axis,
                        const sg_array *ids);
bool sg_cpu_lookup(sg_call call, const sg_array *out, const sg_array *table, const sg_array *ids);
bool sg_cpu_lookup_grad(sg_call call, const sg_array *dtable, const sg_array *dy,
                        const sg_array *ids);
bool sg_cpu_where(sg_call call, const sg_array *out, const sg_array *mask, const sg_array *a,
                  const sg_array *b);

/* layers.c */
int64_t sg_cpu_tile_size(int64_t bytes_each);
bool sg_cpu_unfold(sg_call call, const sg_array *columns, const sg_array *x, const sg_windows *w);
bool sg_cpu_fold(sg_call call, const sg_array *dx, const sg_array *columns, const sg_windows *w,
                 sg_mode mode);
bool sg_cpu_pool(sg_call call, const sg_array *y, const sg_array *argmax, const sg_array *x,
                 const sg_windows *w);
bool sg_cpu_pool_grad(sg_call call, const sg_array *dx, const sg_array *dy, const sg_array *argmax,
                      const sg_windows *w, sg_mode mode);
bool sg_cpu_normalize(sg_call call, const sg_norm_saved *saved, double eps, const sg_array *x,
                      const sg_array *y, const sg_array *weight, const sg_array *bias);
bool sg_cpu_normalize_grad(sg_call call, const sg_array *dx, const sg_norm_saved *saved, double eps,
                           const sg_array *dy, const sg_array *weight, const sg_array *start);

/* matmul.c */
bool sg_cpu_matmul(sg_call call, const sg_array *out, const sg_array *a, const sg_array *b,
                   sg_mode mode);
bool sg_cpu_affine(sg_call call, const sg_array *out, const sg_array *a, const sg_array *b,
                   const sg_array *bias);
bool sg_cpu_triangular_matmul(sg_call call, const sg_array *out, const sg_array *a,
                              const sg_array *b, bool upper);

#endif
