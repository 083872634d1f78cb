/* Attention has a score for each query and key, so all scores together would need memory that grows
 * with the square of the length. But the rows of different queries do not depend on each other. So
 * the work is divided into tiles, and only the scores of one tile exist at a time. */
#ifndef SG_TENSOR_OPS_ATTENTION_TILES_H
#define SG_TENSOR_OPS_ATTENTION_TILES_H

#include "kernels/compute.h"

typedef bool sg_attention_work(sg_call call, const sg_attention_tile *tile);

bool sg_is_one_attention_tile(sg_call call, const sg_shape *scores, sg_dtype type);

/* Divides `whole` into tiles, and does the work on each. */
bool sg_each_attention_tile(sg_call call, const sg_attention_tile *whole, sg_attention_work *work);

#endif
