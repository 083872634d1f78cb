/* Opens the files that its arguments name, saves an image, asks for a GPU, and prints each error.
 * It is both C and C++. */
#include "stepgrad.h"

static void print_error(const char *message, void *user)
{
    fprintf((FILE *)user, "%s\n", message);
}

int main(int argc, char **argv)
{
    sg_on_error(print_error, stdout);
    for (int i = 1; i < argc; i++)
        sg_file_close(sg_file_open(argv[i]));
    sg_shape one_pixel = {4, {1, 1, 1, 1}};
    sg_image_options options = {0, 0, 0};
    sg_array image = sg_array_new(SG_F32, one_pixel);
    sg_array_save_png(image, "pixel.png", options, SG_HERE);
    sg_array_free(image);
    sg_graph *g = sg_graph_new();
    sg_graph_use(g, "cuda");
    sg_graph_free(g);
    return 0;
}
