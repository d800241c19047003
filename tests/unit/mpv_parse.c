/* The text of mpv user shaders: what is accepted, and what each mistake is told. */
#include "support/testing.h"

#include "base/text.h"
#include "dialects/mpv/shaders.h"

#include <stdlib.h>
#include <string.h>

#define BODY "vec4 hook() { return vec4(0); }\n"
#define PASS "//!HOOK MAIN\n" BODY
#define TABLE "//!TEXTURE T\n//!SIZE 2\n//!FORMAT r8\n"

static fragma_status create(const char *source, const char *setting, fragma_mpv **mpv)
{
    const fragma_mpv_shader shaders[] = {{"folder/a.glsl", source}, {0}};
    const char *const params[] = {setting, NULL};
    return fragma_mpv_create(FRAGMA_DESC(mpv, .shaders = shaders, .params = params), mpv);
}

static void mistakes_name_their_line(void **state)
{
    static const char *const cases[][2] = {
        {"", "a.glsl:1: no //!HOOK"},
        {TABLE "0000", "a.glsl:1: no //!HOOK"},
        {"\n//!HOOK MAIN\n//!WIDHT 1\n" BODY, ":3: unknown directive //!WIDHT; did you mean WIDTH"},
        {"//!HOOK MAIN\r\n//!SIZE 1\r\n" BODY, ":2: unknown directive //!SIZE in a pass"},
        {PASS "//!\n", ":3: unknown directive"},
        {"//!HOOK MIAN\n" BODY, ":1: HOOK: 'MIAN' is not one of RGB, LUMA"},
        {"//!HOOK\n" BODY, ":1: HOOK takes one name"},
        {"//!BIND HOOKED\n" BODY, ":1: the pass has no HOOK"},
        {"//!HOOK MAIN\n\n//!BIND HOOKED\n" BODY, ":1: the pass does not define vec4 hook()"},
        {"//!BIND A B\n" PASS, ":1: BIND takes one name"},
        {"//!SAVE 2x\n" PASS, ":1: SAVE: '2x' is not a GLSL name"},
        {"//!COMPONENTS 5\n" PASS, ":1: COMPONENTS takes"},
        {"//!COMPONENTS 2x\n" PASS, ":1: COMPONENTS takes"},
        {"//!OFFSET 1\n" PASS, ":1: OFFSET takes two numbers"},
        {"//!OFFSET 1 nan\n" PASS, ":1: OFFSET takes two numbers"},
        {"//!OFFSET 1e9 0\n" PASS, ":1: OFFSET may shift"},
        {"//!WIDTH\n" PASS, ":1: WIDTH must give one value, and gives 0"},
        {"//!HEIGHT 1 2\n" PASS, ":1: HEIGHT must give one value, and gives 2"},
        {"//!WHEN 1 + 2\n" PASS, ":1: WHEN: '+' lacks an operand"},
        {"//!WHEN MAIN.x\n" PASS, ":1: WHEN: 'MAIN.x' is not a number"},
        {"//!WHEN 1,5\n" PASS, ":1: WHEN: '1,5' is not a number"},
        {"//!WHEN 1e99\n" PASS, ":1: WHEN: '1e99' is not a number"},
        {PASS "//!WHEN MAIN\n" PASS, ":3: 'MAIN' is not a parameter"},
        {"//!HOOK MAIN\n//!COMPUTE 8 8 4\n" BODY, ":2: COMPUTE takes two or four"},
        {"//!BUFFER B\n//!STORAGE\n", ":1: BUFFER B needs a VAR"},
        {"//!BUFFER B\n//!VAR float x\n00\n", ":3: BUFFER B has 2 hex digits"},
        {PASS TABLE "00\n0g\n", ":7: TEXTURE T: column 2 is not a hex digit"},
        {PASS TABLE "000\n", ":6: TEXTURE T has 3 hex digits, and its SIZE and FORMAT need 4"},
        {PASS TABLE "000000\n", ":6: TEXTURE T has 6 hex digits"},
        {PASS TABLE "0000\n" TABLE "0000\n", ":7: TEXTURE T is already on line 3"},
        {TABLE TABLE "0000\n", ":1: TEXTURE T has no data"},
        {"//!TEXTURE T\n//!SIZE 1\n00", ":1: TEXTURE T needs a FORMAT"},
        {"//!TEXTURE T\n//!FORMAT r8\n00", ":1: TEXTURE T needs a SIZE"},
        {TABLE "//!SIZE 1 1 1 1\n", ":4: SIZE takes one to three"},
        {TABLE "//!SIZE 0\n", ":4: SIZE takes one to three"},
        {TABLE "//!SIZE 65536 65536\n", ":4: SIZE is too large"},
        {TABLE "//!FORMAT rgba8ui\n", ":4: FORMAT 'rgba8ui'"},
        {TABLE "//!FILTER CUBIC\n", ":4: FILTER: 'CUBIC' is not one of NEAREST, LINEAR"},
        {TABLE "//!BORDER ZERO\n", ":4: BORDER: 'ZERO' is not one of"},
        {"//!PARAM p\n1\n", ":1: PARAM p needs a TYPE"},
        {"//!PARAM p\n//!TYPE vec2\n1\n", ":2: TYPE takes"},
        {"//!PARAM p\n//!TYPE int\n\n", ":3: PARAM p needs one default"},
        {"//!PARAM p\n//!TYPE int\n1.5\n", ":3: parameter p takes a whole number"},
        {"//!PARAM p\n//!TYPE uint\n-1\n", ":3: parameter p: -1 is below the minimum, 0"},
        {"//!PARAM p\n//!TYPE float\n//!MINIMUM x\n1\n", ":3: MINIMUM takes one number"},
        {"//!PARAM p\n//!TYPE float\n//!MAXIMUM 0\n1\n", ":4: parameter p: 1 is above"},
        {"//!PARAM p\n//!TYPE ENUM int\nA\nA\n", ":3: ENUM p: 'A' is not a new"},
        {"//!PARAM p\n//!TYPE int\n1\n//!PARAM p\n//!TYPE int\n1\n", ":4: PARAM p is already"},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fragma_mpv *mpv = NULL;
        assert_fails(create(cases[i][0], NULL, &mpv), FRAGMA_ERROR_SHADER, cases[i][1]);
        assert_null(mpv);
    }
}

static void sixteen_textures_may_be_bound(void **state)
{
    (void)state;
    struct text text = {0};
    for (int i = 0; i < 17; i++)
        text_format(&text, "//!BIND T%d\n", i);
    text_add(&text, PASS);
    fragma_mpv *mpv = NULL;
    assert_fails(create(text.data, NULL, &mpv), FRAGMA_ERROR_SHADER, ":17: a pass may BIND");
    assert_ok(create(strchr(text.data, '\n'), NULL, &mpv));
    fragma_mpv_destroy(mpv);
    free(text.data);
}

static void files_as_people_save_them(void **state)
{
    static const char *const sources[] = {
        "licence\n//!HOOK LUMA\n//!DESC a // b\n//!WIDTH 2\n" BODY TABLE "0aFf\n",
        "\xEF\xBB\xBF\r\n//!HOOK LUMA \r\n//!DESC a // b\r\n//!WIDTH 2\r\nvec4 hook(){}\r\n" TABLE
        "0aFf\r\n",
        "\r//!HOOK LUMA\r//!DESC a // b\r//!WIDTH 2\rvec4 hook(){}\r" TABLE "0aFf",
        "\n  //!HOOK\tLUMA // why\n\t//!DESC  a // b\t\n//!WIDTH 2 // why\nvec4 hook(){}" TABLE
        "0a\n Ff\n// the next file's licence\n"};
    (void)state;
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        fragma_mpv *mpv = NULL;
        assert_ok(create(sources[i], NULL, &mpv));
        const struct mpv_file *file = mpv->files;
        assert_int_equal(file->pass_count, 1);
        assert_int_equal(file->passes->stages, 1 << MPV_LUMA);
        assert_string_equal(file->passes->label, "a // b");
        assert_string_equal(file->passes->width.text, "2");
        assert_int_equal(file->passes->body_place.line, 5);
        assert_memory_equal(file->tables->texels->bytes, "\x0a\xff", 2);
        fragma_mpv_destroy(mpv);
    }
    struct mpv_file file;
    assert_fails(mpv_file_parse(&file, "a", "\xFF\xFE/\0/\0!\0", 8), FRAGMA_ERROR_SHADER, "UTF-16");
    mpv_file_free(&file);
}

static bool look_up(const void *scope, const struct mpv_term *term, float *value)
{
    (void)scope;
    *value = term->kind == MPV_TERM_WIDTH ? 120 : 100;
    return strcmp(term->word, "A") == 0;
}

static void expressions_are_reverse_polish(void **state)
{
    static const struct {
        const char *text;
        double value;
    } cases[] = {{"7 2 -", 5},
                 {"7 2 /", 3.5},
                 {"7 2 %", 1},
                 {"1 2 3 * +", 7},
                 {"-1.5e1 .5 *", -7.5},
                 {"+2. 25e-2 +", 2.25},
                 {"2 1 >", 1},
                 {"2 2 >", 0},
                 {"1 2 <", 1},
                 {"2 2 <", 0},
                 {"2 2 =", 1},
                 {"1 1.000001 =", 0},
                 {"0 !", 1},
                 {"3 ! !", 1},
                 {"A.w A.h -", 20},
                 {"A.width A.height / 1.2 >", 0}};
    (void)state;
    struct mpv_expression expression = {0};
    float value = 0;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *words = string_copy(cases[i].text);
        assert_ok(mpv_expression_parse(&expression, (struct mpv_place){"a", 1}, "WHEN", words));
        assert_null(mpv_expression_evaluate(&expression, look_up, NULL, &value));
        assert_near(value, cases[i].value, 0);
        free(words);
    }
    char missing[] = "A.w B.w +";
    assert_ok(mpv_expression_parse(&expression, (struct mpv_place){"a", 1}, "WHEN", missing));
    assert_string_equal(mpv_expression_evaluate(&expression, look_up, NULL, &value), "B");
    mpv_expression_free(&expression);
}

#define PARAMS                                                                                     \
    "//!PARAM gain\n//!TYPE DYNAMIC float\n//!MINIMUM -1\n//!MAXIMUM 4\n0.5\n"                     \
    "//!PARAM mode\n//!TYPE ENUM DEFINE\nSOFT\nHARD\n" PASS

static void bad_settings_are_refused(void **state)
{
    static const char *const cases[][2] = {
        {"gain", "NAME=VALUE"},
        {"gain=", "takes a number"},
        {"gain=1,5", "takes a number, not '1,5'"},
        {"gain=4.5", "a.glsl:1: parameter gain: 4.5 is above the maximum, 4"},
        {"gain=-2", "below the minimum, -1"},
        {"mode=MEDIUM", "takes one of SOFT, HARD, not 'MEDIUM'"},
        {"mode=2", "takes one of"},
        {"gian=1", "no shader has a parameter 'gian'; there are gain, mode"},
        {"b/gain=1", "there are a/gain, a/mode"}};
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fragma_mpv *mpv = NULL;
        assert_fails(create(PARAMS, cases[i][0], &mpv), FRAGMA_ERROR_ARGUMENT, cases[i][1]);
    }
}

static void settings_reach_one_shader_or_all(void **state)
{
    (void)state;
    const fragma_mpv_shader shaders[] = {{"x/a.glsl", PARAMS}, {"x\\b.v2.hook", PARAMS}, {0}};
    const char *const params[] = {"mode=HARD", "b.v2/gain=3", NULL};
    fragma_mpv *mpv = NULL;
    assert_ok(fragma_mpv_create(FRAGMA_DESC(mpv, .shaders = shaders, .params = params), &mpv));
    for (int i = 0; i < 2; i++) {
        assert_near(mpv->files[i].params[0].value, i ? 3 : 0.5, 0);
        assert_near(mpv->files[i].params[1].value, 1, 0);
    }
    fragma_mpv_destroy(mpv);
}

static void missing_shaders_are_refused(void **state)
{
    (void)state;
    fragma_mpv *mpv = NULL;
    assert_fails(fragma_mpv_create(NULL, &mpv), FRAGMA_ERROR_ARGUMENT, "no shaders");
    assert_fails(create(NULL, NULL, &mpv), FRAGMA_ERROR_FILE, "folder/a.glsl");
    fragma_mpv_destroy(NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_name_their_line),
        cmocka_unit_test(sixteen_textures_may_be_bound),
        cmocka_unit_test(files_as_people_save_them),
        cmocka_unit_test(expressions_are_reverse_polish),
        cmocka_unit_test(bad_settings_are_refused),
        cmocka_unit_test(settings_reach_one_shader_or_all),
        cmocka_unit_test(missing_shaders_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
