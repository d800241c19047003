/* The tables of a resize in strips, which shaders/resize/strips.glsl reads. A fragment owns
 * STRIP_SAMPLES samples across and walks down many rows. It filters each input row across, with
 * weights that it loads once, and keeps STRIP_DEPTH rows for the filter down. */
#ifndef PLAN_RESIZE_STRIPS_H
#define PLAN_RESIZE_STRIPS_H

#include "plan/footprint.h"
#include "plan/weights.h"

enum { STRIP_SAMPLES = 16, STRIP_DEPTH = 6 };

/* A fragment computes `groups` runs of `lanes` neighbouring pixels. Each run reads a window of
 * `pixels` inputs, in which lane i has `taps` from input i * half_step / 2 on. So the shader knows
 * every position but the window's own, and one shader serves a range of ratios.
 *
 * The table has a row for each fragment across. Its first cell has the byte at which each window
 * starts, and the weights follow, lane by lane in whole cells. The struct serves as its key. */
struct strip_columns {
    struct axis axis;
    int32_t channels, pixel_bytes;
    int32_t groups, lanes, half_step, taps, pixels;
    int32_t cells; /* That hold a window, however it is aligned. */
};

/* False where the axis shrinks too steeply. `span` receives the cells that fragments read. */
bool strip_columns_plan(const struct axis *axis, struct shape source, struct strip_columns *columns,
                        struct span *span);

struct shape strip_columns_shape(const struct strip_columns *columns);

/* Writes a row of the table into zeros. `plan` is a strip_columns. */
void strip_columns_fill(void *plan, int64_t row, void *cells);

/* The table has a row for each strip of `height` outputs, which lists its steps.
 *
 * Where the axis shrinks, a step adds an input row to the next STRIP_DEPTH outputs, and the steps
 * come in batches. Each turn, of one or more batches, finishes one output.
 *
 * Where it grows, a step makes an output row from the latest STRIP_DEPTH inputs. Each turn, of one
 * or more steps, first reads one input. The struct serves as a key. */
struct strip_rows {
    struct axis axis;
    int32_t grows, batch, height;
    int32_t steps; /* The most that a strip has. */
};

struct strip_step {
    float weights[STRIP_DEPTH];
    int32_t row;       /* To read where the axis shrinks. To write where it grows, or -1. */
    int32_t ends_turn; /* 0 or 1 */
};

/* The first cell of a row: the rows that the strip reads and writes. */
struct strip_start {
    int32_t first_input, end_input, first_output, end_output;
};

/* False where more than STRIP_DEPTH rows would have to be kept, as they must where many outputs lie
 * beyond an edge. `span` receives the rows that strips read. */
bool strip_rows_plan(const struct axis *axis, int batch, int height, struct strip_rows *rows,
                     struct span *span);

struct shape strip_rows_shape(const struct strip_rows *rows);

/* Writes a row of the table into zeros. `rows` is a strip_rows. */
void strip_rows_fill(void *rows, int64_t strip, void *cells);

#endif
