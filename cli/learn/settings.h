/* Files of "key: value" lines. Blank lines, and those that start with #, are passed over. */
#ifndef CLI_LEARN_SETTINGS_H
#define CLI_LEARN_SETTINGS_H

#include "text.h"

typedef struct {
    words keys, values;
} settings;

/* A key that is not among `known`, unless that is NULL, or that comes twice, ends the program. */
settings read_settings(const char *path, const char *known);
const char *setting(settings s, const char *key); /* NULL if it is missing, or empty */

#endif
