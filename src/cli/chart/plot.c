#include "cli/chart/chart.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The bars' area is a multiple of 256 wide, so that the usual bins are all as wide as each other.
 */
enum { AREA_WIDTH = 768, AREA_HEIGHT = 400, TOP = 52, BOTTOM = 68, RIGHT = 56, TICK = 5, GAP = 12 };

static const struct paint ink = {0x30343a, 1}, grid = {0xe6e8eb, 1};

struct plot {
    const struct chart *chart;
    struct canvas canvas;
    int left;
    double count_step, top_count;
};

/* The least of 1, 2 or 5 times a power of ten that is no less. */
static double round_step(double least)
{
    const double power = pow(10, floor(log10(least))), digit = least / power;
    return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

static uint32_t color_of(const struct chart *chart, int channel)
{
    static const uint32_t colors[] = {0xd9342b, 0x1f9e44, 0x2563d9, 0x8a8f98};
    static const uint32_t few[] = {0x3b5273, 0xe08a1e};
    return chart->channels >= 3 ? colors[channel] : few[channel];
}

static int height_of(const struct plot *plot, double count)
{
    return (int)ceil(count / plot->top_count * AREA_HEIGHT - 1e-9);
}

static void draw_count_axis(struct plot *plot)
{
    for (int tick = 0; tick * plot->count_step <= plot->top_count; tick++) {
        const struct label label = chart_label(tick * plot->count_step, plot->count_step);
        const int y = TOP + AREA_HEIGHT - height_of(plot, tick * plot->count_step);
        canvas_fill(&plot->canvas, plot->left, y, AREA_WIDTH, 1, grid);
        canvas_fill(&plot->canvas, plot->left - TICK - 1, y, TICK, 1, ink);
        canvas_text(&plot->canvas, plot->left - GAP - canvas_text_width(label.text), y, label.text,
                    ink);
    }
    canvas_fill(&plot->canvas, plot->left - 1, TOP, 1, AREA_HEIGHT + 1, ink);
    canvas_text(&plot->canvas, plot->left - GAP - canvas_text_width("count"), TOP / 2, "count",
                ink);
}

static void draw_value_axis(struct plot *plot)
{
    const double low = plot->chart->edges[0], high = plot->chart->edges[plot->chart->bins];
    const double span = high - low;
    const int base = TOP + AREA_HEIGHT;
    /* Long labels need fewer ticks. */
    const int most = fmax(fabs(low), fabs(high)) > 1000 * span ? 4 : 8;
    const double step = span > 0 ? round_step(span / most) : 1;
    for (int tick = 0; tick <= most; tick++) {
        const double value = (ceil(low / step - 1e-4) + tick) * step;
        const double along = span > 0 ? (value - low) / span : tick;
        if (!(along > -0.001 && along < 1.001))
            continue;
        const struct label label = chart_label(value, step);
        const int x = plot->left + (int)lrint(along * AREA_WIDTH);
        canvas_fill(&plot->canvas, x, base + 1, 1, TICK, ink);
        canvas_text(&plot->canvas, x - canvas_text_width(label.text) / 2, base + 18, label.text,
                    ink);
    }
    canvas_fill(&plot->canvas, plot->left, base, AREA_WIDTH + 1, 1, ink);
    canvas_text(&plot->canvas, plot->left + (AREA_WIDTH - canvas_text_width("value")) / 2,
                base + 46, "value", ink);
}

/* A column of pixels shows the highest of its bins, so that no spike is lost. */
static int column_height(const struct plot *plot, int channel, int x)
{
    const int64_t bins = plot->chart->bins;
    int bin = (int)(x * bins / AREA_WIDTH);
    double most = 0;
    do
        most = fmax(most, (double)chart_sum(plot->chart, channel, bin, bin + 1));
    while (++bin < (x + 1) * bins / AREA_WIDTH);
    return height_of(plot, most);
}

/* A tinted area under an outline, so that channels show through each other. */
static void draw_channel(struct plot *plot, int channel)
{
    const uint32_t color = color_of(plot->chart, channel);
    const struct paint tint = {color, 0.45 / plot->chart->channels}, outline = {color, 1};
    int before = column_height(plot, channel, 0);
    for (int x = 0; x < AREA_WIDTH; x++) {
        const int height = column_height(plot, channel, x);
        const int top = TOP + AREA_HEIGHT - (height > before ? height : before);
        canvas_fill(&plot->canvas, plot->left + x, TOP + AREA_HEIGHT - height, 1, height, tint);
        canvas_fill(&plot->canvas, plot->left + x, top, 1, abs(height - before) + 1, outline);
        before = height;
    }
}

static void draw_legend(struct plot *plot)
{
    int x = plot->left + AREA_WIDTH;
    for (int channel = plot->chart->channels - 1; channel >= 0; channel--) {
        const char *name = plot->chart->names[channel];
        x -= canvas_text_width(name);
        canvas_text(&plot->canvas, x, TOP / 2, name, ink);
        canvas_fill(&plot->canvas, x - GAP - 6, TOP / 2 - 5, GAP, GAP,
                    (struct paint){color_of(plot->chart, channel), 1});
        x -= 3 * GAP + 6;
    }
}

struct canvas chart_plot(const struct chart *chart)
{
    double most = 1;
    for (int index = 0; index < chart->bins * chart->channels; index++)
        most = fmax(most, (double)chart->counts[index]);
    struct plot plot = {chart, .count_step = fmax(round_step(most / 8), 1)};
    plot.top_count = ceil(most / plot.count_step) * plot.count_step;
    plot.left = 3 * GAP + (int)fmax(canvas_text_width(chart_label(plot.top_count, 1).text),
                                    canvas_text_width("count"));
    plot.canvas = canvas_create(plot.left + AREA_WIDTH + RIGHT, TOP + AREA_HEIGHT + BOTTOM);
    draw_count_axis(&plot);
    for (int channel = 0; channel < chart->channels; channel++)
        draw_channel(&plot, channel);
    draw_value_axis(&plot);
    if (chart->channels > 1)
        draw_legend(&plot);
    return plot.canvas;
}
