#include "plan/resize_table.h"

#include "base/numbers.h"

#include <math.h>
#include <string.h>

/* The slots of a chunk all read the whole of it, which doubles their footprint. */
enum { MAX_CHUNK_TAPS = MAX_STAGE_TAPS / 2 };

enum { CELL = 4 };

static struct stage stage_from(const struct axis *axis, int chunk)
{
    const double taps = chunk ? (axis_taps(axis) / chunk + 2) * SLOTS : axis_taps(axis);
    if (taps <= MAX_STAGE_TAPS)
        return (struct stage){*axis, chunk, 0};
    const int longest = (int)MIN(axis_ratio(axis) - 1, INT32_MAX);
    if (!chunk)
        return (struct stage){*axis, 0, MIN(longest, MAX_CHUNK_TAPS)};
    return (struct stage){*axis, chunk, chunk * MIN(longest / chunk, MAX_CHUNK_TAPS / SLOTS)};
}

struct stage stage_first(const struct axis *axis)
{
    return stage_from(axis, 0);
}

struct stage stage_next(const struct stage *stage)
{
    return stage_from(&stage->axis, stage->to_chunk);
}

int stage_outputs(const struct stage *stage)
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

static struct sum stage_sum(const struct stage *stage, int64_t index)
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

static int64_t count_rows(const struct weight_table *table)
{
    const struct sharing *sharing = &table->sharing;
    const int64_t samples = (int64_t)stage_outputs(&table->stage) * sharing->channels;
    return (samples + sharing->samples - 1) / sharing->samples * sharing->groups;
}

/* The stage's outputs in one row of the table. Empty for a group past the last output. */
static struct range row_lanes(const struct weight_table *table, int64_t row)
{
    const struct sharing *sharing = &table->sharing;
    const int64_t first = row / sharing->groups * sharing->samples / sharing->channels +
                          row % sharing->groups * sharing->lanes;
    return (struct range){first, MIN(first + sharing->lanes, stage_outputs(&table->stage))};
}

/* The steps that a row needs. An empty group borrows those of the last output, which is near. */
static struct range row_steps(const struct weight_table *table, int64_t row)
{
    const struct range lanes = row_lanes(table, row);
    const int64_t first = stage_sum(&table->stage, MIN(lanes.first, lanes.end - 1)).reads.first;
    const int64_t end = stage_sum(&table->stage, lanes.end - 1).reads.end;
    return (struct range){divide_down(first, table->sharing.stride),
                          divide_down(end - 1, table->sharing.stride) + 1};
}

/* The stage's inputs per output. */
static double stage_ratio(const struct stage *stage)
{
    const double inputs =
        stage->to_chunk ? (double)stage->to_chunk / SLOTS : axis_ratio(&stage->axis);
    return stage->from_chunk ? inputs * SLOTS / stage->from_chunk : inputs;
}

struct weight_table weight_table_plan(const struct stage *stage, struct sharing sharing,
                                      struct span *span)
{
    struct weight_table table = {.stage = *stage, .sharing = sharing};
    const double scale = stage_ratio(stage) * sharing.samples / sharing.channels / sharing.stride;
    const int64_t rows = count_rows(&table);
    double earliest = INFINITY, latest = -INFINITY;
    for (int64_t row = 0; row < rows; row++) {
        const struct range steps = row_steps(&table, row);
        const int64_t fragment = row / sharing.groups;
        const double offset = (double)steps.first - (double)fragment * scale;
        earliest = MIN(earliest, offset);
        latest = MAX(latest, offset);
        table.steps = (int32_t)MAX(table.steps, steps.end - steps.first);
    }
    table.steps = (int32_t)round_up((size_t)table.steps, (size_t)sharing.batch);
    *span = (struct span){FOLLOWS_NOTHING, scale, -earliest, latest + table.steps - scale};
    return table;
}

/* From the weight of one input to that of the next. */
static int weight_pitch(const struct weight_table *table)
{
    return table->sharing.lanes > 1 ? CELL : 1;
}

struct shape weight_table_shape(const struct weight_table *table)
{
    const int weights = table->steps * table->sharing.stride * weight_pitch(table);
    return (struct shape){1 + divide_up(weights, CELL), (int)count_rows(table), CELL, FRAGMA_U32};
}

/* Writes the weight of the stage's input `first + i` to `weights[i * pitch]`. */
static void fill_lane(const struct stage *stage, int64_t index, struct total totals[SLOTS],
                      int64_t first, float *weights, int pitch)
{
    const struct axis *axis = &stage->axis;
    const struct sum sum = stage_sum(stage, index);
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
            weights[(chunk * SLOTS + slot - first) * pitch] = 1;
        return;
    }
    if (totals[slot].weight == 0 || totals[slot].output != sum.output)
        totals[slot] = (struct total){sum.output, axis_total_weight(axis, sum.output)};
    for (int64_t input = from; input < end; input++)
        weights[(input - first) * pitch] =
            (float)(axis_weight(axis, sum.output, input) / totals[slot].weight);
}

static void fill_row(struct weight_reader *reader, int64_t row, float *cells)
{
    const struct weight_table *table = &reader->table;
    const struct range lanes = row_lanes(table, row);
    const int32_t first_step = (int32_t)row_steps(table, row).first;
    memset(cells, 0, (size_t)shape_row_bytes(weight_table_shape(table)));
    memcpy(cells, &first_step, sizeof first_step);
    for (int64_t index = lanes.first; index < lanes.end; index++)
        fill_lane(&table->stage, index, reader->totals, (int64_t)first_step * table->sharing.stride,
                  cells + CELL + (index - lanes.first), weight_pitch(table));
}

void weight_table_fill(const void *key, void *rows)
{
    struct weight_reader reader = {.table = *(const struct weight_table *)key};
    const struct shape shape = weight_table_shape(key);
    for (int64_t row = 0; row < shape.height; row++)
        fill_row(&reader, row, (float *)rows + row * shape.width * CELL);
}

fragma_status weight_table_read(void *data, uint64_t offset, size_t size, void *to)
{
    struct weight_reader *reader = data;
    const size_t row_bytes = (size_t)shape_row_bytes(weight_table_shape(&reader->table));
    for (size_t done = 0; done < size;) {
        const size_t skipped = (size_t)((offset + done) % row_bytes);
        const size_t count = MIN(row_bytes - skipped, size - done);
        fill_row(reader, (int64_t)((offset + done) / row_bytes), reader->row);
        memcpy((char *)to + done, (const char *)reader->row + skipped, count);
        done += count;
    }
    return FRAGMA_OK;
}
