#include "config.h" /* first, since it asks for the POSIX functions */

#include "programs.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "files.h"

const char *program_name = "stepgrad";

const char *own_program(void)
{
    const char *path = find_program(program_name);
    return path ? full_path(path) : program_name;
}

char *find_program(const char *name)
{
    if (strchr(name, '/'))
        return access(name, X_OK) == 0 ? text("%s", name) : NULL;
    const char *search = getenv("PATH");
    words folders = split(search ? search : "/bin:/usr/bin", ':');
    for (int i = 0; i < folders.count; i++) {
        char *path = path_in(folders.at[i][0] ? folders.at[i] : ".", name);
        if (access(path, X_OK) == 0 && !is_folder(path))
            return path;
    }
    return NULL;
}

words chosen_tool(const char *variable, const char *usual)
{
    const char *chosen = getenv(variable);
    if (chosen && find_program(chosen)) /* a path, perhaps with spaces or quotes in it */
        return one_word(chosen);
    words command = words_of(chosen ? chosen : ""), names = words_of(usual);
    for (int i = 0; i < names.count && command.count == 0; i++)
        if (find_program(names.at[i]))
            add_word(&command, names.at[i]);
    return command;
}

/* Symbolic links are not resolved, because ccache acts on the name that it is called by. */
static void make_tool_absolute(const char *variable)
{
    words command = chosen_tool(variable, "");
    const char *path = command.count > 0 ? command.at[0] : "", *here = full_path(".");
    if (!here || path[0] == '/' || !strchr(path, '/') || !find_program(path))
        return;
    command.at[0] = path_in(here, path);
    for (int i = 0; i < command.count; i++) /* quoted, so that words_of can split it again */
        command.at[i] = text("'%s'", replaced(command.at[i], '\'', "'\"'\"'"));
    setenv(variable, joined(command, " "), 1);
}

static void make_file_absolute(const char *variable)
{
    const char *given = getenv(variable), *path = given ? full_path(given) : NULL;
    if (path)
        setenv(variable, path, 1);
}

void make_paths_absolute(void)
{
    program_name = own_program();
    make_tool_absolute("CC");
    make_tool_absolute("CXX");
    make_file_absolute("STEPGRAD_DATA");
    make_file_absolute("STEPGRAD_WORDS");
}
