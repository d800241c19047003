/* Resampling filters along one axis: which inputs an output reads, and with what weights. */
#ifndef PLAN_WEIGHTS_H
#define PLAN_WEIGHTS_H

#include <fragma/resize.h>

#include <stdbool.h>

/* How far a source rectangle may reach beyond the input, in pixels, at any ratio. */
enum { MAX_OVERHANG = 16 };

/* `outputs` pixels show [start, start + length) of `inputs` pixels. Has no padding. */
struct axis {
    double start, length;
    int32_t inputs, outputs;
    int64_t filter; /* A fragma_filter, never the default. */
};

/* Half-open. */
struct range {
    int64_t first, end;
};

static inline int range_length(struct range range)
{
    return (int)(range.end - range.first);
}

/* An axis that maps every pixel to itself is copied, whatever the filter. */
struct axis axis_create(int inputs, int outputs, double start, double length, fragma_filter filter);

bool axis_is_unchanged(const struct axis *axis);

/* Inputs per output. */
static inline double axis_ratio(const struct axis *axis)
{
    return axis->length / axis->outputs;
}

/* The inputs under the filter, which may lie beyond the edges. Both ends grow with `output`. */
struct range axis_window(const struct axis *axis, int64_t output);

/* The part of the window that lies within the edges, without an end at which the filter is zero.
 * Rounding can take such an end in, so that neighbours' windows overlap more than they should. */
struct range axis_reads(const struct axis *axis, int64_t output);

/* The inputs that any output reads; never empty. */
struct range axis_used(const struct axis *axis);

/* No window is longer than this. */
double axis_taps(const struct axis *axis);

/* The weight of an input within the output's window, and the sum by which to divide it. */
double axis_weight(const struct axis *axis, int64_t output, int64_t input);
double axis_total_weight(const struct axis *axis, int64_t output);

/* The weights of some inputs within the output's window, divided by their sum. */
void axis_weights(const struct axis *axis, int64_t output, struct range inputs, float *weights);

#endif
