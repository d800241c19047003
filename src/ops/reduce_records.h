/* The partial results of a reduction. A record is 16 bytes that sum up some values of one channel.
 * Each kind has a store of its own, so a reduction pays only for the kinds that it needs. */
#ifndef OPS_REDUCE_RECORDS_H
#define OPS_REDUCE_RECORDS_H

#include "ops/cast.h"
#include "plan/tree.h"

#include <math.h>

enum record_kind {
    RECORD_SUM,    /* A real (shaders/wide.glsl), or for integer types 128 bits. */
    RECORD_COUNTS, /* Values that are not NaN, then infinities: 64 bits each. */
    RECORD_SPREAD, /* A real: squared distances from the mean. Means nothing unless the sum does. */
    RECORD_LOWEST, /* A value (shaders/wide.glsl), then the index of its position. */
    RECORD_HIGHEST,
    RECORD_KINDS
};

enum { ALL_STATISTICS = FRAGMA_STAT_INFS * 2 - 1 };

struct records {
    struct store *stores[RECORD_KINDS]; /* NULL for the kinds that are absent. */
    struct tree_grid grid;
    fragma_type type; /* Of the values. */
    bool skip_nan;
    uint64_t total; /* The values behind each record, once merged. */
};

/* The uniforms of shaders/reduce/series.glsl. */
#define SERIES_UNIFORMS(shape, series)                                                             \
    UNIFORM_INTS("extent", (shape).width, (shape).height),                                         \
        UNIFORM_INTS("channels", (shape).channels),                                                \
        UNIFORM_INTS("series_length", (series).length),                                            \
        UNIFORM_INTS("turn_shift", ilogb((series).turn)),                                          \
        UNIFORM_INTS("interleave_shift", ilogb((series).interleave)),                              \
        UNIFORM_INTS("down", (series).down)

/* The series of a first pass that makes `kinds` records of each. */
struct tree_series reduce_plan_series(const struct op *op, struct shape shape, fragma_collapse axis,
                                      int kinds, enum layout layout);

/* Refuses an axis that is none. */
fragma_status reduce_check_axis(fragma_collapse axis);

/* `shape` with the axis cut to one element. */
struct shape reduce_collapse(struct shape shape, fragma_collapse axis);

struct store *records_scratch(struct op *op, struct tree_grid grid);

/* Adds passes until the axis has collapsed. */
void records_merge(struct op *op, struct records *records, fragma_collapse axis);

/* The same, but stops where a single fragment for each channel could merge what remains. */
void records_merge_nearly(struct op *op, struct records *records);

/* The records that some statistics of a store need: from the first pass, and merged. */
struct records records_begin(struct op *op, struct store *source, uint32_t statistics,
                             bool skip_nan, fragma_collapse axis);
struct records records_gather(struct op *op, struct store *source, uint32_t statistics,
                              bool skip_nan, fragma_collapse axis);

/* The lines that tell shaders/reduce/block.glsl how to merge a kind of record. */
struct merge_macros {
    char text[64];
};
struct merge_macros records_merge_macros(fragma_type type, enum record_kind kind);

/* Merges records, and writes one statistic of them into a store of the collapsed size and any
 * type. */
void records_finish(struct op *op, struct records records, fragma_statistic statistic,
                    fragma_collapse axis, struct store *target);

/* The value in a record of the lowest or highest. */
double record_extreme(const uint32_t record[4], fragma_type type);

/* The number in a record that is a real. */
long double record_real(const uint32_t record[4]);

#endif
