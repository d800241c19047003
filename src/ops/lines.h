/* What scans and windows share: passes that combine items along rows or columns, in LAYOUT_PACKED.
 * Along a row an item is a pixel. Down a column it is a cell or so of values, whatever their
 * channels. Each fragment gives a block of items, and long stretches are crossed by way of a
 * coarser line that holds the total of each block. */
#ifndef OPS_LINES_H
#define OPS_LINES_H

#include "engine/op.h"

/* As in shaders/lines/numbers.glsl. */
enum combiner {
    COMBINE_GREATEST,
    COMBINE_LEAST,
    COMBINE_INTS,   /* Sums that are known to fit 32 bits. */
    COMBINE_PAIRS,  /* Compensated sums. */
    COMBINE_LONGS,  /* 64-bit integer sums. */
    COMBINE_DOUBLES /* Sums in f64, done with integers. */
};

struct lines {
    struct op *op;
    bool vertical;
    enum combiner combiner;
    int channels;    /* Of the array itself. A row of totals may have more, as padding. */
    bool short_sums; /* Those of COMBINE_INTS down a column fit a u16. */
    /* COMBINE_DOUBLES uses the device's own, which are far faster but may flush denormals. */
    bool native_doubles;
};

struct line_pass {
    struct store *source, *target;
    struct store *coarse; /* May be NULL. */
    bool totals;          /* A fragment gives one item of line_totals(), in place of a block. */
    int block;
    int fetched; /* Items of the source that the shader fetches as one. */
};

int line_length(const struct lines *lines, const struct store *store);

/* The bytes from one item of a row of `store` to the next. */
int line_stride(const struct lines *lines, const struct line_pass *pass, const struct store *store);

/* The values in an item. */
int line_lanes(const struct lines *lines, const struct line_pass *pass);

/* The items of `target` that a fragment should give, if it may write `max_cells` cells. */
int line_block(const struct lines *lines, struct store *target, int max_cells);

/* Scratch for as many lines as `source` has, each of `length` totals. */
struct store *line_totals(const struct lines *lines, const struct store *source, int length);

/* An input of which fragment f reads `count` items, from item f * spacing + first. */
struct pass_input line_input(const struct lines *lines, const struct line_pass *pass,
                             const char *name, struct store *store, int spacing, double first,
                             double count);
struct pass_output line_output(const struct lines *lines, const struct line_pass *pass);

/* A file of shaders/, after the pass's own definitions and then more. */
struct shader *line_shader(const struct lines *lines, const struct line_pass *pass,
                           const char *file, const char *more, ...) FRAGMA_PRINTF(4, 5);

#endif
