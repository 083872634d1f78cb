/* A noisy sine wave, which both the computer and the microcontroller make. */
#ifndef EXAMPLES_CORTEX_M4_SIGNAL_H
#define EXAMPLES_CORTEX_M4_SIGNAL_H

#include <math.h>
#include <stdint.h>

typedef struct {
    float phase, frequency; /* in radians, and radians for each sample */
    uint32_t random;
} wave;

/* The wave without noise, some samples from now. */
static inline float clean_sample(const wave *w, float ahead)
{
    return sinf(w->phase + ahead * w->frequency);
}

static inline float next_noisy_sample(wave *w)
{
    w->phase = fmodf(w->phase + w->frequency, 6.2831853F);
    w->random = w->random * 1664525U + 1013904223U; /* a linear congruential generator */
    return clean_sample(w, 0) + 0.6F * ((float)(w->random >> 8) / (1 << 24) - 0.5F);
}

#endif
