/* Lesson 14: a derivative that is itself a graph. */
#ifndef NEWTON_H
#define NEWTON_H

#include "backward.h"

/* You write these. */
Value *local_node(Value *y, int i);
Value *derivative(Value *y, Value *x);
double newton(Value *(*f)(Value *x), double start, int steps);

#endif
