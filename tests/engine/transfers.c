/* Bytes that go to the device come back the same, by every road. */
#include "support/kernels.h"

#include "engine/op.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const fragma_type narrow_types[] = {FRAGMA_U8,  FRAGMA_U16, FRAGMA_F16, FRAGMA_F32,
                                           FRAGMA_I32, FRAGMA_U32, FRAGMA_I8,  FRAGMA_I16};

static fragma_array *copy_by_kernel(fragma_array *array)
{
    fragma_kernel *kernel = make_copy_kernel(fragma_array_context(array), array_shape(array));
    fragma_array *copy;
    assert_ok(fragma_run(kernel, FRAGMA_DESC(run, .inputs = INPUTS({"a", array})), &copy));
    fragma_kernel_destroy(kernel);
    return copy;
}

/* The copy is left on the device as words, in blocks of this size. */
static fragma_array *copy_by_words(fragma_array *array, int across, int down)
{
    static const char text[] =
        "uniform usampler2D a; out uvec4 o[X * Y];\n"
        "void main() { for (int i = 0; i < X * Y; i++)\n"
        "    o[i] = fg_at(a, fg_pos() * ivec2(X, Y) + ivec2(i % X, i / X)); }\n";
    const char *defines[] = {across == 1 ? "X=1" : "X=2", down == 1 ? "Y=1" : "Y=2", NULL};
    fragma_array *copy;
    struct op op;
    assert_ok(op_begin(&op, fragma_array_context(array), NULL));
    struct store *from = op_input(&op, array);
    struct store *to = op_result(&op, array_shape(array), FRAGMA_ALPHA_NONE, NULL, &copy);
    op_pass(&op, &(struct pass_desc){
                     .shader = op_user_shader(
                         &op, &(struct source_desc){.text = text, .defines = defines}),
                     .inputs = {{"a", from, LAYOUT_PACKED, footprint_blocks(across, down)}},
                     .outputs = {{to, LAYOUT_PACKED, across, down}}});
    assert_ok(op_end(&op));
    return copy;
}

static void five_by_five_bytes_come_back_identical(void **state)
{
    uint8_t bytes[25];
    for (uint8_t i = 0; i < 25; i++)
        bytes[i] = i;
    assert_array_holds(
        copy_by_kernel(make_array(*state, (struct shape){5, 5, 1, FRAGMA_U8}, bytes)), bytes);
}

static void rows_keep_their_order_through_a_complete_shader(void **state)
{
    const uint8_t rows[] = {0, 255};
    fragma_kernel *kernel = make_kernel(
        *state,
        "#version 330\nuniform sampler2D a; out vec2 o;\n"
        "void main() { o = vec2(texelFetch(a, ivec2(gl_FragCoord.xy), 0).x, gl_FragCoord.y); }");
    fragma_array *result, *input = make_array(*state, (struct shape){1, 2, 1, FRAGMA_U8}, rows);
    assert_ok(fragma_run(kernel, FRAGMA_DESC(run, .inputs = INPUTS({NULL, input})), &result));
    assert_array_holds(result, (float[]){0, 0.5F, 1, 1.5F});
}

static void every_type_survives_both_layouts_and_their_conversions(void **state)
{
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(narrow_types) + 2; i++) {
        const struct shape shape = {random_between(&seed, 17, 60), random_between(&seed, 4, 9),
                                    i < 2 ? 3 : (int)i % 4 + 1,
                                    narrow_types[i % COUNT_OF(narrow_types)]};
        void *data = random_data(&seed, shape);
        fragma_array *pixels = copy_by_kernel(make_array(*state, shape, data));
        assert_array_holds(pixels, data);
        fragma_array *words = copy_by_words(pixels, 1, 1);
        assert_array_holds(words, data);
        assert_array_holds(copy_by_kernel(words), data);
        free(data);
    }
}

static void check_random_rectangle(uint64_t *seed, fragma_array *array, const uint8_t *data,
                                   bool stepped)
{
    const struct shape shape = array_shape(array);
    const int x = random_between(seed, 0, shape.width - 1),
              y = random_between(seed, 0, shape.height - 1);
    const int width = random_between(seed, 1, shape.width - x),
              height = random_between(seed, 1, shape.height - y);
    const size_t pixel = shape_pixel_bytes(shape), row = (size_t)width * pixel;
    const size_t stride =
        row + (size_t)random_between(seed, 0, 2) * (size_t)random_between(seed, 1, 16);
    uint8_t *got = malloc(stride * (size_t)height);
    assert_non_null(got);
    memset(got, 0xA5, stride * (size_t)height);
    fragma_job *job = NULL;
    if (stepped)
        assert_ok(fragma_job_create(fragma_array_context(array), &job));
    assert_ok(
        fragma_array_read(array, FRAGMA_DESC(transfer, job, x, y, width, height, stride), got));
    for (int done = !stepped; !done;)
        assert_ok(fragma_job_step(job, 0, &done));
    fragma_job_destroy(job);
    for (size_t line = 0; line < (size_t)height; line++) {
        assert_memory_equal(got + line * stride,
                            data + ((line + (size_t)y) * (size_t)shape.width + (size_t)x) * pixel,
                            row);
        for (size_t i = row; i < stride; i++)
            assert_int_equal(got[line * stride + i], 0xA5);
    }
    free(got);
}

static void rectangles_are_read_from_every_form_with_any_stride(void **state)
{
    (void)state;
    fragma_context *context = open_context(FRAGMA_DESC(context, .max_texture = 64));
    uint64_t seed = 2;
    for (int round = 0; round < 60; round++) {
        const bool thin = round % 3 == 0; /* So folded. */
        const struct shape shape = {random_between(&seed, 1, thin ? 1200 : 64),
                                    random_between(&seed, 1, thin ? 3 : 40), round % 2 ? 3 : 4,
                                    round % 4 < 2 ? FRAGMA_U8 : FRAGMA_F32};
        uint8_t *data = random_data(&seed, shape);
        fragma_array *host = make_array(context, shape, data);
        fragma_array *arrays[] = {host, copy_by_kernel(host),
                                  copy_by_words(host, round % 5 < 3 ? 1 : 2, 2)};
        for (size_t i = 0; i < COUNT_OF(arrays); i++) {
            assert_array_holds(arrays[i], data);
            for (int stepped = 0; stepped < 4; stepped++)
                check_random_rectangle(&seed, arrays[i], data, stepped % 2);
            fragma_array_destroy(arrays[i]);
        }
        free(data);
    }
    close_context(context);
}

static void a_written_rectangle_changes_only_itself_and_no_pending_job(void **state)
{
    const struct shape shape = {4, 3, 1, FRAGMA_I32};
    const int32_t before[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12},
                  patch[] = {-1, -2, 99, -3, -4};
    fragma_array *array = copy_by_kernel(make_array(*state, shape, before)), *pending;
    fragma_job *job;
    assert_ok(fragma_job_create(*state, &job));
    assert_ok(fragma_run(make_copy_kernel(*state, shape),
                         FRAGMA_DESC(run, .job = job, .inputs = INPUTS({"a", array})), &pending));
    assert_ok(
        fragma_array_write(array, FRAGMA_DESC(transfer, .x = 2, .y = 1, .stride = 12), patch));
    assert_ok(fragma_array_write(array, FRAGMA_DESC(transfer, .width = 1, .height = 1), patch));
    assert_ok(fragma_job_wait(job));
    assert_array_holds(pending, before);
    assert_array_holds(copy_by_kernel(array),
                       (int32_t[]){-1, 2, 3, 4, 5, 6, -1, -2, 9, 10, -3, -4});
}

static void borrowed_memory_is_read_afresh_and_written_in_place(void **state)
{
    const struct shape shape = {2, 2, 1, FRAGMA_F32};
    float in[] = {1, 2, 0, 3, 4}, out[] = {0, 0, -7, 0, 0};
    fragma_array *from, *to;
    assert_ok(fragma_array_create(
        *state,
        FRAGMA_DESC(array, 2, 2, .storage = FRAGMA_STORAGE_BORROW, .data = in, .stride = 12),
        &from));
    assert_ok(fragma_array_create(
        *state,
        FRAGMA_DESC(array, 2, 2, .storage = FRAGMA_STORAGE_BORROW, .data = out, .stride = 12),
        &to));
    fragma_kernel *kernel = make_copy_kernel(*state, shape);
    for (int round = 0; round < 2; round++) {
        in[4] = (float)round;
        assert_ok(
            fragma_run(kernel, FRAGMA_DESC(run, .into = to, .inputs = INPUTS({"a", from})), NULL));
        assert_memory_equal(out, ((float[]){1, 2, -7, 3, (float)round}), sizeof out);
    }
    assert_fails(
        fragma_run(kernel, FRAGMA_DESC(run, .into = from, .inputs = INPUTS({"a", from})), NULL),
        FRAGMA_ERROR_ARGUMENT, "cannot also be the output");
    fragma_array_destroy(from);
    fragma_array_destroy(to);
}

static void wide_values_reach_a_kernel_rounded_to_nearest(void **state)
{
    const double reals[] = {0.1,    -1e300, 1 + 0x1p-24, 1 + 0x3p-24, 1 + 0x1.00001p-24,
                            1e-300, 3e38,   0,           -7};
    float wanted[COUNT_OF(reals)];
    for (size_t i = 0; i < COUNT_OF(reals); i++)
        wanted[i] = fabs(reals[i]) > 1e39 ? -INFINITY : (float)reals[i];
    assert_array_holds(
        copy_by_kernel(make_array(*state, (struct shape){3, 1, 3, FRAGMA_F64}, reals)), wanted);
    const int64_t whole[] = {-1, INT64_MIN, INT64_C(5) << 40, -(INT64_C(1) << 32)};
    assert_array_holds(
        copy_by_kernel(make_array(*state, (struct shape){4, 1, 1, FRAGMA_I64}, whole)),
        (float[]){-1, -0x1p63F, 0x5p40F, -0x1p32F});
}

static void bad_arrays_and_rectangles_are_refused_with_their_values(void **state)
{
    fragma_array *array;
    float values[6] = {0};
    assert_fails(fragma_array_create(*state, FRAGMA_DESC(array, 0, 3), &array),
                 FRAGMA_ERROR_ARGUMENT, "0x3");
    assert_null(array);
    assert_fails(fragma_array_create(*state, FRAGMA_DESC(array, 1, 1, 5), &array),
                 FRAGMA_ERROR_ARGUMENT, "not 5");
    assert_fails(
        fragma_array_create(*state, FRAGMA_DESC(array, 3, 2, .data = values, .stride = 8), &array),
        FRAGMA_ERROR_ARGUMENT, "stride of 8");
    assert_ok(fragma_array_create(*state, FRAGMA_DESC(array, 3, 2), &array));
    assert_array_holds(copy_by_kernel(array), values);
    assert_fails(fragma_array_read(array, FRAGMA_DESC(transfer, .x = 2, .width = 2), values),
                 FRAGMA_ERROR_ARGUMENT, "at (2, 0) is not inside 3x2");
    assert_fails(fragma_array_write(array, NULL, NULL), FRAGMA_ERROR_ARGUMENT, "NULL");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(five_by_five_bytes_come_back_identical),
        cmocka_unit_test(rows_keep_their_order_through_a_complete_shader),
        cmocka_unit_test(every_type_survives_both_layouts_and_their_conversions),
        cmocka_unit_test(rectangles_are_read_from_every_form_with_any_stride),
        cmocka_unit_test(a_written_rectangle_changes_only_itself_and_no_pending_job),
        cmocka_unit_test(borrowed_memory_is_read_afresh_and_written_in_place),
        cmocka_unit_test(wide_values_reach_a_kernel_rounded_to_nearest),
        cmocka_unit_test(bad_arrays_and_rectangles_are_refused_with_their_values),
    };
    return cmocka_run_group_tests(tests, setup_context, teardown_context);
}
