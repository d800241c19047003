/* Scans, windows, histograms and SSIM, straight from their definitions. Arrays are doubles in row
 * order, and the caller frees those that are returned. */
#ifndef REFERENCE_TOOLBOX_H
#define REFERENCE_TOOLBOX_H

#include "base/shape.h"

#include <fragma/fragma.h>

double *reference_scan(const double *values, struct shape shape, fragma_scan_axis axis,
                       bool exclusive);

/* Means are not rounded. */
double *reference_window(const double *values, struct shape shape, fragma_window_op op, int width,
                         int height);

/* `bins` x channels counts, between `bins` + 1 edges. */
double *reference_histogram(const double *values, struct shape shape, const double *edges,
                            int bins);

double reference_ssim(const double *a, const double *b, struct shape shape, double peak);

#endif
