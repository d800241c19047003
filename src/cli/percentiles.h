/* The medians and percentiles of fragma reduce, for each channel. */
#ifndef CLI_PERCENTILES_H
#define CLI_PERCENTILES_H

#include "cli/json.h"

#include <fragma/fragma.h>

enum { MOST_PERCENTILES = 128 };

struct percentiles {
    double values[MOST_PERCENTILES + 1];
    int count;
    bool ends_in_median;
};

/* From words of the form P[,P...], leaving out repeats. */
fragma_status percentiles_parse(const struct words *words, bool median, struct percentiles *list);

/* Appends each channel's value to the line's lists, which are named as "p99.5" and "median" are. */
fragma_status percentiles_add(const struct percentiles *list, fragma_array *array, bool skip_nan,
                              cJSON *line);

/* One of them, as fragma_reduce_to_array() would give a mean. */
fragma_status percentile_to_array(fragma_array *array, double percent,
                                  const fragma_reduce_desc *desc, fragma_array **result);

#endif
