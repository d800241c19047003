#include "reference/resize.h"
#include "support/resizing.h"
#include "support/samples.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct kind grey = {.type = FRAGMA_U8, .channels = 1};
static const struct kind rgb = {.type = FRAGMA_U8, .channels = 3};
static const struct kind rgba = {.type = FRAGMA_U8, .channels = 4, .alpha = FRAGMA_ALPHA_STRAIGHT};
static const struct kind floats = {.type = FRAGMA_F32, .channels = 1};
static const struct kind floats_on_gpu = {.type = FRAGMA_F32, .channels = 1, .as_gpu = true};

static void check_noise(fragma_context *context, uint64_t *seed, struct kind kind, int width,
                        int height, const fragma_resize_desc *desc)
{
    double *values = resize_noise(seed, kind, width, height);
    check_resize(context, kind, width, height, values, desc);
    free(values);
}

/* Small sides come up as often as large ones. */
static int random_side(uint64_t *seed, int longest)
{
    return (int)pow(longest + 1, random_unit(seed));
}

static fragma_resize_desc random_desc(uint64_t *seed, struct kind kind, int width, int height)
{
    fragma_resize_desc desc = {.size = sizeof desc, .linear = kind.linear};
    desc.filter = (fragma_filter)random_between(seed, FRAGMA_FILTER_BOX, FRAGMA_FILTER_LANCZOS3);
    desc.width = random_side(seed, 70);
    desc.height = random_side(seed, 70);
    if (random_between(seed, 0, 3) == 0) {
        desc.source_x = random_unit(seed) * (width / 2.0 + 1) - 1;
        desc.source_y = random_unit(seed) * (height / 2.0 + 1) - 1;
        desc.source_width = width / 2.0 + 1;
    }
    return desc;
}

/* llvmpipe compiles the pixel passes again for each mix of sides that are powers of two, so most
 * kinds keep to `odd` sides from 5 up, but in an exhaustive run. */
static void check_kinds(fragma_context *context, const struct kind *kinds, size_t count, bool odd)
{
    uint64_t seed = count;
    for (const struct kind *kind = kinds; kind < kinds + count; kind++)
        for (int round = 0; round < 40; round++) {
            int32_t width = random_side(&seed, 60), height = random_side(&seed, 60);
            fragma_resize_desc desc = random_desc(&seed, *kind, width, height);
            int32_t *sides[] = {&width, &height, &desc.width, &desc.height};
            for (size_t i = 0; odd && !is_exhaustive() && i < COUNT_OF(sides); i++)
                *sides[i] = MAX(*sides[i] | 1, 5);
            check_noise(context, &seed, *kind, width, height, &desc);
        }
}

static void every_type_and_channel_count_matches_the_reference(void **state)
{
    static const struct kind kinds[] = {
        {.type = FRAGMA_U8, .channels = 1},  {.type = FRAGMA_U8, .channels = 2},
        {.type = FRAGMA_U8, .channels = 3},  {.type = FRAGMA_U8, .channels = 4},
        {.type = FRAGMA_U16, .channels = 3}, {.type = FRAGMA_F16, .channels = 4},
        {.type = FRAGMA_F32, .channels = 1}, {.type = FRAGMA_F32, .channels = 3}};
    static const struct kind integers[] = {{.type = FRAGMA_I16, .channels = 1},
                                           {.type = FRAGMA_U32, .channels = 1}};
    check_kinds(*state, kinds, COUNT_OF(kinds), true);
    check_kinds(*state, integers, COUNT_OF(integers), true);
}

static void alpha_and_linear_light_match_the_reference(void **state)
{
    static const struct kind kinds[] = {{FRAGMA_U8, 4, FRAGMA_ALPHA_STRAIGHT, false, false},
                                        {FRAGMA_U8, 3, FRAGMA_ALPHA_NONE, true, false},
                                        {FRAGMA_U16, 2, FRAGMA_ALPHA_STRAIGHT, true, false},
                                        {FRAGMA_F32, 4, FRAGMA_ALPHA_PREMULTIPLIED, true, false}};
    check_kinds(*state, kinds, COUNT_OF(kinds), true);
}

static void the_passes_for_gpus_match_the_reference(void **state)
{
    check_kinds(*state, &floats_on_gpu, 1, false);
    check_kinds(*state, &(struct kind){FRAGMA_U8, 4, FRAGMA_ALPHA_STRAIGHT, true, true}, 1, true);
}

static void expect_row(fragma_context *context, struct kind kind, int width, const double *values,
                       fragma_resize_desc desc, const double *wanted)
{
    desc.size = sizeof desc;
    desc.height = 1;
    double *got = resize_values(context, kind, width, 1, values, &desc);
    for (int i = 0; i < desc.width * kind.channels; i++)
        assert_near(got[i], wanted[i], 0);
    free(got);
}

static void cases_that_other_tools_got_wrong(void **state)
{
    const fragma_resize_desc four = {.width = 4, .filter = FRAGMA_FILTER_BILINEAR};
    const fragma_resize_desc one = {.width = 1}, one_linear = {.width = 1, .linear = 1};
    expect_row(*state, grey, 2, (double[]){0, 100}, four, (double[]){0, 25, 75, 100});
    expect_row(*state, grey, 12, (double[]){0, 255, 0, 0, 255, 0, 0, 255, 0, 0, 255, 0}, four,
               (double[]){96, 85, 85, 96});
    expect_row(*state, rgba, 2, (double[]){255, 0, 0, 255, 0, 255, 0, 0}, one,
               (double[]){255, 0, 0, 128});
    expect_row(*state, grey, 2, (double[]){0, 255}, one, (double[]){128});
    expect_row(*state, rgb, 2, (double[]){0, 0, 0, 255, 255, 255}, one_linear,
               (double[]){188, 188, 188});

    uint64_t seed = 3;
    double values[40 * 30];
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = 255 * random_between(&seed, 0, 1);
    check_resize(*state, grey, 40, 30, values,
                 FRAGMA_DESC(resize, .width = 53, .height = 41, .filter = FRAGMA_FILTER_BICUBIC));
}

static void ringing_stops_at_max_value(void **state)
{
    for (int max_value = 0; max_value <= 63; max_value += 63) {
        double *got =
            resize_values(*state, grey, 4, 1, (double[]){63, 63, 63, 0},
                          FRAGMA_DESC(resize, .width = 8, .height = 1, .max_value = max_value));
        assert_true(max_value ? got[4] == 63 : got[4] > 63);
        free(got);
    }
}

static void nearest_copies_values_exactly(void **state)
{
    const struct kind kind = {.type = FRAGMA_U32, .channels = 1};
    const struct shape shape = {23, 10, 1, FRAGMA_U32};
    uint64_t seed = 4;
    double *values = resize_noise(&seed, kind, shape.width, shape.height);
    for (int round = 0; round < 10; round++) {
        fragma_resize_desc desc = random_desc(&seed, kind, shape.width, shape.height);
        desc.filter = FRAGMA_FILTER_NEAREST;
        double *got = resize_values(*state, kind, shape.width, shape.height, values, &desc);
        double *wanted = reference_resize(values, shape, FRAGMA_ALPHA_NONE, &desc);
        for (int i = 0; i < desc.width * desc.height; i++)
            assert_near(got[i], wanted[i], 0);
        free(got);
        free(wanted);
    }
    free(values);
}

/* Tripling lands every third output on a pixel, where the other weights are exactly zero. */
static void nan_and_infinity_stay_within_the_filter(void **state)
{
    static const int sizes[][2] = {{63, 51}, {7, 5}, {21, 30}, {29, 17}};
    uint64_t seed = 5;
    double *values = resize_noise(&seed, floats, 21, 17);
    values[2 * 21 + 20] = NAN;
    values[15 * 21 + 3] = INFINITY;
    for (size_t i = 0; i < 2 * COUNT_OF(sizes); i++)
        check_resize(*state, i % 2 ? floats : floats_on_gpu, 21, 17, values,
                     FRAGMA_DESC(resize, .width = sizes[i / 2][0], .height = sizes[i / 2][1]));
    free(values);
}

static void extreme_ratios_are_right(void **state)
{
    static const int sizes[][4] = {
        {300000, 1, 2, 1}, {2, 5000, 3, 1}, {700, 3, 2, 900}, {900, 30, 3, 5}, {1, 1, 20000, 1}};
    uint64_t seed = 6;
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        check_noise(*state, &seed, floats, sizes[i][0], sizes[i][1],
                    FRAGMA_DESC(resize, .width = sizes[i][2], .height = sizes[i][3]));
    check_noise(*state, &seed, rgb, 900, 20, FRAGMA_DESC(resize, .width = 3, .height = 2));
    check_noise(*state, &seed, rgba, 61, 1100,
                FRAGMA_DESC(resize, .width = 5, .height = 3, .source_x = 40));
}

static void check_paging(fragma_context *roomy, fragma_context *small, uint64_t *seed,
                         struct kind kind, int width, int height, const fragma_resize_desc *desc)
{
    double *values = resize_noise(seed, kind, width, height);
    double *whole = resize_values(roomy, kind, width, height, values, desc);
    double *paged = resize_values(small, kind, width, height, values, desc);
    for (int i = 0; i < desc->width * desc->height * kind.channels; i++)
        assert_near(paged[i], whole[i], 0);
    free(values);
    free(whole);
    free(paged);
}

static void paging_changes_nothing(void **state)
{
    fragma_context *small = open_context(FRAGMA_DESC(context, .max_texture = 16, .tile_ms = 0.05));
    uint64_t seed = 7;
    for (int round = 0; round < 8; round++) {
        const struct kind kind = round % 2 ? floats_on_gpu : rgb;
        const int width = random_between(&seed, 20, 90), height = random_between(&seed, 20, 70);
        fragma_resize_desc desc = random_desc(&seed, kind, width, height);
        desc.width = random_between(&seed, 17, 90);
        desc.height = random_between(&seed, 17, 70);
        if (round >= 4) {
            desc.source_x = desc.source_width = 0.45 * width;
            desc.source_y = desc.source_height = 0.4 * height;
        }
        check_paging(*state, small, &seed, kind, width, height, &desc);
    }
    check_paging(*state, small, &seed, floats, 1500, 2,
                 FRAGMA_DESC(resize, .width = 3, .height = 2));
    fragma_counters counters = {.size = sizeof counters};
    assert_ok(fragma_context_get_counters(small, &counters));
    assert_true(counters.pages > 8);
    close_context(small);
}

static void a_crop_holds_no_intermediate_of_the_whole(void **state)
{
    fragma_array *array = make_array(*state, (struct shape){6001, 41, 3, FRAGMA_U8}, NULL), *crop;
    fragma_counters before = {.size = sizeof before}, after = before;
    assert_ok(fragma_context_get_counters(*state, &before));
    assert_ok(fragma_resize(
        array,
        FRAGMA_DESC(resize, .width = 50, .height = 200, .source_x = 3000, .source_width = 70),
        &crop));
    assert_ok(fragma_context_get_counters(*state, &after));
    /* The input itself takes 0.98 MB as RGBA, and 200 whole rows of 16-bit samples would take 7.2.
     */
    assert_true(after.device_bytes < before.device_bytes + 1500000);
    fragma_array_destroy(array);
    fragma_array_destroy(crop);
}

static fragma_counters counters_of(fragma_context *context)
{
    fragma_counters counters = {.size = sizeof counters};
    assert_ok(fragma_context_get_counters(context, &counters));
    return counters;
}

/* Large enough for strips, at a ratio from 0.9 to 1 times that given. A ratio up to 8 must take one
 * pass. */
static void check_strips(fragma_context *context, uint64_t *seed, struct kind kind, double ratio,
                         fragma_filter filter)
{
    const int width = random_between(seed, 200, 260) | 1,
              height = random_between(seed, 170, 200) | 1;
    const double across = ratio * (1 - random_unit(seed) / 10),
                 down = ratio * (1 - random_unit(seed) / 10);
    const fragma_counters before = counters_of(context);
    check_noise(context, seed, kind, width, height,
                FRAGMA_DESC(resize, .width = (int)ceil(width / across) | 1,
                            .height = (int)ceil(height / down) | 1, .linear = kind.linear,
                            .filter = filter));
    const fragma_counters after = counters_of(context);
    if (ratio <= 8) {
        assert_int_equal(after.passes_in_place, before.passes_in_place + 1);
        assert_int_equal(after.passes_drawn, before.passes_drawn);
    }
}

/* Each pair is a shader, so only an exhaustive run tries every kind at every ratio. */
static void strips_match_the_reference(void **state)
{
    if (!stores_in_place(*state))
        return;
    static const struct {
        struct kind kind;
        double ratio;
    } cases[] = {{{.type = FRAGMA_U8, .channels = 1}, 0.8},
                 {{.type = FRAGMA_U8, .channels = 2, .alpha = FRAGMA_ALPHA_STRAIGHT}, 2},
                 {{.type = FRAGMA_U8, .channels = 3, .linear = true}, 1},
                 {{.type = FRAGMA_U8, .channels = 4, .alpha = FRAGMA_ALPHA_STRAIGHT}, 4},
                 {{.type = FRAGMA_U8, .channels = 4}, 20},
                 {{.type = FRAGMA_U16, .channels = 3}, 3},
                 {{.type = FRAGMA_F16, .channels = 4}, 0.6},
                 {{FRAGMA_F32, 4, FRAGMA_ALPHA_PREMULTIPLIED, true, false}, 1.5}};
    uint64_t seed = 9;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (size_t j = 0; j < COUNT_OF(cases); j++)
            if (i == j || is_exhaustive())
                check_strips(*state, &seed, cases[i].kind, cases[j].ratio, FRAGMA_FILTER_LANCZOS3);
    if (is_exhaustive()) {
        check_strips(*state, &seed, rgb, 6, FRAGMA_FILTER_LANCZOS3);
        check_strips(*state, &seed, grey, 8, FRAGMA_FILTER_LANCZOS3);
    }
}

static void strips_keep_nan_within_the_filter(void **state)
{
    if (!stores_in_place(*state))
        return;
    uint64_t seed = 10;
    double *values = resize_noise(&seed, floats, 81, 67);
    values[2 * 81 + 80] = values[66 * 81] = NAN;
    values[35 * 81 + 3] = INFINITY;
    check_resize(*state, floats, 81, 67, values, FRAGMA_DESC(resize, .width = 243, .height = 201));
    free(values);
}

static void strips_are_the_same_in_pages(void **state)
{
    if (!stores_in_place(*state))
        return;
    fragma_context *small = open_context(FRAGMA_DESC(context, .max_texture = 32, .tile_ms = 0.05));
    uint64_t seed = 11;
    check_paging(*state, small, &seed, rgb, 301, 203,
                 FRAGMA_DESC(resize, .width = 211, .height = 150));
    check_paging(*state, small, &seed, rgb, 401, 223,
                 FRAGMA_DESC(resize, .width = 170, .height = 150, .source_x = 170.3,
                             .source_y = 20.6, .source_width = 231.2, .source_height = 203));
    assert_true(counters_of(small).pages > 8 && counters_of(small).passes_drawn == 0);
    close_context(small);
}

static void a_shader_serves_many_sizes_and_every_filter(void **state)
{
    if (!stores_in_place(*state))
        return;
    uint64_t seed = 8;
    check_strips(*state, &seed, rgb, 1.5, FRAGMA_FILTER_LANCZOS3);
    const fragma_counters before = counters_of(*state);
    for (int filter = FRAGMA_FILTER_BOX; filter <= FRAGMA_FILTER_LANCZOS3; filter++)
        check_strips(*state, &seed, rgb, 1.2 + 0.3 * random_unit(&seed), (fragma_filter)filter);
    assert_int_equal(counters_of(*state).programs_compiled, before.programs_compiled);
}

static void a_job_resizes_into_borrowed_rows(void **state)
{
    uint8_t rows[2][7];
    memset(rows, 9, sizeof rows);
    fragma_array *array =
        make_array(*state, (struct shape){2, 1, 1, FRAGMA_U8}, (uint8_t[]){0, 100});
    fragma_array *into;
    fragma_job *job;
    assert_ok(fragma_array_create(*state,
                                  FRAGMA_DESC(array, .width = 4, .height = 2, .type = FRAGMA_U8,
                                              .storage = FRAGMA_STORAGE_BORROW, .data = rows,
                                              .stride = 7),
                                  &into));
    assert_ok(fragma_job_create(*state, &job));
    assert_ok(fragma_resize(
        array, FRAGMA_DESC(resize, .job = job, .into = into, .filter = FRAGMA_FILTER_BILINEAR),
        NULL));
    assert_ok(fragma_job_wait(job));
    for (int y = 0; y < 2; y++)
        assert_memory_equal(rows[y], ((uint8_t[]){0, 25, 75, 100, 9, 9, 9}), 7);
    fragma_job_destroy(job);
    fragma_array_destroy(into);
    fragma_array_destroy(array);
}

static void bad_requests_are_refused(void **state)
{
    fragma_array *array = make_array(*state, (struct shape){4, 4, 1, FRAGMA_I32}, NULL);
    fragma_array *result = array;
    assert_fails(fragma_resize(NULL, NULL, &result), FRAGMA_ERROR_ARGUMENT, "array");
    assert_null(result);
    assert_fails(fragma_resize(array, NULL, &result), FRAGMA_ERROR_ARGUMENT, "needs a width");
    assert_fails(fragma_resize(array, FRAGMA_DESC(resize, .width = 2, .filter = 8), &result),
                 FRAGMA_ERROR_ARGUMENT, "fragma_filter");
    assert_fails(fragma_resize(array, FRAGMA_DESC(resize, .width = 2, .linear = 1), &result),
                 FRAGMA_ERROR_ARGUMENT, "linear light");
    assert_fails(fragma_resize(array, FRAGMA_DESC(resize, .width = 2, .max_value = 9), &result),
                 FRAGMA_ERROR_ARGUMENT, "max_value");
    assert_fails(fragma_resize(array, FRAGMA_DESC(resize, .width = 2000000000), &result),
                 FRAGMA_ERROR_ARGUMENT, "too large");
    assert_null(result);
    fragma_array_destroy(array);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_and_channel_count_matches_the_reference),
        cmocka_unit_test(alpha_and_linear_light_match_the_reference),
        cmocka_unit_test(the_passes_for_gpus_match_the_reference),
        cmocka_unit_test(cases_that_other_tools_got_wrong),
        cmocka_unit_test(ringing_stops_at_max_value),
        cmocka_unit_test(nearest_copies_values_exactly),
        cmocka_unit_test(nan_and_infinity_stay_within_the_filter),
        cmocka_unit_test(extreme_ratios_are_right),
        cmocka_unit_test(paging_changes_nothing),
        cmocka_unit_test(strips_match_the_reference),
        cmocka_unit_test(strips_keep_nan_within_the_filter),
        cmocka_unit_test(strips_are_the_same_in_pages),
        cmocka_unit_test(a_shader_serves_many_sizes_and_every_filter),
        cmocka_unit_test(a_job_resizes_into_borrowed_rows),
        cmocka_unit_test(a_crop_holds_no_intermediate_of_the_whole),
        cmocka_unit_test(bad_requests_are_refused),
    };
    return cmocka_run_group_tests(tests, setup_context, teardown_context);
}
