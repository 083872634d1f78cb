/* Seeded chains of random ops on random shapes, in float64. */
#ifndef TESTS_SUPPORT_RANDOM_PROGRAMS_H
#define TESTS_SUPPORT_RANDOM_PROGRAMS_H

#include "harness.h"

/* The parameters of the last program. */
enum { MOST_LEAVES = 32 };
extern sg_tensor *leaves[MOST_LEAVES];
extern int leaf_count;

sg_tensor *random_leaf(sg_shape shape);
sg_tensor *random_program(int seed);

#endif
