/* Attention has a score for each query and key, so all scores together would need memory that grows
 * with the square of the length. But the rows of different queries do not depend on each other. So
 * the work is divided into tiles, and only the scores of one tile exist at a time. */
#ifndef SG_TENSOR_OPS_ATTENTION_TILES_H
#define SG_TENSOR_OPS_ATTENTION_TILES_H

#include "kernels/compute.h"

/* Views of the part of each array that belongs to some of the queries. All have the rank of the
 * scores. An array that is not needed is SG_NO_ARRAY. */
typedef struct sg_attention_tile {
    sg_shape scores;               /* (..., length, keys) */
    sg_array q, y, dq, dy;         /* one row for each query */
    sg_array k, v, dk, dv;         /* one row for each key */
    sg_array factors, mask, dmask; /* these broadcast to the scores */
    sg_array p;                    /* softmax's result, if it is saved for backward */
    int64_t first;                 /* the position of the first query */
    bool causal;
    double scale;
    sg_mode mode; /* for the gradients: SG_ADD if there are several tiles */
} sg_attention_tile;

typedef bool sg_attention_work(sg_call call, const sg_attention_tile *tile);

bool sg_is_one_attention_tile(sg_call call, const sg_shape *scores, sg_dtype type);

/* Divides `whole` into tiles, and does the work on each. */
bool sg_each_attention_tile(sg_call call, const sg_attention_tile *whole, sg_attention_work *work);

#endif
