/* Sizes, and the tables of weights run on the host as the shaders run them. */
#include "plan/resize_strips.h"
#include "plan/resize_table.h"
#include "reference/resize.h"
#include "support/testing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void expect_size(int input_width, int input_height, const fragma_resize_desc *desc,
                        int wanted_width, int wanted_height)
{
    int32_t width, height;
    assert_ok(fragma_resize_get_size(input_width, input_height, desc, &width, &height));
    assert_int_equal(width, wanted_width);
    assert_int_equal(height, wanted_height);
}

static void sizes_keep_the_aspect_and_never_vanish(void **state)
{
    (void)state;
    expect_size(640, 480, FRAGMA_DESC(resize, .width = 7, .height = 900), 7, 900);
    expect_size(640, 480, FRAGMA_DESC(resize, .width = 101), 101, 76);
    expect_size(640, 480, FRAGMA_DESC(resize, .height = 100), 133, 100);
    expect_size(640, 480, FRAGMA_DESC(resize, .width = 100, .height = 100, .fit = 1), 100, 75);
    expect_size(48, 64, FRAGMA_DESC(resize, .width = 100, .height = 100, .fit = 1), 75, 100);
    expect_size(1, 150, FRAGMA_DESC(resize, .width = 128, .height = 128, .fit = 1), 1, 128);
    expect_size(5, 3, FRAGMA_DESC(resize, .scale = 0.5), 3, 2);
    expect_size(5, 3, FRAGMA_DESC(resize, .scale = 1e-9), 1, 1);
    expect_size(640, 480, FRAGMA_DESC(resize, .width = 50, .source_x = 540), 50, 240);
}

static void expect_refusal(const fragma_resize_desc *desc, const char *words)
{
    int32_t width, height;
    assert_fails(fragma_resize_get_size(640, 480, desc, &width, &height), FRAGMA_ERROR_ARGUMENT,
                 words);
}

static void impossible_sizes_are_refused(void **state)
{
    (void)state;
    expect_refusal(NULL, "needs a width");
    expect_refusal(FRAGMA_DESC(resize, .width = -1), "negative");
    expect_refusal(FRAGMA_DESC(resize, .width = 5, .scale = 2), "not both");
    expect_refusal(FRAGMA_DESC(resize, .scale = NAN), "scale");
    expect_refusal(FRAGMA_DESC(resize, .scale = INFINITY), "too large");
    expect_refusal(FRAGMA_DESC(resize, .height = INT32_MAX), "too large");
    expect_refusal(FRAGMA_DESC(resize, .width = 5, .source_x = 640), "holds none");
    expect_refusal(FRAGMA_DESC(resize, .width = 5, .source_height = NAN), "holds none");
    expect_refusal(FRAGMA_DESC(resize, .width = 640, .source_y = -17), "beyond");
    expect_refusal(FRAGMA_DESC(resize, .width = 5, .source_x = -161), "beyond");
}

static void filters_have_names(void **state)
{
    (void)state;
    assert_string_equal(fragma_filter_name(FRAGMA_FILTER_NEAREST), "nearest");
    assert_string_equal(fragma_filter_name(FRAGMA_FILTER_LANCZOS3), "lanczos3");
    assert_null(fragma_filter_name(FRAGMA_FILTER_DEFAULT));
    assert_null(fragma_filter_name(FRAGMA_FILTER_LANCZOS3 + 1));
}

static void assert_within(struct span span, int fragment, int first, int end)
{
    assert_true(first >= floor(fragment * span.scale - span.before));
    assert_true(end <= ceil((fragment + 1) * span.scale + span.after));
}

static double weighted_sum(const float *weights, int count, const double *from, int first,
                           int inputs)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += weights[i] * from[CLAMP(first + i, 0, inputs - 1)];
    return sum;
}

/* Frees `from`. */
static double *run_stage(const struct resize_stage *stage, double *from, int inputs)
{
    struct span span;
    const struct weight_table table = weight_table_plan(stage, 4, &span);
    assert_true(span.scale + span.before + span.after + 2 <= 256);
    const struct shape shape = weight_table_shape(&table);
    float *cells = calloc(1, shape_bytes(shape));
    double *to = calloc((size_t)stage_outputs(stage), sizeof *to);
    assert_true(cells && to);
    weight_table_fill(&table, cells);
    for (int row = 0; row < shape.height; row++) {
        const float *own = cells + (ptrdiff_t)row * shape.width * shape.channels;
        int32_t first;
        memcpy(&first, own, sizeof first);
        assert_within(span, row, first, first + table.steps);
        to[row] = weighted_sum(own + 4, table.steps, from, first, inputs);
    }
    free(cells);
    free(from);
    return to;
}

/* Noise along one axis, and what a random filter should make of it. */
struct line {
    struct axis axis;
    bool overhangs;
    double *values, *wanted;
};

static struct line random_line(uint64_t *seed, int inputs, int outputs)
{
    fragma_resize_desc desc = {
        .width = outputs, .height = 1, .filter = (fragma_filter)random_between(seed, 1, 7)};
    if (random_between(seed, 0, 1)) {
        desc.source_x = random_unit(seed) * (inputs / 2.0 + MAX_OVERHANG) - MAX_OVERHANG;
        desc.source_width = inputs - desc.source_x + random_unit(seed) * MAX_OVERHANG;
    }
    double *values = malloc((size_t)inputs * sizeof *values);
    assert_non_null(values);
    for (int i = 0; i < inputs; i++)
        values[i] = random_unit(seed);
    double *wanted = reference_resize(values, (struct shape){inputs, 1, 1, FRAGMA_F32},
                                      FRAGMA_ALPHA_NONE, &desc);

    const struct axis axis =
        axis_create(inputs, outputs, desc.source_x,
                    desc.source_width > 0 ? desc.source_width : inputs, desc.filter);
    return (struct line){axis, desc.source_width > 0, values, wanted};
}

static void check_axis(uint64_t *seed, int inputs, int outputs)
{
    struct line line = random_line(seed, inputs, outputs);
    struct resize_stage stage = stage_first(&line.axis);
    for (; stage.to_chunk; stage = stage_next(&stage)) {
        line.values = run_stage(&stage, line.values, inputs);
        inputs = stage_outputs(&stage);
    }
    line.values = run_stage(&stage, line.values, inputs);
    for (int i = 0; i < outputs; i++)
        assert_near(line.values[i], line.wanted[i], 1e-7);
    free(line.values);
    free(line.wanted);
}

static void tables_give_the_reference(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (size_t i = 0; i < 1000; i++) {
        const int inputs = random_between(&seed, 1, 90);
        check_axis(&seed, inputs, random_between(&seed, 1, 90));
    }
}

static void check_columns(const struct line *line, struct strip_columns *columns, struct span span,
                          int row)
{
    int32_t cells[4 + 16 * 56] = {0};
    assert_true(shape_row_bytes(strip_columns_shape(columns)) <= sizeof cells);
    strip_columns_fill(columns, row, cells);
    for (int n = 0; n < columns->groups * columns->lanes; n++) {
        const int byte = cells[n / columns->lanes], cell = (int)floor(byte / 16.0);
        const int output = row * STRIP_SAMPLES / columns->channels + n;
        assert_within(span, row, cell, cell + columns->cells);
        assert_true(byte + columns->pixels * columns->pixel_bytes <= 16 * (cell + columns->cells));
        float weights[56];
        memcpy(weights, &cells[4 + 4 * n * divide_up(columns->taps, 4)],
               (size_t)columns->taps * sizeof *weights);
        const int first = byte / columns->pixel_bytes + n % columns->lanes * columns->half_step / 2;
        if (output < line->axis.outputs)
            assert_near(
                weighted_sum(weights, columns->taps, line->values, first, line->axis.inputs),
                line->wanted[output], 1e-7);
    }
}

static void strips_filter_across_up_to_a_ratio_of_eight(void **state)
{
    (void)state;
    uint64_t seed = 4;
    for (int i = 0; i < 2000; i++) {
        const int outputs = random_between(&seed, 1, 60);
        const int inputs = random_between(&seed, 1, outputs << i / 4 % 4);
        const struct line line = random_line(&seed, inputs, outputs);
        struct strip_columns columns;
        struct span span;
        const bool fits = strip_columns_plan(
            &line.axis, (struct shape){inputs, 1, 1 + i % 4, FRAGMA_U8}, &columns, &span);
        assert_true(fits || line.overhangs);
        for (int row = 0; fits && row < strip_columns_shape(&columns).height; row++)
            check_columns(&line, &columns, span, row);
        free(line.values);
        free(line.wanted);
    }
}

/* Each returns the step after the turn. */
static const struct strip_step *grow(const struct line *line, const struct strip_step *step,
                                     int input, double *kept, int *output)
{
    memmove(kept, kept + 1, (STRIP_DEPTH - 1) * sizeof *kept);
    kept[STRIP_DEPTH - 1] = line->values[input];
    do {
        if (step->row < 0)
            continue;
        assert_int_equal(step->row, (*output)++);
        assert_near(weighted_sum(step->weights, STRIP_DEPTH, kept, 0, STRIP_DEPTH),
                    line->wanted[step->row], 1e-7);
    } while (!step++->ends_turn);
    return step;
}

static const struct strip_step *shrink(const struct line *line, const struct strip_step *step,
                                       const struct strip_start *start, double *kept, int output)
{
    do {
        assert_in_range(step->row, start->first_input, start->end_input - 1);
        for (int i = 0; i < STRIP_DEPTH; i++)
            kept[i] += step->weights[i] * line->values[step->row];
    } while (!step++->ends_turn);
    assert_near(kept[0], line->wanted[output], 1e-7);
    memmove(kept, kept + 1, (STRIP_DEPTH - 1) * sizeof *kept);
    kept[STRIP_DEPTH - 1] = 0;
    return step;
}

static void check_strip(const struct line *line, struct strip_rows *rows, struct span span,
                        int strip)
{
    struct strip_start *start = calloc(1, shape_row_bytes(strip_rows_shape(rows)));
    assert_non_null(start);
    strip_rows_fill(rows, strip, start);
    assert_within(span, strip, start->first_input, start->end_input);
    const struct strip_step *first = (const struct strip_step *)(start + 1), *step = first;
    double kept[STRIP_DEPTH] = {0};
    int output = strip * rows->height;
    for (int input = start->first_input; rows->grows && input < start->end_input; input++)
        step = grow(line, step, input, kept, &output);
    for (; !rows->grows && output < start->end_output; output++) {
        step = shrink(line, step, start, kept, output);
        assert_int_equal((step - first) % rows->batch, 0);
    }
    assert_int_equal(output, MIN((strip + 1) * rows->height, line->axis.outputs));
    free(start);
}

static void strips_filter_down_at_any_ratio(void **state)
{
    (void)state;
    uint64_t seed = 5;
    for (int i = 0; i < 2000; i++) {
        const int outputs = random_between(&seed, 1, 60);
        const struct line line =
            random_line(&seed, random_between(&seed, 1, outputs << i % 5), outputs);
        struct strip_rows rows;
        struct span span;
        const bool fits =
            strip_rows_plan(&line.axis, i % 2 ? 4 : 1, random_between(&seed, 1, 40), &rows, &span);
        assert_true(fits || line.overhangs);
        for (int strip = 0; fits && strip < strip_rows_shape(&rows).height; strip++)
            check_strip(&line, &rows, span, strip);
        free(line.values);
        free(line.wanted);
    }
}

static void partial_sums_give_the_reference_at_any_ratio(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 150; i++) {
        const int outputs = random_between(&seed, 1, 20);
        const double ratio = 20 * pow(i < 145 ? 30 : 1500, random_unit(&seed));
        check_axis(&seed, (int)(outputs * ratio), outputs);
    }
}

static void a_table_read_in_pieces_is_the_same(void **state)
{
    (void)state;
    const struct axis axis = axis_create(9000, 7, 0, 9000, FRAGMA_FILTER_LANCZOS3);
    const struct resize_stage stage = stage_first(&axis);
    struct span span;
    float row[256];
    struct weight_filler filler = {.table = weight_table_plan(&stage, 4, &span)};
    const struct shape shape = weight_table_shape(&filler.table);
    struct table_reader reader = {weight_filler_row, &filler, shape_row_bytes(shape), row};
    const size_t size = shape_bytes(shape);
    char *whole = calloc(1, size), piece[2000];
    assert_non_null(whole);
    weight_table_fill(&filler.table, whole);
    uint64_t seed = 3;
    for (int i = 0; i < 50; i++) {
        const size_t count = (size_t)random_between(&seed, 1, sizeof piece);
        const size_t offset = (size_t)random_between(&seed, 0, (int)(size - count));
        assert_ok(table_read(&reader, offset, count, piece));
        assert_memory_equal(piece, whole + offset, count);
    }
    free(whole);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_keep_the_aspect_and_never_vanish),
        cmocka_unit_test(impossible_sizes_are_refused),
        cmocka_unit_test(filters_have_names),
        cmocka_unit_test(tables_give_the_reference),
        cmocka_unit_test(strips_filter_across_up_to_a_ratio_of_eight),
        cmocka_unit_test(strips_filter_down_at_any_ratio),
        cmocka_unit_test(partial_sums_give_the_reference_at_any_ratio),
        cmocka_unit_test(a_table_read_in_pieces_is_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
