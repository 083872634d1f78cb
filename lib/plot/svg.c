/* Draws a plot as SVG. Positions are integers, in tenths of a pixel, so the locale cannot change
 * how they are written. */
#include <math.h>
#include <string.h>

#include "array/shape.h"
#include "array/text.h"
#include "base/escape.h"
#include "io/writer.h"
#include "plot/plot.h"

enum {
    LEFT = 900,
    TOP = 500,
    WIDTH = 5600,
    HEIGHT = 3600,
    BELOW = 650,
    PIXEL = 10,
    FONT_SIZE = 135
};

/* Okabe and Ito's colours, which readers with any common colour blindness can tell apart. */
static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                      "#e69f00", "#56b4e9", "#000000", "#999999"};
enum { COLOURS = sizeof colours / sizeof colours[0] };

typedef struct {
    double low, high; /* on a log axis, these are exponents */
} range;

typedef struct {
    const sg_plot *plot;
    FILE *file;
    range x, y;
} drawing;

typedef struct {
    const char *attributes;
    int size, room;
} style;

static const style title = {"text-anchor='middle' font-weight='bold'", 170, WIDTH + LEFT},
                   x_label = {"text-anchor='middle'", FONT_SIZE, WIDTH},
                   y_label = {"text-anchor='middle' transform='rotate(-90)'", FONT_SIZE,
                              HEIGHT + TOP},
                   x_tick = {"text-anchor='middle'", FONT_SIZE, WIDTH / 8},
                   y_tick = {"text-anchor='end'", FONT_SIZE, LEFT - 300},
                   legend = {"text-anchor='start'", FONT_SIZE, 8500};

/* Applies the log scale, and returns whether the point can be drawn. Beyond 1e300 a range could
 * overflow, and a run with such values has diverged anyway. */
static bool on_axes(const sg_plot *plot, sg_point *p)
{
    p->y = plot->log_y ? log10(p->y) : p->y;
    return fabs(p->x) < 1e300 && fabs(p->y) < 1e300;
}

static range padded(range r)
{
    double size = fmax(fabs(r.low), fabs(r.high)), span = r.high - r.low;
    double margin = span > 1e-12 * size && span > 1e-300 ? span / 20
                    : size > 1e-290                      ? size / 10
                                                         : 1;
    return (range){r.low - margin, r.high + margin};
}

static bool find_ranges(drawing *d)
{
    range x = {INFINITY, -INFINITY}, y = x;
    for (const sg_series *s = d->plot->series; s < d->plot->series + d->plot->count; s++)
        for (int64_t i = 0; i < s->count; i++) {
            sg_point p = s->points[i];
            if (on_axes(d->plot, &p)) {
                x = (range){fmin(x.low, p.x), fmax(x.high, p.x)};
                y = (range){fmin(y.low, p.y), fmax(y.high, p.y)};
            }
        }
    d->x = padded(x);
    d->y = padded(y);
    return x.low <= x.high;
}

static int screen_x(const drawing *d, double x)
{
    return LEFT + (int)lround(WIDTH * ((x - d->x.low) / (d->x.high - d->x.low)));
}

static int screen_y(const drawing *d, double y)
{
    return TOP + (int)lround(HEIGHT * ((d->y.high - y) / (d->y.high - d->y.low)));
}

/* A text that is too long gets a smaller font. It is not cut, because a number could lose its sign.
 * A letter's width is about 5/8 of the font size. */
static void put_text(const drawing *d, int x, int y, const style *look, const char *text)
{
    int64_t letters = 0;
    for (const char *c = text; *c; c++)
        letters += (*c & 0xc0) != 0x80;
    int size = (int)sg_smaller(look->size, look->room * 8L / (5 * (letters ? letters : 1)));
    fprintf(d->file, "<text x='%d' y='%d' %s", x, y, look->attributes);
    if (size != FONT_SIZE)
        fprintf(d->file, " font-size='%d'", size);
    fputc('>', d->file);
    sg_write_escaped(d->file, SG_XML, text);
    fputs("</text>\n", d->file);
}

static int class_at(const drawing *d, int left, int top)
{
    double x = d->x.low + (d->x.high - d->x.low) * left / WIDTH;
    double y = d->y.high - (d->y.high - d->y.low) * top / HEIGHT;
    return sg_find_series(
        d->plot, d->plot->classify(x, d->plot->log_y ? pow(10, y) : y, d->plot->user), false);
}

/* Samples each thin row at a few points. Where the class changes, bisection finds the boundary. */
static void put_regions(const drawing *d)
{
    enum { ROW = 2 * PIXEL, STRIDE = 8 * PIXEL };
    fputs("<g opacity='0.2' shape-rendering='crispEdges'>\n", d->file);
    for (int top = 0; top < HEIGHT; top += ROW)
        for (int start = 0, end = 0; start < WIDTH; start = end) {
            int middle = top + ROW / 2, here = class_at(d, start, middle), same = start;
            for (end = start + STRIDE; end < WIDTH && class_at(d, end, middle) == here;
                 end += STRIDE)
                same = end;
            for (end = end < WIDTH ? end : WIDTH; end - same > PIXEL / 2;)
                *(class_at(d, (same + end) / 2, middle) == here ? &same : &end) = (same + end) / 2;
            if (here >= 0)
                fprintf(d->file, "<rect x='%d' y='%d' width='%d' height='%d' fill='%s'/>\n",
                        LEFT + start, TOP + top, end - start, ROW, colours[here % COLOURS]);
        }
    fputs("</g>\n", d->file);
}

/* Returns 1, 2 or 5 times a power of ten, so that there are about four to eight ticks. */
static double tick_step(double span)
{
    double power = pow(10, floor(log10(span / 8)));
    return power * (span / power <= 16 ? 2 : span / power <= 40 ? 5 : 10);
}

static void put_tick(const drawing *d, bool is_y, double place, sg_text label)
{
    int at = is_y ? screen_y(d, place) : screen_x(d, place);
    fprintf(d->file,
            "<path d='M%d %d%c%d' stroke='#000' stroke-opacity='0.12' stroke-width='10'/>\n",
            is_y ? LEFT : at, is_y ? at : TOP, is_y ? 'h' : 'v', is_y ? WIDTH : HEIGHT);
    if (is_y)
        put_text(d, LEFT - 80, at + 45, &y_tick, label.text);
    else
        put_text(d, at, TOP + HEIGHT + 200, &x_tick, label.text);
}

/* A log axis has ticks at powers of ten, unless it spans too few of them. */
static void put_ticks(const drawing *d, bool is_y)
{
    range r = is_y ? d->y : d->x;
    bool is_log = is_y && d->plot->log_y, powers = is_log && r.high - r.low >= 2;
    if (is_log && !powers)
        r = (range){pow(10, r.low), pow(10, r.high)};
    double step = powers ? ceil(tick_step(r.high - r.low)) : tick_step(r.high - r.low);
    int digits = (int)fmin(15, fmax(6, 2 + log10(fmax(fabs(r.low), fabs(r.high)) / step)));
    for (int i = 0; i < 10 && (ceil(r.low / step) + i) * step <= r.high; i++) {
        double tick = (ceil(r.low / step) + i) * step;
        put_tick(d, is_y, is_log && !powers ? log10(tick) : tick,
                 sg_number_text('g', digits, powers ? pow(10, tick) : tick));
    }
}

static void put_dot(const drawing *d, int x, int y, int k)
{
    const char *colour = colours[k % COLOURS];
    fprintf(d->file, "<circle cx='%d' cy='%d' r='42' fill='%s' stroke='%s' stroke-width='12'/>\n",
            x, y, k < COLOURS ? colour : "#fff", k < COLOURS ? "#fff" : colour);
}

/* When the colours run out, they are used again with dashed curves and hollow dots. */
static void begin_curve(const drawing *d, int k)
{
    fprintf(d->file,
            "<path fill='none' stroke='%s' stroke-width='20' stroke-linecap='round' "
            "stroke-linejoin='round'%s d='",
            colours[k % COLOURS], k < COLOURS ? "" : " stroke-dasharray='60 50'");
}

/* If many points fall in one column of pixels, only those that extend the curve up or down are
 * drawn. */
static void put_series(const drawing *d, int k)
{
    const sg_series *s = &d->plot->series[k];
    int column = -1, highest = 0, lowest = 0;
    if (s->is_curve)
        begin_curve(d, k);
    for (int64_t i = 0; i < s->count; i++) {
        sg_point p = s->points[i];
        if (!on_axes(d->plot, &p)) {
            column = -1;
            continue;
        }
        int x = screen_x(d, p.x), y = screen_y(d, p.y);
        bool same_column = x / PIXEL == column;
        if (!s->is_curve)
            put_dot(d, x, y, k);
        else if (!same_column || y < highest || y > lowest || i == s->count - 1)
            fprintf(d->file, column < 0 ? "M%d %dh0" : "L%d %d", x, y);
        highest = same_column && highest < y ? highest : y;
        lowest = same_column && lowest > y ? lowest : y;
        column = x / PIXEL;
    }
    if (s->is_curve)
        fputs("'/>\n", d->file);
}

static void put_legend_entry(const drawing *d, int k)
{
    int x = LEFT + WIDTH + 200, y = TOP + 100 + 220 * k;
    if (d->plot->series[k].is_curve) {
        begin_curve(d, k);
        fprintf(d->file, "M%d %dh240'/>\n", x, y);
    } else {
        put_dot(d, x + 120, y, k);
    }
    put_text(d, x + 330, y + 45, &legend, d->plot->series[k].name);
}

static void put_plot(const drawing *d)
{
    const sg_plot *plot = d->plot;
    FILE *file = d->file;
    size_t letters = 0;
    for (int k = 0; k < plot->count; k++)
        letters = strlen(plot->series[k].name) > letters ? strlen(plot->series[k].name) : letters;
    int width = LEFT + WIDTH + 700 + 80 * (int)sg_smaller((int64_t)letters, 100),
        height = TOP + HEIGHT + BELOW;
    fprintf(file,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
            "font-family='sans-serif' font-size='%d' fill='#222'>\n<rect width='100%%' "
            "height='100%%' fill='#fff'/>\n",
            width / PIXEL, height / PIXEL, width, height, FONT_SIZE);
    if (plot->classify)
        put_regions(d);
    put_ticks(d, false);
    put_ticks(d, true);
    fprintf(file,
            "<rect x='%d' y='%d' width='%d' height='%d' fill='none' stroke='#444' "
            "stroke-width='10'/>\n",
            LEFT, TOP, WIDTH, HEIGHT);
    for (int k = 0; k < plot->count; k++) {
        put_series(d, k);
        put_legend_entry(d, k);
    }
    put_text(d, LEFT + WIDTH / 2, TOP - 170, &title, plot->title);
    put_text(d, LEFT + WIDTH / 2, height - 170, &x_label, plot->x_label);
    put_text(d, -(TOP + HEIGHT / 2), 200, &y_label, plot->y_label);
    fputs("</svg>\n", file);
}

int sg_plot_save_at(const sg_plot *plot, const char *path, sg_site site)
{
    sg_call call = {NULL, site, "plot_save"};
    drawing d = {.plot = plot};
    sg_writer w;
    if (!sg_not_null(call, plot, "the plot"))
        return -1;
    if (!find_ranges(&d)) {
        sg_report(call, "the plot has no point that is finite%s",
                  plot->log_y ? " and above 0" : "");
        return -1;
    }
    if (!sg_writer_open(&w, call, path))
        return -1;
    d.file = w.file;
    put_plot(&d);
    return sg_writer_close(&w, true) ? 0 : -1;
}
