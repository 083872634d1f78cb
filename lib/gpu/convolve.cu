/* Direct convolution, for a layer with few weights in each group: a first layer, or a depthwise
 * one. Its matrix products would be too narrow for cuBLAS, and unfolding would take most of the
 * time. tensor/ops/conv.c has the mathematics, and the shapes of the three arrays. */
#include "gpu/reduce.cuh"
#include "gpu/windows.cuh"

template <class index> struct channels {
    index groups, in, out; /* in and out are for one group */
};

template <class real, class index>
static __global__ void convolve_features(real *features, int64_t count, const real *image,
                                         const real *weight, const real *bias, channels<index> c,
                                         windows<index> w, sg_mode mode)
{
    for (int64_t i = first_item(); i < count; i += grid_size()) {
        index group = (index)i, out_column = pop_axis(&group, w.columns.count),
              out_row = pop_axis(&group, w.rows.count), out = pop_axis(&group, c.out);
        index channel = group % c.groups * c.out + out; /* `group` counts through all the images */
        const real *next = weight + channel * c.in * w.taps();
        real sum = 0;
        for (index plane = group * c.in; plane < (group + 1) * c.in; plane++)
            for (index down = 0; down < w.rows.size; down++)
                for (index right = 0; right < w.columns.size; right++)
                    sum += *next++ * w.pixel(image, plane, out_row, out_column, down, right);
        store(features + i, bias ? sum + bias[channel] : sum, mode);
    }
}

template <class real, class index>
static __global__ void convolve_image(real *image, int64_t count, const real *weight,
                                      const real *features, channels<index> c, windows<index> w,
                                      sg_mode mode)
{
    w.collect(image, count, mode, [&](index plane, index window, index down, index right) {
        index group = plane, in = pop_axis(&group, c.in), tap = down * w.columns.size + right;
        index first = group % c.groups * c.out;
        real sum = 0;
        for (index out = 0; out < c.out; out++)
            sum += weight[((first + out) * c.in + in) * w.taps() + tap] *
                   features[(group * c.out + out) * w.positions() + window];
        return sum;
    });
}

/* Each weight has a line, with a term for each window of each image. */
template <class real, class index>
static __global__ void convolve_weight(line_plan p, real *weight, const real *image,
                                       const real *features, channels<index> c, windows<index> w,
                                       sg_mode mode)
{
    auto terms_of = [=](int64_t line) {
        index own_group = (index)line, right = pop_axis(&own_group, w.columns.size),
              down = pop_axis(&own_group, w.rows.size), in = pop_axis(&own_group, c.in),
              out = pop_axis(&own_group, c.out);
        return [=](int64_t k) {
            index n = (index)k, column = pop_axis(&n, w.columns.count),
                  row = pop_axis(&n, w.rows.count);
            index group = n * c.groups + own_group;
            return features[(group * c.out + out) * w.positions() + row * w.columns.count +
                            column] *
                   w.pixel(image, group * c.in + in, row, column, down, right);
        };
    };
    reduce_lines<total>(p, terms_of,
                        [&](int64_t line, total t) { store(weight + line, (real)t.sum, mode); });
}

enum { IMAGE, WEIGHT, FEATURES };

bool gpu_convolve(sg_call call, const sg_array *const arrays[3], int wanted,
                  const sg_windows *shape, const sg_array *bias, sg_mode mode)
{
    const int64_t *size = arrays[WEIGHT]->shape.dim, *of_features = arrays[FEATURES]->shape.dim;
    int64_t weights = sg_shape_count(&arrays[WEIGHT]->shape);
    line_plan p = {};
    if (wanted == WEIGHT &&
        !plan_lines<total>(call, &p, weights, of_features[0] * of_features[3], false))
        return false;
    const sg_array *larger =
        weights > sg_shape_count(&arrays[FEATURES]->shape) ? arrays[WEIGHT] : arrays[FEATURES];
    return with_windows(shape, arrays[IMAGE], larger, [&](auto zero, auto i, auto w) {
        typedef decltype(zero) real;
        typedef decltype(i) index;
        real *image = data_of(arrays[IMAGE], zero), *weight = data_of(arrays[WEIGHT], zero),
             *features = data_of(arrays[FEATURES], zero);
        channels<index> c = {(index)size[0],
                             (index)(size[2] / (shape->rows.size * shape->columns.size)),
                             (index)size[1]};
        if (wanted == IMAGE)
            return each_element(call, convolve_image<real, index>, arrays[IMAGE], zero, weight,
                                features, c, w, mode);
        if (wanted == FEATURES)
            return each_element(call, convolve_features<real, index>, arrays[FEATURES], zero, image,
                                weight, data_of(bias, zero), c, w, mode);
        return launch(call, convolve_weight<real, index>, blocks_for_lines(call, p), BLOCK, p,
                      weight, image, features, c, w, mode);
    });
}
