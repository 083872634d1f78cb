/* stepgrad info */
#include <stdlib.h>
#include <string.h>

#include <stepgrad.h>

#include "commands.h"

int info_command(int count, char **arguments)
{
    if (count == 0)
        return sg_print_info(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
    bool asked = strcmp(arguments[0], "--help") == 0;
    fputs("Usage: stepgrad info\n\nShows how stepgrad was built, and what it finds on this "
          "machine.\n",
          asked ? stdout : stderr);
    return asked ? EXIT_SUCCESS : EXIT_USAGE;
}
