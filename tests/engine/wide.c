/* The types that C calls give for 64-bit input. tests/cli/test_numbers.py has the arithmetic. */
#include "support/testing.h"

#include <math.h>
#include <stdlib.h>

static const int64_t ODD = (INT64_C(1) << 60) + 1;

static void assert_holds(fragma_array *array, fragma_type type, const void *wanted)
{
    fragma_array_info info = {.size = sizeof info};
    assert_ok(fragma_array_get_info(array, &info));
    assert_int_equal(info.type, type);
    void *got = read_bytes(array);
    assert_memory_equal(got, wanted, info.bytes);
    free(got);
}

static void a_window_is_wide_on_request(void **state)
{
    fragma_array *result, *input = make_array(*state, (struct shape){1, 1, 1, FRAGMA_I64}, &ODD);
    fragma_window_desc desc = {sizeof desc, .op = FRAGMA_WINDOW_MIN, .width = 3, .height = 1};
    assert_ok(fragma_window(input, &desc, &result));
    assert_holds(result, FRAGMA_F32, &(float){0x1p60F});
    desc.type = FRAGMA_I64;
    assert_ok(fragma_window(input, &desc, &result));
    assert_holds(result, FRAGMA_I64, &ODD);
    desc.op = FRAGMA_WINDOW_MEAN;
    assert_fails(fragma_window(input, &desc, &result), FRAGMA_ERROR_ARGUMENT, "f64, not i64");
}

static void a_scan_is_wide_on_request(void **state)
{
    fragma_array *result,
        *input = make_array(*state, (struct shape){2, 1, 1, FRAGMA_F64}, (double[]){1, 0x1p-40});
    assert_ok(fragma_scan(input, NULL, &result));
    assert_holds(result, FRAGMA_F32, (float[]){1, 1});
    assert_ok(fragma_scan(input, FRAGMA_DESC(scan, .type = FRAGMA_F64), &result));
    assert_holds(result, FRAGMA_F64, (double[]){1, 1 + 0x1p-40});
}

static void a_resize_is_wide_on_request(void **state)
{
    fragma_array *result, *input = make_array(*state, (struct shape){1, 1, 1, FRAGMA_I64}, &ODD);
    fragma_resize_desc desc = {sizeof desc, .width = 2, .height = 1,
                               .filter = FRAGMA_FILTER_NEAREST};
    assert_ok(fragma_resize(input, &desc, &result));
    assert_holds(result, FRAGMA_F32, (float[]){0x1p60F, 0x1p60F});
    desc.into = make_array(*state, (struct shape){2, 1, 1, FRAGMA_I64}, NULL);
    assert_ok(fragma_resize(input, &desc, NULL));
    assert_holds(desc.into, FRAGMA_I64, (int64_t[]){ODD, ODD});
}

static void doubles_are_converted_with_one_rounding(void **state)
{
    const double values[] = {16777217, -16777217.5, 2.5,   0.49999999999999994,
                             3e9,      -INFINITY,   1e-41, NAN};
    const int32_t integers[] = {16777217, -16777217, 3, 0, INT32_MAX, INT32_MIN, 0, 0};
    float floats[COUNT_OF(values)];
    for (size_t i = 0; i < COUNT_OF(values); i++)
        floats[i] = (float)values[i];
    fragma_array *result, *input = make_array(*state, (struct shape){8, 1, 1, FRAGMA_F64}, values);
    fragma_convert_report report = {.size = sizeof report};
    assert_ok(fragma_convert(input, FRAGMA_DESC(convert, .type = FRAGMA_I32, .report = &report),
                             &result));
    assert_holds(result, FRAGMA_I32, integers);
    assert_true(report.clipped && report.nan_lost);
    assert_ok(fragma_convert(input, NULL, &result));
    assert_holds(result, FRAGMA_F32, floats);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_window_is_wide_on_request),
        cmocka_unit_test(a_scan_is_wide_on_request),
        cmocka_unit_test(a_resize_is_wide_on_request),
        cmocka_unit_test(doubles_are_converted_with_one_rounding),
    };
    return cmocka_run_group_tests(tests, setup_context, teardown_context);
}
