/* Saves a batch of images as one grid, in a PNG file. */
#include "config.h" /* first, since it asks for the POSIX functions */

#include <stdlib.h>
#include <string.h>

#include "io/format.h"
#include "io/writer.h"
#include "kernels/read.h"
#include "stepgrad/io.h"

#if HAVE_LIBPNG
#include <errno.h>
#include <png.h>

enum { GRID_GAP = 2, GAP_GREY = 128, LONGEST_SIDE = 1000000 /* libpng's limit */ };

typedef struct {
    sg_image_options options; /* with the defaults filled in */
    int64_t height, width;    /* in pixels */
    int64_t channels;
    uint8_t *pixels; /* (height, width, channels) */
} image_grid;

static bool check_images(sg_call call, const sg_array *images)
{
    const sg_shape *s = &images->shape;
    if (s->rank != 4 || (s->dim[1] != 1 && s->dim[1] != 3))
        return SG_FAIL(call,
                       "the images have shape %s, and must be (count, channels, height, width), "
                       "with 1 or 3 channels",
                       sg_shape_text(s).text);
    return sg_shape_count(s) > 0 ||
           SG_FAIL(call, "the images have shape %s, which has no pixels", sg_shape_text(s).text);
}

static bool complete_image_options(sg_call call, const sg_array *images, sg_image_options *o)
{
    int64_t count = images->shape.dim[0];
    if (o->columns < 0)
        return SG_FAIL(call, ".columns is %" PRId64 ", and must be at least 1", o->columns);
    o->columns = sg_smaller(count, o->columns ? o->columns : (int64_t)ceil(sqrt((double)count)));
    if (o->high == 0)
        o->high = images->dtype == SG_U8 ? 255 : 1;
    return (o->low < o->high && isfinite(o->high - o->low)) ||
           SG_FAIL(call, ".low is %s and .high is %s: both must be finite, and .low the smaller",
                   sg_number_text('g', 6, o->low).text, sg_number_text('g', 6, o->high).text);
}

static bool lay_out_grid(sg_call call, const sg_shape *images, image_grid *grid)
{
    int64_t columns = grid->options.columns, rows = (images->dim[0] + columns - 1) / columns;
    grid->height = rows * (images->dim[2] + GRID_GAP) - GRID_GAP;
    grid->width = columns * (images->dim[3] + GRID_GAP) - GRID_GAP;
    grid->channels = images->dim[1];
    if (grid->height > LONGEST_SIDE || grid->width > LONGEST_SIDE)
        return SG_FAIL(call,
                       "the grid would be %" PRId64 " by %" PRId64
                       " pixels, and the limit is %d on each side",
                       grid->width, grid->height, LONGEST_SIDE);
    size_t size = grid->height * grid->width * grid->channels;
    if (!(grid->pixels = malloc(size)))
        return SG_FAIL(call, "out of memory: no room for %zu bytes", size);
    memset(grid->pixels, GAP_GREY, size);
    return true;
}

/* The images are on the host. PNG keeps the channels of a pixel together, so they move to the last
 * axis. */
static bool draw_image(sg_call call, const sg_array *images, int64_t n, const image_grid *grid)
{
    const sg_image_options *o = &grid->options;
    int64_t height = images->shape.dim[2], width = images->shape.dim[3];
    int64_t top = n / o->columns * (height + GRID_GAP), left = n % o->columns * (width + GRID_GAP);
    for (int64_t c = 0, i = n * grid->channels * height * width; c < grid->channels; c++)
        for (int64_t y = top; y < top + height; y++)
            for (int64_t x = left; x < left + width; x++) {
                double brightness = (sg_number_at(images, i++) - o->low) / (o->high - o->low);
                if (isnan(brightness))
                    return SG_FAIL(call, "image %" PRId64 " has a pixel that is NaN", n);
                grid->pixels[(y * grid->width + x) * grid->channels + c] =
                    (uint8_t)lround(255 * fmin(fmax(brightness, 0), 1));
            }
    return true;
}

static bool draw_images(sg_call call, const sg_array *images, const image_grid *grid)
{
    sg_array on_host;
    if (!sg_fetch(call, images, &on_host))
        return false;
    bool drawn = true;
    for (int64_t n = 0; drawn && n < images->shape.dim[0]; n++)
        drawn = draw_image(call, &on_host, n, grid);
    sg_array_free(on_host);
    return drawn;
}

/* If the file could not be written, sg_writer_close reports the cause. */
static bool write_grid(sg_call call, const char *path, const image_grid *grid)
{
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)grid->width,
                     .height = (png_uint_32)grid->height,
                     .format = grid->channels == 3 ? PNG_FORMAT_RGB : PNG_FORMAT_GRAY};
    sg_writer w;
    if (!sg_writer_open(&w, call, path))
        return false;
    errno = 0;
    bool encoded = png_image_write_to_stdio(&png, w.file, 0, grid->pixels, 0, NULL) ||
                   ferror(w.file) ||
                   SG_FAIL(call, "%s: %s", path, errno == ENOMEM ? "out of memory" : png.message);
    return sg_writer_close(&w, encoded);
}

int sg_array_save_png(sg_array images, const char *path, sg_image_options options, sg_site site)
{
    sg_call call = {NULL, site, "save_png"};
    image_grid grid = {.options = options};
    bool saved = sg_check_array(call, &images) && check_images(call, &images) &&
                 complete_image_options(call, &images, &grid.options) &&
                 lay_out_grid(call, &images.shape, &grid) && draw_images(call, &images, &grid) &&
                 write_grid(call, path, &grid);
    free(grid.pixels);
    return saved ? 0 : -1;
}

#else

int sg_array_save_png(sg_array images, const char *path, sg_image_options options, sg_site site)
{
    (void)images, (void)options;
    sg_lacks_library((sg_call){NULL, site, "save_png"}, path, "PNG", "libpng-dev");
    return -1;
}

#endif
