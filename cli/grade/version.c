/* The course version, which tells which checks gave the scores. */
#include <inttypes.h>

#include <stepgrad.h>

#include "gradebook.h"

/* Hashes the folder's text files whose names begin with `start`, and all text files in the
 * subfolders whose names do. */
static uint64_t hash_files(uint64_t key, const char *folder, const char *start)
{
    words paths = {0}, names = names_in(folder, "");
    for (int i = 0; i < names.count; i++)
        if (starts_with(names.at[i], start))
            add_word(&paths, path_in(folder, names.at[i]));
    for (int i = 0; i < paths.count; i++) {
        words below = names_in(paths.at[i], "");
        for (int k = 0; k < below.count; k++)
            add_word(&paths, path_in(paths.at[i], below.at[k]));
        const char *contents = read_text(paths.at[i]);
        if (contents && !ends_with(paths.at[i], "~") && !ends_with(paths.at[i], ".md"))
            key = hash(key, contents);
    }
    return key;
}

/* The release number, and a hash of the files that decide a score. An instructor can change those
 * files without a new release. */
const char *course_version(const course *c)
{
    uint64_t key = hash_files(hash_files(1, c->kit, ""), c->emulator, "");
    words starts = words_of("check. solution. lesson.txt given");
    for (const lesson *l = c->lessons; l < c->lessons + c->count; l++)
        for (int i = 0; i < l->dependency_count; i++)
            for (int k = 0;
                 k < starts.count && (l->dependencies[i] == l || l->dependencies[i]->borrowed); k++)
                key = hash_files(key, l->dependencies[i]->folder, starts.at[k]);
    return text("%s+%08" PRIx32, sg_version(), (uint32_t)(key >> 32));
}
