/* The tables of weights that the resize shaders read, and the footprints that go with them. */
#ifndef PLAN_RESIZE_TABLE_H
#define PLAN_RESIZE_TABLE_H

#include "plan/footprint.h"
#include "plan/weights.h"

/* The most inputs that a stage of stage_first() and stage_next() sums into one value. It is within
 * the footprint that every device can page, and keeps rounding in f32 far below a 16-bit level. */
enum { MAX_STAGE_TAPS = 200 };

/* A window is at most six outputs wide and a chunk is shorter than one, so no more than eight
 * neighbouring outputs read a chunk. Each takes the slot of its number modulo eight. */
enum { SLOTS = 8 };

/* One pass along an axis. A filter with too many taps takes several, and between them lie partial
 * sums: the input is cut into chunks, and each chunk has a slot for every output that reads it.
 * A chunk length of 0 stands for the axis's own inputs or outputs. */
struct resize_stage {
    struct axis axis;
    int32_t from_chunk, to_chunk;
};

/* The stages of an axis. The last one has a `to_chunk` of 0. */
struct resize_stage stage_first(const struct axis *axis);
struct resize_stage stage_next(const struct resize_stage *stage);

int stage_outputs(const struct resize_stage *stage);

/* A table has a row per output of the stage, and four channels. The first cell has the number of
 * the first input, and each further one the weights of four inputs. The struct serves as a key. */
struct weight_table {
    struct resize_stage stage;
    int32_t steps;  /* The inputs that every output reads. */
    int32_t unused; /* In place of padding. */
};

/* Outputs read their inputs in whole batches. Also gives the `span` of those inputs. */
struct weight_table weight_table_plan(const struct resize_stage *stage, int batch,
                                      struct span *span);

struct shape weight_table_shape(const struct weight_table *table);

/* Writes the weight_table that `key` points to. */
void weight_table_fill(const void *key, void *rows);

/* A weight_table for weight_filler_row(). `totals` start as zeros. */
struct weight_filler {
    struct weight_table table;
    /* The total weight of each slot's latest output, which many chunks ask for. */
    struct total {
        int64_t output;
        double weight;
    } totals[SLOTS];
};

/* Writes one row of some table into zeros. */
typedef void row_filler(void *plan, int64_t row, void *cells);

row_filler weight_filler_row;

/* Writes a whole table into zeros. */
void table_fill(struct shape shape, row_filler *fill, void *plan, void *rows);

/* Gives a table piece by piece. */
struct table_reader {
    row_filler *fill;
    void *plan;
    size_t row_bytes;
    void *row; /* Room for one. */
};

/* A fragma_read_callback on a table_reader. Never fails. */
fragma_status table_read(void *data, uint64_t offset, size_t size, void *to);

#endif
