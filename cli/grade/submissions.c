/* Finds a name and a workspace for each folder on the command line. It never reads .stepgrad/. */
#include "config.h" /* first, since it asks for the POSIX functions */

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "../common/wording.h"
#include "gradebook.h"

enum { MAX_DEPTH = 3 }; /* an archive may put extra folders around a workspace */

static bool is_workspace(const course *c, const char *folder)
{
    for (int i = 0; i < c->count; i++)
        if (exists(path_in(folder, exercise_of(&c->lessons[i]))))
            return true;
    return false;
}

/* Skips symbolic links, which may lead to another student's work. */
static void add_folders_in(words *list, const char *folder)
{
    words names = names_in(folder, "");
    for (int i = 0; i < names.count; i++) {
        const char *path = path_in(folder, names.at[i]);
        if (is_folder(path) && same(full_path(path), path))
            add_word(list, path);
    }
}

/* Searches level by level, so that a backup inside a workspace does not count as a second one. */
static void find_workspace(submission *s, const course *c, const char *folder)
{
    words level = {0}, found = {0};
    const char *read_error = NULL;
    add_word(&level, folder);
    for (int depth = 0; depth <= MAX_DEPTH && found.count == 0; depth++) {
        words below = {0};
        for (int i = 0; i < level.count; i++) {
            if (access(level.at[i], R_OK | X_OK) != 0)
                read_error = text("cannot read %s: %s", shown(level.at[i]), strerror(errno));
            else if (is_workspace(c, level.at[i]))
                add_word(&found, level.at[i]);
            else
                add_folders_in(&below, level.at[i]);
        }
        level = below;
    }
    s->is_empty = found.count == 0 && !read_error;
    if (found.count == 1)
        s->workspace = found.at[0];
    else if (found.count > 1)
        s->problem = text(
            "it contains %d workspaces, such as %s and %s, but a submission must have exactly one",
            found.count, cited(found.at[0] + strlen(path_in(folder, ""))),
            cited(found.at[1] + strlen(path_in(folder, ""))));
    else
        s->problem = read_error ? read_error
                                : text("it contains no workspace (a folder with files such as %s)",
                                       exercise_of(&c->lessons[0]));
}

static const char *without_last_slashes(const char *path)
{
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    return text("%.*s", (int)length, path);
}

static const char *name_of(const char *folder)
{
    const char *path = without_last_slashes(folder), *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    return same(name, ".") || same(name, "..") ? strrchr(full_path(path), '/') + 1 : name;
}

void find_submissions(gradebook *g, words folders)
{
    words paths = {0}, names = {0};
    for (int i = 0; i < folders.count; i++) {
        const char *folder = folders.at[i], *path = full_path(folder);
        if (!path)
            die("cannot grade %s: %s", shown(folder), strerror(errno));
        if (!is_folder(path))
            die("cannot grade %s: it is not a folder. Unpack each archive into its own folder.",
                shown(folder));
        add_word(&paths, path);
        add_word(&names, name_of(folder));
    }
    g->rows = arena_alloc((size_t)folders.count * sizeof *g->rows);
    g->row_count = folders.count;
    for (int i = 0; i < folders.count; i++) {
        submission *s = &g->rows[i];
        s->name = names.at[i];
        for (int k = 0; k < folders.count; k++) {
            if (k < i && same(paths.at[k], paths.at[i]))
                die("%s and %s are the same folder", shown(folders.at[k]), shown(folders.at[i]));
            if (k != i && same(names.at[k], names.at[i])) /* only their paths tell them apart */
                s->name = without_last_slashes(folders.at[i]);
        }
        s->marks = arena_alloc((size_t)g->lesson_count * sizeof *s->marks);
        find_workspace(s, g->course, paths.at[i]);
    }
}
