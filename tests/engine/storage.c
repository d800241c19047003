/* Arrays on the caller's own memory and streams. */
#include "support/kernels.h"

#include <string.h>

static fragma_array *borrow(fragma_context *context, float *data, int width, int height,
                            size_t stride)
{
    fragma_array *array;
    assert_ok(
        fragma_array_create(context,
                            FRAGMA_DESC(array, width, height, .storage = FRAGMA_STORAGE_BORROW,
                                        .data = data, .stride = stride * sizeof *data),
                            &array));
    return array;
}

static fragma_status copy(fragma_job *job, fragma_array *from, fragma_array *to)
{
    return fragma_convert(from, FRAGMA_DESC(convert, .job = job, .into = to), NULL);
}

static void an_output_is_refused_just_where_it_shares_bytes_with_an_input(void **state)
{
    enum { WIDTH = 2, HEIGHT = 3, FROM = 14, FROM_STRIDE = 5 };
    for (size_t stride = WIDTH; stride <= 6; stride++)
        for (size_t start = 0; start < 28; start++) {
            float memory[48] = {0};
            bool shares = false;
            for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++)
                memory[FROM + i / WIDTH * FROM_STRIDE + i % WIDTH] = (float)i + 1;
            for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++)
                shares |= memory[start + i / WIDTH * stride + i % WIDTH] != 0;
            fragma_array *from = borrow(*state, memory + FROM, WIDTH, HEIGHT, FROM_STRIDE);
            fragma_array *to = borrow(*state, memory + start, WIDTH, HEIGHT, stride);
            if (shares) {
                assert_fails(copy(NULL, from, to), FRAGMA_ERROR_ARGUMENT, "shares its memory");
            } else {
                assert_ok(copy(NULL, from, to));
                assert_array_holds(to, (float[]){1, 2, 3, 4, 5, 6});
            }
            fragma_array_destroy(from);
            fragma_array_destroy(to);
        }
}

static void a_job_sees_a_write_through_the_same_array_and_refuses_another(void **state)
{
    float memory[] = {1, 2}, fresh[] = {3, 4}, before[2], after[2];
    fragma_array *array = borrow(*state, memory, 2, 1, 0), *alias = borrow(*state, memory, 2, 1, 0);
    fragma_array *source = borrow(*state, fresh, 2, 1, 0);
    fragma_job *job;
    assert_ok(fragma_job_create(*state, &job));
    assert_ok(copy(job, array, borrow(*state, before, 2, 1, 0)));
    assert_fails(copy(job, source, alias), FRAGMA_ERROR_ARGUMENT, "shares its memory");
    assert_fails(copy(NULL, source, alias), FRAGMA_ERROR_NOT_READY, "in use");
    assert_fails(copy(NULL, source, array), FRAGMA_ERROR_NOT_READY, "in use");
    assert_fails(fragma_array_write(array, NULL, fresh), FRAGMA_ERROR_NOT_READY, "in use");
    assert_ok(copy(job, source, array));
    assert_ok(copy(job, array, borrow(*state, after, 2, 1, 0)));
    assert_ok(fragma_job_wait(job));
    assert_memory_equal(before, ((float[]){1, 2}), sizeof before);
    assert_memory_equal(after, fresh, sizeof after);
    assert_ok(copy(NULL, source, alias));
}

struct stream {
    float values[2];
    bool broken;
    int releases;
};

static fragma_status read_stream(void *user, uint64_t offset, size_t size, void *to)
{
    const struct stream *stream = user;
    if (stream->broken)
        return fragma_fail(FRAGMA_ERROR_FILE, "the tape has snapped");
    memcpy(to, (const char *)stream->values + offset, size);
    return FRAGMA_OK;
}

static void count_release(void *user)
{
    ((struct stream *)user)->releases++;
}

static fragma_array *open_stream(fragma_context *context, fragma_storage storage,
                                 struct stream *stream)
{
    fragma_array *array;
    assert_ok(fragma_array_create(context,
                                  FRAGMA_DESC(array, 2, .storage = storage, .data = stream->values,
                                              .read = read_stream, .release = count_release,
                                              .user = stream),
                                  &array));
    return array;
}

static void storage_is_released_once_and_only_after_its_last_job(void **state)
{
    for (fragma_storage storage = 0; storage <= FRAGMA_STORAGE_STREAM; storage++) {
        struct stream stream = {.values = {1, 2}};
        fragma_array *array = open_stream(*state, storage, &stream);
        fragma_stats stats = {.size = sizeof stats};
        fragma_job *job;
        assert_ok(fragma_job_create(*state, &job));
        assert_ok(fragma_reduce(
            array, FRAGMA_DESC(reduce, .job = job, .statistics = FRAGMA_STAT_SUM), &stats));
        fragma_array_destroy(array);
        assert_int_equal(stream.releases, 0);
        assert_ok(fragma_job_wait(job));
        assert_near(stats.sum[0], 3, 0);
        assert_int_equal(stream.releases, storage != FRAGMA_STORAGE_COPY);
        fragma_job_destroy(job);
        assert_int_equal(stream.releases, storage != FRAGMA_STORAGE_COPY);
    }
}

static void a_streams_failure_is_the_calls_own(void **state)
{
    struct stream stream = {{1, 2}, .broken = true};
    fragma_array *array = open_stream(*state, FRAGMA_STORAGE_STREAM, &stream);
    fragma_array *target = make_array(*state, (struct shape){2, 1, 1, FRAGMA_F32}, (float[]){7, 8});
    assert_fails(copy(NULL, array, target), FRAGMA_ERROR_FILE, "snapped");
    assert_array_holds(target, (float[]){7, 8});
    assert_fails(copy(NULL, target, array), FRAGMA_ERROR_ARGUMENT, "no write callback");
    stream.broken = false;
    assert_ok(copy(NULL, array, target));
    assert_array_holds(target, stream.values);
    fragma_array_destroy(array);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_output_is_refused_just_where_it_shares_bytes_with_an_input),
        cmocka_unit_test(a_job_sees_a_write_through_the_same_array_and_refuses_another),
        cmocka_unit_test(storage_is_released_once_and_only_after_its_last_job),
        cmocka_unit_test(a_streams_failure_is_the_calls_own),
    };
    return cmocka_run_group_tests(tests, setup_context, teardown_context);
}
