#include "support/testing.h"

#include <math.h>
#include <stdlib.h>

enum { WIDTH = 13, HEIGHT = 9, PIXELS = WIDTH * HEIGHT };

static fragma_array *random_picture(fragma_context *context, uint8_t pixels[PIXELS][4])
{
    uint64_t seed = 18;
    for (int i = 0; i < 4 * PIXELS; i++)
        pixels[i / 4][i % 4] = (uint8_t)random_bits(&seed);
    return make_array(context, (struct shape){WIDTH, HEIGHT, 4, FRAGMA_U8}, pixels);
}

/* Curves of two points are the fourth root, and a table of a linear function is exact. */
static void a_map_applies_its_stages_in_order(void **state)
{
    static const float curves[] = {0, 1, 0, 0.5F, 1, 0}, matrix[] = {0, 1, 0, 0.5F, 0, 0, 0, 0, 1};
    float table[16][3];
    for (int i = 0; i < 16; i++) {
        table[i][0] = (float)(i >> 3);
        table[i][1] = (float)((i >> 2 & 1) + (i & 1)) / 2;
        table[i][2] = (float)(i >> 1 & 1);
    }
    fragma_color_transform *transform;
    assert_ok(fragma_color_transform_create(
        FRAGMA_DESC(color_transform,
                    .conversion =
                        FRAGMA_DESC(color_map, .inputs = 4, .outputs = 3, .curve_points = 2,
                                    .table_points = 2, .input_curves = curves, .table = table[0],
                                    .matrix = matrix, .output_curves = curves)),
        &transform));
    uint8_t pixels[PIXELS][4];
    fragma_array *inks = random_picture(*state, pixels), *result;
    fragma_job *job;
    assert_ok(fragma_job_create(*state, &job));
    assert_ok(fragma_photo(
        inks, FRAGMA_DESC(photo, .job = job, .color = transform, .type = FRAGMA_F32), &result));
    fragma_color_transform_destroy(transform);
    assert_ok(fragma_job_wait(job));
    double *got = read_values(result);
    for (int i = 0; i < PIXELS; i++) {
        const double root[] = {pow(pixels[i][0] / 255.0, 0.25), pow(pixels[i][1] / 255.0, 0.25),
                               pow(pixels[i][2] / 255.0, 0.25)};
        const double light[] = {pow(got[3 * i], 4), pow(2 * got[3 * i + 1], 4),
                                pow(1 - got[3 * i + 2], 4)};
        assert_near(light[0], (root[1] / 2 + pixels[i][3] / 255.0) / 2, 1e-5);
        assert_near(light[1], root[0] / 2, 1e-5);
        assert_near(light[2], 1 - root[2], 1e-5);
    }
    free(got);
    fragma_job_destroy(job);
    fragma_array_destroy(result);
    fragma_array_destroy(inks);
}

static void count_step(void *steps, const fragma_step_info *step)
{
    *(int *)steps += step->passes;
}

static void cropping_padding_and_overlaying_are_one_pass(void **state)
{
    static const float veil[] = {0.2F, 0.4F, 0.6F, 0.25F}, background[] = {1, 0, 0, 0.5F};
    uint8_t pixels[PIXELS][4];
    fragma_array *picture = random_picture(*state, pixels), *result;
    fragma_array *overlay = make_array(*state, (struct shape){1, 1, 4, FRAGMA_F32}, veil);
    assert_ok(fragma_array_set_alpha(picture, FRAGMA_ALPHA_PREMULTIPLIED));
    assert_ok(fragma_array_set_alpha(overlay, FRAGMA_ALPHA_STRAIGHT));
    fragma_node *given, *node;
    int passes = 0;
    assert_ok(fragma_node_from_array(picture, &given));
    assert_ok(fragma_node_photo(*state, given,
                                FRAGMA_DESC(photo, .crop_x = 2, .crop_y = 1, .crop_width = 2,
                                            .crop_height = 1, .width = 3, .height = 1,
                                            .fit = FRAGMA_FIT_PAD, .gravity = FRAGMA_GRAVITY_EAST,
                                            .background = background, .overlay = overlay),
                                &node));
    assert_ok(fragma_explain(*state, &node, 1, count_step, &passes));
    assert_int_equal(passes, 1);
    assert_ok(fragma_compute(*state, &node, 1, NULL, &result));
    double *got = read_values(result);
    for (int c = 0; c < 4; c++) {
        assert_near(got[c], 127.5 * (c % 3 == 0), 0.5);
        assert_near(got[4 + c], pixels[WIDTH + 2][c], 0);
        assert_near(got[8 + c], 0.75 * pixels[WIDTH + 3][c] + 63.75 * (c < 3 ? veil[c] : 1), 0.501);
    }
    free(got);
    fragma_node_destroy(node);
    fragma_node_destroy(given);
    fragma_array_destroy(result);
    fragma_array_destroy(overlay);
    fragma_array_destroy(picture);
}

static void bad_requests_are_refused(void **state)
{
    uint8_t pixels[PIXELS][4];
    fragma_array *picture = random_picture(*state, pixels), *result;
    fragma_color_transform *transform;
    const fragma_color_map_desc *grey = FRAGMA_DESC(color_map, .inputs = 1, .outputs = 3);
    assert_fails(
        fragma_color_transform_create(FRAGMA_DESC(color_transform, .to_light = grey), &transform),
        FRAGMA_ERROR_ARGUMENT, "go together");
    assert_ok(fragma_color_transform_create(FRAGMA_DESC(color_transform, .conversion = grey),
                                            &transform));
    const struct {
        const fragma_photo_desc *desc;
        const char *cause;
    } cases[] = {
        {FRAGMA_DESC(photo, .crop_x = INT32_MAX, .crop_width = 2, .crop_height = 1), "outside"},
        {FRAGMA_DESC(photo, .crop_x = 1), "no pixels"},
        {FRAGMA_DESC(photo, .width = 3, .fit = FRAGMA_FIT_COVER), "a width and a height"},
        {FRAGMA_DESC(photo, .gravity = 9), "fragma_gravity"},
        {FRAGMA_DESC(photo, .sharpen = NAN), "sigma"},
        {FRAGMA_DESC(photo, .type = FRAGMA_I32), "i32"},
        {FRAGMA_DESC(photo, .full_width = 99, .full_height = 99), "window"},
        {FRAGMA_DESC(photo, .overlay = picture), "grey or RGB"},
        {FRAGMA_DESC(photo, .color = transform, .sharpen = 1), "1 channels"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_fails(fragma_photo(picture, cases[i].desc, &result), FRAGMA_ERROR_ARGUMENT,
                     cases[i].cause);
        assert_null(result);
    }
    fragma_color_transform_destroy(transform);
    fragma_array_destroy(picture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_applies_its_stages_in_order),
        cmocka_unit_test(cropping_padding_and_overlaying_are_one_pass),
        cmocka_unit_test(bad_requests_are_refused),
    };
    return cmocka_run_group_tests(tests, setup_context, teardown_context);
}
