/* Pages, folds and tiles never change a result. */
#include "support/kernels.h"

#include "engine/context.h"

#include <stdlib.h>
#include <string.h>

static void check_stencil(fragma_context *context, uint64_t *seed, int width, int height,
                          fragma_border border, int steps)
{
    const struct shape shape = {width, height, 1, FRAGMA_U32};
    uint32_t *values = random_data(seed, shape);
    fragma_array *input = make_array(context, shape, values), *result;
    fragma_kernel *kernel = make_stencil(context, border);
    assert_ok(fragma_run(kernel,
                         FRAGMA_DESC(run, .inputs = INPUTS({"state", input}),
                                     .feedback = FEEDBACK({"state", NULL}), .steps = steps),
                         &result));
    stencil_reference(values, width, height, border, steps);
    assert_array_holds(result, values);
    fragma_kernel_destroy(kernel);
    fragma_array_destroy(input);
    fragma_array_destroy(result);
    free(values);
}

static void iterated_stencils_have_no_seams_under_any_border(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (int side = 16; side < 30; side += 7) {
        fragma_context *context =
            open_context(FRAGMA_DESC(context, .max_texture = side, .tile_ms = 0.001));
        for (int round = 0; round < 24; round++) {
            const int longer = random_between(&seed, 1, round % 3 ? 70 : 600);
            const int shorter = random_between(&seed, 1, round % 3 ? 70 : 3);
            check_stencil(context, &seed, round % 2 ? longer : shorter,
                          round % 2 ? shorter : longer, (fragma_border)random_between(&seed, 1, 4),
                          random_between(&seed, 1, 3));
        }
        assert_true(counters_of(context).pages > 100);
        close_context(context);
    }
}

static void a_bound_on_memory_holds_across_steps(void **state)
{
    (void)state;
    uint64_t seed = 4;
    fragma_context *context = open_context(FRAGMA_DESC(context, .max_memory = 64 << 10));
    check_stencil(context, &seed, 301, 203, FRAGMA_BORDER_WRAP, 3);
    check_stencil(context, &seed, 70001, 1, FRAGMA_BORDER_MIRROR, 2);
    assert_true(counters_of(context).pages > 8);
    assert_true(counters_of(context).peak_device_bytes <= 64 << 10);
    close_context(context);
}

static void results_that_outgrow_the_device_move_to_the_host(void **state)
{
    (void)state;
    const struct shape shape = {70, 70, 1, FRAGMA_F32};
    uint64_t seed = 5;
    fragma_context *context = open_context(FRAGMA_DESC(context, .max_memory = 64 << 10));
    fragma_kernel *kernel = make_copy_kernel(context, shape);
    void *data[8];
    fragma_array *results[COUNT_OF(data)];
    for (size_t i = 0; i < COUNT_OF(data); i++) {
        data[i] = random_data(&seed, shape);
        assert_ok(fragma_run(
            kernel, FRAGMA_DESC(run, .inputs = INPUTS({"a", make_array(context, shape, data[i])})),
            &results[i]));
    }
    for (size_t i = 0; i < COUNT_OF(data); i++) {
        assert_array_holds(results[i], data[i]);
        free(data[i]);
    }
    assert_int_equal(counters_of(context).pages, 0);
    assert_true(counters_of(context).peak_device_bytes <= 64 << 10);
    close_context(context);
}

struct file {
    uint8_t *bytes;
    size_t largest;
};

static fragma_status read_file(void *user, uint64_t offset, size_t size, void *to)
{
    struct file *file = user;
    file->largest = MAX(file->largest, size);
    memcpy(to, file->bytes + offset, size);
    return FRAGMA_OK;
}

static fragma_status write_file(void *user, uint64_t offset, size_t size, const void *from)
{
    struct file *file = user;
    if (!file->bytes)
        return fragma_fail(FRAGMA_ERROR_FILE, "the disk is full");
    file->largest = MAX(file->largest, size);
    memcpy(file->bytes + offset, from, size);
    return FRAGMA_OK;
}

static void a_chain_of_kernels_runs_from_stream_to_stream_in_bands(void **state)
{
    (void)state;
    const struct shape shape = {257, 300, 1, FRAGMA_U32};
    uint64_t seed = 6;
    fragma_context *context = open_context(FRAGMA_DESC(context, .max_memory = 128 << 10));
    struct file files[] = {{random_data(&seed, shape), 0}, {random_data(&seed, shape), 0}};
    fragma_array *arrays[2];
    for (int i = 0; i < 2; i++)
        assert_ok(
            fragma_array_create(context,
                                FRAGMA_DESC(array, shape.width, shape.height, 1, shape.type,
                                            .storage = FRAGMA_STORAGE_STREAM, .read = read_file,
                                            .write = write_file, .user = &files[i]),
                                &arrays[i]));
    fragma_kernel *kernel = make_stencil(context, FRAGMA_BORDER_MIRROR);
    const fragma_run_desc *desc =
        FRAGMA_DESC(run, .into = arrays[1], .inputs = INPUTS({"state", arrays[0]}),
                    .then = (fragma_kernel *[]){kernel, NULL});
    assert_ok(fragma_run(kernel, desc, NULL));
    /* Only the result comes back: from GLES as four channels, and in place as whole cells. */
    const struct shape moved = {counters_of(context).passes_in_place ? 260 : shape.width,
                                shape.height, context->device.can.es ? 4 : 1, shape.type};
    assert_int_equal(counters_of(context).downloaded_bytes, shape_bytes(moved));
    assert_true(files[0].largest < 64 << 10 && files[1].largest < 64 << 10);
    for (int pass = 0; pass < 2; pass++)
        stencil_reference((uint32_t *)files[0].bytes, shape.width, shape.height,
                          FRAGMA_BORDER_MIRROR, 1);
    assert_memory_equal(files[1].bytes, files[0].bytes, shape_bytes(shape));

    free(files[1].bytes);
    files[1].bytes = NULL;
    assert_fails(fragma_run(kernel, desc, NULL), FRAGMA_ERROR_FILE, "the disk is full");
    free(files[0].bytes);
    close_context(context);
}

static fragma_status run_on_zeros(fragma_context *context, const char *source, int width,
                                  int height)
{
    fragma_array *result,
        *input = make_array(context, (struct shape){width, height, 1, FRAGMA_F32}, NULL);
    return fragma_run(make_kernel(context, source),
                      FRAGMA_DESC(run, .inputs = INPUTS({"a", input})), &result);
}

static void an_input_that_cannot_be_paged_is_told_about_reach(void **state)
{
    (void)state;
    fragma_context *context = open_context(FRAGMA_DESC(context, .max_texture = 16));
    const char *anywhere = "uniform sampler2D a; out float o;\n"
                           "void main() { o = fg_at(a, fg_size() - 1 - fg_pos()).x; }";
    assert_ok(run_on_zeros(context, anywhere, 200, 1));
    assert_fails(run_on_zeros(context, anywhere, 40, 40), FRAGMA_ERROR_UNSUPPORTED, "reach(a, N)");
    assert_fails(run_on_zeros(context,
                              "uniform sampler2D a; out float o;\n#pragma fragma reach(a, 1)\n"
                              "void main() { o = fg_at(a, fg_pos() + 2).x; }",
                              40, 40),
                 FRAGMA_ERROR_SHADER, "reach");
    assert_fails(
        run_on_zeros(context,
                     "uniform sampler2D a; out float o;\n#pragma fragma reach(a, 1)\n"
                     "void main() { for (int i = 0; i < 3; i++) o += fg_at(a, fg_pos() + i).x; }",
                     40, 40),
        FRAGMA_ERROR_SHADER, "reach");
    close_context(context);
}

static void a_fetch_outside_is_the_same_whole_and_paged(void **state)
{
    (void)state;
    enum { SIDE = 20 };
    for (int max_texture = 0; max_texture <= 16; max_texture += 16) {
        fragma_context *context = open_context(FRAGMA_DESC(context, .max_texture = max_texture));
        fragma_kernel *kernel = make_kernel(
            context, "uniform sampler2D a; out vec2 o;\n#pragma fragma reach(a, 1)\n"
                     "void main() { o = texelFetch(a, fg_pos() + ivec2(1, -1), 0).xw; }");
        uint8_t white[SIDE * SIDE * 4];
        memset(white, 255, sizeof white);
        for (int channels = 1; channels <= 4; channels++) {
            fragma_array *result,
                *input =
                    make_array(context, (struct shape){SIDE, SIDE, channels, FRAGMA_U8}, white);
            assert_ok(
                fragma_run(kernel, FRAGMA_DESC(run, .inputs = INPUTS({"a", input})), &result));
            double *got = read_values(result);
            for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
                const bool inside = i >= SIDE && i % SIDE < SIDE - 1;
                assert_near(got[2 * i], inside, 0);
                assert_near(got[2 * i + 1], inside || channels < 4, 0);
            }
            free(got);
        }
        close_context(context);
    }
}

static void derivatives_and_coordinates_ignore_pages(void **state)
{
    (void)state;
    enum { WIDTH = 53, HEIGHT = 37 };
    fragma_context *context =
        open_context(FRAGMA_DESC(context, .max_texture = 17, .tile_ms = 0.001));
    fragma_array *result;
    assert_ok(
        fragma_run(make_kernel(context, "out vec2 o; void main() { vec2 p = gl_FragCoord.xy;\n"
                                        "o = vec2(dFdx(p.x * p.x), abs(dFdy(p.y * p.y))); }"),
                   FRAGMA_DESC(run, .width = WIDTH, .height = HEIGHT), &result));
    double *got = read_values(result);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        assert_near(got[2 * i], 2 * (i % WIDTH | 1), 0);
        assert_near(got[2 * i + 1], 2 * (i / WIDTH | 1), 0);
    }
    free(got);
    close_context(context);
}

/* From the second step on, the array between the kernels holds the step before. */
static void chained_kernels_are_paged_at_every_step(void **state)
{
    (void)state;
    enum { WIDTH = 150, HEIGHT = 100, STEPS = 3 };
    const struct shape shape = {WIDTH, HEIGHT, 1, FRAGMA_U32};
    fragma_context *context = open_context(FRAGMA_DESC(context, .max_texture = 64));
    uint64_t seed = 12;
    for (fragma_border border = FRAGMA_BORDER_CLAMP; border <= FRAGMA_BORDER_ZERO; border++) {
        uint32_t *values = random_data(&seed, shape);
        fragma_kernel *shift =
            make_kernel(context, "uniform usampler2D a;\n#pragma fragma reach(a, 1)\nout uint b;\n"
                                 "void main() { b = fg_at(a, fg_pos() + ivec2(1, 0)).x; }");
        assert_ok(fragma_kernel_set_sampling(shift, "a", FRAGMA_DESC(sampling, .border = border)));
        fragma_kernel *again =
            make_kernel(context, "uniform usampler2D b;\n#pragma fragma reach(b, 1)\nout uint c;\n"
                                 "void main() { c = fg_at(b, fg_pos() + ivec2(1, 0)).x; }");
        assert_ok(fragma_kernel_set_sampling(again, "b", FRAGMA_DESC(sampling, .border = border)));
        fragma_array *result;
        assert_ok(
            fragma_run(shift,
                       FRAGMA_DESC(run, .inputs = INPUTS({"a", make_array(context, shape, values)}),
                                   .then = (fragma_kernel *[]){again, NULL},
                                   .feedback = FEEDBACK({"a", NULL}), .steps = STEPS),
                       &result));
        for (int pass = 0; pass < 2 * STEPS * HEIGHT; pass++) {
            uint32_t *row = values + (size_t)(pass % HEIGHT) * WIDTH;
            const uint32_t beyond = border == FRAGMA_BORDER_WRAP ? row[0] : row[WIDTH - 1];
            memmove(row, row + 1, (WIDTH - 1) * sizeof *row);
            row[WIDTH - 1] = border == FRAGMA_BORDER_ZERO ? 0 : beyond;
        }
        assert_array_holds(result, values);
        free(values);
    }
    close_context(context);
}

static void a_global_initializer_is_held_to_the_reach(void **state)
{
    (void)state;
    const struct shape shape = {150, 100, 1, FRAGMA_F32};
    fragma_context *context = open_context(FRAGMA_DESC(context, .max_texture = 64));
    uint64_t seed = 13;
    void *values = random_data(&seed, shape);
    fragma_kernel *kernel =
        make_kernel(context, "uniform sampler2D a;\n#pragma fragma reach(a, 1)\nout float o;\n"
                             "float far = fg_at(a, ivec2(0)).x; void main() { o = far; }");
    fragma_array *result;
    assert_fails(
        fragma_run(kernel,
                   FRAGMA_DESC(run, .inputs = INPUTS({"a", make_array(context, shape, values)})),
                   &result),
        FRAGMA_ERROR_SHADER, "reach");
    free(values);
    close_context(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(iterated_stencils_have_no_seams_under_any_border),
        cmocka_unit_test(chained_kernels_are_paged_at_every_step),
        cmocka_unit_test(a_global_initializer_is_held_to_the_reach),
        cmocka_unit_test(a_bound_on_memory_holds_across_steps),
        cmocka_unit_test(results_that_outgrow_the_device_move_to_the_host),
        cmocka_unit_test(a_chain_of_kernels_runs_from_stream_to_stream_in_bands),
        cmocka_unit_test(an_input_that_cannot_be_paged_is_told_about_reach),
        cmocka_unit_test(a_fetch_outside_is_the_same_whole_and_paged),
        cmocka_unit_test(derivatives_and_coordinates_ignore_pages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
