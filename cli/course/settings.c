#include "settings.h"

#include <ctype.h>
#include <string.h>

#include "../common/files.h"

static int index_of(words list, const char *word)
{
    for (int i = 0; i < list.count; i++)
        if (same(list.at[i], word))
            return i;
    return -1;
}

static const char *without_comment(const char *line)
{
    for (const char *c = strchr(line, '#'); c; c = strchr(c + 1, '#'))
        if (c == line || isblank((unsigned char)c[-1]))
            return text("%.*s", (int)(c - line), line);
    return line;
}

settings read_settings(const char *path, const char *known)
{
    settings s = {0};
    words lines = known ? read_lines(path) : lines_of(must_read(path));
    for (int i = 0; i < lines.count; i++) {
        const char *line = trimmed(known ? without_comment(lines.at[i]) : lines.at[i]);
        const char *colon = strchr(line, ':');
        if (!line[0] || line[0] == '#')
            continue;
        if (!colon)
            die("%s:%d: expected \"key: value\", not \"%s\"", path, i + 1, line);
        char *key = trimmed(text("%.*s", (int)(colon - line), line));
        for (char *c = key; *c; c++)
            *c = (char)tolower((unsigned char)*c);
        if (known && index_of(words_of(known), key) < 0)
            die("%s:%d: \"%s\" is none of the keys that are allowed: %s", path, i + 1, key, known);
        if (index_of(s.keys, key) >= 0)
            die("%s:%d: \"%s\" is given twice", path, i + 1, key);
        add_word(&s.keys, key);
        add_word(&s.values, trimmed(colon + 1));
    }
    return s;
}

const char *setting(settings s, const char *key)
{
    int index = index_of(s.keys, key);
    return index >= 0 && s.values.at[index][0] ? s.values.at[index] : NULL;
}
