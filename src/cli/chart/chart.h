/* Showing a histogram to people. */
#ifndef CLI_CHART_CHART_H
#define CLI_CHART_CHART_H

#include "cli/chart/canvas.h"

struct chart {
    int bins, channels;
    double *edges;
    uint64_t *counts; /* Those of a bin's channels lie together. */
    const char *const *names;
};

/* The count of bins `first` up to `end`. */
uint64_t chart_sum(const struct chart *chart, int channel, int first, int end);

/* A value on the axis, with enough digits to tell it from those `step` away. */
struct label {
    char text[32];
};
struct label chart_label(double value, double step);

/* Prints bars on standard output. Errors: FRAGMA_ERROR_FILE. */
fragma_status chart_print(const struct chart *chart);

/* A picture with labelled axes. The caller frees its pixels. */
struct canvas chart_plot(const struct chart *chart);

#endif
