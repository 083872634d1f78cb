/* What all kinds of layer share. */
#ifndef SG_NN_LAYER_H
#define SG_NN_LAYER_H

#include "stepgrad/nn.h"
#include "tensor/tensor.h"

enum { SG_MAX_LAYER_LEAVES = 5 };

typedef struct sg_layer_body {
    sg_layer params; /* the fields that users see. They start as the first two leaves. */
    sg_tensor *leaves[SG_MAX_LAYER_LEAVES];
    sg_tensor *(*apply)(const struct sg_layer_body *layer, sg_tensor *x, sg_site site);
    sg_conv_layer_options conv; /* convolutions */
    double eps;                 /* norms */
    int64_t groups;             /* group norm */
    int gates;                  /* recurrent layers, which have no `apply` */
} sg_layer_body;

/* Describes one parameter or buffer of a layer. Its initial value is draw.shift plus draw.scale
 * times a random number. */
typedef struct sg_leaf_spec {
    const char *name; /* if it is NULL, the layer does not have this leaf */
    sg_role role;
    bool is_counter; /* it is int64, and does not have the type of the layer */
    sg_shape shape;
    sg_draw draw;
} sg_leaf_spec;

/* Copies `body` into the graph, and gives it these leaves. SG_NO_DTYPE means float32. */
sg_layer *sg_make_layer(sg_call call, const char *name, sg_layer_body body, sg_dtype type,
                        const sg_leaf_spec specs[SG_MAX_LAYER_LEAVES]);

/* A linear or convolutional layer, with a weight of this shape and a bias (outputs). */
sg_layer *sg_make_affine_layer(sg_call call, const char *name, sg_layer_body body, sg_shape weight,
                               int64_t outputs, sg_layer_options options);

/* Uniform between -1 / sqrt(n) and 1 / sqrt(n). A sum of n random terms grows like sqrt(n), so
 * weights of this size keep the sum near the size of one input. */
static inline sg_draw sg_initial_weights(double n)
{
    double bound = n > 0 ? 1 / sqrt(n) : 0;
    return (sg_draw){.shift = -bound, .scale = 2 * bound};
}

#endif
