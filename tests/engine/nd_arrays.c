/* Arrays with a shape as in NumPy. */
#include "support/testing.h"

#include <stdlib.h>

#define SHAPED(...)                                                                                \
    .shape = (const int64_t[]){__VA_ARGS__},                                                       \
    .rank = sizeof((const int64_t[]){__VA_ARGS__}) / sizeof(int64_t)

static fragma_array_info info_of(void **state, const fragma_array_desc *desc)
{
    fragma_array *array;
    fragma_array_info info = {.size = sizeof info};
    assert_ok(fragma_array_create(*state, desc, &array));
    assert_ok(fragma_array_get_info(array, &info));
    fragma_array_destroy(array);
    return info;
}

static void pictures_and_shapes_describe_each_other(void **state)
{
    fragma_array_info info = info_of(state, FRAGMA_DESC(array, .width = 5, .height = 3));
    assert_true(info.is_picture && info.rank == 2 && info.shape[0] == 3 && info.shape[1] == 5);
    info = info_of(state, FRAGMA_DESC(array, SHAPED(3, 5, 4), .type = FRAGMA_BOOL));
    assert_true(info.is_picture && info.width == 5 && info.height == 3 && info.channels == 4);
    assert_true(info.type == FRAGMA_BOOL && info.bytes == 60);
    info = info_of(state, FRAGMA_DESC(array, SHAPED(3, 5, 6)));
    assert_true(!info.is_picture && !info.width && info.rank == 3 && info.bytes == 360);
    info = info_of(state, FRAGMA_DESC(array, .shape = info.shape));
    assert_true(info.rank == 0 && info.width == 1 && info.bytes == 4);
    info = info_of(state, FRAGMA_DESC(array, SHAPED(3, 0), .storage = FRAGMA_STORAGE_BORROW));
    assert_true(!info.is_picture && info.bytes == 0);
    info = info_of(state, FRAGMA_DESC(array, SHAPED(INT64_C(3) << 32), .type = FRAGMA_U8));
    assert_true(!info.is_picture && info.bytes == UINT64_C(3) << 32);
}

static void values_move_in_c_order(void **state)
{
    int16_t given[2 * 3 * 5 * 67], got[COUNT_OF(given)];
    for (size_t i = 0; i < COUNT_OF(given); i++)
        given[i] = (int16_t)i;
    fragma_array *array, *result;
    assert_ok(fragma_array_create(
        *state, FRAGMA_DESC(array, SHAPED(2, 3, 5, 67), .type = FRAGMA_I16), &array));
    assert_ok(fragma_array_write(array, NULL, given));
    assert_ok(fragma_array_read(array, NULL, got));
    assert_memory_equal(got, given, sizeof given);
    assert_fails(fragma_array_read(array, FRAGMA_DESC(transfer, .x = 1), got),
                 FRAGMA_ERROR_ARGUMENT, "moves whole");
    assert_fails(fragma_scan(array, NULL, &result), FRAGMA_ERROR_ARGUMENT, "(2, 3, 5, 67)");
    fragma_array_destroy(array);
}

static void bad_shapes_are_named(void **state)
{
    fragma_array *array;
    assert_fails(fragma_array_create(*state, FRAGMA_DESC(array, SHAPED(2, -1)), &array),
                 FRAGMA_ERROR_ARGUMENT, "(2, -1)");
    assert_fails(
        fragma_array_create(*state, FRAGMA_DESC(array, SHAPED(1, 1, 1, 1, 1, 1, 1, 1, 1)), &array),
        FRAGMA_ERROR_ARGUMENT, "not 9");
    assert_fails(fragma_array_create(*state, FRAGMA_DESC(array, SHAPED(INT64_MAX, 4)), &array),
                 FRAGMA_ERROR_ARGUMENT, "too large");
    assert_fails(fragma_array_create(*state, FRAGMA_DESC(array, SHAPED(2), .width = 2), &array),
                 FRAGMA_ERROR_ARGUMENT, "either");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pictures_and_shapes_describe_each_other),
        cmocka_unit_test(values_move_in_c_order),
        cmocka_unit_test(bad_shapes_are_named),
    };
    return cmocka_run_group_tests(tests, setup_context, teardown_context);
}
