#include "plan/resize_table.h"

#include "base/numbers.h"

#include <math.h>
#include <string.h>

/* The slots of a chunk all read the whole of it, which doubles their footprint. */
enum { MAX_CHUNK_TAPS = MAX_STAGE_TAPS / 2 };

enum { CELL = 4 };

static struct resize_stage stage_from(const struct axis *axis, int chunk)
{
    const double taps = chunk ? (axis_taps(axis) / chunk + 2) * SLOTS : axis_taps(axis);
    if (taps <= MAX_STAGE_TAPS)
        return (struct resize_stage){*axis, chunk, 0};
    const int longest = (int)MIN(axis_ratio(axis) - 1, INT32_MAX);
    if (!chunk)
        return (struct resize_stage){*axis, 0, MIN(longest, MAX_CHUNK_TAPS)};
    return (struct resize_stage){*axis, chunk,
                                 chunk * MIN(longest / chunk, MAX_CHUNK_TAPS / SLOTS)};
}

struct resize_stage stage_first(const struct axis *axis)
{
    return stage_from(axis, 0);
}

struct resize_stage stage_next(const struct resize_stage *stage)
{
    return stage_from(&stage->axis, stage->to_chunk);
}

int stage_outputs(const struct resize_stage *stage)
{
    return stage->to_chunk ? divide_up(stage->axis.inputs, stage->to_chunk) * SLOTS
                           : stage->axis.outputs;
}

static int64_t divide_down(int64_t value, int64_t step)
{
    return value / step - (value % step < 0);
}

/* One value that a stage computes. */
struct sum {
    int64_t output;      /* The output of the axis that it belongs to. May be past the last. */
    struct range inputs; /* The part of the axis's input that it covers. */
    struct range reads;  /* That part in the stage's input. */
};

/* The first output of a slot whose window ends after `input`. */
static int64_t slot_owner(const struct axis *axis, int slot, int64_t input)
{
    const double early = ((double)input - axis_taps(axis) - axis->start) / axis_ratio(axis);
    int64_t output = (int64_t)MAX(early, 0) / SLOTS * SLOTS + slot;
    while (output < axis->outputs && axis_window(axis, output).end <= input)
        output += SLOTS;
    return output;
}

static struct sum stage_sum(const struct resize_stage *stage, int64_t index)
{
    struct sum sum = {.output = index};
    if (stage->to_chunk) {
        const int64_t first = index / SLOTS * stage->to_chunk;
        sum.inputs = (struct range){first, first + stage->to_chunk};
        sum.output = slot_owner(&stage->axis, (int)(index % SLOTS), first);
    } else {
        sum.inputs = axis_window(&stage->axis, index);
    }
    sum.reads = sum.inputs;
    if (stage->from_chunk) {
        sum.reads.first = divide_down(sum.inputs.first, stage->from_chunk) * SLOTS;
        sum.reads.end = (divide_down(sum.inputs.end - 1, stage->from_chunk) + 1) * SLOTS;
    }
    return sum;
}

/* The stage's inputs per output. */
static double stage_ratio(const struct resize_stage *stage)
{
    const double inputs =
        stage->to_chunk ? (double)stage->to_chunk / SLOTS : axis_ratio(&stage->axis);
    return stage->from_chunk ? inputs * SLOTS / stage->from_chunk : inputs;
}

struct weight_table weight_table_plan(const struct resize_stage *stage, int batch,
                                      struct span *span)
{
    struct weight_table table = {.stage = *stage};
    const double scale = stage_ratio(stage);
    double earliest = INFINITY, latest = -INFINITY;
    for (int64_t row = 0; row < stage_outputs(stage); row++) {
        const struct range reads = stage_sum(stage, row).reads;
        const double offset = (double)reads.first - (double)row * scale;
        earliest = MIN(earliest, offset);
        latest = MAX(latest, offset);
        table.steps = MAX(table.steps, range_length(reads));
    }
    table.steps = (int32_t)round_up((size_t)table.steps, (size_t)batch);
    *span = (struct span){FOLLOWS_NOTHING, scale, -earliest, latest + table.steps - scale};
    return table;
}

struct shape weight_table_shape(const struct weight_table *table)
{
    return (struct shape){1 + divide_up(table->steps, CELL), stage_outputs(&table->stage), CELL,
                          FRAGMA_U32};
}

void weight_filler_row(void *plan, int64_t row, void *cells)
{
    struct weight_filler *filler = plan;
    struct total *totals = filler->totals;
    const struct resize_stage *stage = &filler->table.stage;
    const struct axis *axis = &stage->axis;
    const struct sum sum = stage_sum(stage, row);
    const int64_t first = sum.reads.first;
    float *weights = (float *)cells + CELL;
    *(int32_t *)cells = (int32_t)first;
    if (sum.output >= axis->outputs)
        return;
    const struct range window = axis_window(axis, sum.output);
    const int64_t from = MAX(MAX(sum.inputs.first, window.first), 0);
    const int64_t end = MIN(MIN(sum.inputs.end, window.end), axis->inputs);
    const int64_t slot = sum.output % SLOTS;
    if (from >= end)
        return;
    if (stage->from_chunk) {
        for (int64_t chunk = from / stage->from_chunk; chunk * stage->from_chunk < end; chunk++)
            weights[chunk * SLOTS + slot - first] = 1;
        return;
    }
    if (totals[slot].weight == 0 || totals[slot].output != sum.output)
        totals[slot] = (struct total){sum.output, axis_total_weight(axis, sum.output)};
    for (int64_t input = from; input < end; input++)
        weights[input - first] =
            (float)(axis_weight(axis, sum.output, input) / totals[slot].weight);
}

void table_fill(struct shape shape, row_filler *fill, void *plan, void *rows)
{
    for (int64_t row = 0; row < shape.height; row++)
        fill(plan, row, (char *)rows + (uint64_t)row * shape_row_bytes(shape));
}

void weight_table_fill(const void *key, void *rows)
{
    struct weight_filler filler = {.table = *(const struct weight_table *)key};
    table_fill(weight_table_shape(key), weight_filler_row, &filler, rows);
}

fragma_status table_read(void *data, uint64_t offset, size_t size, void *to)
{
    const struct table_reader *reader = data;
    const size_t row_bytes = reader->row_bytes;
    for (size_t done = 0; done < size;) {
        const size_t skipped = (size_t)((offset + done) % row_bytes);
        const size_t count = MIN(row_bytes - skipped, size - done);
        reader->fill(reader->plan, (int64_t)((offset + done) / row_bytes),
                     memset(reader->row, 0, row_bytes));
        memcpy((char *)to + done, (const char *)reader->row + skipped, count);
        done += count;
    }
    return FRAGMA_OK;
}
