/* Frames as planes, against the formulas of BT.601 and BT.709. */
#include "support/testing.h"

#include <math.h>
#include <stdlib.h>

enum { WIDTH = 37, HEIGHT = 35, CHROMA_WIDTH = 19, CHROMA_HEIGHT = 18 };

static fragma_array *make_bytes(fragma_context *context, int width, int height, int channels,
                                const uint8_t *data)
{
    return make_array(context, (struct shape){width, height, channels, FRAGMA_U8}, data);
}

/* `data` may be NULL. Each plane takes its start. */
static fragma_planes_desc make_nv12(fragma_context *context, const fragma_color_desc *color,
                                    int width, int height, const uint8_t *data)
{
    return *FRAGMA_DESC(
        planes, .layout = "nv12", .color = color, .width = width, .height = height,
        .arrays = {make_bytes(context, width, height, 1, data),
                   make_bytes(context, (width + 1) / 2, (height + 1) / 2, 2, data)});
}

static const uint8_t *noise(void)
{
    static uint8_t bytes[WIDTH * HEIGHT];
    uint64_t seed = 5;
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)random_bits(&seed);
    return bytes;
}

/* The weight of a row or column of chroma at a pixel, with the edges repeated. */
static double weight(int sample, int samples, int pixel, double site, bool by_field)
{
    const int step = by_field ? 2 : 1, first = pixel % step;
    const int last = samples - 1 - (samples - 1 - first) % step;
    const double place = CLAMP((pixel - site) / 2, first, last);
    return sample % step == first ? fmax(1 - fabs(place - sample) / step, 0) : 0;
}

static void check_rgb(const double *got, int x, int y, const fragma_color_desc *color)
{
    const uint8_t *data = noise();
    const double site_x = color->siting == FRAGMA_SITING_CENTER ? 0.5 : 0;
    const double site_y = color->siting == FRAGMA_SITING_TOP_LEFT ? 0 : 0.5;
    double cb = -128.0 / 224, cr = cb;
    for (size_t i = 0; i < (size_t)CHROMA_WIDTH * CHROMA_HEIGHT; i++) {
        const double share = weight((int)i % CHROMA_WIDTH, CHROMA_WIDTH, x, site_x, false) *
                             weight((int)i / CHROMA_WIDTH, CHROMA_HEIGHT, y, site_y, color->fields);
        cb += share * data[2 * i] / 224;
        cr += share * data[2 * i + 1] / 224;
    }
    const double luma = (data[y * WIDTH + x] - 16) / 219.0;
    const double wanted[] = {luma + 1.5748 * cr, luma - 0.187324 * cb - 0.468124 * cr,
                             luma + 1.8556 * cb};
    for (int channel = 0; channel < 3; channel++)
        assert_near(got[(y * WIDTH + x) * 3 + channel], CLAMP(wanted[channel], 0, 1), 1e-5);
}

static void chroma_is_interpolated_at_odd_sizes_and_in_pages(void **state)
{
    fragma_context *small = open_context(FRAGMA_DESC(context, .max_texture = 16));
    for (int round = 0; round < 12; round++) {
        const fragma_color_desc color = {.size = sizeof color,
                                         .matrix = FRAGMA_MATRIX_BT709,
                                         .siting = (fragma_siting)(1 + round % 3),
                                         .fields = round % 2 ? FRAGMA_FIELDS_TOP_FIRST : 0};
        const fragma_planes_desc frame =
            make_nv12(round < 6 ? *state : small, &color, WIDTH, HEIGHT, noise());
        fragma_array *rgb;
        assert_ok(fragma_planes_join(&frame, FRAGMA_DESC(join, .type = FRAGMA_F32), &rgb));
        double *got = read_values(rgb);
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            check_rgb(got, i % WIDTH, i / WIDTH, &color);
        free(got);
    }
    close_context(small);
}

static void expect_bytes(fragma_array *array, const uint8_t *wanted, size_t count)
{
    uint8_t *got = read_bytes(array);
    assert_memory_equal(got, wanted, count);
    free(got);
}

static void a_frame_changes_matrix_range_and_size_on_one_job(void **state)
{
    static const uint8_t red[] = {255, 0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0};
    const fragma_color_desc *jpeg =
        FRAGMA_DESC(color, .matrix = FRAGMA_MATRIX_BT601, .range = FRAGMA_RANGE_FULL);
    const fragma_planes_desc first = make_nv12(*state,
                                               FRAGMA_DESC(color, .matrix = FRAGMA_MATRIX_BT709), 2,
                                               2, NULL),
                             large = make_nv12(*state, NULL, 4, 4, NULL),
                             last = make_nv12(*state, jpeg, 4, 4, NULL);
    fragma_job *job;
    assert_ok(fragma_job_create(*state, &job));
    assert_ok(fragma_planes_split(make_bytes(*state, 2, 2, 3, red), FRAGMA_DESC(split, .job = job),
                                  &first));
    assert_ok(fragma_planes_resize(&first, FRAGMA_DESC(resize, .job = job), &large));
    assert_ok(fragma_planes_resize(&first, FRAGMA_DESC(resize, .job = job), &last));
    uint8_t early[16];
    assert_fails(fragma_array_read(last.arrays[0], NULL, early), FRAGMA_ERROR_NOT_READY, "");
    assert_ok(fragma_job_wait(job));
    fragma_job_destroy(job);
    expect_bytes(large.arrays[0], (const uint8_t[]){63, 63}, 2);
    expect_bytes(large.arrays[1], (const uint8_t[]){102, 240}, 2);
    /* The formulas take those rounded codes to 76.7, 84.6 and 255.5. */
    expect_bytes(last.arrays[0], (const uint8_t[]){77, 77}, 2);
    expect_bytes(last.arrays[1], (const uint8_t[]){85, 255}, 2);
}

static void a_source_rectangle_crops_every_plane(void **state)
{
    const uint8_t *data = noise();
    const fragma_planes_desc frame = make_nv12(*state, NULL, WIDTH, HEIGHT, data),
                             part = make_nv12(*state, NULL, 4, 2, NULL);
    assert_ok(fragma_planes_resize(
        &frame,
        FRAGMA_DESC(resize, .source_x = 6, .source_y = 2, .source_width = 4, .source_height = 2),
        &part));
    expect_bytes(part.arrays[0], &data[2 * WIDTH + 6], 4);
    expect_bytes(part.arrays[1], &data[2 * CHROMA_WIDTH + 6], 4);
}

static void alpha_takes_the_frames_form(void **state)
{
    fragma_array *picture = make_bytes(*state, 1, 1, 4, (const uint8_t[]){100, 50, 0, 102});
    const fragma_planes_desc *frame = FRAGMA_DESC(planes, .layout = "argb", .width = 1, .height = 1,
                                                  .arrays = {make_bytes(*state, 1, 1, 4, NULL)});
    assert_ok(fragma_array_set_alpha(picture, FRAGMA_ALPHA_PREMULTIPLIED));
    assert_ok(fragma_planes_split(picture, NULL, frame));
    expect_bytes(frame->arrays[0], (const uint8_t[]){102, 250, 125, 0}, 4);
}

static void mistakes_are_named(void **state)
{
    const fragma_planes_desc good = make_nv12(*state, NULL, 4, 4, NULL);
    fragma_planes_desc bad = good;
    fragma_array *result;
    bad.width = 6;
    assert_fails(fragma_planes_join(&bad, NULL, &result), FRAGMA_ERROR_ARGUMENT, "should be 6x4");
    assert_fails(fragma_planes_split(good.arrays[0], NULL, &bad), FRAGMA_ERROR_ARGUMENT, "not fit");
    bad = good;
    bad.arrays[1] = NULL;
    assert_fails(fragma_planes_resize(&good, NULL, &bad), FRAGMA_ERROR_ARGUMENT, "is missing");
    assert_fails(fragma_planes_join(NULL, NULL, &result), FRAGMA_ERROR_ARGUMENT, "layout");
    assert_fails(fragma_planes_resize(&good, NULL, &good), FRAGMA_ERROR_ARGUMENT, "the output");

    bad = make_nv12(*state, FRAGMA_DESC(color, .matrix = (fragma_matrix)8), 2, 2, NULL);
    assert_fails(fragma_planes_join(&bad, NULL, &result), FRAGMA_ERROR_ARGUMENT, "fragma_matrix");
    bad.color = FRAGMA_DESC(color, .transfer = FRAGMA_TRANSFER_PQ);
    assert_fails(fragma_planes_resize(&good, FRAGMA_DESC(resize, .linear = 1), &bad),
                 FRAGMA_ERROR_ARGUMENT, "RGB or grey");
    assert_fails(fragma_planes_split(make_bytes(*state, 2, 2, 3, NULL),
                                     FRAGMA_DESC(split, .transfer = FRAGMA_TRANSFER_SRGB), &bad),
                 FRAGMA_ERROR_ARGUMENT, "transfer function");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chroma_is_interpolated_at_odd_sizes_and_in_pages),
        cmocka_unit_test(a_frame_changes_matrix_range_and_size_on_one_job),
        cmocka_unit_test(a_source_rectangle_crops_every_plane),
        cmocka_unit_test(alpha_takes_the_frames_form), cmocka_unit_test(mistakes_are_named)};
    return cmocka_run_group_tests(tests, setup_context, teardown_context);
}
