/* Opens the files that its arguments name, asks for a GPU, and prints each error. It is both C and
 * C++. */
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
    sg_graph *g = sg_graph_new();
    sg_graph_use(g, "cuda");
    sg_graph_free(g);
    return 0;
}
