/* Lesson 6: multiply along each path, and add up the paths. */
#ifndef TWICE_H
#define TWICE_H

#include "chain.h"

/* You write these. */
void pass_back(Value *y);
double sum_over_paths(const Value *y, const Value *x);

#endif
