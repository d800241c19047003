/* Each directive and macro of mpv user shaders, against results worked out by hand. */
#include "support/mpv.h"

#include "base/text.h"

#include <stdlib.h>

/* Drivers may interpolate with weights of 8 bits. */
#define SAMPLED (1.0 / 256)
#define EXACT 1e-5

#define LUMA "//!HOOK LUMA\n//!BIND HOOKED\n"
#define MAIN "//!HOOK MAIN\n//!BIND HOOKED\n"

/* Runs on a picture whose values count up from 0, and resizes bilinearly. */
static double *run(void **state, const char *source, struct shape shape, int width, int height)
{
    fragma_array *array = make_ramp(*state, shape, 1);
    double *values = resize_through(
        source, array,
        FRAGMA_DESC(resize, .width = width, .height = height, .filter = FRAGMA_FILTER_BILINEAR),
        NULL);
    fragma_array_destroy(array);
    return values;
}

static struct shape grey(int width, int height)
{
    return (struct shape){width, height, 1, FRAGMA_F32};
}

static struct shape rgb(int width, int height)
{
    return (struct shape){width, height, 3, FRAGMA_F32};
}

static void offsets_go_right_and_down_and_clamp(void **state)
{
    double *got = run(state,
                      LUMA RETURNS(HOOKED_texOff(vec2(1, 0)) + 10.0 * LUMA_texOff(ivec2(0, -1)) +
                                   100.0 * HOOKED_texOff(1)),
                      grey(3, 2), 3, 2);
    assert_values(got, EXACT, 401, 512, 522, 404, 515, 525);
    free(got);
    got = run(state, LUMA RETURNS(HOOKED_texOff(vec2(0.25, -0.5))), grey(3, 2), 3, 2);
    assert_values(got, 3 * SAMPLED, 0.25, 1.25, 2, 1.75, 2.75, 3.5);
    free(got);
}

static void macros_describe_the_texture(void **state)
{
    static const char source[] =
        MAIN "//!WIDTH 6\n//!HEIGHT 1\n"
             "vec4 hook() {\n"
             "    vec2 values[6] = vec2[](HOOKED_pos, HOOKED_size, MAIN_pt, HOOKED_off,\n"
             "        HOOKED_rot * vec2(HOOKED_mul, 3), HOOKED_map(ivec2(2, 0)));\n"
             "    return vec4(values[int(gl_FragCoord.x)], textureSize(HOOKED_raw, 0).x, 0);\n"
             "}\n";
    double *got = run(state, source, rgb(4, 2), 6, 1);
    assert_values(got, EXACT, 0.5 / 6, 0.5, 4, 4, 2, 4, 0.25, 0.5, 4, 0, 0, 4, 1, 3, 4, 2.5 / 6,
                  0.5);
    free(got);
}

static void raw_textures_take_the_functions_of_glsl(void **state)
{
    static const char source[] =
        LUMA "//!WIDTH 8\n//!HEIGHT 1\n"
             "float own(sampler2D from) { return texelFetch(from, ivec2(2, 1), 0).r; }\n"
             "vec4 hook() {\n"
             "    vec2 corner = HOOKED_pt, centre = 0.5 * HOOKED_pt;\n"
             "    const vec4 digits = vec4(1000, 100, 10, 1);\n"
             "#if defined(HOOKED_gather) != FG_HAS_GATHER\n#error\n#elif defined(LUMA_gather)\n"
             "    vec4 four = HOOKED_gather(corner, 0);\n"
             "#else\n"
             "    vec4 four = textureGather(HOOKED_raw, corner);\n"
             "#endif\n"
             "    float values[8] = float[](dot(four, digits), own(HOOKED_raw),\n"
             "        dot(textureGatherOffset(HOOKED_raw, corner, ivec2(1, 0), 0), digits),\n"
             "        texelFetch(HOOKED_raw, ivec2(-1, 5), 0).r,\n"
             "        texelFetchOffset(HOOKED_raw, ivec2(1, 0), 0, ivec2(0, 1)).r,\n"
             "        textureOffset(HOOKED_raw, centre, ivec2(2, 0)).r,\n"
             "        textureLodOffset(HOOKED_raw, centre, 0.0, ivec2(0, 1)).r,\n"
             "        textureGrad(HOOKED_raw, corner, vec2(0), vec2(0)).r);\n"
             "    return vec4(values[int(HOOKED_pos.x * 8.0)]);\n"
             "}\n";
    double *got = run(state, source, grey(3, 2), 8, 1);
    assert_values(got, 3 * SAMPLED, 3410, 5, 4521, 3, 4, 2, 3, 2);
    free(got);
}

static void gathering_at_a_centre_takes_the_pixels_after_it(void **state)
{
    enum { WIDTH = 201 };
    double *got =
        run(state, LUMA RETURNS(textureGatherOffset(HOOKED_raw, HOOKED_pos, ivec2(-1, 0)).z),
            grey(WIDTH, 3), WIDTH, 3);
    for (int i = 0; i < 3 * WIDTH; i++)
        assert_near(got[i], i, 0);
    free(got);
}

static void saved_textures_pass_between_passes_and_files(void **state)
{
    const fragma_mpv_shader shaders[] = {
        {"a", LUMA "//!SAVE KEPT\n" RETURNS(-HOOKED_tex(HOOKED_pos)) /* -x */
         "//!HOOK LUMA\n//!BIND KEPT\n//!SAVE KEPT\n" RETURNS(KEPT_tex(KEPT_pos) - 1.0)},
        {"b", LUMA "//!BIND KEPT\n" RETURNS(10.0 * HOOKED_tex(HOOKED_pos) + KEPT_texOff(0))},
        {0}};
    fragma_mpv *mpv = NULL;
    fragma_array *result = NULL;
    assert_ok(fragma_mpv_create(FRAGMA_DESC(mpv, .shaders = shaders), &mpv));
    assert_ok(fragma_mpv_resize(mpv, make_ramp(*state, grey(3, 1), 1),
                                FRAGMA_DESC(resize, .scale = 1), NULL, &result));
    double *got = read_values(result);
    assert_values(got, EXACT, -1, 8, 17);
    free(got);
    fragma_mpv_destroy(mpv);
}

static void sixteen_textures_are_bound_at_once(void **state)
{
    struct text source = {0};
    for (int i = 0; i < 16; i++)
        text_format(&source, "//!HOOK LUMA\n//!SAVE T%d\n//!WIDTH %d\n" RETURNS(fg_size().x), i,
                    i + 1);
    for (int i = 0; i < 16; i++)
        text_format(&source, "//!BIND T%d\n", i);
    text_add(&source, "//!HOOK LUMA\nvec4 hook() { return vec4(0)");
    for (int i = 0; i < 16; i++)
        text_format(&source, " + T%d_texOff(0)", i);
    text_add(&source, "; }");
    double *got = run(state, source.data, grey(1, 1), 1, 1);
    assert_values(got, 1e-3, 136);
    free(got);
    free(source.data);
}

static void sizes_round_and_when_decides(void **state)
{
    static const char source[] = MAIN
        "//!SAVE A\n//!WIDTH HOOKED.w 2 /\n//!HEIGHT OUTPUT.h NATIVE_CROPPED.h + 0.4 +\n" RETURNS(0)
            MAIN "//!BIND A\n//!WHEN OUTPUT.w MAIN.w >\n" RETURNS(A_size, 7, 0);
    double *got = run(state, source, rgb(5, 2), 6, 3);
    assert_values(got, EXACT, 3, 5, 7);
    free(got);
    got = run(state, source, rgb(5, 2), 5, 2);
    assert_values(got, 0, 0, 1, 2, 3);
    free(got);
}

static void unused_components_read_as_zero_and_one(void **state)
{
    static const char source[] = MAIN "//!SAVE TWO\n//!COMPONENTS 2\n" RETURNS(5, 6, 7, 8) MAIN
        "//!SAVE THREE\n" RETURNS(5, 6, 7, 8) MAIN
        "//!SAVE FOUR\n//!COMPONENTS 4\n" RETURNS(5, 6, 7, 8) MAIN
        "//!BIND TWO\n//!BIND THREE\n//!BIND FOUR\n"
        "const vec4 digits = vec4(1000, 100, 10, 1);\n" RETURNS(dot(TWO_texOff(0), digits),
                                                                dot(THREE_texOff(0), digits),
                                                                dot(FOUR_texOff(0), digits), 0);
    double *got = run(state, source, rgb(1, 1), 1, 1);
    assert_values(got, 0, 5601, 5671, 5678);
    free(got);
}

/* Moves the picture a pixel to the right, and says so. */
#define SHIFT LUMA "//!OFFSET 1 0\n" RETURNS(HOOKED_texOff(vec2(-1, 0)))
#define DOUBLE LUMA "//!WIDTH HOOKED.w 2 *\n"

static void the_scaler_undoes_offsets(void **state)
{
    double *got = run(state, SHIFT SHIFT, grey(8, 1), 8, 1);
    assert_values(got, EXACT, 0, 1, 2, 3, 4, 5);
    free(got);
    /* Doubling doubles the offset. The samples then lie a quarter of a pixel from the old ones. */
    got = run(state, SHIFT DOUBLE RETURNS(HOOKED_tex(HOOKED_pos)), grey(8, 1), 16, 1);
    assert_values(got + 1, SAMPLED, 0.25, 0.75, 1.25, 1.75);
    free(got);
    got =
        run(state, SHIFT DOUBLE "//!OFFSET ALIGN\n" RETURNS(HOOKED_tex(HOOKED_pos) + tex_offset.x),
            grey(8, 1), 16, 1);
    assert_values(got + 1, SAMPLED, 1.25, 1.75, 2.25, 2.75);
    free(got);
    /* A saved texture shifts nothing. */
    got = run(state, "//!SAVE A\n" SHIFT LUMA "//!BIND A\n" RETURNS(A_texOff(0)), grey(8, 1), 8, 1);
    assert_values(got, EXACT, 0, 0, 1, 2);
    free(got);
}

static void globals_describe_the_frame(void **state)
{
    static const char source[] =
        "//!HOOK OUTPUT\n" RETURNS(input_size.x + 100.0 * target_size.x, frame, random, 0);
    fragma_array *array = make_ramp(*state, rgb(3, 1), 1);
    double *got[2];
    for (int i = 0; i < 2; i++) {
        got[i] = resize_through(source, array, FRAGMA_DESC(resize, .width = 5),
                                FRAGMA_DESC(mpv_frame, .number = 41 + i));
        assert_values(got[i], 0, 503, 41 + i);
        assert_near(got[i][2], 0.5, 0.5);
    }
    assert_true(got[0][2] != got[1][2]);
    free(got[0]);
    free(got[1]);
}

static void parameters_reach_code_and_expressions(void **state)
{
    static const char source[] =
        MAIN "//!WHEN mode OFF = !\n"
             "float unused[taps];\n"
             "#if mode == HARD && twice == 2\n" RETURNS(
                 gain / 2.0, taps / 2, big / 1000000u,
                 0) "#else\n" RETURNS(-1) "#endif\n"
                                          "//!PARAM gain\n//!TYPE float\n-1.25e-3\n"
                                          "//!PARAM taps\n//!TYPE CONSTANT int\n7\n"
                                          "//!PARAM big\n//!TYPE uint\n4000000000\n"
                                          "//!PARAM twice\n//!TYPE DEFINE\n2\n"
                                          "//!PARAM mode\n//!TYPE ENUM DEFINE\nHARD\nSOFT\nOFF\n";
    static const struct {
        const char *setting;
        double wanted[3];
    } cases[] = {{NULL, {-0.000625, 3, 4000}},
                 {"gain=3", {1.5, 3, 4000}},
                 {"mode=SOFT", {-1, -1, -1}},
                 {"a/mode=OFF", {0, 1, 2}}};
    fragma_array *array = make_ramp(*state, rgb(1, 1), 1);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fragma_mpv *mpv = make_shaders(source, cases[i].setting);
        fragma_array *result = NULL;
        assert_ok(fragma_mpv_resize(mpv, array, FRAGMA_DESC(resize, .scale = 1), NULL, &result));
        double *got = read_values(result);
        check_values(got, cases[i].wanted, 3, 1e-9, __FILE__, __LINE__);
        free(got);
        fragma_mpv_destroy(mpv);
    }
}

static void tables_have_formats(void **state)
{
    static const char source[] =
        "//!HOOK MAIN\n//!BIND A\n//!BIND B\n//!BIND C\n//!BIND D\n//!WIDTH 4\n"
        "vec4 hook() {\n"
        "    vec4 values[4] = vec4[](texture(A, vec2(0.5)), texelFetch(B, ivec2(0), 0),\n"
        "                            texture(C, vec2(0.5)), texture(D, vec2(0.5)));\n"
        "    return values[int(gl_FragCoord.x)];\n"
        "}\n"
        "//!TEXTURE A\n//!SIZE 1 1\n//!FORMAT rgb8\n3366ff\n"
        "//!TEXTURE B\n//!SIZE 1 1\n//!FORMAT rg16\n3333ff00\n"
        "//!TEXTURE C\n//!SIZE 1 1\n//!FORMAT r16f\n000020c0\n"
        "//!TEXTURE D\n//!SIZE 1 1\n//!FORMAT rgba16hf\n003c00c100380000\n";
    double *got = run(state, source, rgb(1, 1), 4, 1);
    assert_values(got, 1e-6, 0.2, 0.4, 1, 0.2, 255.0 / 65535, 0, -2.5, 0, 0, 1, -2.5, 0.5);
    free(got);
}

/* The values 0 and 1, read at -0.625, -0.125, 0.375, 0.875, 1.375 and 1.875. */
static void check_borders(void **state, const char *size, const char *place)
{
    static const char *const borders[] = {"CLAMP", "REPEAT", "MIRROR"};
    struct text source = {0};
    text_format(&source,
                "//!HOOK MAIN\n//!BIND CLAMP\n//!BIND REPEAT\n//!BIND MIRROR\n//!WIDTH 6\n"
                "vec4 hook() {\n"
                "    float x = gl_FragCoord.x / 2.0 - 0.875;\n"
                "    return vec4(texture(CLAMP, %s).r, texture(REPEAT, %s).r,\n"
                "                textureLod(MIRROR, %s, 0.0).r, 0);\n"
                "}\n",
                place, place, place);
    for (int i = 0; i < 3; i++)
        text_format(&source,
                    "//!TEXTURE %s\n//!SIZE %s\n//!FORMAT r32f\n//!BORDER %s\n//!FILTER %s\n"
                    "00000000 0000803f\n",
                    borders[i], size, borders[i], i == 0 ? "NEAREST" : "LINEAR");
    double *got = run(state, source.data, rgb(1, 1), 6, 1);
    assert_values(got, SAMPLED, 0, 0.25, 0.75, 0, 0.75, 0, 0, 0.25, 0.25, 1, 0.75, 1, 1, 0.25, 0.75,
                  1, 0.75, 0);
    free(got);
    free(source.data);
}

static void tables_have_filters_and_borders(void **state)
{
    check_borders(state, "2", "x");
    check_borders(state, "1 2", "vec2(0.5, x)");
    check_borders(state, "1 1 2", "vec3(0.5, 0.5, x)");
}

static void a_cube_is_interpolated_on_each_axis(void **state)
{
    static const char source[] =
        "//!TEXTURE CUBE\n//!SIZE 2 2 2\n//!FORMAT r8\n//!FILTER LINEAR\n00010a0b64656e6f\n"
        "//!HOOK MAIN\n//!BIND CUBE\n" RETURNS(255.0 * texture(CUBE, vec3(0.375, 0.5, 0.625)).r,
                                               255.0 * texelFetch(CUBE, ivec3(1, 0, 1), 0).r,
                                               textureSize(CUBE, 0).z, 0);
    double *got = run(state, source, rgb(1, 1), 1, 1);
    assert_values(got, 1e-4, 0.25 + 5 + 75, 101, 2);
    free(got);
}

static void compile_errors_name_the_users_line(void **state)
{
    fragma_mpv *mpv = make_shaders("text\n" LUMA RETURNS(1) LUMA
                                   "vec4 hook() {\n    return HOOKED_tex(HOOKED_pos) + oops;\n}\n",
                                   NULL);
    fragma_array *result = NULL;
    assert_fails(fragma_mpv_resize(mpv, make_ramp(*state, grey(2, 2), 1),
                                   FRAGMA_DESC(resize, .scale = 1), NULL, &result),
                 FRAGMA_ERROR_SHADER, "a.glsl:8:");
    assert_null(result);
    fragma_mpv_destroy(mpv);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(offsets_go_right_and_down_and_clamp),
        cmocka_unit_test(macros_describe_the_texture),
        cmocka_unit_test(raw_textures_take_the_functions_of_glsl),
        cmocka_unit_test(gathering_at_a_centre_takes_the_pixels_after_it),
        cmocka_unit_test(saved_textures_pass_between_passes_and_files),
        cmocka_unit_test(sixteen_textures_are_bound_at_once),
        cmocka_unit_test(sizes_round_and_when_decides),
        cmocka_unit_test(unused_components_read_as_zero_and_one),
        cmocka_unit_test(the_scaler_undoes_offsets),
        cmocka_unit_test(globals_describe_the_frame),
        cmocka_unit_test(parameters_reach_code_and_expressions),
        cmocka_unit_test(tables_have_formats),
        cmocka_unit_test(tables_have_filters_and_borders),
        cmocka_unit_test(a_cube_is_interpolated_on_each_axis),
        cmocka_unit_test(compile_errors_name_the_users_line),
    };
    return cmocka_run_group_tests(tests, setup_context, teardown_context);
}
