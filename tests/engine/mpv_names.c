/* The names that mpv shaders rely on: automatic parameters, aliases and accessors. */
#include "support/mpv.h"

#include "support/kernels.h"

#include <stdlib.h>

#define HOOK(stage) "//!HOOK " #stage "\n//!BIND HOOKED\n"
#define PARAM(name, type) "//!PARAM " #name "\n//!TYPE " #type "\n9\n"
#define SAME_SIZE FRAGMA_DESC(resize, .scale = 1)

static fragma_array *make_pixel(fragma_context *context)
{
    return make_array(context, (struct shape){1, 1, 3, FRAGMA_F32}, (float[]){0.5F, 0.25F, 0.75F});
}

#define assert_gives(source, ...)                                                                  \
    do {                                                                                           \
        double *got = resize_through(source, make_pixel(*state), SAME_SIZE, NULL);                 \
        assert_values(got, 1e-6, __VA_ARGS__);                                                     \
        free(got);                                                                                 \
    } while (0)

static double *run_frame(void **state, fragma_mpv *mpv, const fragma_mpv_frame_desc *frame)
{
    fragma_array *result;
    assert_ok(fragma_mpv_resize(mpv, make_pixel(*state), SAME_SIZE, frame, &result));
    return read_values(result);
}

static void globals_may_read_the_picture(void **state)
{
    assert_gives(
        HOOK(MAIN) "vec4 here = HOOKED_texOff(0), same = HOOKED_tex(HOOKED_pos);\n"
                   "vec2 place = HOOKED_pos * HOOKED_size;\n" RETURNS(here + same + place.x),
        1.5, 1, 2);
}

static void the_frame_fills_in_parameters(void **state)
{
    const char *source = PARAM(chroma_offset_x, float) PARAM(chroma_offset_y, CONSTANT float)
        PARAM(PTS, float) PARAM(max_cll, float) HOOK(MAIN)
            RETURNS(chroma_offset_x + max_cll, chroma_offset_y, PTS, 1);
    fragma_mpv *mpv = make_shaders(source, NULL);
    uint64_t compiled = 0;
    for (int i = 0; i < 3; i++) {
        double *got = run_frame(
            state, mpv, FRAGMA_DESC(mpv_frame, .chroma_x = -0.5, .chroma_y = 0.5, .time = i / 4.0));
        assert_values(got, 0, -0.5, 0.5, i / 4.0);
        free(got);
        if (i)
            assert_int_equal(counters_of(*state).programs_compiled, compiled);
        compiled = counters_of(*state).programs_compiled;
    }
    fragma_mpv_destroy(mpv);

    mpv = make_shaders(source, "PTS=7");
    double *got = run_frame(state, mpv, FRAGMA_DESC(mpv_frame, .time = 2));
    assert_values(got, 0, 0, 0, 7);
    free(got);
    fragma_mpv_destroy(mpv);
}

static void the_time_serves_conditions_and_constants(void **state)
{
    static const char *const sources[] = {
        PARAM(PTS, int) HOOK(MAIN) "//!WHEN PTS 2 >\n" RETURNS(PTS),
        PARAM(PTS, CONSTANT int) HOOK(MAIN) "//!WHEN PTS 2 >\nconst int t = PTS;\n" RETURNS(t)};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        fragma_mpv *mpv = make_shaders(sources[i], NULL);
        double *early = run_frame(state, mpv, FRAGMA_DESC(mpv_frame, .time = 1.25));
        double *late = run_frame(state, mpv, FRAGMA_DESC(mpv_frame, .time = 3.75));
        assert_values(early, 0, 0.5);
        assert_values(late, 0, 4);
        free(early);
        free(late);
        fragma_mpv_destroy(mpv);
    }
}

static void main_and_mainpresub_name_one_picture(void **state)
{
    assert_gives("//!HOOK MAINPRESUB\n//!BIND MAIN\n//!SAVE MAIN\n//!WHEN MAIN.w\n" RETURNS(
                     MAIN_texOff(0) + MAINPRESUB_tex(MAIN_pos) + HOOKED_texOff(0)),
                 1.5, 0.75, 2.25);
    assert_gives(HOOK(MAIN) "//!SAVE MAINPRESUB\n" RETURNS(2. * MAINPRESUB_texOff(0)), 1, 0.5, 1.5);
    /* Where both are bound, MAINPRESUB is the picture before the passes on MAIN. */
    assert_gives(HOOK(MAIN) RETURNS(4.) HOOK(MAIN) "//!BIND MAINPRESUB\n" RETURNS(
                     MAIN_texOff(0) + MAINPRESUB_texOff(0)),
                 4.5, 4.25, 4.75);
}

/* Each table holds 0.2 and then 1. */
#define TABLE(name, size) "//!TEXTURE " #name "\n//!SIZE " size "\n//!FORMAT r8\n33ff\n"

static void tables_have_an_accessor(void **state)
{
    assert_gives("//!HOOK MAIN\n//!BIND A\n//!BIND B_\n//!BIND C\n" RETURNS(
                     A_tex(0.75).r, B__tex(vec2(0.25, 0.5)).r, C_tex(vec3(0.5, 0.5, 0.75)).r, 1)
                     TABLE(A, "2") TABLE(B_, "2 1") TABLE(C, "1 1 2"),
                 1, 0.2, 1);
}

static void a_body_keeps_its_own_names(void **state)
{
    assert_gives("//!HOOK MAIN\n//!BIND A\n#define A_tex(x) 3.0\n"
                 "float A_sample = 4.0, A_folded = 5.0;\n" RETURNS(
                     A_tex(0), A_sample + A_folded, texture(A, 0.25).r, 1) TABLE(A, "2"),
                 3, 9, 0.2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(globals_may_read_the_picture),
        cmocka_unit_test(the_frame_fills_in_parameters),
        cmocka_unit_test(the_time_serves_conditions_and_constants),
        cmocka_unit_test(main_and_mainpresub_name_one_picture),
        cmocka_unit_test(tables_have_an_accessor),
        cmocka_unit_test(a_body_keeps_its_own_names),
    };
    return cmocka_run_group_tests(tests, setup_context, teardown_context);
}
