/* Shaders that blow up are refused, and their nearest harmless relatives are not. */
#include "support/scratch.h"

#include "base/text.h"
#include "glsl/source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAIN(value) "\nout float o; void main() { o = " value "; }\n"

static fragma_status try_text(const char *text)
{
    static const struct glsl_target desktop = {false, 430, NULL, NULL};
    const struct source_desc desc = {
        .path = "a.glsl", .text = text, .testing = strstr(text, "test_") ? TESTING_PLAIN : 0};
    struct source *source;
    const fragma_status status = source_create(&desc, &desktop, &source);
    source_destroy(source);
    return status;
}

/* `link` is repeated with each @ as its number, from 1, and each $ as the number before. */
static fragma_status try_chain(const char *start, const char *link, int count, const char *end)
{
    struct text text = {0};
    text_add(&text, start);
    for (int i = 1; i <= count; i++)
        for (const char *at = link; *at; at++)
            if (*at == '@' || *at == '$')
                text_format(&text, "%d", i - (*at == '$'));
            else
                text_append(&text, at, 1);
    text_add(&text, end);
    const fragma_status status = try_text(text.data);
    free(text.data);
    return status;
}

#define assert_refused(call, words) assert_fails(call, FRAGMA_ERROR_SHADER, words)

static void long_expressions_are_refused(void **state)
{
    (void)state;
    const char *start = "uniform float u;\n#define S0 u\n", *doubling = "#define S@ S$ + S$\n";
    assert_ok(try_chain(start, doubling, 12, MAIN("S12")));
    assert_refused(try_chain(start, doubling, 16, MAIN("S16")),
                   "a.glsl:20: this expression chains more than 8192 operators");
    assert_refused(try_chain(start, "#define S@ (S$ + S$)\n", 18, MAIN("S18")), "1000000 tokens");

    const char *open = "out vec4 o; void main() { o = o";
    assert_ok(try_chain(open, " + -0.5 * o.xyzw", 8000, "; }"));
    assert_ok(try_chain(open, "; o += o", 9000, "; }"));
    assert_refused(try_chain(open, " * o", 9000, "; }"), "8192 operators");
    assert_refused(try_chain(open, ".yxzw", 9000, "; }"), "8192 operators");
    assert_refused(try_chain(open, " = o", 9000, "; }"), "8192 operators");
    assert_refused(try_chain(open, " + (o", 2001, ""), "brackets nest more than 2000 deep");
}

static void calls_that_multiply_are_refused(void **state)
{
    (void)state;
    const char *start = "float f0(float x) { return x + 1.0; }\n";
    const char *doubling = "float f@(float x) { return f$(f$(x)); }\n";
    assert_ok(try_chain(start, doubling, 24, MAIN("f12(1.0)")));
    assert_refused(try_chain(start, doubling, 24, MAIN("f24(1.0)")),
                   "a.glsl:17: drivers copy a function into every call, and with this call of f15");
    assert_refused(try_chain(start, doubling, 24, "float g = f24(1.0);" MAIN("g")), "every call");
    assert_refused(try_chain(start, doubling, 24, "void test_a() { fg_expect(f24(1.0) > 0.0); }"),
                   "every call");
    assert_refused(try_chain("void f0();" MAIN("0.0; f0()"),
                             "void f@(); void f$() { f@(); f@(); }\n", 24, "void f24() {}"),
                   "every call");
    assert_refused(
        try_chain(start, "float f@(float x) { return f$(x); }\n", 3000, MAIN("f3000(1.0)")),
        "calls nest more than 2000 deep");
}

static void overloads_that_build_on_one_are_not_refused(void **state)
{
    (void)state;
    assert_ok(
        try_chain("float f(float x) { return x; }\n",
                  "struct T@ { float x; }; float f(T@ t) { return f(t.x) + f(t.x) + f(t.x); }\n",
                  30, MAIN("f(T30(1.0))")));
}

static void large_variables_are_refused(void **state)
{
    (void)state;
    static const char *const large[] = {
        "float q[100000000];",
        "float[100000000] q;",
        "uniform vec4 p = vec4(1), q[40000];",
        "float q[1000][1000];",
        "mat4 q[9000];",
        "float p[100000]; float q[100000];",
        "const int N = 1 << 14; void f() { const int M = N * N; float q[M]; }",
        "float q[int(1e8)];",
        "void f(int a, out float q[max(200000, 1)]) {}",
        "struct S { vec4 v[1000]; }; S q[1000];",
        "struct { vec4 v[1000]; } q[1000];"};
    for (size_t i = 0; i < COUNT_OF(large); i++)
        assert_refused(try_chain(large[i], "", 0, MAIN("0.0")),
                       "a.glsl:1: with q the shader's arrays and structs pass the limit of 131072");
    assert_refused(try_chain("struct S0 { float x; };", "struct S@ { S$ a, b; };", 40, MAIN("0.0")),
                   "131072 numbers");
    assert_ok(try_text("float q[131072];" MAIN("q[100000000 / 1000]")));
    assert_ok(
        try_text("const int N = 4; void f() { const int N = 1000000; } float q[N];" MAIN("0.")));
    assert_ok(try_text("float q[min(1000000, 4)];" MAIN("0.0")));
}

static void write_headers(const char *guard)
{
    for (int i = 0; i <= 30; i++) {
        char name[32], text[128];
        (void)snprintf(name, sizeof name, "h%d.glsl", i);
        const int length =
            snprintf(text, sizeof text, "%s#include \"h%d.glsl\"\n#include \"h%d.glsl\"\n", guard,
                     i - 1, i - 1);
        write_file(name, text, i ? (size_t)length : 0);
    }
}

static void includes_that_multiply_are_refused(void **state)
{
    (void)state;
    write_headers("");
    assert_refused(try_text("#include \"h30.glsl\"" MAIN("0.0")), "limit of 10000 includes");
    write_headers("#pragma once\n");
    assert_ok(try_text("#include \"h30.glsl\"" MAIN("0.0")));
}

static void macros_that_give_nothing_still_end(void **state)
{
    (void)state;
    assert_refused(try_chain("#define E0\n", "#define E@ E$ E$\n", 40, "E40"), "8000000 steps");
    assert_refused(try_chain("#define P0(x)\n", "#define P@(x) P$(x##a) P$(x##b)\n", 40, "P40(q)"),
                   "8000000 steps");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_expressions_are_refused),
        cmocka_unit_test(calls_that_multiply_are_refused),
        cmocka_unit_test(overloads_that_build_on_one_are_not_refused),
        cmocka_unit_test(large_variables_are_refused),
        scratch_test(includes_that_multiply_are_refused),
        cmocka_unit_test(macros_that_give_nothing_still_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
