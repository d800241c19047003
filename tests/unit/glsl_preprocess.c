/* Macros, conditions and includes. */
#include "support/testing.h"

#include "base/text.h"
#include "glsl/assemble.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define ENDING "\nout float o;\nvoid main() {}\n"

static bool has_extension(const void *device, const char *name)
{
    (void)device;
    return strcmp(name, "GL_ARB_gpu_shader5") == 0;
}

static const struct glsl_target desktop = {false, 330, has_extension, NULL};
static const struct glsl_target mobile = {true, 300, NULL, NULL};

static void assert_assembles(struct source_desc desc, const struct glsl_target *target,
                             const char *wanted)
{
    struct source *source;
    assert_ok(source_create(&desc, target, &source));
    char *text = assemble_fragment(source, &(struct variant){.target_folded = 0});
    if (!strstr(text, wanted))
        fail_msg("'%s' is not in what became of:\n%s", wanted, desc.text ? desc.text : desc.path);
    free(text);
    source_destroy(source);
}

/* `expression` after `directives` becomes `wanted`, whose tokens have one space between them. */
static void assert_expands(const char *directives, const char *expression, const char *wanted)
{
    char text[1024], line[256];
    (void)snprintf(text, sizeof text, "%s\nconst T x = %s;" ENDING, directives, expression);
    (void)snprintf(line, sizeof line, "const T x = %s ;", wanted);
    assert_assembles((struct source_desc){.text = text}, &desktop, line);
}

static fragma_status try_source(struct source_desc desc)
{
    struct source *source;
    const fragma_status status = source_create(&desc, &desktop, &source);
    assert_true(!status != !source);
    source_destroy(source);
    return status;
}

#define assert_refused(code, words)                                                                \
    assert_fails(try_source((struct source_desc){.path = "a.glsl", .text = code ENDING}),          \
                 FRAGMA_ERROR_SHADER, words)

static void macros_expand_as_in_c(void **state)
{
    (void)state;
    assert_expands("#define F(a, b) b - a", "F((1, 2), g(3, 4))", "g ( 3 , 4 ) - ( 1 , 2 )");
    assert_expands("#define F (a) a", "F", "( a ) a");
    assert_expands("#define F() 1", "F + F()", "F + 1");
    assert_expands("#define A B + 1\n#define B A", "A", "A + 1");
    assert_expands("#define F(x) x * F(x)", "F(F(2))", "2 * F ( 2 ) * F ( 2 * F ( 2 ) )");
    assert_expands("#define F(x) x + 1\n#define G F", "G(2)", "2 + 1");
    assert_expands("#define f(a) a*g\n#define g(a) f(a)", "f(2)(9)", "2 * 9 * g");
    assert_expands("#define N 4\n#define J(a, b) a##b\n#define K(a, b) J(a, b)",
                   "J(vec, N) K(vec, N)", "vecN vec4");
    assert_expands("#define J(a, b, c) 0 a##b##c", "J(,,) J(x,,z) J(,y,)", "0 0 xz 0 y");
    assert_expands("#define M -1", "-M", "- - 1");
    assert_expands("#define e 9\n#define A 1\n#undef A", "1e-3 A 0xe+e .5f", "1e-3 A 0xe + 9 .5f");
    assert_expands("#define LO\\\nNG 1 /* a\nb */ + 2 // c \\\n + 3", "LONG __LINE__", "1 + 2 5");
    assert_expands("#define HERE __LINE__\n\n", "HERE __FILE__", "4 0");
    assert_expands("#define F(a) a\nconst T x = F(\n#if 0\n1\n#else\n2\n#endif\n);", "3", "3");
}

static void conditions_choose_text(void **state)
{
    (void)state;
    static const char *const truths[] = {
        "1 + 2 * 3 == 7 && (1 + 2) * 3 == 9 && 7 - 2 - 1 == 4",
        "-7 / 2 == -3 && 7 % 4 == 3 && 1 << 4 >> 1 == 8",
        "(6 & 3) == 2 && (6 | 3) == 7 && (6 ^ 3) == 5 && ~0 == -1",
        "0x10 == 16u && 010 == 8 && 2 >= 2 && 2 <= 2 && !(2 > 2) && !(2 < 2) && 1 != 2",
        "!UNKNOWN && !defined UNKNOWN && defined(__VERSION__) && (0 ? 0 : 1)",
        "1 || 1 / 0",
        "__VERSION__ == 330 && !defined(GL_ES) && !FG_ES",
        "GL_ARB_gpu_shader5 && FG_HAS_PRECISE && !FG_HAS_PACKING && !defined(GL_NV_none)"};
    for (size_t i = 0; i < COUNT_OF(truths); i++) {
        char text[512];
        (void)snprintf(text, sizeof text, "#if !(%s)\n#error\n#elif %s\n#define X yes\n#endif",
                       truths[i], truths[i]);
        assert_expands(text, "X", "yes");
    }
    assert_expands("#if 0\n#if it's no expression\n#bad\n#else\n#error\n#endif\n#elif 1\n"
                   "#define X 1\n#elif 1 / 0\n#else\n#define X 2\n#endif",
                   "X", "1");
    assert_assembles((struct source_desc){.text =
                                              "#if GL_ES && __VERSION__ == 300 && FG_ES && "
                                              "!FG_HAS_GATHER\nconst int es = 1;\n#endif" ENDING},
                     &mobile, "const int es = 1");
}

static void defines_and_the_preamble_come_first(void **state)
{
    (void)state;
    struct source_desc desc = {.text = "#version 330\nconst T x = A B(1) C D E;" ENDING,
                               .defines = (const char *[]){"A", "B(x)=x + 2", "C=", "D=a=b", NULL},
                               .preamble = "#define E A"};
    assert_assembles(desc, &desktop, "x = 1 1 + 2 a = b 1 ;");
    desc.text = "#define A 2" ENDING;
    assert_fails(try_source(desc), FRAGMA_ERROR_SHADER, "macro A already has another value");
    desc.defines = (const char *[]){"1x", NULL};
    assert_fails(try_source(desc), FRAGMA_ERROR_SHADER, "-D 1x");
    desc.defines = (const char *[]){"A B", NULL};
    assert_fails(try_source(desc), FRAGMA_ERROR_SHADER, "NAME=VALUE");
}

static void mistakes_name_their_line(void **state)
{
    (void)state;
    assert_refused("\n#if 1", "a.glsl:2: this #if has no #endif");
    assert_refused("\n#endif", "a.glsl:2: #endif without #if");
    assert_refused("#if 0\n#else\n#elif 1\n#endif", "a.glsl:3: #elif after #else");
    assert_refused("#if 1.5 > 1\n#endif", "a.glsl:1: #if needs an integer expression");
    assert_refused("#if 1 / 0\n#endif", "a.glsl:1: #if needs an integer expression");
    assert_refused("/* a\nb */\n#error too old", "a.glsl:3: #error too old");
    assert_refused("#inclde \"b\"", "did you mean #include?");
    assert_refused("#define F(a, b) a\n\nF(1)", "a.glsl:3: macro F takes 2 arguments, not 1");
    assert_refused("#define F(a) a\nF(1", "a.glsl:2: the call of macro F lacks a ')'");
    assert_refused("#define F(a,) a", "a.glsl:1: the parameters of macro F");
    assert_refused("\n/* open", "a.glsl:2: this comment is never closed");
    assert_refused("\nfloat x = 1 \xe2\x88\x92 2;", "a.glsl:2: GLSL has no use for '\xe2\x88\x92'");
    assert_refused("#version 333", "a.glsl:1: '333' is no GLSL version");
    assert_refused("#extension GL_NV_none : require", "lacks the extension GL_NV_none");
    assert_refused("#include <fragma/zzz.glsl>", "cannot open <fragma/zzz.glsl>");
    assert_refused("#include <fragma/colour.glsl>", "did you mean <fragma/color.glsl>?");
    assert_refused("#line 40 \"b\\\\c \\\"d\\\"\"\n\n#error", "b\\c \"d\":41: #error");
}

static void runaway_macros_end_in_an_error(void **state)
{
    (void)state;
    assert_refused("#define T(x) x x x x x x x x x x x x x x x x\nT(T(T(T(T(T(T(T(1))))))))",
                   "a.glsl:2: macros and includes make the shader too large");
    struct text deep = {0};
    text_add(&deep, "#define F(x) x\n");
    for (int i = 0; i < 600; i++)
        text_add(&deep, i < 300 ? "F(" : ")");
    assert_fails(try_source((struct source_desc){.text = deep.data}), FRAGMA_ERROR_SHADER, "nest");
    free(deep.data);
}

static const struct {
    const char *path, *text;
} files[] = {
    {"lib/once.glsl", "\xef\xbb\xbf#pragma once\r\nuniform float once;\r\n"},
    {"lib/guarded.glsl", "#ifndef G\n#define G\n#include \"../loop.glsl\"\n#include \"once.glsl\"\n"
                         "uniform float guarded;\n#endif"},
    {"lib/far.glsl", "uniform float far;\rconst int file = __FILE__, line = __LINE__;"},
    {"lib/bad.glsl", "\r\n\r\n#error here"},
    {"lib/open.glsl", "#if 1"},
    {"loop.glsl", "#include \"lib/guarded.glsl\""},
    {"main.glsl", "#include \"lib/guarded.glsl\"\n#include \"./lib/../lib/once.glsl\"\n"
                  "// #include \"none\"\n/*\n#include \"none\"\n*/\n#if 0\n#include \"none\"\n"
                  "#endif\n#include <far.glsl>\n#include <fragma/words.glsl>" ENDING},
    {"ping.glsl", "#include \"pong.glsl\""},
    {"pong.glsl", "\n#include \"ping.glsl\""},
};

static int enter_folder(void **state)
{
    char *folder = string_copy("glsl-XXXXXX");
    *state = folder;
    if (!mkdtemp(folder) || chdir(folder) || mkdir("lib", 0700))
        return 1;
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        FILE *file = fopen(files[i].path, "wb");
        if (!file)
            return 1;
        fputs(files[i].text, file);
        if (fclose(file))
            return 1;
    }
    return 0;
}

static int leave_folder(void **state)
{
    int failures = 0;
    for (size_t i = 0; i < COUNT_OF(files); i++)
        failures += remove(files[i].path) != 0;
    failures += rmdir("lib") || chdir("..") || rmdir(*state);
    free(*state);
    return failures;
}

static void includes_are_found_and_read_once(void **state)
{
    (void)state;
    struct source_desc desc = {.path = "main.glsl"};
    assert_fails(try_source(desc), FRAGMA_ERROR_SHADER, "main.glsl:10: cannot open <far.glsl>");
    desc.include_dirs = (const char *[]){"none", "lib", NULL};
    struct source *source;
    assert_ok(source_create(&desc, &desktop, &source));
    assert_int_equal(source->uniform_count, 3);
    assert_string_equal(source->uniforms[0].name, "once");
    assert_string_equal(source->uniforms[1].name, "guarded");
    assert_string_equal(source->uniforms[2].name, "far");
    assert_string_equal(source->files[0], "main.glsl");
    assert_string_equal(source->files[source->file_count - 1], "lib/far.glsl");
    char wanted[64];
    (void)snprintf(wanted, sizeof wanted, "file = %d , line = 2 ;", source->file_count - 1);
    source_destroy(source);
    assert_assembles(desc, &desktop, wanted);
}

static void faults_of_includes_are_told(void **state)
{
    (void)state;
    assert_fails(try_source((struct source_desc){.path = "ping.glsl"}), FRAGMA_ERROR_SHADER,
                 "pong.glsl:2: include cycle: ping.glsl -> pong.glsl -> ping.glsl");
    assert_refused("#include \"lib/bad.glsl\"", "lib/bad.glsl:3: #error here");
    assert_refused("#include \"lib/open.glsl\"\n#endif", "lib/open.glsl:1: this #if has no #endif");
    assert_fails(try_source((struct source_desc){.path = "none.glsl"}), FRAGMA_ERROR_FILE,
                 "none.glsl: No such file");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(macros_expand_as_in_c),
        cmocka_unit_test(conditions_choose_text),
        cmocka_unit_test(defines_and_the_preamble_come_first),
        cmocka_unit_test(mistakes_name_their_line),
        cmocka_unit_test(runaway_macros_end_in_an_error),
        cmocka_unit_test(includes_are_found_and_read_once),
        cmocka_unit_test(faults_of_includes_are_told),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
