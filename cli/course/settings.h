/* Reads files of "key: value" lines. Blank lines and lines that start with # are skipped. */
#ifndef CLI_COURSE_SETTINGS_H
#define CLI_COURSE_SETTINGS_H

#include "../common/text.h"

typedef struct {
    words keys, values;
} settings;

/* `known` lists the allowed keys. A repeated or unknown key ends the program, and a comment may
 * follow a value. For files that stepgrad writes itself, `known` is NULL: then any key is allowed,
 * and a value may contain a #. */
settings read_settings(const char *path, const char *known);
const char *setting(settings s, const char *key); /* NULL if it is missing or empty */

#endif
