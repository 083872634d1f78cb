/* The kernels of convolution, pooling and normalization. Their loops are in loops/. */
#include "kernels/cpu/loops.h"

/* As many items as fit in one core's L2 cache. */
int64_t sg_cpu_tile_size(int64_t bytes_each)
{
    enum { CACHE = 256 << 10 };
    return bytes_each > 0 && bytes_each < CACHE ? CACHE / bytes_each : 1;
}

static bool each_plane(sg_call call, sg_worker *worker, const sg_windows_job *job)
{
    const sg_windows *w = job->windows;
    sg_cpu_parallel_for(call, worker, job, w->planes,
                        3 * (double)(w->planes * w->rows.count * w->columns.count) *
                            (double)(w->rows.size * w->columns.size));
    return true;
}

bool sg_cpu_unfold(sg_call call, const sg_array *columns, const sg_array *x, const sg_windows *w)
{
    return each_plane(call, sg_loops_for(x->dtype)->unfold,
                      &(sg_windows_job){w, x->data, columns->data, NULL, SG_WRITE});
}

bool sg_cpu_fold(sg_call call, const sg_array *dx, const sg_array *columns, const sg_windows *w,
                 sg_mode mode)
{
    return each_plane(call, sg_loops_for(dx->dtype)->fold,
                      &(sg_windows_job){w, dx->data, columns->data, NULL, mode});
}

bool sg_cpu_pool(sg_call call, const sg_array *y, const sg_array *argmax, const sg_array *x,
                 const sg_windows *w)
{
    return each_plane(
        call, sg_loops_for(x->dtype)->pool,
        &(sg_windows_job){w, x->data, y->data, argmax ? argmax->data : NULL, SG_WRITE});
}

bool sg_cpu_pool_grad(sg_call call, const sg_array *dx, const sg_array *dy, const sg_array *argmax,
                      const sg_windows *w, sg_mode mode)
{
    return each_plane(call, sg_loops_for(dx->dtype)->pool_grad,
                      &(sg_windows_job){w, dx->data, dy->data, argmax ? argmax->data : NULL, mode});
}

static bool each_row(sg_call call, sg_worker *worker, const sg_norm_job *job)
{
    const sg_shape *shape = &job->saved->z.shape;
    sg_cpu_parallel_for(call, worker, job, shape->dim[0], 8 * (double)sg_shape_count(shape));
    return true;
}

bool sg_cpu_normalize(sg_call call, const sg_norm_saved *saved, double eps, const sg_array *x,
                      const sg_array *y, const sg_array *weight, const sg_array *bias)
{
    sg_norm_job job = {saved,
                       eps,
                       y ? y->data : NULL,
                       x->data,
                       weight ? weight->data : NULL,
                       bias ? bias->data : NULL,
                       NULL};
    return each_row(call, sg_loops_for(x->dtype)->normalize, &job);
}

bool sg_cpu_normalize_grad(sg_call call, const sg_array *dx, const sg_norm_saved *saved, double eps,
                           const sg_array *dy, const sg_array *weight, const sg_array *start)
{
    sg_norm_job job = {saved,
                       eps,
                       dx->data,
                       dy->data,
                       weight ? weight->data : NULL,
                       NULL,
                       start ? start->data : NULL};
    return each_row(call, sg_loops_for(dx->dtype)->normalize_grad, &job);
}
