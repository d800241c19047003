/* Folds with the user's own functions. */
#include "support/samples.h"

#include <stdlib.h>

/* A polynomial hash: associative, and changed by any value that is lost, repeated or moved. */
static const char hash_source[] =
    "uvec2 map(uint value, ivec2 position)\n"
    "{ return uvec2(value + uint(position.x * 7 + position.y), BASE); }\n"
    "uvec2 combine(uvec2 a, uvec2 b) { return uvec2(a.x * b.y + b.x, a.y * b.y); }\n";

static void check_hashes(fragma_context *context, struct shape shape, const uint32_t *values,
                         fragma_collapse axis)
{
    fragma_array *array = make_array(context, shape, values), *result;
    assert_ok(fragma_fold(array,
                          FRAGMA_DESC(fold, .source = hash_source, .axis = axis, .channels = 2,
                                      .defines = (const char *[]){"BASE=31u", NULL}),
                          &result));
    const int count = axis == FRAGMA_COLLAPSE_X ? shape.height : axis ? shape.width : 1;
    uint32_t *got = read_bytes(result), *wanted = calloc((size_t)count, sizeof *wanted);
    assert_non_null(wanted);
    for (int y = 0; y < shape.height; y++) {
        for (int x = 0; x < shape.width; x++) {
            uint32_t *hash = &wanted[axis == FRAGMA_COLLAPSE_X ? y : axis ? x : 0];
            *hash = *hash * 31 + values[y * shape.width + x] + (uint32_t)(x * 7 + y);
        }
    }
    for (int i = 0; i < count; i++)
        assert_int_equal(got[i * 2], wanted[i]);
    free(got);
    free(wanted);
    fragma_array_destroy(result);
    fragma_array_destroy(array);
}

static void elements_combine_in_row_order(void **state)
{
    fragma_context *small = open_context(FRAGMA_DESC(context, .max_texture = 16));
    static uint32_t values[1200 * 5];
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = (uint32_t)random_bits(&seed);
    const int sizes[][2] = {{1, 1}, {1200, 5}, {3, 1100}, {33, 70}};
    for (size_t i = 0; i < COUNT_OF(sizes) * 3; i++) {
        const struct shape shape = {sizes[i / 3][0], sizes[i / 3][1], 1, FRAGMA_U32};
        check_hashes(*state, shape, values, (fragma_collapse)(i % 3));
        if (i / 3 == 3)
            check_hashes(small, shape, values, (fragma_collapse)(i % 3));
    }
    close_context(small);
}

/* Where passes store in place, their first level reads whole cells. */
static void large_arrays_keep_row_order(void **state)
{
    if (!stores_in_place(*state))
        return;
    static uint32_t values[4999 * 53];
    uint64_t seed = 2;
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = (uint32_t)random_bits(&seed);
    check_hashes(*state, (struct shape){4999, 53, 1, FRAGMA_U32}, values, FRAGMA_COLLAPSE_ALL);
    check_hashes(*state, (struct shape){4993, 53, 1, FRAGMA_U32}, values, FRAGMA_COLLAPSE_X);
}

static void large_pictures_give_their_levels(void **state)
{
    if (!stores_in_place(*state))
        return;
    /* The second has loops that a fragment could not repeat for a long run of pixels. */
    static const char *const sources[] = {
        "ivec3 map(vec3 rgb, ivec2 p) { return ivec3(round(rgb * 255.0)) * (p.x % 5); }\n"
        "ivec3 combine(ivec3 a, ivec3 b) { return a + b; }\n",
        "ivec3 map(vec3 rgb, ivec2 p) { int n = 0; while (n < (p.y == 7 ? 900 : 0)) n++;\n"
        "    return ivec3(round(rgb * 255.0)) * ((p.x + n) % 5); }\n"
        "ivec3 combine(ivec3 a, ivec3 b) { return a + b; }\n"};
    static uint8_t pixels[401][667][3];
    int32_t wanted[3] = {0};
    uint64_t seed = 3;
    for (size_t i = 0; i < sizeof pixels; i++) {
        ((uint8_t *)pixels)[i] = (uint8_t)random_bits(&seed);
        wanted[i % 3] += ((uint8_t *)pixels)[i] * (int)(i / 3 % 667 % 5);
    }
    fragma_array *array = make_array(*state, (struct shape){667, 401, 3, FRAGMA_U8}, pixels), *sum;
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        int32_t got[3];
        assert_ok(
            fragma_fold(array, FRAGMA_DESC(fold, .source = sources[i], .type = FRAGMA_I32), &sum));
        assert_ok(fragma_array_read(sum, NULL, got));
        assert_memory_equal(got, wanted, sizeof got);
    }
}

static void terms_may_have_another_type(void **state)
{
    const char *source = "int map(vec3 rgb, ivec2 position) { return int(rgb.g > 0.5); }\n"
                         "int combine(int a, int b) { return a + b; }\n";
    uint8_t pixels[100][3] = {[3] = {0, 200, 0}, [50] = {200, 100, 0}, [99] = {0, 128, 0}};
    fragma_array *array = make_array(*state, (struct shape){50, 2, 3, FRAGMA_U8}, pixels);
    fragma_array *count = make_array(*state, (struct shape){1, 1, 1, FRAGMA_I32}, NULL);
    int32_t green;
    assert_ok(fragma_fold(array, FRAGMA_DESC(fold, .source = source, .into = count), NULL));
    assert_ok(fragma_array_read(count, NULL, &green));
    assert_int_equal(green, 2);
}

static void mistakes_are_named(void **state)
{
    fragma_array *array = make_array(*state, (struct shape){5, 2, 1, FRAGMA_F32}, NULL), *result;
    const char *typo = "float map(float value, ivec2 position) { return value; }\n"
                       "float combine(float a, float b) { return c; }\n";
    const char *half = "float map(float value, ivec2 position) { return value; }\n";
    assert_fails(fragma_fold(array, FRAGMA_DESC(fold, .path = "my.glsl", .source = typo), &result),
                 FRAGMA_ERROR_SHADER, "my.glsl:2:");
    assert_fails(fragma_fold(array, FRAGMA_DESC(fold, .source = half), &result),
                 FRAGMA_ERROR_SHADER, "float combine(float a, float b)");
    assert_fails(fragma_fold(array, FRAGMA_DESC(fold, .source = half, .type = FRAGMA_U8), &result),
                 FRAGMA_ERROR_ARGUMENT, "not u8");
    assert_fails(fragma_fold(array, NULL, &result), FRAGMA_ERROR_ARGUMENT, "path or a source");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(elements_combine_in_row_order),
                                       cmocka_unit_test(large_arrays_keep_row_order),
                                       cmocka_unit_test(large_pictures_give_their_levels),
                                       cmocka_unit_test(terms_may_have_another_type),
                                       cmocka_unit_test(mistakes_are_named)};
    return cmocka_run_group_tests(tests, setup_context, teardown_context);
}
