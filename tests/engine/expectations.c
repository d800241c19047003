/* fragma_test(): every kind of expectation, passing and failing, on each driver. */
#include "base/text.h"
#include "glsl/tests.h"
#include "support/testing.h"

#include <stdlib.h>
#include <string.h>

struct outcome {
    struct text log; /* "NAME: MESSAGE\n" for each test. */
    const char *only;
    fragma_status latest, answer;
    int32_t failed;
};

static int select_test(void *user, const fragma_test_case *test)
{
    const struct outcome *outcome = user;
    return !outcome->only || strcmp(test->name, outcome->only) == 0;
}

static fragma_status note_test(void *user, const fragma_test_case *test)
{
    struct outcome *outcome = user;
    text_format(&outcome->log, "%s: %s\n", test->name, test->message);
    outcome->latest = test->status;
    return outcome->answer;
}

static fragma_status try_source(fragma_context *context, const char *source,
                                struct outcome *outcome)
{
    text_add(&outcome->log, "");
    return fragma_test(context,
                       FRAGMA_DESC(test, .path = "t.glsl", .source = source, .select = select_test,
                                   .report = note_test, .user = outcome),
                       &outcome->failed);
}

static void assert_log(fragma_context *context, const char *source, int failed, const char *log)
{
    struct outcome outcome = {0};
    assert_ok(try_source(context, source, &outcome));
    assert_string_equal(outcome.log.data, log);
    assert_int_equal(outcome.failed, failed);
    free(outcome.log.data);
}

/* Each is a test of one line. A NULL message passes. */
static const struct {
    const char *expectation, *message;
} cases[] = {
    {"fg_expect(true)", NULL},
    {"fg_expect(true && false)", "got false, wanted true"},
    {"fg_expect(bvec3(true, false, true))",
     "got bvec3(true, false, true), wanted bvec3(true, true, true)"},
    {"fg_expect(vec2(0.0), vec2(-0.0))", NULL},
    {"fg_expect(0.1 == 0.10000001)", "got 0.1, wanted 0.10000001"},
    {"fg_expect(1.2e-38, 1.3e-38)", "got 1.2e-38, wanted 1.3e-38"},
    {"fg_expect(ivec4(1, 2, 3, -4) == ivec4(1, 2, 3, 4))",
     "got ivec4(1, 2, 3, -4), wanted ivec4(1, 2, 3, 4)"},
    {"fg_expect(16777217u, 16777216)", "got 16777217, wanted 16777216"},
    {"fg_expect(uvec3(7u), 7)", NULL},
    {"fg_expect(vec2(1, 2) != vec2(1, 3))", NULL},
    {"fg_expect(2 != 2)", "got 2, wanted anything but 2"},
    {"fg_expect(-1 < 1); fg_expect(1 <= 1); fg_expect(0x80000000u > 1u); fg_expect(1.0 >= 1.0)",
     NULL},
    {"fg_expect(1.5 < 1.5)", "got 1.5, wanted less than 1.5"},
    {"fg_expect(2 <= 1)", "got 2, wanted at most 1"},
    {"fg_expect(1u > 1u)", "got 1, wanted more than 1"},
    {"fg_expect(1 + 1 >= 1 << 2)", "got 2, wanted at least 4"},
    {"fg_expect(1 < 2 == 3 < 4); fg_expect(1 > 2 ? false : true)", NULL},
    {"fg_expect_near(vec3(1, 2, 3), vec3(1, 2, 3.5), 0.5)", NULL},
    {"fg_expect_near(vec3(1, 2, 3), 2.0, vec3(1, 0, 0.5))",
     "got vec3(1, 2, 3), wanted vec3(2, 2, 2) within vec3(1, 0, 0.5)"},
    {"fg_expect_near(-1, 1, 2); fg_expect_near(1u, 3u, 2.5)", NULL},
    {"fg_expect_near(2147483647, -2147483647, 2)", "got 2147483647, wanted -2147483647 within 2"},
    {"fg_expect_near(uvec2(0, 5), uvec2(0xffffffffu, 5), 1u)",
     "got uvec2(0, 5), wanted uvec2(4294967295, 5) within 1"},
    {"fg_expect_near(mat3(1.0), mat3(1.25), 0.25)", NULL},
    {"fg_expect(mat2(1, 2, 3, 4) == mat2(1, 0, 3, 4))",
     "got mat2(vec2(1, 2), vec2(3, 4)), wanted mat2(vec2(1, 0), vec2(3, 4))"},
    {"fg_expect_near(mat4x2(1, 2, 3, 4, 5, 6, 7, 8), mat4x2(1, 2, 3, 4, 5, 6, 7, 9), 0.5)",
     "got mat4x2(vec2(1, 2), vec2(3, 4), vec2(5, 6), vec2(7, 8)), "
     "wanted mat4x2(vec2(1, 2), vec2(3, 4), vec2(5, 6), vec2(7, 9)) within 0.5"},
    {"fg_expect_near(inf(), inf(), 1.0)", NULL},
    {"fg_expect_near(-inf(), 0.0, 3e38)", "got -inf, wanted 0 within 3e+38"},
    {"fg_expect(nan(), nan())", "got nan, wanted nan"},
    {"fg_expect(nan() != 1.0)", "got nan, wanted anything but 1"},
    {"fg_expect(1.0 <= nan())", "got 1, wanted at most nan"},
    {"fg_expect_near(vec2(1, nan()), vec2(1), inf())",
     "got vec2(1, nan), wanted vec2(1, 1) within inf"},
    {"fg_expect_near(1.0, 1.0, nan())", "got 1, wanted 1 within nan"},
    {"fg_expect_discard()", "got false, wanted true"},
};

_Static_assert(COUNT_OF(cases) > TESTS_IN_A_BATCH, "the cases should need a second batch");

static void expectations_report_their_line_and_values(void **state)
{
    struct text source = {0}, log = {0};
    int failing = 0;
    text_add(&source, "float nan() { return uintBitsToFloat(fg_opaque(0x7fc00000u)); }"
                      "float inf() { return uintBitsToFloat(fg_opaque(0x7f800000u)); }\n");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        text_format(&source, "void test_%zu() { %s; }\n", i, cases[i].expectation);
        text_format(&log, "test_%zu: ", i);
        if (cases[i].message)
            text_format(&log, "t.glsl:%zu: %s\n    %s", i + 2, cases[i].message,
                        cases[i].expectation);
        text_add(&log, "\n");
        failing += cases[i].message != NULL;
    }
    assert_log(*state, source.data, failing, log.data);
    free(source.data);
    free(log.data);
}

static void a_test_drives_a_whole_shader(void **state)
{
    assert_log(
        *state,
        "struct Light { vec3 towards; float power; }; uniform Light lights[2];\n"
        "uniform float gain = 1.0 + 1.0, x; layout(std140) uniform Fog { float depth; } fog;\n"
        "uniform samplerCube sky; uniform sampler2D paint; in vec3 normal; out vec4 color;\n"
        "vec4 reflection() { return texture(sky, normal); }\n"
        "void main() { if (x < 0.0) discard; color = texture(paint, vec2(0.5));\n"
        "  color.x = gain * dot(normal, lights[1].towards) + lights[0].power + fog.depth; }\n"
        "void test_lit() { normal = lights[1].towards = vec3(1, 2, 2); fog.depth = 0.5;\n"
        "  main(); fg_expect(color, vec4(18.5, 0, 0, 0)); gain = 0.0; }\n"
        "void test_afresh() { fg_expect(gain + fog.depth + color.x == 2.0); }\n"
        "void test_cut() { x = -1.0; main(); fg_expect_discard(); }\n"
        "void test_lost() { x = -1.0; main(); fg_expect(true); }\n"
        "void test_idle() { if (x > 0.0) fg_expect(true); }",
        2,
        "test_lit: \ntest_afresh: \ntest_cut: \n"
        "test_lost: t.glsl:11: test_lost was discarded\n"
        "    if it should be, add fg_expect_discard()\n"
        "test_idle: t.glsl:12: test_idle reaches no expectation\n");
}

static void structs_and_arrays_compare_without_values(void **state)
{
    assert_log(*state,
               "struct S { int a; }; void test_a() { fg_expect(S(1) == S(1));\n"
               "fg_expect(int[](1, 2) == int[](1, 3)); }",
               1,
               "test_a: t.glsl:2: got false, wanted true\n"
               "    fg_expect(int[](1, 2) == int[](1, 3))\n");
}

static void failures_are_found_at_any_position(void **state)
{
    assert_log(*state,
               "#pragma fragma test_size(5, 3)\n"
               "bool inner() { fg_expect(fg_pos().x * fg_pos().y < 6); return true; }\n"
               "void test_a() { fg_expect(inner() == (fg_pos().x < 4 || fg_pos().y < 2)); }",
               1,
               "test_a: t.glsl:2: got 6, wanted less than 6 at [3, 2]\n"
               "    fg_expect(fg_pos().x * fg_pos().y < 6)\n"
               "3 failures in all, at 2 of 15 positions\n");
}

/* The expectation holds either way, so only the guard can tell. */
static void a_test_cut_short_fails_alone(void **state)
{
    const char *source = "int count(int n) { int sum = 0;"
                         "  for (int i = 0; i < fg_opaque(n); i++) sum ^= i + 1; return sum; }\n"
                         "void test_long() { fg_expect(count(100000) == 100000); }\n"
                         "void test_blind() { fg_expect(count(100000) >= 0); }\n"
                         "void test_short() { fg_expect(count(60000) == 60000); }";
    struct outcome outcome = {0};
    assert_ok(try_source(*state, source, &outcome));
    assert_non_null(strstr(outcome.log.data, "test_short: \n"));
    if (!strstr(outcome.log.data, "test_long: \n")) {
        assert_non_null(
            strstr(outcome.log.data, "t.glsl:2: the driver cut the loops of test_long"));
        assert_non_null(
            strstr(outcome.log.data, "t.glsl:3: the driver cut the loops of test_blind"));
    }
    free(outcome.log.data);
}

static void a_shader_that_cannot_run_fails_each_test(void **state)
{
    static const char *const faults[][2] = {
        {"void f() { fg_expect(vec2(1) < vec2(2)); }", "t.glsl:1: "},
        {"uniform samplerCube sky; void f() { fg_expect(texture(sky, vec3(1)), 0.0); }",
         "uniform sky cannot be set"},
        {"uniform sampler2D a; void f() {}\n#pragma fragma test_input(a, \"a.png\")", "no `load`"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        struct text source = {0};
        struct outcome outcome = {0};
        text_format(&source, "%s\nvoid test_a() { f(); } void test_b() { fg_expect(true); }",
                    faults[i][0]);
        assert_ok(try_source(*state, source.data, &outcome));
        assert_int_equal(outcome.failed, 2);
        assert_int_not_equal(outcome.latest, FRAGMA_OK);
        assert_non_null(strstr(strstr(outcome.log.data, "test_b: "), faults[i][1]));
        free(outcome.log.data);
        free(source.data);
    }
}

static void mistaken_tests_are_refused(void **state)
{
    static const char *const mistakes[][2] = {
        {"#if 0\nvoid test_a() {}\n#endif // void test_b() {}", "t.glsl: there are no tests"},
        {"\nbool test_a() { return false; }", "t.glsl:2: test_a would never run"},
        {"void test_a(int x) {}", "test_a would never run"},
        {"void test_a() { fg_expect_near(1.0, 1.0); }", "and a tolerance"},
        {"void test_a() { fg_expect(); }", "fg_expect takes a condition"},
        {"void test_a() { fg_expect_discard(true); }", "takes no arguments"},
        {"#pragma fragma test_size(0, 1)", "each from 1 to 4096"},
        {"#pragma fragma test_size(2, 1)\n#pragma fragma test_size(1, 2)", "already 2x1"},
        {"uniform sampler2D a;\n#pragma fragma test_input(a, a.png)",
         "test_input(INPUT, \"FILE\")"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        assert_fails(fragma_test(*state,
                                 FRAGMA_DESC(test, .path = "t.glsl", .source = mistakes[i][0]),
                                 NULL),
                     FRAGMA_ERROR_SHADER, mistakes[i][1]);
    assert_fails(fragma_test(*state, NULL, NULL), FRAGMA_ERROR_ARGUMENT, "a path or a text");
}

static uint64_t count_compiled(const fragma_context *context)
{
    fragma_counters counters = {.size = sizeof counters};
    assert_ok(fragma_context_get_counters(context, &counters));
    return counters.programs_compiled;
}

static void a_file_is_compiled_once_if_at_all(void **state)
{
    const char *source = "void test_a() { fg_expect(1, 2); fg_expect(mat2(1), mat2(2)); }"
                         "void test_b(void) { fg_expect(FG_TEST == 1); }";
    const uint64_t before = count_compiled(*state);
    struct outcome none = {.only = "test_c"}, all = {0}, first = {.answer = FRAGMA_ERROR_FILE};
    assert_ok(try_source(*state, source, &none));
    assert_int_equal(count_compiled(*state), before);
    assert_ok(try_source(*state, source, &all));
    assert_int_equal(all.failed, 1);
    assert_int_equal(count_compiled(*state), before + 1);
    assert_int_equal(try_source(*state, source, &first), FRAGMA_ERROR_FILE);
    assert_null(strstr(first.log.data, "test_b"));
    free(none.log.data);
    free(all.log.data);
    free(first.log.data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expectations_report_their_line_and_values),
        cmocka_unit_test(a_test_drives_a_whole_shader),
        cmocka_unit_test(structs_and_arrays_compare_without_values),
        cmocka_unit_test(failures_are_found_at_any_position),
        cmocka_unit_test(a_test_cut_short_fails_alone),
        cmocka_unit_test(a_shader_that_cannot_run_fails_each_test),
        cmocka_unit_test(mistaken_tests_are_refused),
        cmocka_unit_test(a_file_is_compiled_once_if_at_all),
    };
    return cmocka_run_group_tests(tests, setup_context, teardown_context);
}
