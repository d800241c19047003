#include "reference/resize.h"
#include "support/testing.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_VALUES = 8 };
enum { CLIPPED = 1, NAN_LOST = 2, ALPHA_LOST = 4, COLOUR_LOST = 8 };

/* One row of pixels, with zeros after those that are listed. */
struct row {
    fragma_type type;
    int channels;
    fragma_alpha alpha;
    double values[MOST_VALUES];
};

#define NUMBERS(type, ...) ((struct row){FRAGMA_##type, 1, FRAGMA_ALPHA_NONE, {__VA_ARGS__}})
#define PIXEL(type, channels, alpha, ...)                                                          \
    ((struct row){FRAGMA_##type, channels, FRAGMA_ALPHA_##alpha, {__VA_ARGS__}})

static int losses(const fragma_convert_report *report)
{
    return report->clipped * CLIPPED + report->nan_lost * NAN_LOST +
           report->alpha_lost * ALPHA_LOST + report->color_lost * COLOUR_LOST;
}

static void check_with(fragma_context *context, fragma_convert_desc desc, struct row given,
                       struct row wanted, int lost)
{
    uint64_t bytes[MOST_VALUES];
    for (size_t i = 0; i < MOST_VALUES; i++)
        value_set(bytes, given.type, i, given.values[i]);
    const int width = given.channels == 1 && wanted.channels == 1 ? MOST_VALUES : 1;
    fragma_array *array =
        make_array(context, (struct shape){width, 1, given.channels, given.type}, bytes);
    assert_ok(fragma_array_set_alpha(array, given.alpha));
    fragma_convert_report report = {.size = sizeof report, .clipped = 100};
    desc.size = sizeof desc;
    desc.report = &report;
    desc.type = wanted.type;
    desc.channels = wanted.channels;
    fragma_array *result;
    assert_ok(fragma_convert(array, &desc, &result));

    fragma_array_info info = {.size = sizeof info};
    assert_ok(fragma_array_get_info(result, &info));
    assert_int_equal(info.alpha, wanted.alpha);
    double *got = read_values(result);
    for (int i = 0; i < width * wanted.channels; i++)
        assert_near(got[i], wanted.values[i], wanted.type == FRAGMA_F32 ? 2e-6 : 0);
    assert_int_equal(losses(&report), lost);
    free(got);
    fragma_array_destroy(array);
    fragma_array_destroy(result);
}

static void check(fragma_context *context, struct row given, struct row wanted, int lost)
{
    check_with(context, (fragma_convert_desc){0}, given, wanted, lost);
}

static void unit_types_scale_round_and_clamp(void **state)
{
    check(*state, NUMBERS(U8, 51, 255), NUMBERS(F32, 0.2, 1), 0);
    check(*state, NUMBERS(U8, 1, 128, 255), NUMBERS(U16, 257, 32896, 65535), 0);
    check(*state, NUMBERS(F32, -0.001, 0.5, 0.002, 1.001), NUMBERS(U8, 0, 128, 1, 255), 0);
    check(*state, NUMBERS(F32, -0.01, 7, INFINITY), NUMBERS(U8, 0, 255, 255), CLIPPED);
    check(*state, NUMBERS(F64, NAN, 1), NUMBERS(U8, 0, 255), NAN_LOST);
}

static void other_integers_keep_their_value(void **state)
{
    check(*state, NUMBERS(I16, -5, 200, 300), NUMBERS(U8, 0, 200, 255), CLIPPED);
    check(*state, NUMBERS(U16, 1, 65535), NUMBERS(I32, 1, 65535), 0);
    check(*state, NUMBERS(U32, 16777217, UINT32_MAX), NUMBERS(I32, 16777217, INT32_MAX), CLIPPED);
    check(*state, NUMBERS(F32, -2.6, 8388609, INT32_MIN), NUMBERS(I32, -3, 8388609, INT32_MIN), 0);
    check(*state, NUMBERS(F32, 2147483648.0), NUMBERS(I32, INT32_MAX), CLIPPED);
}

static void wide_integers_keep_their_value(void **state)
{
    check(*state, NUMBERS(I64, 0, 255, 7), NUMBERS(U16, 0, 255, 7), 0);
    check(*state, NUMBERS(I64, 16777217, INT32_MAX, INT32_MIN, -1),
          NUMBERS(I32, 16777217, INT32_MAX, INT32_MIN, -1), 0);
    check(*state, NUMBERS(I64, 2147483648.0, -2147483649.0, -4294967296.0),
          NUMBERS(I32, INT32_MAX, INT32_MIN, INT32_MIN), CLIPPED);
    check(*state, PIXEL(I64, 3, NONE, -1, UINT32_MAX, 4294967297.0),
          PIXEL(U32, 3, NONE, 0, UINT32_MAX, UINT32_MAX), CLIPPED);
    check(*state, NUMBERS(U64, 0x1p63, 5), NUMBERS(I32, INT32_MAX, 5), CLIPPED);
}

static void halves_round_to_nearest_and_stay_finite(void **state)
{
    check(*state, NUMBERS(F32, 2051, 65519, NAN, -INFINITY),
          NUMBERS(F16, 2052, 65504, NAN, -INFINITY), 0);
    check(*state, NUMBERS(F32, 1e6), NUMBERS(F16, 65504), CLIPPED);
}

static void channels_change_as_pictures_do(void **state)
{
    check(*state, PIXEL(U8, 1, NONE, 7), PIXEL(U8, 4, STRAIGHT, 7, 7, 7, 255), 0);
    check(*state, PIXEL(U8, 2, NONE, 7, 255), PIXEL(U8, 3, NONE, 7, 7, 7), 0);
    check(*state, PIXEL(U8, 4, STRAIGHT, 9, 9, 9, 255), PIXEL(U8, 1, NONE, 9), 0);
    check(*state, PIXEL(U8, 4, STRAIGHT, 0, 100, 0, 254), PIXEL(U8, 1, NONE, 72),
          ALPHA_LOST | COLOUR_LOST);
    check_with(*state, (fragma_convert_desc){.flatten = 1, .background = {1, 1, 0}},
               PIXEL(U8, 4, STRAIGHT, 200, 0, 0, 51), PIXEL(U8, 3, NONE, 244, 204, 0), ALPHA_LOST);
}

static void curves_apply_to_straight_colour_only(void **state)
{
    const fragma_convert_desc decode = {.alpha = FRAGMA_ALPHA_PREMULTIPLIED,
                                        .curve = FRAGMA_CURVE_SRGB_TO_LINEAR};
    const fragma_convert_desc encode = {.alpha = FRAGMA_ALPHA_STRAIGHT,
                                        .curve = FRAGMA_CURVE_LINEAR_TO_SRGB};
    const double grey = reference_srgb_to_linear(128 / 255.0);
    check_with(*state, decode, PIXEL(U8, 2, STRAIGHT, 128, 51),
               PIXEL(F32, 2, PREMULTIPLIED, grey * 0.2, 0.2), 0);
    check_with(*state, encode, PIXEL(F32, 4, PREMULTIPLIED, 0.1, 0.2, 0, 0.2),
               PIXEL(U8, 4, STRAIGHT, 188, 255, 0, 51), 0);
    check_with(*state, encode, PIXEL(F32, 4, PREMULTIPLIED, 0), PIXEL(U8, 4, STRAIGHT, 0), 0);
}

static int losses_with_one_value(fragma_context *context, struct shape shape, size_t index,
                                 float value)
{
    float *values = calloc(1, shape_bytes(shape));
    assert_non_null(values);
    values[index] = value;
    fragma_array *array = make_array(context, shape, values), *result;
    fragma_convert_report report = {.size = sizeof report};
    assert_ok(
        fragma_convert(array, FRAGMA_DESC(convert, .type = FRAGMA_U8, .report = &report), &result));
    free(values);
    fragma_array_destroy(array);
    fragma_array_destroy(result);
    return losses(&report);
}

static void the_report_finds_one_value_anywhere(void **state)
{
    const struct shape large = {601, 499, 1, FRAGMA_F32}, thin = {3, 700, 1, FRAGMA_F32};
    assert_int_equal(losses_with_one_value(*state, large, 601 * 499 - 1, 2), CLIPPED);
    assert_int_equal(losses_with_one_value(*state, thin, 1000, 1), 0);
    fragma_context *small = open_context(FRAGMA_DESC(context, .max_texture = 16));
    assert_int_equal(losses_with_one_value(small, thin, 1000, NAN), NAN_LOST);
    close_context(small);
}

static void bad_requests_are_refused(void **state)
{
    fragma_array *array = make_array(*state, (struct shape){4, 4, 1, FRAGMA_U8}, NULL), *result;
    assert_fails(fragma_convert(array, FRAGMA_DESC(convert, .type = FRAGMA_F64), &result),
                 FRAGMA_ERROR_ARGUMENT, "f64");
    assert_fails(fragma_convert(array, FRAGMA_DESC(convert, .channels = 5), &result),
                 FRAGMA_ERROR_ARGUMENT, "channels");
    assert_fails(fragma_convert(array, FRAGMA_DESC(convert, .curve = 3), &result),
                 FRAGMA_ERROR_ARGUMENT, "fragma_curve");
    assert_null(result);
    fragma_array_destroy(array);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unit_types_scale_round_and_clamp),
        cmocka_unit_test(other_integers_keep_their_value),
        cmocka_unit_test(wide_integers_keep_their_value),
        cmocka_unit_test(halves_round_to_nearest_and_stay_finite),
        cmocka_unit_test(channels_change_as_pictures_do),
        cmocka_unit_test(curves_apply_to_straight_colour_only),
        cmocka_unit_test(the_report_finds_one_value_anywhere),
        cmocka_unit_test(bad_requests_are_refused),
    };
    return cmocka_run_group_tests(tests, setup_context, teardown_context);
}
