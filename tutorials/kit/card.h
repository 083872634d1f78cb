/* What every lesson in CUDA may use, from C or from a .cu file. */
#ifndef CARD_H
#define CARD_H

#include "lesson.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { THREADS = 256 }; /* in a block */

/* A new array in the card's memory, with a copy of the numbers. With NULL for them, it holds zeros.
 * The name is for messages. */
float *floats_on_card(const char *name, const float *numbers, int count);
int *ints_on_card(const char *name, const int *numbers, int count);
void free_on_card(void *array);

void copy_to_card(void *array, const void *numbers, size_t bytes);
void copy_from_card(void *numbers, const void *array, size_t bytes); /* waits for the kernels */
void clear_on_card(float *array, int count);
void wait_for_card(void);

bool is_emulated(void);

/* What the kernels did, from start_counting to stop_counting. Only the emulation counts, and in a
 * finale it counts only the first four. On a card, all of it is 0. */
typedef struct {
    long launches;
    long blocks;  /* in all of them together */
    long threads; /* likewise */
    long waits;   /* of the host, for the card */
    long bytes;   /* of the card's memory: each counts once a launch if read, and once if written */
    long busiest; /* the most reads and writes that one thread made, shared memory included */
    long shared;  /* reads and writes of shared memory */
    long atomics; /* calls of atomicAdd on the card's memory */
} Work;

void start_counting(void);
Work stop_counting(void); /* waits for the kernels */

/* For checks. If the emulation finds this fault in this array, or in any for NULL, then this is the
 * mistake. It holds until forget_faults. docs/lessons.md lists the faults. */
void suspect_fault(const char *fault, const char *array, const char *name, const char *diagnosis);
void forget_faults(void);

#ifdef __cplusplus
}
#endif

#endif
