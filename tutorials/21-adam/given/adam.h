/* Lesson 21: steps on a sample of the data, each of the right size. */
#ifndef ADAM_H
#define ADAM_H

#include "casts.h"

typedef struct {
    int count;       /* of pictures */
    int width;       /* how many pixels each has in all */
    uint8_t *pixels; /* picture k starts at pixels[k * width] */
    uint8_t *labels; /* labels[k] is its class */
} Pictures;

/* What Adam remembers about one array of parameters. All of it starts at 0. */
typedef struct {
    int t;      /* how many steps it has taken */
    Array m, v; /* the running averages, in the shape of the parameters */
} Adam;

/* You write these. */
void shuffle(int *order, int n);
Array take_batch(const Pictures *set, const int *chosen, int n, int *labels);
void adam_step(Adam *state, Array w, Array grad, float rate);

#endif
