/* A load of each format, and a save of each. */
#include "trials.h"

#include "allocator.h"

#if HAVE_ZLIB
#include <zlib.h>
#endif

static const char idx[] = "\0\0\13\2\0\0\0\2\0\0\0\1\1\2\3\4";

static void write_input(const char *bytes, size_t size)
{
    FILE *file = fopen(input, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        abort();
}

static void write_idx(void)
{
    write_input(idx, sizeof idx - 1);
}

static bool load(void)
{
    return note_and_free(sg_load(input));
}

static bool load_all(void)
{
    sg_file *file = sg_file_open(input);
    bool good = file != NULL;
    for (int64_t i = 0; good && i < sg_file_count(file); i++) {
        const sg_entry *entry = sg_file_entry(file, i);
        good = note_text(entry->name) &&
               (entry->dtype == SG_NO_DTYPE || note_and_free(sg_file_load(file, entry->name)));
    }
    for (int64_t i = 0; good && sg_file_key(file, i); i++)
        note_text(sg_file_metadata(file, sg_file_key(file, i)));
    sg_file_close(file);
    return good;
}

/* bfloat16 is cast on its way to NPY. */
static bool save(void)
{
    static const uint16_t bits[] = {0x3f80, 0x4000};
    return sg_save(output, sg_array_view(SG_BF16, bits, SG_SHAPE(2), SG_HERE)) == 0;
}

#if HAVE_ZLIB
static void write_gzipped_idx(void)
{
    gzFile file = gzopen(input, "wb");
    if (!file || gzwrite(file, idx, sizeof idx - 1) <= 0 || gzclose(file) != Z_OK)
        abort();
}
#endif

#if HAVE_LIBZIP
/* libzip 1.7.3 does so at three places, in zip_open and zip_fopen_index. */
#define UNZIPPED .leaks_in = "libzip"

static bool load_one_member(void)
{
    return note_and_free(sg_load_named(input, "<f4"));
}
#endif

#if HAVE_LIBPNG
static bool save_png(void)
{
    return sg_save_png(sg_view((uint8_t[]){1, 2, 3, 4}, SG_SHAPE(2, 1, 1, 2)), output) == 0;
}
#endif

#if HAVE_LIBCSV
/* If the separator were missed, this would still be a table, of one column. */
static void write_windows_csv(void)
{
    static const char text[] = "Title\n;caf\xe9;\n0;1.5;2\n1;2.5;3\n2;NA;4\n";
    write_input(text, sizeof text - 1);
}

static void write_utf16_csv(void)
{
    static const char text[] = "\xff\xfe"
                               "1\0;\0002\0,\0005\0\n";
    write_input(text, sizeof text);
}

static bool load_table(void)
{
    sg_table *table = sg_table_load(input, 0);
    bool good = table && note_and_free(sg_table_array(table));
    for (int64_t i = 0; good && i < sg_table_columns(table); i++)
        note_text(sg_table_name(table, i));
    for (int64_t i = 0; good && note_text(sg_table_note(table, i)); i++)
        continue;
    sg_table_free(table);
    return good;
}
#endif

#if HAVE_JANSSON
static sg_layer *layer;
static sg_optimizer *adam;
static sg_batches *batches;

static void make_model(void)
{
    static const float x[7 * 2] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 8, 7, 6, 5, 4}, y[7];
    sg_buffer(g, 0.0, "steps");
    layer = sg_linear_layer_no_bias(g, "fc", 2, 1);
    adam = sg_adam(g, 1);
    batches = sg_batches_new(g, sg_view(x, SG_SHAPE(7, 2)), sg_view(y, SG_SHAPE(7, 1)), 2);
}

static bool train(void)
{
    for (sg_tensor *x, *y; sg_next_batch(batches, &x, &y);)
        if (sg_backward(sg_mse(sg_apply(layer, x), y)) || sg_update(adam))
            return false;
    return !sg_error(g);
}

static void make_trained_model(void)
{
    make_model();
    train();
}

static void write_checkpoint(void)
{
    make_trained_model();
    sg_save_checkpoint(g, input);
}

static bool load_params(void)
{
    return sg_load_params(g, input) == 0;
}

static bool load_checkpoint(void)
{
    return sg_load_checkpoint(g, input) == 0;
}

static bool params_from_file(void)
{
    return sg_params_from_file(g, input) == 0;
}

static bool load_params_with(void)
{
    return sg_load_params_with(g, input, .prefix = "absent.", .partial = true) == 0;
}

static bool save_params(void)
{
    return sg_save_params(g, output) == 0;
}

static bool save_checkpoint(void)
{
    return sg_save_checkpoint(g, output) == 0;
}

static bool save_named(void)
{
    sg_array column = sg_view((int32_t[]){1, 2, 3, 4}, SG_SHAPE(2));
    column.stride[0] = 2;
    return sg_save_named(output, (const char *[]){"column"}, &column, 1,
                         (const char *[]){"made by", "hand", NULL}) == 0;
}

/* Jansson 2.14's parser does not notice when its buffer for a token fails to grow. It stops only if
 * its next allocation fails too. */
#define PARSED .lasts_in = "libjansson"

/* There is room for the header and for the string, but not for the parser's buffer, of 2^17. */
START_TEST(a_long_string_in_a_header_does_not_overrun_the_parser)
{
    static char text[70000];
    const char *path = scratch_path("long");
    memset(text, 'x', sizeof text - 1);
    ck_assert_int_eq(sg_save_named(path, NULL, NULL, 0, (const char *[]){"key", text, NULL}), 0);
    begin_shortage((shortage){.first = 1, .lasts = true, .spared = 1 << 17});
    sg_file *file = sg_file_open(path);
    end_shortage();
    assert_error(!file, "out of memory");
}
END_TEST
#endif

static const job jobs[] = {
    {"loading IDX", load, .write_input = write_idx},
    {"loading NPY", load, .input = "fortran.npy"},
    {"opening NPY", load_all, .input = "float32.npy"},
    {"saving NPY", .attempt = save},
#if HAVE_ZLIB
    {"loading gzipped IDX", load, .write_input = write_gzipped_idx},
    {"opening gzipped IDX", load_all, .write_input = write_gzipped_idx},
#endif
#if HAVE_LIBZIP
    {"opening NPZ", load_all, .input = "stored.npz", UNZIPPED},
    {"loading from compressed NPZ", load_one_member, .input = "types.npz", UNZIPPED},
#endif
#if HAVE_LIBCSV
    {"opening CSV", load_all, .input = "shop.csv"},
    {"loading CSV in UTF-16", load, .write_input = write_utf16_csv},
    {"loading a table in Windows-1252", load_table, .write_input = write_windows_csv},
#endif
#if HAVE_LIBPNG
    {"saving PNG", .attempt = save_png},
#endif
#if HAVE_JANSSON
    {"opening safetensors", load_all, .input = "torch-net.safetensors", PARSED},
    {"loading parameters", load_params, make_model, train, .write_input = write_checkpoint, PARSED},
    {"loading a checkpoint", load_checkpoint, make_model, train, .write_input = write_checkpoint,
     PARSED},
    {"making parameters from a file", params_from_file, .input = "torch-net.safetensors", PARSED},
    {"loading some parameters", load_params_with, make_model, train,
     .write_input = write_checkpoint, PARSED},
    {"saving named arrays", .attempt = save_named},
    {"saving parameters", save_params, .prepare = make_model},
    {"saving a checkpoint", save_checkpoint, .prepare = make_trained_model},
#endif
};

START_TEST(a_file_survives_every_shortage)
{
    try_every_shortage(&jobs[_i]);
}
END_TEST

void add_file_jobs(TCase *tests)
{
    tcase_add_loop_test(tests, a_file_survives_every_shortage, 0, COUNT(jobs));
#if HAVE_JANSSON
    tcase_add_test(tests, a_long_string_in_a_header_does_not_overrun_the_parser);
#endif
}
