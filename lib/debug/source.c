#include "config.h" /* first, since it asks for the POSIX functions */

#include "debug/source.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* A site has the path that the compiler was given. A relative path is found only if the program
 * runs in the folder where it was compiled. */
sg_text sg_source_line(sg_site site)
{
    sg_text line = {""};
    const char *colon = site ? strrchr(site, ':') : NULL;
    if (!colon)
        return line;
    char path[4096];
    struct stat status;
    snprintf(path, sizeof path, "%.*s", (int)(colon - site), site);
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "r") : NULL;
    if (!file)
        return line;
    long wanted = strtol(colon + 1, NULL, 10), at = 1;
    size_t length = 0;
    for (int c; at <= wanted && (c = fgetc(file)) != EOF;) {
        bool blank = c == ' ' || c == '\t' || c == '\r';
        if (c == '\n')
            at++;
        else if (at == wanted && length + 1 < sizeof line.text && (length || !blank))
            line.text[length++] = (char)(blank ? ' ' : c);
    }
    fclose(file);
    return line;
}
