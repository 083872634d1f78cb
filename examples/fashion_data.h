/* Fashion-MNIST: 70,000 images of clothes, 28 by 28, in ten classes. It is by Han Xiao, Kashif
 * Rasul and Roland Vollgraf of Zalando Research, under the MIT licence. */
#ifndef EXAMPLES_FASHION_DATA_H
#define EXAMPLES_FASHION_DATA_H

#include <stepgrad.h>

#define WHERE_THE_DATA_IS "Set STEPGRAD_DATA to the folder of Fashion-MNIST, if it is not Debian's."

enum { SIDE = 28, PIXELS = SIDE * SIDE, CLASSES = 10 };

typedef struct {
    sg_array images, labels; /* uint8: (n, 28, 28) and (n) */
} image_set;

typedef struct {
    const char *name;
    image_set train, test;
} dataset;

/* Loads the files from the folder in STEPGRAD_DATA, or from Debian's folder. If they are not there,
 * it says how to get them, and generates images instead. */
dataset dataset_load(void);
void dataset_free(dataset data);

#endif
