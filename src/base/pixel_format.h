/* The layouts of video frames, as ffmpeg names them, and where their samples lie. */
#ifndef BASE_PIXEL_FORMAT_H
#define BASE_PIXEL_FORMAT_H

#include "base/shape.h"

#include <fragma/planes.h>

/* As in fragma_layout_info. */
struct pixel_format {
    const char *name;
    fragma_type type;
    int bits, subsample_x, subsample_y;
    int shift; /* The unused bits below a sample. */
    const char *planes[FRAGMA_MAX_PLANES];
};

/* NULL past the last. */
const struct pixel_format *pixel_format_at(int index);

/* The ending "le" may be left off. */
fragma_status pixel_format_find(const char *name, const struct pixel_format **format);

/* Fills in what a name such as "yuvj420p" says and `color` leaves unknown. */
void pixel_format_imply_color(const char *name, fragma_color_desc *color);

int pixel_format_planes(const struct pixel_format *format);
bool pixel_format_has(const struct pixel_format *format, char letter);

/* Whether a plane has an element for each chroma sample. */
bool plane_is_chroma(const struct pixel_format *format, int plane);
struct shape plane_shape(const struct pixel_format *format, int plane, int width, int height);

/* Refuses values that the fields cannot have. */
fragma_status color_check(const fragma_color_desc *color);

/* Along one axis, a plane's sample i lies on the centre of pixel i * step + site. */
struct sample_grid {
    int step;
    double site;
};

#define LUMA_GRID ((struct sample_grid){1, 0})

void chroma_grids(const struct pixel_format *format, fragma_siting siting,
                  struct sample_grid *across, struct sample_grid *down);

struct interval {
    double start, length;
};

/* The samples of `from` that a plane on the grid `to` shows, where the part `shown` of a picture is
 * scaled to `pixels`. */
struct interval plane_window(struct sample_grid from, struct sample_grid to, struct interval shown,
                             int pixels);

#endif
