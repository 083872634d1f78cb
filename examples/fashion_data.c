#include "fashion_data.h"

#include <math.h>
#include <stdlib.h>

enum { FILES = 4, PATH_SIZE = 4096 };
static const char *const names[FILES] = {"train-images-idx3-ubyte", "train-labels-idx1-ubyte",
                                         "t10k-images-idx3-ubyte", "t10k-labels-idx1-ubyte"};

/* A browser may have unpacked the file, and dropped its ".gz". */
static bool find(char path[PATH_SIZE], const char *folder, const char *name)
{
    for (int packed = 1; packed >= 0; packed--) {
        snprintf(path, PATH_SIZE, "%s/%s%s", folder, name, packed ? ".gz" : "");
        FILE *file = fopen(path, "rb");
        if (file)
            return fclose(file) == 0;
    }
    return false;
}

/* In a generated image, each class is a different wave pattern with a lot of noise added. */
static image_set generate(sg_graph *g, int64_t count)
{
    image_set made = {sg_array_new(SG_U8, SG_SHAPE(count, SIDE, SIDE)),
                      sg_array_new(SG_U8, SG_SHAPE(count))};
    uint8_t *pixel = made.images.data, *label = made.labels.data;
    for (int64_t i = 0; i < count; i++) {
        label[i] = (uint8_t)(i % CLASSES);
        for (int p = 0; p < PIXELS; p++)
            *pixel++ = (uint8_t)(16 + 15 * sin(0.1 * (1 + label[i]) * p) + 224 * sg_random(g));
    }
    return made;
}

static dataset generated_dataset(const char *folder, const char *name)
{
    printf(
        "Fashion-MNIST was not found: %s has no %s.gz.\n"
        "On Debian and Ubuntu it is the package dataset-fashion-mnist. Anywhere else, download\n"
        "the four .gz files in data/fashion of https://github.com/zalandoresearch/fashion-mnist,\n"
        "and set STEPGRAD_DATA to their folder. This run trains on generated images.\n\n",
        folder, name);
    sg_graph *g = sg_graph_new();
    dataset data = {.name = "generated images", .train = generate(g, 10000)};
    data.test = generate(g, 2000);
    sg_graph_free(g);
    return data;
}

dataset dataset_load(void)
{
    const char *folder = getenv("STEPGRAD_DATA");
    if (!folder || !folder[0])
        folder = "/usr/share/datasets/fashion-mnist";
    char paths[FILES][PATH_SIZE];
    for (int i = 0; i < FILES; i++)
        if (!find(paths[i], folder, names[i]))
            return generated_dataset(folder, names[i]);
    return (dataset){"Fashion-MNIST",
                     {sg_load(paths[0]), sg_load(paths[1])},
                     {sg_load(paths[2]), sg_load(paths[3])}};
}

void dataset_free(dataset data)
{
    sg_array_free(data.train.images);
    sg_array_free(data.train.labels);
    sg_array_free(data.test.images);
    sg_array_free(data.test.labels);
}
