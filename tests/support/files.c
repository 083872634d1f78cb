#include "files.h"

const char *fixture(const char *name)
{
    static char path[4096];
    snprintf(path, sizeof path, "%s/%s", tests_path("data/files"), name);
    return path;
}

const char *file_with(const void *bytes, size_t size)
{
    FILE *file = fopen(scratch_path("data"), "wb");
    ck_assert(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    return scratch_path("data");
}

file_bytes bytes_in(const char *path)
{
    file_bytes bytes;
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file, "%s is not there", path);
    bytes.size = fread(bytes.at, 1, sizeof bytes.at, file);
    ck_assert(feof(file) && fclose(file) == 0);
    return bytes;
}

void assert_same_bytes(file_bytes got, file_bytes expected)
{
    ck_assert_uint_eq(got.size, expected.size);
    ck_assert(memcmp(got.at, expected.at, got.size) == 0);
}

bool names_the_file(bool failed)
{
    return failed && strstr(last_error(), scratch_path("data"));
}
