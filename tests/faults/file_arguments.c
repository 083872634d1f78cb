/* Bad arguments to the functions of io.h. */
#include "arguments.h"

#ifndef HAVE_JANSSON
#define HAVE_JANSSON 0
#endif
#ifndef HAVE_LIBPNG
#define HAVE_LIBPNG 0
#endif
#ifndef HAVE_LIBCSV
#define HAVE_LIBCSV 0
#endif

void try_loads_and_saves(void)
{
    const char *npy = fixture("float32.npy"), *const names[] = {"t"}, *const no_metadata[] = {NULL};
    REFUSES(sg_load, NULL);
    REFUSES(sg_load_at, NULL, site);
    REFUSES(sg_save, NULL, t->data);
    REFUSES(sg_save_at, NULL, t->data, site);
    REFUSES(sg_save, path, bad.array);
    REFUSES(sg_save_at, path, bad.array, site);
    REFUSES(sg_load_named, NULL, "array");
    REFUSES(sg_load_named_at, NULL, "array", site);
    REFUSES(sg_load_named, npy, NULL);
    REFUSES(sg_load_named_at, npy, NULL, site);
    REFUSES(sg_save_named, NULL, names, &t->data, 1, no_metadata);
    REFUSES(sg_save_named_at, NULL, names, &t->data, 1, no_metadata, site);
    REFUSES(sg_save_named, path, NULL, &t->data, 1, no_metadata);
    REFUSES(sg_save_named_at, path, NULL, &t->data, 1, no_metadata, site);
    REFUSES(sg_save_named, path, names, NULL, 1, no_metadata);
    REFUSES(sg_save_named_at, path, names, NULL, 1, no_metadata, site);
    REFUSES(sg_save_named, path, names, &t->data, bad.size, no_metadata);
    REFUSES(sg_save_named_at, path, names, &t->data, bad.size, no_metadata, site);
    REFUSES(sg_save_params, NULL, path);
    REFUSES(sg_save_params_at, NULL, path, site);
    REFUSES(sg_save_params, g, NULL);
    REFUSES(sg_save_params_at, g, NULL, site);
    REFUSES(sg_load_params, NULL, path);
    REFUSES(sg_load_params_at, NULL, path, site);
    REFUSES(sg_load_params, g, NULL);
    REFUSES(sg_load_params_at, g, NULL, site);
    REFUSES(sg_save_checkpoint, NULL, path);
    REFUSES(sg_save_checkpoint_at, NULL, path, site);
    REFUSES(sg_save_checkpoint, g, NULL);
    REFUSES(sg_save_checkpoint_at, g, NULL, site);
    REFUSES(sg_load_checkpoint, NULL, path);
    REFUSES(sg_load_checkpoint_at, NULL, path, site);
    REFUSES(sg_load_checkpoint, g, NULL);
    REFUSES(sg_load_checkpoint_at, g, NULL, site);
    REFUSES(sg_graph_params_from_file, NULL, path, site);
    REFUSES(sg_graph_params_from_file, g, NULL, site);
    REFUSES(sg_graph_load_params_with, NULL, path, (sg_load_options){0}, site);
    REFUSES(sg_graph_load_params_with, g, NULL, (sg_load_options){0}, site);
    built_in = HAVE_LIBPNG;
    const sg_array images = ones(SG_SHAPE(1, 1, 2, 2))->data;
    REFUSES(sg_array_save_png, bad.array, path, (sg_image_options){0}, site);
    REFUSES(sg_array_save_png, images, NULL, (sg_image_options){0}, site);
    REFUSES(sg_array_save_png, images, path, (sg_image_options){.columns = bad.size}, site);
    built_in = HAVE_JANSSON;
    ACCEPTS(sg_save_named, path, names, &t->data, 1, NULL);
    ACCEPTS(sg_save_named_at, path, names, &t->data, 1, NULL, site);
    if (built_in)
        sg_save_params(g, path);
    ACCEPTS(sg_graph_load_params_with, g, path, (sg_load_options){.prefix = NULL, .partial = true},
            site);
    built_in = true;
}

void try_files(void)
{
    sg_file *file = sg_file_open(fixture("float32.npy"));
    REFUSES(sg_file_open, NULL);
    REFUSES(sg_file_open_at, NULL, site);
    REFUSES(sg_file_load, NULL, "array");
    REFUSES(sg_file_load_at, NULL, "array", site);
    REFUSES(sg_file_load, file, NULL);
    REFUSES(sg_file_load_at, file, NULL, site);
    IGNORES(sg_file_close, NULL);
    REFUSES(sg_file_format, NULL);
    REFUSES(sg_file_count, NULL);
    REFUSES(sg_file_entry, NULL, 0);
    REFUSES(sg_file_entry, file, bad.index);
    REFUSES(sg_file_find, NULL, "array");
    REFUSES(sg_file_find, file, NULL);
    REFUSES(sg_file_key, NULL, 0);
    DECLINES(sg_file_key, file, bad.index);
    REFUSES(sg_file_metadata, NULL, "key");
    REFUSES(sg_file_metadata, file, NULL);
    REFUSES(sg_file_table, NULL);
    sg_file_close(file);
}

void try_tables(void)
{
    REFUSES(sg_table_load, NULL, 0);
    REFUSES(sg_table_load_at, NULL, 0, site);
    REFUSES(sg_table_load, path, bad.small);
    REFUSES(sg_table_load_at, path, bad.small, site);
    const sg_table_form *form = &(sg_table_form){0};
    REFUSES(sg_table_load_like, path, 0, NULL);
    REFUSES(sg_table_load_like_at, path, 0, NULL, site);
    REFUSES(sg_table_load_like, NULL, 0, form);
    REFUSES(sg_table_load_like_at, NULL, 0, form, site);
    REFUSES(sg_table_load_like, path, bad.small, form);
    REFUSES(sg_table_load_like_at, path, bad.small, form, site);
    IGNORES(sg_table_free, NULL);
    REFUSES(sg_table_rows, NULL);
    REFUSES(sg_table_columns, NULL);
    REFUSES(sg_table_has_header, NULL);
    REFUSES(sg_table_name, NULL, 0);
    REFUSES(sg_table_find, NULL, "a");
    REFUSES(sg_table_line, NULL, 0);
    REFUSES(sg_table_text, NULL, 0, 0);
    REFUSES(sg_table_number, NULL, 0, 0);
    REPORTS(sg_table_get, NULL, 0, 0);
    REPORTS(sg_table_form_of, NULL);
    REFUSES(sg_table_array, NULL);
    REFUSES(sg_table_note, NULL, 0);
    built_in = HAVE_LIBCSV;
    sg_table *table = built_in ? sg_table_load(fixture("shop.csv"), 0) : NULL;
    REFUSES(sg_table_name, table, bad.index);
    REFUSES(sg_table_find, table, NULL);
    REFUSES(sg_table_line, table, bad.index);
    REFUSES(sg_table_text, table, bad.index, 0);
    REFUSES(sg_table_text, table, 0, bad.index);
    REFUSES(sg_table_number, table, bad.index, 0);
    REFUSES(sg_table_number, table, 0, bad.index);
    REPORTS(sg_table_get, table, bad.index, 0);
    REPORTS(sg_table_get, table, 0, bad.index);
    DECLINES(sg_table_note, table, bad.index);
    sg_table_free(table);
    built_in = true;
}
