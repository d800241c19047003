/* Which passes of mpv user shaders run, what is said of the others, and how bodies are rewritten.
 */
#include "support/testing.h"

#include "dialects/mpv/generate.h"
#include "dialects/mpv/report.h"

#include <stdlib.h>
#include <string.h>

#define BODY "vec4 hook() { return vec4(0); }\n"

struct planned {
    struct mpv_file file;
    struct mpv_request request;
    struct mpv_plan plan;
    struct text log;
};

static void keep_line(void *text, fragma_log_level level, const char *line)
{
    text_format(text, "%s %s\n", level == FRAGMA_LOG_WARNING ? "warning" : "notice", line);
}

/* From 10x6 to 20x12. No channels stand for 4:2:0 video. */
static fragma_status plan(struct planned *planned, const char *source, int channels)
{
    const int planar = channels == 0;
    *planned = (struct planned){.request = {.files = &planned->file,
                                            .file_count = 1,
                                            .planar = planar,
                                            .channels = {channels + planar, planar, planar},
                                            .width = 10,
                                            .height = 6,
                                            .target_width = 20,
                                            .target_height = 12,
                                            .part = {0, 0, 1, 1},
                                            .frame = {.chroma_shift_x = 1, .chroma_shift_y = 1},
                                            .bits = 8}};
    text_add(&planned->log, "");
    assert_ok(mpv_file_parse(&planned->file, "a.glsl", source, strlen(source)));
    TRY(mpv_plan_create(&planned->plan, &planned->request));
    return mpv_report_skipped(&planned->plan, keep_line, &planned->log);
}

static void release(struct planned *planned)
{
    mpv_plan_free(&planned->plan);
    mpv_file_free(&planned->file);
    free(planned->log.data);
}

/* One letter for each step that runs. */
static void check_steps(const char *source, int channels, const char *wanted)
{
    struct planned planned;
    assert_ok(plan(&planned, source, channels));
    char letters[64] = "";
    for (int i = 0, count = 0; i < planned.plan.graph.count; i++) {
        const struct mpv_step *step = &planned.plan.graph.steps[i];
        if (step->uses > 0 && step->kind != MPV_STEP_SOURCE)
            letters[count++] = "-MSBH"[step->kind];
    }
    assert_string_equal(letters, wanted);
    release(&planned);
}

static void only_needed_steps_run(void **state)
{
    (void)state;
    /* M mixes channels, S scales, and H is the hook. */
    check_steps("//!HOOK LUMA\n//!WHEN 0\n" BODY, 3, "S");
    check_steps("//!HOOK MAIN\n//!WHEN 0\n" BODY, 0, "SSS");
    check_steps("//!HOOK MAIN\n//!BIND MAIN\n//!WIDTH 20\n//!HEIGHT 12\n" BODY, 3, "MH");
    check_steps("//!HOOK LUMA\n//!BIND LUMA\n//!WIDTH 20\n//!HEIGHT 12\n" BODY, 0, "MHSS");
    check_steps("//!HOOK LUMA\n//!BIND LUMA\n" BODY, 1, "MHS");
}

static void check_log(const char *source, int channels, const char *wanted)
{
    struct planned planned;
    assert_ok(plan(&planned, source, channels));
    assert_string_equal(planned.log.data, wanted);
    release(&planned);
}

static void skipped_passes_are_named_with_the_reason(void **state)
{
    (void)state;
    check_log("//!HOOK CHROMA\n//!HOOK MAIN\n" BODY, 1, "");
    check_log("//!HOOK CHROMA\n//!HOOK ALPHA\n" BODY, 1,
              "warning a.glsl:1: skipped pass 1: this image has no CHROMA or ALPHA to hook\n");
    check_log(
        "//!DESC Halve\n//!HOOK MAIN\n//!WHEN OUTPUT.w MAIN.w <\n//!SAVE HALF\n" BODY
        "//!HOOK MAIN\n//!BIND HALF\n" BODY "//!HOOK MAIN\n//!SAVE SPARE\n" BODY
        "//!HOOK MAIN\n//!WIDTH ALPHA.w\n" BODY "//!HOOK MAIN\n" BODY,
        3,
        "notice a.glsl:1: skipped \"Halve\": WHEN is false with MAIN at 10x6 and OUTPUT at 20x12 "
        "(OUTPUT.w MAIN.w <)\n"
        "notice a.glsl:6: skipped pass 2: the texture HALF does not exist\n"
        "notice a.glsl:9: skipped pass 3: no pass that runs reads the result, SPARE\n"
        "notice a.glsl:12: skipped pass 4: the texture ALPHA does not exist\n");
}

static void many_skipped_passes_take_one_line(void **state)
{
    (void)state;
    struct text source = {0};
    for (int i = 0; i < 20; i++)
        text_add(&source, "//!HOOK XYZ\n" BODY);
    check_log(source.data, 3,
              "warning a.glsl:1: skipped pass 1: this image has no XYZ to hook; likewise at line "
              "3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25 and 7 more\n");
    free(source.data);
}

static void impossible_sizes_are_errors(void **state)
{
    static const char *const cases[][2] = {
        {"//!HOOK MAIN\n//!WIDTH 0\n" BODY, "a.glsl:2: '0' gives 0, which is not a size"},
        {"//!HOOK MAIN\n//!HEIGHT 1e9\n" BODY, "a.glsl:2: '1e9' gives 1e+09"},
        {"//!HOOK MAIN\n//!WHEN 0 0 /\n" BODY, "a.glsl:2: '0 0 /' does not give a finite"},
        {"//!HOOK MAIN\n//!OFFSET 9 -1\n" BODY "//!HOOK MAIN\n//!OFFSET 9 -1\n" BODY,
         "a.glsl:4: OFFSET adds up to 18 and -2 pixels"},
        {"//!HOOK SCALED\n//!WIDTH 3\n" BODY, "a.glsl:1: a pass may not resize or shift SCALED"},
        {"//!HOOK LINEAR\n//!OFFSET 1 0\n" BODY, "a.glsl:1: a pass may not resize or shift"}};
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct planned planned;
        assert_fails(plan(&planned, cases[i][0], 3), FRAGMA_ERROR_SHADER, cases[i][1]);
        release(&planned);
    }
}

static fragma_status rewrite(const char *directives, const char *body, const char *wanted)
{
    struct text source = {0};
    text_format(&source,
                "//!TEXTURE T\n//!SIZE 1\n//!FORMAT r8\n00\n//!HOOK MAIN\n//!BIND HOOKED\n"
                "//!BIND T\n%s%s // hook",
                directives, body);
    struct planned planned;
    assert_ok(plan(&planned, source.data, 3));
    const struct mpv_step *step = planned.plan.graph.steps;
    while (step->kind != MPV_STEP_HOOK)
        step++;
    struct text text = {0};
    const fragma_status status = mpv_rewrite_body(step, 16, &text);
    if (status == FRAGMA_OK) {
        text.data[text.length - strlen(" // hook")] = '\0';
        assert_string_equal(text.data, wanted ? wanted : body);
    }
    free(text.data);
    free(source.data);
    release(&planned);
    return status;
}

static void only_whole_calls_are_rewritten(void **state)
{
    (void)state;
    assert_ok(rewrite("", "MAIN_tex(\nHOOKED_pos )", "MAIN_texOff(\n0 )"));
    assert_ok(rewrite("", "MAIN_tex(MAIN_pos + d) xMAIN_tex(MAIN_pos) /* texture(T, 0.) */", NULL));
    assert_ok(rewrite("//!WIDTH 20\n", "MAIN_tex(MAIN_pos)", NULL));
    assert_ok(rewrite("", "#undef MAIN_pos\nMAIN_tex(MAIN_pos)", NULL));
    assert_ok(rewrite("", "textureGather(MAIN_raw, f(1, 2)) mine(MAIN_raw, p)",
                      "fg_mpv_textureGather_2(MAIN_raw, f(1, 2)) mine(MAIN_raw, p)"));
    assert_ok(rewrite("", "texture(T, texture(T, x).r)",
                      "fg_mpv_table_texture_2(1, fg_mpv_table_texture_2(1, x).r)"));
    assert_fails(rewrite("", "\nmine(T, x)", NULL), FRAGMA_ERROR_SHADER,
                 "a.glsl:9: TEXTURE T is not two-dimensional");
}

static void a_shader_may_bring_its_own_linearize(void **state)
{
    (void)state;
    assert_true(mpv_body_needs("return linearize(c);", "linearize"));
    assert_false(mpv_body_needs("return delinearize(c); // linearize", "linearize"));
    assert_false(mpv_body_needs("vec3 linearize(vec3 c); a = linearize(c);", "linearize"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_needed_steps_run),
        cmocka_unit_test(skipped_passes_are_named_with_the_reason),
        cmocka_unit_test(many_skipped_passes_take_one_line),
        cmocka_unit_test(impossible_sizes_are_errors),
        cmocka_unit_test(only_whole_calls_are_rewritten),
        cmocka_unit_test(a_shader_may_bring_its_own_linearize),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
