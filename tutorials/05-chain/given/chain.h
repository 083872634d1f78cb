/* Lesson 5: the chain rule, on one neuron. */
#ifndef CHAIN_H
#define CHAIN_H

#include "curves.h"

typedef struct {
    Value *x, *w, *b, *target;
    Value *xw;    /* mul(x, w) */
    Value *sum;   /* add(xw, b) */
    Value *y;     /* tanh_of(sum) */
    Value *error; /* sub(y, target) */
    Value *loss;  /* power(error, leaf(2)) */
} Neuron;

/* You write these. */
double local(const Value *y, int i);
void backward_by_hand(Neuron n);

/* This is given. */
static inline Neuron build_neuron(double x, double w, double b, double target)
{
    Neuron n = {.x = leaf(x), .w = leaf(w), .b = leaf(b), .target = leaf(target)};
    n.xw = mul(n.x, n.w);
    n.sum = add(n.xw, n.b);
    n.y = tanh_of(n.sum);
    n.error = sub(n.y, n.target);
    n.loss = power(n.error, leaf(2));
    return n;
}

#endif
