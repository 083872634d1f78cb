#include "config.h" /* first, since it asks for the POSIX functions */

#include "io/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The temporary file is in the target's folder, because a rename cannot cross file systems. */
static int create_temporary(sg_writer *w)
{
    enum { MOST_TRIES = 100 };
    const char *slash = strrchr(w->target, '/');
    int folder = slash ? (int)(slash + 1 - w->target) : 0, file = -1;
    for (int n = 0; n < MOST_TRIES && file < 0 && (n == 0 || errno == EEXIST); n++) {
        snprintf(w->temporary, sizeof w->temporary, "%.*s.stepgrad-%ld-%d", folder, w->target,
                 (long)getpid(), n);
        file = open(w->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
    return file;
}

/* A symbolic link still points to the file afterwards, and the file keeps its permissions. */
static FILE *open_beside(sg_writer *w, const struct stat *old)
{
    char *resolved = realpath(w->path, NULL);
    if (!resolved && errno == ENOMEM)
        return NULL;
    int length = snprintf(w->target, sizeof w->target, "%s", resolved ? resolved : w->path);
    free(resolved);
    errno = ENAMETOOLONG;
    if (length >= SG_PATH_SIZE || (old && access(w->target, W_OK) != 0))
        return NULL;
    int descriptor = create_temporary(w);
    if (descriptor < 0)
        return NULL;
    if (old)
        fchmod(descriptor, old->st_mode & 0777);
    FILE *file = fdopen(descriptor, "w");
    if (!file) {
        close(descriptor);
        unlink(w->temporary);
    }
    return file;
}

bool sg_writer_open(sg_writer *w, sg_call call, const char *path)
{
    if (!path || !path[0])
        return SG_FAIL(call, "the path is %s", path ? "empty" : "NULL");
    *w = (sg_writer){.call = call, .path = path};
    struct stat old;
    bool exists = stat(path, &old) == 0;
    /* A pipe or a device, such as /dev/stdout, cannot be replaced. */
    w->file =
        exists && !S_ISREG(old.st_mode) ? fopen(path, "w") : open_beside(w, exists ? &old : NULL);
    return w->file || SG_FAIL(call, "%s: cannot write: %s", path, strerror(errno));
}

bool sg_writer_close(sg_writer *w, bool complete)
{
    bool beside = w->temporary[0];
    bool written =
        fflush(w->file) == 0 && !ferror(w->file) && (!beside || fsync(fileno(w->file)) == 0);
    int cause = errno;
    bool closed = fclose(w->file) == 0;
    if (complete && written && closed && (!beside || rename(w->temporary, w->target) == 0))
        return true;
    cause = written ? errno : cause;
    if (beside)
        unlink(w->temporary);
    return complete && SG_FAIL(w->call, "%s: cannot write: %s", w->path, strerror(cause));
}
