/* A lesson's program needs no plotting library. It prints its points, and stepgrad draws them. */
#ifndef CLI_LEARN_PLOTS_H
#define CLI_LEARN_PLOTS_H

#include "../common/text.h"

words save_plots(const char *output, const char *folder); /* returns the paths of the SVG files */

#endif
