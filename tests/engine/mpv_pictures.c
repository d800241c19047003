/* What becomes of images and video frames around mpv user shaders: stages, colour, alpha, depth,
 * paging and jobs. */
#include "support/mpv.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define HOOK(stage) "//!HOOK " #stage "\n//!BIND HOOKED\n"
#define TWICE "//!WIDTH HOOKED.w 2 *\n//!HEIGHT HOOKED.h 2 *\n"
#define COPY RETURNS(HOOKED_tex(HOOKED_pos))
#define SAME_SIZE FRAGMA_DESC(resize, .scale = 1)

static double *run_pixel(void **state, const char *source, const fragma_resize_desc *resize)
{
    const float pixel[] = {0.5F, 0.25F, 0.75F};
    return resize_through(source, make_array(*state, (struct shape){1, 1, 3, FRAGMA_F32}, pixel),
                          resize, NULL);
}

static double to_linear(double value)
{
    return pow((value + 0.055) / 1.055, 2.4);
}

static void stages_fire_in_order(void **state)
{
    /* Each appends a digit, and they are listed backwards. */
    static const char *const stages[] = {"OUTPUT",     "PREOUTPUT", "SCALED",
                                         "POSTKERNEL", "PREKERNEL", "MAIN",
                                         "MAINPRESUB", "NATIVE",    "RGB"};
    struct text source = {0};
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        text_format(
            &source,
            "//!HOOK %s\n//!BIND HOOKED\nvec4 hook() { return HOOKED_texOff(0) * 4. + %zu.; }\n",
            stages[i], i % 4);
    double *got = run_pixel(state, source.data, SAME_SIZE);
    /* 0.5 * 4^9, and 032103210 in base 4. */
    assert_values(got, 0, 131072 + 58596);
    free(got);
    free(source.data);
}

static void luma_and_chroma_fire_on_rgb(void **state)
{
    const double luma = 0.2126 * 0.5 + 0.7152 * 0.25 + 0.0722 * 0.75;
    double *got = run_pixel(state, HOOK(LUMA) RETURNS(HOOKED_texOff(0) + 0.125), SAME_SIZE);
    assert_values(got, 1e-6, 0.625, 0.375, 0.875);
    free(got);
    got = run_pixel(state, "//!HOOK CHROMA_SCALED\n" RETURNS(0.5), SAME_SIZE);
    assert_values(got, 1e-6, luma, luma, luma);
    free(got);
    got =
        run_pixel(state, "//!HOOK MAIN\n//!BIND NATIVE\n//!WHEN LUMA.w\n" RETURNS(NATIVE_texOff(0)),
                  SAME_SIZE);
    assert_values(got, 1e-6, luma, 0.5 + (0.75 - luma) / 1.8556, 0.5 + (0.5 - luma) / 1.5748);
    free(got);
}

static void linear_stages_see_linear_light(void **state)
{
    static const char source[] =
        "//!HOOK OUTPUT\n//!BIND LINEAR\n//!BIND SIGMOID\n//!BIND PREKERNEL\n" RETURNS(
            LINEAR_texOff(0).r, SIGMOID_texOff(0).r, PREKERNEL_texOff(0).r, 0);
    const double linear = to_linear(0.5);
    const double low = 1 / (1 + exp(6.5 * 0.75));
    const double high = 1 / (1 + exp(6.5 * -0.25));
    const double sigmoid = 0.75 - log(1 / (low + linear * (high - low)) - 1) / 6.5;
    for (int on = 0; on < 2; on++) {
        double *got = run_pixel(state, source, FRAGMA_DESC(resize, .scale = 1, .linear = on));
        assert_values(got, 1e-4, linear, sigmoid, on ? linear : 0.5);
        free(got);
    }
    double *got = run_pixel(
        state, HOOK(SIGMOID) COPY HOOK(LINEAR) RETURNS(linearize(HOOKED_texOff(0))), SAME_SIZE);
    assert_values(got, 1e-4, linear);
    free(got);
}

static fragma_array *make_transparent(void **state, struct shape shape, const void *data,
                                      fragma_alpha alpha)
{
    fragma_array *array = make_array(*state, shape, data);
    assert_ok(fragma_array_set_alpha(array, alpha));
    return array;
}

static void alpha_survives_and_hides_its_colour(void **state)
{
    const uint8_t pixels[] = {255, 0, 0, 255, 0, 255, 0, 0};
    fragma_array *array =
        make_transparent(state, (struct shape){2, 1, 4, FRAGMA_U8}, pixels, FRAGMA_ALPHA_STRAIGHT);
    double *got = resize_through(HOOK(MAIN) RETURNS(HOOKED_texOff(0).rgb, 0.25), array,
                                 FRAGMA_DESC(resize, .width = 1, .height = 1), NULL);
    assert_values(got, 0.5, 255, 0, 0, 127.5);
    free(got);
    got = resize_through(HOOK(MAIN) TWICE COPY, array,
                         FRAGMA_DESC(resize, .scale = 2, .filter = FRAGMA_FILTER_BILINEAR), NULL);
    assert_values(got, 0, 255, 0, 0, 255, 255, 0, 0, 191, 255, 0, 0, 64);
    free(got);
}

static void alpha_has_stages_of_its_own(void **state)
{
    const float pixel[] = {0.25F, 0.5F};
    fragma_array *array = make_transparent(state, (struct shape){1, 1, 2, FRAGMA_F32}, pixel,
                                           FRAGMA_ALPHA_PREMULTIPLIED);
    double *got =
        resize_through(HOOK(LUMA) RETURNS(HOOKED_texOff(0) + 0.125) /* Straight: 0.625. */
                       "//!HOOK ALPHA_SCALED\n" HOOK(ALPHA) RETURNS(HOOKED_texOff(0) + 0.125),
                       array, SAME_SIZE, NULL);
    assert_values(got, 1e-6, 0.625 * 0.75, 0.75);
    free(got);
}

static void sixteen_bits_survive(void **state)
{
    fragma_array *array = make_ramp(*state, (struct shape){31, 7, 3, FRAGMA_U16}, 99);
    double *got = resize_through(HOOK(LUMA) COPY HOOK(MAIN) COPY, array, SAME_SIZE, NULL);
    for (int i = 0; i < 31 * 7 * 3; i++)
        assert_near(got[i], 99 * i, 0);
    free(got);
}

static void the_source_rectangle_follows_a_doubled_picture(void **state)
{
    fragma_array *array = make_ramp(*state, (struct shape){8, 1, 1, FRAGMA_F32}, 1);
    double *got =
        resize_through(HOOK(LUMA) TWICE COPY, array,
                       FRAGMA_DESC(resize, .scale = 2, .source_x = 3, .source_width = 2), NULL);
    assert_values(got, 1.0 / 256, 2.75, 3.25, 3.75, 4.25);
    free(got);
}

static fragma_mpv_planes make_planes(void **state, int width, int height, fragma_type type)
{
    const struct shape chroma = {divide_up(width, 2), divide_up(height, 2), 1, type};
    return (fragma_mpv_planes){.y = make_ramp(*state, (struct shape){width, height, 1, type}, 10),
                               .cb = make_ramp(*state, chroma, 40),
                               .cr = make_ramp(*state, chroma, 20)};
}

static void resize_planes(const char *source, const fragma_mpv_planes *planes,
                          fragma_mpv_frame_desc frame, const fragma_mpv_planes *into)
{
    fragma_mpv *mpv = make_shaders(source, NULL);
    frame.size = sizeof frame;
    frame.chroma_shift_x = frame.chroma_shift_y = 1;
    assert_ok(fragma_mpv_resize_planes(
        mpv, planes, FRAGMA_DESC(resize, .filter = FRAGMA_FILTER_BILINEAR), &frame, into));
    fragma_mpv_destroy(mpv);
}

#define assert_plane(plane, tolerance, ...)                                                        \
    do {                                                                                           \
        double *values = read_values(plane);                                                       \
        assert_values(values, tolerance, __VA_ARGS__);                                             \
        free(values);                                                                              \
    } while (0)

static void video_hooks_get_the_real_planes(void **state)
{
    const fragma_mpv_planes planes = make_planes(state, 5, 1, FRAGMA_U16);
    const fragma_mpv_planes into = make_planes(state, 5, 1, FRAGMA_U16);
    resize_planes(HOOK(LUMA) RETURNS(HOOKED_texOff(0) + 1000.0 / 1023.0) HOOK(CHROMA)
                      RETURNS(HOOKED_texOff(0).g, HOOKED_size.x / 1023.0, 0, 0),
                  &planes, (fragma_mpv_frame_desc){.bits = 10, .chroma_x = -0.5}, &into);
    assert_plane(into.y, 0, 1000, 1010, 1020, 1023, 1023);
    assert_plane(into.cb, 0, 0, 20, 40);
    assert_plane(into.cr, 0, 3, 3, 3);
}

static void video_goes_through_rgb_by_its_matrix(void **state)
{
    const fragma_mpv_planes red = make_planes(state, 2, 2, FRAGMA_U8);
    const fragma_mpv_planes swapped = {
        .y = make_ramp(*state, (struct shape){2, 2, 1, FRAGMA_U8}, 0),
        .cb = make_ramp(*state, (struct shape){1, 1, 2, FRAGMA_U8}, 0)};
    const fragma_mpv_planes copy = {.y = make_ramp(*state, (struct shape){2, 2, 1, FRAGMA_U8}, 0),
                                    .cb = make_ramp(*state, (struct shape){1, 1, 2, FRAGMA_U8}, 0)};
    /* The levels of colour bars. */
    resize_planes("//!HOOK MAIN\n" RETURNS(1, 0, 0, 1), &copy,
                  (fragma_mpv_frame_desc){.matrix = FRAGMA_MPV_BT601}, &swapped);
    assert_plane(swapped.y, 0, 81);
    assert_plane(swapped.cb, 0, 90, 240);
    resize_planes(HOOK(MAIN) RETURNS(HOOKED_texOff(0).bgra), &swapped,
                  (fragma_mpv_frame_desc){.matrix = FRAGMA_MPV_BT601}, &copy);
    assert_plane(copy.y, 1, 41);
    assert_plane(copy.cb, 1, 240, 110);
    const fragma_mpv_planes planes = make_planes(state, 2, 2, FRAGMA_U8);
    resize_planes("//!HOOK MAIN\n" RETURNS(1, 0, 0, 1), &planes,
                  (fragma_mpv_frame_desc){.full_range = 1}, &red);
    assert_plane(red.y, 0, 54);
    assert_plane(red.cb, 0, 99);
}

static void chroma_keeps_its_place(void **state)
{
    /* Sited left, chroma sample i lies on luma sample 2i, where the ramp is 40i. So at luma x it is
     * 20x, which the hook copies into luma. */
    const fragma_mpv_planes planes = make_planes(state, 7, 1, FRAGMA_U8);
    const fragma_mpv_planes into = make_planes(state, 7, 1, FRAGMA_U8);
    const fragma_mpv_frame_desc left = {.chroma_x = -0.5, .full_range = 1};
    resize_planes(HOOK(NATIVE) RETURNS(HOOKED_texOff(0).ggba), &planes, left, &into);
    assert_plane(into.y, 0, 0, 20, 40, 60, 80, 100, 120);
    resize_planes(HOOK(CHROMA) "//!WIDTH LUMA.w\n//!OFFSET ALIGN\n" COPY HOOK(NATIVE)
                      RETURNS(HOOKED_texOff(0).ggba),
                  &planes, left, &into);
    assert_plane(into.y, 0, 0, 20, 40, 60, 80, 100, 120);
    double *cb = read_values(into.cb);
    assert_values(cb + 1, 0, 40, 80);
    free(cb);
}

static void wrong_arguments_are_named(void **state)
{
    fragma_mpv *mpv = make_shaders(HOOK(MAIN) COPY, NULL);
    const fragma_mpv_planes planes = make_planes(state, 4, 4, FRAGMA_U16);
    fragma_mpv_planes into = make_planes(state, 8, 8, FRAGMA_U16);
    assert_fails(fragma_mpv_resize_planes(mpv, &planes, NULL, NULL, &into), FRAGMA_ERROR_ARGUMENT,
                 "the cb plane of the input is 2x2x1 u16, and should be 4x4x1 u16");
    into.cr = NULL;
    assert_fails(fragma_mpv_resize_planes(
                     mpv, &planes, NULL,
                     FRAGMA_DESC(mpv_frame, .chroma_shift_x = 1, .chroma_shift_y = 1), &into),
                 FRAGMA_ERROR_ARGUMENT, "the cr plane of the result is missing");
    fragma_array *result = NULL;
    assert_fails(fragma_mpv_resize(mpv, make_ramp(*state, (struct shape){2, 2, 1, FRAGMA_I32}, 1),
                                   SAME_SIZE, NULL, &result),
                 FRAGMA_ERROR_ARGUMENT, "not i32");
    assert_fails(
        fragma_mpv_resize(mpv, planes.y, SAME_SIZE, FRAGMA_DESC(mpv_frame, .reach = -1), &result),
        FRAGMA_ERROR_ARGUMENT, "reach");
    fragma_mpv_destroy(mpv);
}

static void count_line(void *count, fragma_log_level level, const char *line)
{
    *(int *)count += level != FRAGMA_LOG_DEBUG && strstr(line, "skipped") != NULL;
}

static void frames_compile_once_and_report_once(void **state)
{
    (void)state;
    int lines = 0;
    fragma_context *context = open_context(FRAGMA_DESC(context, .log = count_line, .user = &lines));
    fragma_mpv *mpv = make_shaders(HOOK(XYZ) COPY HOOK(LUMA) TWICE COPY, NULL);
    fragma_counters counters[4];
    for (int i = 0; i < 4; i++) {
        fragma_array *result = NULL;
        assert_ok(fragma_mpv_resize(
            mpv, make_ramp(context, (struct shape){16 + 16 * i, 8, 1, FRAGMA_F32}, 1),
            FRAGMA_DESC(resize, .scale = 2), FRAGMA_DESC(mpv_frame, .number = i), &result));
        counters[i].size = sizeof counters[i];
        assert_ok(fragma_context_get_counters(context, &counters[i]));
        assert_int_equal(counters[i].programs_compiled, counters[0].programs_compiled);
    }
    assert_int_equal(lines, 1);
    fragma_mpv_destroy(mpv);
    close_context(context);
}

/* The table is longer than the small device's textures. */
static const char far_reader[] =
    HOOK(LUMA) "//!BIND T\n" RETURNS(HOOKED_texOff(vec2(3, -2)) + texture(T, vec2(0.99, 0.5)))
        HOOK(LUMA) TWICE RETURNS(HOOKED_texOff(
            vec2(-1, 1))) "//!TEXTURE T\n//!SIZE 33 1\n//!FORMAT r8\n"
                          "0000000000000000000000000000000000000000000000000000000000000000ff\n";

static void a_large_image_needs_a_reach(void **state)
{
    const struct shape shape = {70, 45, 1, FRAGMA_F32};
    const fragma_resize_desc *twice = FRAGMA_DESC(resize, .scale = 2);
    fragma_context *small = open_context(FRAGMA_DESC(context, .max_texture = 32));
    fragma_array *array = make_ramp(small, shape, 1);
    double *whole = resize_through(far_reader, make_ramp(*state, shape, 1), twice, NULL);
    double *paged = resize_through(far_reader, array, twice, FRAGMA_DESC(mpv_frame, .reach = 3));
    assert_near(whole[20 * 140 + 20], (9.75 - 2 + 1) * 70 + (9.75 + 3 - 1) + 1, 0.3);
    check_values(paged, whole, (size_t)140 * 90, 0.3, __FILE__, __LINE__);
    free(whole);
    free(paged);

    fragma_mpv *mpv = make_shaders(far_reader, NULL);
    fragma_array *result = NULL;
    assert_fails(fragma_mpv_resize(mpv, array, twice, NULL, &result), FRAGMA_ERROR_UNSUPPORTED,
                 "a.glsl:1: the image is too large: LUMA is 70x45");
    assert_fails(fragma_mpv_resize(mpv, array, twice, FRAGMA_DESC(mpv_frame, .reach = 1), &result),
                 FRAGMA_ERROR_SHADER, "reach");
    fragma_mpv_destroy(mpv);
    close_context(small);
}

static void what_cannot_be_paged_is_refused(void **state)
{
    (void)state;
    struct text table = {0};
    text_add(&table, "//!HOOK LUMA\n//!BIND T\n" RETURNS(
                         texture(T, 0.5)) "//!TEXTURE T\n//!SIZE 1025\n//!FORMAT r8\n");
    for (int i = 0; i < 1025; i++)
        text_add(&table, "00");
    const char *const cases[][2] = {
        {table.data, "a.glsl:4: TEXTURE T does not fit"},
        {HOOK(LUMA) "vec4 own(sampler2D from) { return texture(from, vec2(0)); }\n" RETURNS(
             own(HOOKED_raw)),
         "hands the sampler to code that cannot be paged"}};
    fragma_context *small = open_context(FRAGMA_DESC(context, .max_texture = 32));
    fragma_array *array = make_ramp(small, (struct shape){33, 2, 1, FRAGMA_F32}, 1);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fragma_mpv *mpv = make_shaders(cases[i][0], NULL);
        fragma_array *result = NULL;
        assert_fails(
            fragma_mpv_resize(mpv, array, SAME_SIZE, FRAGMA_DESC(mpv_frame, .reach = 1), &result),
            FRAGMA_ERROR_UNSUPPORTED, cases[i][1]);
        fragma_mpv_destroy(mpv);
    }
    close_context(small);
    free(table.data);
}

static void a_job_outlives_its_shaders(void **state)
{
    fragma_job *job = NULL;
    fragma_array *result = NULL;
    assert_ok(fragma_job_create(*state, &job));
    fragma_mpv *mpv = make_shaders(far_reader, NULL);
    assert_ok(fragma_mpv_resize(mpv, make_ramp(*state, (struct shape){1, 1, 1, FRAGMA_F32}, 1),
                                FRAGMA_DESC(resize, .job = job, .scale = 2), NULL, &result));
    fragma_mpv_destroy(mpv);
    assert_ok(fragma_job_wait(job));
    assert_plane(result, 1e-6, 1, 1, 1, 1);
    fragma_job_destroy(job);
}

static void intermediates_are_freed_after_their_last_use(void **state)
{
    enum { PASSES = 40, SIDE = 64 };
    (void)state;
    struct text source = {0};
    for (int i = 0; i < PASSES; i++)
        text_add(&source, HOOK(LUMA) RETURNS(HOOKED_texOff(0) + 1.0));
    fragma_context *context = open_context(NULL);
    double *got = resize_through(source.data,
                                 make_ramp(context, (struct shape){SIDE, SIDE, 1, FRAGMA_F32}, 1),
                                 SAME_SIZE, NULL);
    assert_values(got, 0, PASSES, PASSES + 1);
    fragma_counters counters = {.size = sizeof counters};
    assert_ok(fragma_context_get_counters(context, &counters));
    assert_in_range(counters.peak_device_bytes, 1, sizeof(float) * 5 * SIDE * SIDE);
    free(got);
    free(source.data);
    close_context(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stages_fire_in_order),
        cmocka_unit_test(luma_and_chroma_fire_on_rgb),
        cmocka_unit_test(linear_stages_see_linear_light),
        cmocka_unit_test(alpha_survives_and_hides_its_colour),
        cmocka_unit_test(alpha_has_stages_of_its_own),
        cmocka_unit_test(sixteen_bits_survive),
        cmocka_unit_test(the_source_rectangle_follows_a_doubled_picture),
        cmocka_unit_test(video_hooks_get_the_real_planes),
        cmocka_unit_test(video_goes_through_rgb_by_its_matrix),
        cmocka_unit_test(chroma_keeps_its_place),
        cmocka_unit_test(wrong_arguments_are_named),
        cmocka_unit_test(frames_compile_once_and_report_once),
        cmocka_unit_test(a_large_image_needs_a_reach),
        cmocka_unit_test(what_cannot_be_paged_is_refused),
        cmocka_unit_test(a_job_outlives_its_shaders),
        cmocka_unit_test(intermediates_are_freed_after_their_last_use),
    };
    return cmocka_run_group_tests(tests, setup_context, teardown_context);
}
