#include "files.h"

#include <dirent.h>
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("gpt2: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\n", stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

static void *checked(void *memory)
{
    if (!memory)
        fail("out of memory");
    return memory;
}

void *allocate(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size));
}

path path_in(const char *folder, const char *name)
{
    path p;
    if (snprintf(p.text, sizeof p.text, "%s/%s", folder, name) >= (int)sizeof p.text)
        fail("%s: %s", folder, strerror(ENAMETOOLONG));
    return p;
}

/* The buffer grows as it fills, because the size of a pipe is not known. A 0 follows the bytes. */
static char *read_bytes(const char *file, size_t *size)
{
    FILE *in = fopen(file, "rb");
    char *bytes = NULL;
    for (*size = 0; in && !ferror(in);) {
        size_t room = *size + BUFSIZ;
        bytes = checked(realloc(bytes, *size + room + 1));
        *size += fread(bytes + *size, 1, room, in);
        if (feof(in)) {
            fclose(in);
            bytes[*size] = '\0';
            return bytes;
        }
    }
    fail("%s: %s", file, strerror(errno));
}

char *read_text(const char *file)
{
    size_t size;
    char *text = read_bytes(file, &size), *out = text;
    if (strlen(text) < size)
        fail("%s is not UTF-8 text: it has a zero byte, as UTF-16 does. Save it as UTF-8.", file);
    for (const char *in = text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0); *in; in++)
        if (in[0] != '\r' || in[1] != '\n')
            *out++ = *in;
    *out = '\0';
    return text;
}

json_t *read_json(const char *file)
{
    char *text = read_text(file);
    json_error_t error;
    json_t *json = json_loads(text, 0, &error);
    free(text);
    if (!json)
        fail("%s:%d: %s", file, error.line, error.text);
    return json;
}

void make_empty_folder(const char *folder)
{
    DIR *listing = mkdir(folder, 0777) == 0 || errno == EEXIST ? opendir(folder) : NULL;
    if (!listing || access(folder, W_OK) != 0)
        fail("%s: %s", folder, strerror(errno));
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            fail("%s is not empty. Name a new folder, so that no file is replaced.", folder);
    closedir(listing);
}

void copy_if_present(const char *from, const char *to)
{
    if (access(from, F_OK) != 0)
        return;
    size_t size;
    char *bytes = read_bytes(from, &size);
    FILE *out = fopen(to, "wbx");
    if (!out || fwrite(bytes, 1, size, out) != size || fclose(out) != 0)
        fail("%s: %s", to, strerror(errno));
    free(bytes);
}
