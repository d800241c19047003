/* Files into arrays, and arrays into files. */
#include "support/scratch.h"

#include <fragma/io.h>

#include <stdlib.h>
#include <string.h>

/* Just over the size from which a .npy is written in bands. */
static const struct shape large = {1031, 2039, 1, FRAGMA_U32};

static uint32_t *count_up(struct shape shape)
{
    uint32_t *values = malloc(shape_bytes(shape));
    assert_non_null(values);
    for (uint32_t i = 0; i < shape_bytes(shape) / sizeof *values; i++)
        values[i] = i;
    return values;
}

static void assert_loads_as(fragma_context *context, const char *path, const void *wanted,
                            size_t size)
{
    fragma_array *array = NULL;
    fragma_array_info info = {.size = sizeof info};
    assert_ok(fragma_load(context, path, FRAGMA_DESC(load, .max_memory = 1 << 20), &array));
    assert_ok(fragma_array_get_info(array, &info));
    assert_int_equal(info.bytes, size);
    void *got = read_bytes(array);
    assert_int_equal(memcmp(got, wanted, size), 0);
    free(got);
    fragma_array_destroy(array);
}

static void a_picture_keeps_its_values_and_gains_alpha(void **state)
{
    const uint8_t values[] = {1, 2, 3, 4, 5, 6};
    fragma_array *array = make_array(*state, (struct shape){1, 3, 2, FRAGMA_U8}, values), *loaded;
    assert_ok(fragma_save(array, "a.png", NULL));
    assert_loads_as(*state, "a.png", values, sizeof values);

    fragma_metadata *metadata = NULL;
    fragma_array_info info = {.size = sizeof info};
    fragma_metadata_info about = {.size = sizeof about};
    assert_ok(fragma_load(*state, "a.png", FRAGMA_DESC(load, .metadata = &metadata), &loaded));
    assert_ok(fragma_array_get_info(loaded, &info));
    assert_ok(fragma_metadata_get_info(metadata, &about));
    assert_int_equal(info.alpha, FRAGMA_ALPHA_STRAIGHT);
    assert_int_equal(about.format, FRAGMA_FORMAT_PNG);
    assert_int_equal(about.content, FRAGMA_CONTENT_PICTURE);
    fragma_metadata_destroy(metadata);

    assert_fails(fragma_load(*state, "absent", FRAGMA_DESC(load, .metadata = &metadata), &loaded),
                 FRAGMA_ERROR_FILE, "absent: cannot read");
    assert_true(!loaded && !metadata);
}

static void a_large_npy_can_replace_the_file_that_it_streams_from(void **state)
{
    uint32_t *values = count_up(large);
    fragma_array *array = make_array(*state, large, values), *streamed = NULL;
    assert_ok(fragma_save(array, "a.npy", NULL));
    assert_ok(fragma_load(*state, "a.npy", FRAGMA_DESC(load, .max_memory = 1 << 20), &streamed));
    assert_ok(fragma_save(streamed, "a.npy", NULL));
    assert_loads_as(*state, "a.npy", values, shape_bytes(large));
    fragma_array_destroy(array);
    fragma_array_destroy(streamed);
    free(values);
}

/* Once the writer outlives its array, and once the array outlives the writer. */
static void results_go_straight_into_a_writer(void **state)
{
    const struct shape shapes[] = {{33, 5, 3, FRAGMA_U32}, large};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const struct shape shape = shapes[i];
        uint32_t *values = count_up(shape);
        fragma_writer *writer = NULL;
        fragma_array *into = NULL;
        assert_ok(fragma_writer_open("a.npy", NULL, &writer));
        assert_ok(fragma_writer_create_array(
            writer, *state,
            FRAGMA_DESC(array, .width = shape.width, .height = shape.height,
                        .channels = shape.channels, .type = shape.type),
            &into));
        assert_ok(fragma_array_write(into, NULL, values));
        assert_ok(fragma_writer_put(writer, into));
        assert_fails(fragma_writer_put(writer, into), FRAGMA_ERROR_ARGUMENT, "already");
        if (i == 0)
            fragma_array_destroy(into);
        assert_ok(fragma_writer_commit(writer));
        fragma_writer_destroy(writer);
        if (i == 1)
            assert_fails(fragma_array_write(into, NULL, values), FRAGMA_ERROR_ARGUMENT,
                         "destroyed");
        assert_loads_as(*state, "a.npy", values, shape_bytes(shape));
        free(values);
    }
}

static void a_writer_refuses_a_result_that_is_not_there_yet(void **state)
{
    fragma_array *array = make_array(*state, (struct shape){1, 1, 1, FRAGMA_U8}, "x"), *into = NULL;
    fragma_writer *writer = NULL;
    fragma_job *job = NULL;
    assert_ok(fragma_job_create(*state, &job));
    assert_ok(fragma_writer_open("a.png", NULL, &writer));
    assert_ok(fragma_writer_create_array(
        writer, *state, FRAGMA_DESC(array, .width = 1, .type = FRAGMA_U16), &into));
    assert_ok(fragma_convert(array, FRAGMA_DESC(convert, .job = job, .into = into), NULL));
    assert_fails(fragma_writer_put(writer, into), FRAGMA_ERROR_NOT_READY, "");
    assert_ok(fragma_job_wait(job));
    assert_ok(fragma_writer_put(writer, into));
    assert_ok(fragma_writer_commit(writer));
    fragma_writer_destroy(writer);
    fragma_job_destroy(job);
    assert_loads_as(*state, "a.png", "xx", 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_picture_keeps_its_values_and_gains_alpha),
        scratch_test(a_large_npy_can_replace_the_file_that_it_streams_from),
        scratch_test(results_go_straight_into_a_writer),
        scratch_test(a_writer_refuses_a_result_that_is_not_there_yet),
    };
    return cmocka_run_group_tests(tests, setup_context, teardown_context);
}
