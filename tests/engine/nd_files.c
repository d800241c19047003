/* .npy files of any shape, into arrays and back. */
#include "support/scratch.h"

#include "base/dims.h"

#include <fragma/io.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_BYTES = 128 };

/* Big-endian u32 values that count up in C order. */
static void write_counting_file(const struct dims *dims, bool fortran)
{
    const size_t count = (size_t)dims_count(dims);
    uint8_t *file = calloc(HEADER_BYTES + 4 * count, 1);
    assert_non_null(file);
    memcpy(file, "\x93NUMPY\1\0\x76", 10);
    const int length =
        snprintf((char *)file + 10, 118, "{'descr': '>u4', 'fortran_order': %s, 'shape': %s}",
                 fortran ? "True" : "False", dims_name(dims).text);
    memset(file + 10 + length, ' ', (size_t)(118 - length));
    for (size_t index = 0; index < count; index++) {
        int64_t place = 0, rest = (int64_t)index;
        for (int axis = dims->rank - 1; axis >= 0; rest /= dims->sides[axis--])
            place += rest % dims->sides[axis] * dims_product(dims, 0, axis);
        for (size_t byte = 0; byte < 4; byte++)
            file[HEADER_BYTES + 4 * (fortran ? (size_t)place : index) + byte] =
                (uint8_t)(index >> (24 - 8 * byte));
    }
    write_file("in.npy", file, HEADER_BYTES + 4 * count);
    free(file);
}

static fragma_array *load_counting(fragma_context *context, const char *path,
                                   const struct dims *dims, uint64_t max_memory)
{
    fragma_array *array = NULL;
    fragma_array_info info = {.size = sizeof info};
    assert_ok(fragma_load(context, path, FRAGMA_DESC(load, .max_memory = max_memory, .as_numpy = 1),
                          &array));
    assert_ok(fragma_array_get_info(array, &info));
    assert_int_equal(info.rank, dims->rank);
    assert_memory_equal(info.shape, dims->sides, sizeof info.shape);
    uint32_t *values = malloc(info.bytes + 1);
    assert_ok(fragma_array_read(array, NULL, values));
    for (int64_t i = 0; i < dims_count(dims); i++)
        if (values[i] != i)
            fail_msg("%s: element %d is %u", dims_name(dims).text, (int)i, values[i]);
    free(values);
    return array;
}

static void every_shape_loads_in_both_orders_and_saves(void **state)
{
    const struct dims shapes[] = {{0},
                                  {1, {7}},
                                  {1, {0}},
                                  {3, {4, 0, 2}},
                                  {3, {5, 19, 1}},
                                  {3, {37, 3, 41}},
                                  {4, {2, 30, 25, 3}},
                                  {8, {2, 3, 1, 2, 5, 2, 3, 2}}};
    for (const struct dims *dims = shapes; dims < shapes + COUNT_OF(shapes); dims++)
        for (int variant = 0; variant < 4; variant++) {
            write_counting_file(dims, variant & 1);
            fragma_array *array = load_counting(*state, "in.npy", dims, variant & 2 ? 2048 : 0);
            assert_ok(fragma_save(array, "out.npy", NULL));
            fragma_array_destroy(array);
            fragma_array_destroy(load_counting(*state, "out.npy", dims, 0));
        }
}

static void a_large_volume_is_saved_in_bands(void **state)
{
    const struct dims dims = {3, {131, 127, 129}};
    write_counting_file(&dims, true);
    fragma_array *array = load_counting(*state, "in.npy", &dims, 1 << 20);
    assert_ok(fragma_save(array, "out.npy", NULL));
    fragma_array_destroy(array);
    fragma_array_destroy(load_counting(*state, "out.npy", &dims, 0));
}

static void a_volume_is_no_picture(void **state)
{
    const struct dims dims = {3, {2, 3, 5}};
    write_counting_file(&dims, false);
    fragma_array *array = NULL;
    assert_fails(fragma_load(*state, "in.npy", NULL, &array), FRAGMA_ERROR_FORMAT, "(2, 3, 5)");
    array = load_counting(*state, "in.npy", &dims, 0);
    assert_fails(fragma_save(array, "out.png", NULL), FRAGMA_ERROR_ARGUMENT, "(2, 3, 5)");
    fragma_array_destroy(array);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(every_shape_loads_in_both_orders_and_saves),
        scratch_test(a_large_volume_is_saved_in_bands),
        scratch_test(a_volume_is_no_picture),
    };
    return cmocka_run_group_tests(tests, setup_context, teardown_context);
}
