/* Sizes, and the tables of weights run on the host as the shaders run them. */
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

/* Runs one group, which must read within its fragment's span. */
static void run_group(const struct weight_table *table, struct span span, const float *cells,
                      int row, const double *from, int inputs, double *to)
{
    const struct sharing sharing = table->sharing;
    const int pitch = sharing.lanes > 1 ? 4 : 1, fragment = row / sharing.groups;
    int32_t first;
    memcpy(&first, cells, sizeof first);
    assert_true(first >= floor(fragment * span.scale - span.before));
    assert_true(first + table->steps <= ceil((fragment + 1) * span.scale + span.after));
    const int output =
        fragment * sharing.samples / sharing.channels + row % sharing.groups * sharing.lanes;
    for (int lane = 0; lane < sharing.lanes && output + lane < stage_outputs(&table->stage);
         lane++) {
        double sum = 0;
        for (int i = 0; i < table->steps * sharing.stride; i++)
            sum += cells[4 + i * pitch + lane] *
                   from[CLAMP(first * sharing.stride + i, 0, inputs - 1)];
        to[output + lane] = sum;
    }
}

/* Frees `from`. */
static double *run_stage(const struct stage *stage, struct sharing sharing, double *from,
                         int inputs)
{
    struct span span;
    const struct weight_table table = weight_table_plan(stage, sharing, &span);
    if (sharing.lanes == 1)
        assert_true(span.scale + span.before + span.after + 2 <= 256);
    const struct shape shape = weight_table_shape(&table);
    float *cells = calloc(1, shape_bytes(shape));
    double *to = calloc((size_t)stage_outputs(stage), sizeof *to);
    assert_true(cells && to);
    weight_table_fill(&table, cells);
    for (int row = 0; row < shape.height; row++)
        run_group(&table, span, cells + (ptrdiff_t)row * shape.width * shape.channels, row, from,
                  inputs, to);
    free(cells);
    free(from);
    return to;
}

static void check_axis(uint64_t *seed, int inputs, int outputs, struct sharing sharing)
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
    struct stage stage = sharing.lanes == 1 ? stage_first(&axis) : (struct stage){.axis = axis};
    for (; stage.to_chunk; stage = stage_next(&stage)) {
        values = run_stage(&stage, sharing, values, inputs);
        inputs = stage_outputs(&stage);
    }
    values = run_stage(&stage, sharing, values, inputs);
    for (int i = 0; i < outputs; i++)
        assert_near(values[i], wanted[i], 1e-7);
    free(values);
    free(wanted);
}

static void tables_give_the_reference_for_any_sharing(void **state)
{
    (void)state;
    static const struct sharing sharings[] = {{1, 1, 1, 1, 1, 4},  {4, 1, 1, 4, 1, 2},
                                              {16, 1, 4, 4, 2, 1}, {16, 3, 2, 3, 2, 1},
                                              {8, 3, 1, 4, 1, 1},  {8, 4, 1, 2, 1, 1}};
    uint64_t seed = 1;
    for (size_t i = 0; i < 3000; i++) {
        const int inputs = random_between(&seed, 1, 90), outputs = random_between(&seed, 1, 90);
        check_axis(&seed, inputs, outputs, sharings[i % COUNT_OF(sharings)]);
    }
}

static void partial_sums_give_the_reference_at_any_ratio(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 150; i++) {
        const int outputs = random_between(&seed, 1, 20);
        const double ratio = 20 * pow(i < 145 ? 30 : 1500, random_unit(&seed));
        check_axis(&seed, (int)(outputs * ratio), outputs, (struct sharing){1, 1, 1, 1, 1, 4});
    }
}

static void a_table_read_in_pieces_is_the_same(void **state)
{
    (void)state;
    const struct axis axis = axis_create(9000, 7, 0, 9000, FRAGMA_FILTER_LANCZOS3);
    const struct stage stage = stage_first(&axis);
    struct span span;
    float row[256];
    struct weight_reader reader = {
        .table = weight_table_plan(&stage, (struct sharing){1, 1, 1, 1, 1, 4}, &span), .row = row};
    const size_t size = shape_bytes(weight_table_shape(&reader.table));
    char *whole = malloc(size), piece[2000];
    assert_non_null(whole);
    weight_table_fill(&reader.table, whole);
    uint64_t seed = 3;
    for (int i = 0; i < 50; i++) {
        const size_t count = (size_t)random_between(&seed, 1, sizeof piece);
        const size_t offset = (size_t)random_between(&seed, 0, (int)(size - count));
        assert_ok(weight_table_read(&reader, offset, count, piece));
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
        cmocka_unit_test(tables_give_the_reference_for_any_sharing),
        cmocka_unit_test(partial_sums_give_the_reference_at_any_ratio),
        cmocka_unit_test(a_table_read_in_pieces_is_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
