/* Reading values from words. A failure is FRAGMA_ERROR_ARGUMENT, with a message that quotes the
 * word and leaves it to the caller to say where it stood. */
#ifndef CLI_VALUES_H
#define CLI_VALUES_H

#include "cli/suggest.h"

struct extent {
    int32_t width, height;
};

/* An entry of a list that ends with {0}. */
struct choice {
    const char *name;
    int value;
};

fragma_status parse_integer(const char *word, int64_t low, int64_t high, int64_t *value);

/* Anything that strtod() reads whole, so also "nan" and "inf". */
fragma_status parse_number(const char *word, double *value);

/* A count with an optional K, M, G or T, as powers of 1024: "256M", "1.5GiB". */
fragma_status parse_bytes(const char *word, uint64_t *bytes);

/* "WxH". With `partial` also "Wx" and "xH", which leave the other side 0. */
fragma_status parse_extent(const char *word, bool partial, struct extent *extent);

fragma_status parse_choice(const char *word, const struct choice *choices, int *value);

#endif
