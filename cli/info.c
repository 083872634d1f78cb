/* stepgrad info */
#include <stdlib.h>

#include <stepgrad.h>

#include "commands.h"
#include "common/options.h"

int info_command(int count, char **arguments)
{
    const char *help = "Usage: stepgrad info\n\n"
                       "Shows how stepgrad was built, and which devices and tools it finds.\n";
    if (read_options("info", help, (option[]){{0}}, count, arguments).count > 0)
        misuse("info takes no arguments");
    return sg_print_info(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
