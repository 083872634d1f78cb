/* Fashion-MNIST: 70,000 pictures of clothes, 28 by 28, in ten classes. It is by Han Xiao, Kashif
 * Rasul and Roland Vollgraf of Zalando Research, under the MIT licence. */
#ifndef EXAMPLES_FASHION_DATA_H
#define EXAMPLES_FASHION_DATA_H

#include <stepgrad.h>

#define WHERE_THE_DATA_IS "STEPGRAD_DATA names the folder of Fashion-MNIST, if it is not Debian's."

enum { SIDE = 28, PIXELS = SIDE * SIDE, CLASSES = 10 };

typedef struct {
    sg_array images, labels; /* uint8: (n, 28, 28) and (n) */
} pictures;

typedef struct {
    const char *name;
    pictures train, test;
} dataset;

/* From the folder STEPGRAD_DATA, or else from Debian's. If the files are not there, it says how to
 * get them, and makes pictures up. */
dataset dataset_load(void);
void dataset_free(dataset data);

#endif
