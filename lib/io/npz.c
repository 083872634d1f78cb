/* NPZ, NumPy's format for named arrays: a ZIP archive with a member NAME.npy for each. */
#include "config.h" /* first, since it asks for the POSIX functions */

#include "io/file.h"

#if HAVE_LIBZIP
#include <errno.h>
#include <string.h>
#include <zip.h>

#include "runtime/runtime.h"

/* libzip has several codes for a failed allocation, so this looks at errno instead. Clear errno
 * before each call to libzip. */
static bool report_zip_error(sg_call call, const char *path, const char *problem,
                             zip_error_t *error)
{
    if (errno == ENOMEM)
        return SG_FAIL(call, "%s: out of memory", path);
    return SG_FAIL(call, "%s: %s: %s", path, problem, zip_error_strerror(error));
}

static bool read_member(sg_reader *r, void *out, unsigned size, int64_t *got)
{
    errno = 0;
    *got = zip_fread(r->file, out, size);
    /* libzip may report an error, such as a wrong checksum, only on a read past the end. */
    if (*got >= 0 && (*got == size || zip_fread(r->file, (char *)out + *got, 1) == 0))
        return true;
    return report_zip_error(r->call, r->path, "the archive is damaged",
                            zip_file_get_error(r->file));
}

static void close_member(void *member)
{
    zip_fclose(member);
}

static bool open_member(sg_file *file, int64_t index, const char *path, sg_reader *r)
{
    zip_stat_t info;
    *r = (sg_reader){.call = file->reader.call,
                     .path = path,
                     .read_some = read_member,
                     .close = close_member,
                     .limit = sg_unpack_limit(file->reader.size)};
    errno = 0;
    if (zip_stat_index(file->source, index, 0, &info) != 0 ||
        !(r->file = zip_fopen_index(file->source, index, 0)))
        return report_zip_error(r->call, path, "cannot unpack", zip_get_error(file->source));
    r->size = info.size > INT64_MAX ? INT64_MAX : (int64_t)info.size;
    return sg_reader_begin(r);
}

static sg_array read_item(sg_file *file, const sg_item *item)
{
    sg_item_path path = sg_path_of(file, item->entry.name);
    sg_reader r;
    sg_layout layout;
    if (!open_member(file, item->place, path.text, &r))
        return sg_failed_array();
    sg_array array =
        sg_read_npy_header(&r, &layout) ? sg_read_elements(&r, &layout, true) : sg_failed_array();
    sg_reader_close(&r);
    return array;
}

/* A member that is not NPY is skipped. macOS, for example, adds such files to an archive. */
static bool list_member(sg_file *file, int64_t index)
{
    errno = 0;
    const char *member = zip_get_name(file->source, index, 0);
    if (!member)
        return report_zip_error(file->reader.call, file->reader.path, "the archive is damaged",
                                zip_get_error(file->source));
    char *name = (char *)sg_copy_text(file->reader.call, &file->memory, member);
    if (!name)
        return false;
    char *ending = strrchr(name, '.');
    if (ending && strcmp(ending, ".npy") == 0)
        *ending = '\0';
    sg_item_path path = sg_path_of(file, name);
    sg_reader r;
    sg_layout layout;
    if (!open_member(file, index, path.text, &r))
        return false;
    bool is_npy = sg_starts_as_npy(&r);
    sg_item *item = is_npy && sg_read_npy_header(&r, &layout) && sg_check_rest(&r, &layout)
                        ? sg_file_add(file, name, &layout)
                        : NULL;
    if (item)
        item->place = index;
    sg_reader_close(&r);
    return item || !is_npy;
}

static void close_archive(void *archive)
{
    zip_discard(archive);
}

/* libzip takes ownership of the file, which is already open. */
static bool open_archive(sg_file *file)
{
    sg_reader *r = &file->reader;
    zip_error_t error;
    zip_error_init(&error);
    errno = 0;
    zip_source_t *bytes = zip_source_filep_create(r->file, 0, r->size, &error);
    if (bytes) {
        r->file = NULL;
        file->source = zip_open_from_source(bytes, ZIP_RDONLY, &error);
    }
    file->close_source = close_archive;
    file->read = read_item;
    if (!file->source) {
        report_zip_error(r->call, r->path, "the archive is truncated or damaged", &error);
        zip_source_free(bytes);
    }
    zip_error_fini(&error);
    return file->source != NULL;
}

bool sg_list_npz(sg_file *file)
{
    if (!sg_file_check_plain(file) || !open_archive(file))
        return false;
    int64_t members = zip_get_num_entries(file->source, 0);
    for (int64_t i = 0; i < members; i++)
        if (!list_member(file, i))
            return false;
    return members == 0 || file->items.count > 0 ||
           SG_FAIL(file->reader.call,
                   "%s: this ZIP archive holds no NPY arrays: unpack it. If it is a workbook, save "
                   "it as CSV. If it is from torch.save, save it as safetensors",
                   file->reader.path);
}

#else

bool sg_list_npz(sg_file *file)
{
    return sg_lacks_library(file->reader.call, file->reader.path, "NPZ", "libzip-dev");
}

#endif
