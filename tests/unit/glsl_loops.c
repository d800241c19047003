/* The bound on a shader's loops is never too low, and is close for plain counted loops. */
#include "support/testing.h"

#include "glsl/source.h"

#include <stdio.h>

static int bound(const char *globals, const char *body)
{
    static const struct glsl_target target = {false, 450, NULL, NULL};
    char text[512];
    (void)snprintf(text, sizeof text, "uniform int u; out float o;\n%s\nvoid main() { %s }",
                   globals, body);
    struct source *source;
    assert_ok(
        source_create(&(struct source_desc){.path = "a.glsl", .text = text}, &target, &source));
    const int iterations = source->iterations;
    source_destroy(source);
    return iterations;
}

#define TEN "void ten() { for (int k = 0; k < 10; k++) o++; }"

static void counted_loops_are_bounded(void **state)
{
    (void)state;
    static const struct {
        const char *globals, *body;
        int iterations;
    } cases[] = {
        {"", "o = 1.0;", 0},
        {"", "for (int i = 0; i < 9; i++) o += float(i);", 9},
        {"", "for (int y = -1; y <= 1; ++y) for (int x = -1; x <= 1; x++) { o += 1.0; }", 12},
        {"#define R 20\nconst int S = 2;", "for (int i = R; i >= -R; i -= S) o++;", 21},
        {"",
         "const int n = 2 * 50; for (uint i = 0u; i < 100u; i++) o++; for (int i = 0; i < n; i++) "
         "o++;",
         200},
        {TEN, "for (int i = 0; i < 30; i++) if (i == u) o++; else ten();", 330},
        {TEN, "for (int i = 0; i < 30; i++) { } ten(); ten();", 50},
        {"void ten(); void g() { ten(); ten(); }" TEN, "for (int i = 0; i < 9; i++) g();", 189},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const int got = bound(cases[i].globals, cases[i].body);
        if (got < cases[i].iterations || got > 2 * cases[i].iterations)
            fail_msg("%d iterations for: %s", got, cases[i].body);
    }
}

static void any_doubt_means_no_bound(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "for (int i = 0; i < u; i++) o++;"},
        {"", "while (o < 1.0) o++;"},
        {"", "do o++; while (o < 1.0);"},
        {"", "for (;;) if (o++ > 9.0) break;"},
        {"", "for (float x = 0; x < 9; x++) o++;"},
        {"", "for (int i = 0; i < 9; i--) o++;"},
        {"", "for (int i = 0; i < 9; i += 0) o++;"},
        {"", "for (int i = 0; i != 9; i += 2) o++;"},
        {"", "for (int i = 0; i < 9 || 1 > 0; i++) o++;"},
        {"", "int j = 0; for (int i = 0; i < 9; j++) o++;"},
        {"", "for (uint i = 9u; i >= 0u; i--) o++;"},
        {"", "for (int i = 9; i >= 0u; i--) o++;"},
        {"", "for (int i = 0; i < 9; i++) i -= u;"},
        {"", "for (int i = 0; i < 9; i++) if (u > 0) o++; else --(i);"},
        {"", "for (int i = 0; i < 9; i++) i.x = u;"},
        {"void back(float a, inout int n) { n = 0; }", "for (int i = 0; i < 9; i++) back(o, i);"},
        {"const int n = 3;", "int n = u; for (int i = 0; i < n; i++) o++;"},
        {"const int n = 3;", "int m, n; n = u; for (int i = 0; i < n; i++) o++;"},
        {"const int n = 3; void f(int n) { for (int i = 0; i < n; i++) o++; }", "f(u);"},
        {"void f(); void g() { f(); } void f() { for (int i = 0; i < u; i++) o++; }", "g();"},
        {"", "for (int y = 0; y < 2000; y++) for (int x = 0; x < 2000; x++) o++;"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (bound(cases[i][0], cases[i][1]) != UNBOUNDED_ITERATIONS)
            fail_msg("a bound for: %s %s", cases[i][0], cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counted_loops_are_bounded),
        cmocka_unit_test(any_doubt_means_no_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
