/* Shaders that drivers get wrong as they are written: long chains, deep nests, some switches and
 * stores. Each must give the value that C computes here. */
#include "base/text.h"
#include "engine/context.h"
#include "support/kernels.h"

#include <stdlib.h>
#include <string.h>

enum { LINKS = 100, WIDTH = LINKS + 4 };

#define HEAD "out int o;\n#define x fg_pos().x\n"

/* In link number k, K stands for k, and S for its square. */
static void add_links(struct text *text, const char *link, int count)
{
    for (int k = 0; k < count; k++)
        for (const char *at = link; *at; at++)
            if (*at == 'K' || *at == 'S')
                text_format(text, "%d", *at == 'K' ? k : k * k);
            else
                text_append(text, at, 1);
}

struct chain {
    const char *before, *link, *middle, *closing, *after;
};

static char *write_chain(struct chain chain, int count)
{
    struct text text = {0};
    text_add(&text, chain.before);
    add_links(&text, chain.link, count);
    text_add(&text, chain.middle);
    add_links(&text, chain.closing, count);
    text_add(&text, chain.after);
    return text_take(&text);
}

static void assert_gives(fragma_context *context, const char *text, int (*wanted)(int))
{
    fragma_kernel *kernel = make_kernel(context, text);
    fragma_array *result;
    assert_ok(fragma_run(kernel, FRAGMA_DESC(run, .width = WIDTH, .height = 1), &result));
    int32_t *got = read_bytes(result);
    for (int x = 0; x < WIDTH; x++)
        if (got[x] != wanted(x))
            fail_msg("element %d is %d, not %d, of\n%.400s", x, got[x], wanted(x), text);
    free(got);
    fragma_array_destroy(result);
    fragma_kernel_destroy(kernel);
}

static int square(int x)
{
    return x < LINKS ? x * x : -1;
}

static void long_chains_give_the_squares(void **state)
{
    static const struct chain chains[] = {
        {HEAD "void main() { switch (x) {", "case K: o = S; break;\n", "default: o = -1;", "",
         "}}"},
        {HEAD "int f(uint n) { switch (n) { default: return -1;", "case Ku: return S;\n", "", "",
         "}} void main() { o = f(uint(x)); }"},
        {HEAD "void main() {", "if (x == K) o = S; else\n", "o = -1;", "", "}"},
        {HEAD "void main() {", "if (x == K) { o = S; } else {\n", "o = -1;", "}", "}"},
        {HEAD "void main() { o =", "x == K ? S :\n", "-1", "", "; }"},
        {HEAD "int g = ", "(x == K ? S :\n", "-1", ")", "; void main() { o = g; }"},
        /* Each condition is tested once, and only until one holds. */
        {HEAD "int n; int next() { return n++; } void main() { int v = 2 * (",
         "next() == x ? n * K - K :\n", "99 - n", "", "), w = v / 2; o = w; }"},
        {HEAD "int f(int n); void main() { o = f(x); } int f(int n) {",
         "int vK = n * K; if (n == K) return vK;\n", "return -1;", "", "}"},
        {HEAD "void main() { do {", "o = S; if (x == K) break;\n", "o = -1;", "",
         "} while (false); }"},
        {HEAD "void main() { for (int i = 0; i < 2; i++) {", "o = S; if (x == K) continue;\n",
         "o = -1;", "", "}}"},
    };
    for (size_t i = 0; i < COUNT_OF(chains); i++) {
        char *text = write_chain(chains[i], LINKS);
        assert_gives(*state, text, square);
        free(text);
    }
}

/* Each function is shallow, and each loop short. */
static void calls_and_unrolled_loops_add_up(void **state)
{
    struct text text = {0};
    text_add(&text, HEAD "int f4(int n) { return -1; }\n");
    for (int f = 3; f >= 0; f--) {
        text_format(&text, "int f%d(int n) {\n", f);
        for (int k = f * 25; k < f * 25 + 25; k++)
            text_format(&text, "if (n == %d) return %d;\n", k, k * k);
        text_format(&text, "return f%d(n); }\n", f + 1);
    }
    text_add(&text, "void main() { o = f0(x); }");
    assert_gives(*state, text.data, square);
    free(text.data);
    assert_gives(*state,
                 HEAD "void main() { o = -1; int n = 0;\n"
                      "for (int i = 0; i < 25; i++, n++) if (n == x) { o = n * n; return; }\n"
                      "for (int i = 0; i < 25; i++, n++) if (n == x) { o = n * n; return; }\n"
                      "for (int i = 0; i < 25; i++, n++) if (n == x) { o = n * n; return; }\n"
                      "for (int i = 0; i < 25; i++, n++) if (n == x) { o = n * n; return; }}",
                 square);
}

static int declared(int x)
{
    return x < LINKS ? x * x : 3 * x + (x + 1) + 2 * x + 5 + 6 + 3;
}

static void a_rewritten_function_keeps_its_declarations(void **state)
{
    const struct chain chain = {
        HEAD "struct Pair { int a, b; }; int twice(inout int n) { n++; return 2 * n - 2; }\n"
             "Pair f(int n) {",
        "if (n == K) return Pair(S, 0);\n",
        "const int N = 2; int m = n, doubled = twice(m), list[] = int[](5, 6);\n"
        "int[N] copy = list; struct Local { int v; } local = Local(3);\n"
        "{ int n = 3 * n; while (bool more = copy[0] > 0) { n++; copy[0]--; }\n"
        "  return Pair(n + m + doubled, copy[1] + local.v); }",
        "", "} void main() { Pair p = f(x); o = p.a + p.b; }"};
    char *text = write_chain(chain, LINKS);
    assert_gives(*state, text, declared);
    free(text);
}

static void what_cannot_be_rewritten_is_refused_with_its_line(void **state)
{
    fragma_context *context = *state;
    const struct chain chain = {HEAD "void main() {\nbool b =", "x == K || (", "false", ")",
                                "; o = int(b); }"};
    char *text = write_chain(chain, 140);
    fragma_kernel *kernel;
    const fragma_status status = fragma_kernel_create(
        context, FRAGMA_DESC(kernel, .path = "a.glsl", .source = text), &kernel);
    /* A GPU has no such limit. */
    if (context->device.nesting_levels > 140)
        assert_ok(status);
    else
        assert_fails(status, FRAGMA_ERROR_UNSUPPORTED, "a.glsl:4: the driver gives wrong values");
    fragma_kernel_destroy(kernel);
    free(text);
}

static void only_a_deep_shader_probes_the_driver(void **state)
{
    (void)state;
    fragma_context *context = open_context(NULL);
    const struct chain chain = {HEAD "void main() {", "if (x == K) o = S; else\n", "o = -1;", "",
                                "}"};
    for (int deep = 0; deep < 2; deep++) {
        char *text = write_chain(chain, deep ? LINKS : 20);
        fragma_kernel_destroy(make_kernel(context, text));
        assert_int_equal(context->device.nesting_levels >= 32, deep);
        free(text);
    }
    if (strstr(context->info.name, "llvmpipe"))
        assert_in_range(context->device.nesting_levels, 79, 128);
    close_context(context);
}

static void a_fold_takes_a_long_table(void **state)
{
    const struct chain table = {"int square(int n) { switch (n) {", "case K: return S;\n",
                                "} return 0; }\n", "", ""};
    char *square_text = write_chain(table, LINKS);
    struct text fold = {0};
    text_format(&fold,
                "%sint map(int value, ivec2 position) { return square(value); }\n"
                "int combine(int a, int b) { return a + b; }",
                square_text);
    int32_t numbers[LINKS];
    for (int i = 0; i < LINKS; i++)
        numbers[i] = i;
    fragma_array *array = make_array(*state, (struct shape){LINKS, 1, 1, FRAGMA_I32}, numbers),
                 *sum;
    assert_ok(fragma_fold(array, FRAGMA_DESC(fold, .source = fold.data), &sum));
    assert_array_holds(sum, &(int32_t){99 * 100 * 199 / 6});
    fragma_array_destroy(sum);
    fragma_array_destroy(array);
    free(square_text);
    free(fold.data);
}

static int continued(int x)
{
    return x % 2 ? 2 * 101 : 2 * 1;
}

static void continue_leaves_two_switches(void **state)
{
    assert_gives(*state,
                 HEAD "void main() { for (int i = 0; i < 2; i++) {\n"
                      "  switch (x / 1000) { case 0: o++; switch (x % 2) { case 0: continue; } }\n"
                      "  o += 100; } }",
                 continued);
}

static int stored(int x)
{
    return 1 << x % 4;
}

static void each_fragment_stores_at_its_own_index(void **state)
{
#define SUM(a) "o = int(" a "[0] + 2 * " a "[1] + 4 * " a "[2] + 8 * " a "[3]); }"
    static const char *const texts[] = {
        HEAD "void main() { int a[4]; a[x % 4] = 1;" SUM("a"),
        HEAD "const int N = 2; int a[2 * N]; void main() { int i = x % 4; ++(a)[i++];" SUM("a"),
        HEAD
        "struct P { int v[4]; }; void main() { P p[3]; p[x % 3].v[x % 4] += 1;" SUM("p[x % 3].v"),
        HEAD
        "void swap(inout int a, inout int b) { int c = a; a = b; b = c; }\n"
        "void main() { int a[] = int[](0, 0, 0, 0, 1, 1); swap(a[x % 4], a[4 + x % 2]);" SUM("a"),
        HEAD "void main() { mat4 m; m[x % 4].y = 1.0; ivec4 a = ivec4(transpose(m)[1]);" SUM("a"),
        /* The index is the same for all, but the first fragment takes the other branch. */
        HEAD "uniform int n = 4; void main() { int a[4]; a[0] = 1;\n"
             "if (x % 4 > 0) for (int i = 0; i < n; i++) a[i] = int(i == x % 4);" SUM("a"),
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_gives(*state, texts[i], stored);
    const char *inside =
        HEAD "void main() { int a[4];\nif (x < 0 || a[x % 4]++ > 0) return;" SUM("a");
    fragma_kernel *kernel;
    if (((fragma_context *)*state)->device.can.is_softpipe)
        assert_fails(fragma_kernel_create(*state, FRAGMA_DESC(kernel, .source = inside), &kernel),
                     FRAGMA_ERROR_UNSUPPORTED, ":4: the driver stores wrongly");
    else
        assert_gives(*state, inside, stored);
}

static int seven_where_odd(int x)
{
    return x % 2 ? 7 : 0;
}

static int nine(int x)
{
    (void)x;
    return 9;
}

static void discard_ends_endless_loops(void **state)
{
    static const char *const texts[] = {
        HEAD "int f() { while (true) { if (x % 2 == 1) return 7; discard; } }\n"
             "void main() { o = 5; o = f(); }",
        HEAD "void f() { if (x % 2 == 0) discard; o++; } void main() { while (o < 7) f(); }",
        HEAD "struct P { int v; }; P f() { if (x % 2 == 0) discard; return P(1); }\n"
             "void main() { for (int i = 0; i < 7; i += f().v) o++; }",
        HEAD "int f() { if (x % 2 == 0) discard; return 1; }\n"
             "void main() { int step = f(); do o += step; while (o < 7); }",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        /* This leaves its values in the texture that the next one draws into. */
        assert_gives(*state, HEAD "void main() { o = 9; }", nine);
        assert_gives(*state, texts[i], seven_where_odd);
    }
}

static int one(int x)
{
    (void)x;
    return 1;
}

/* Mesa makes anything that is computed from an undefined value undefined, or zero. */
static void variables_start_at_zero_everywhere(void **state)
{
    static const char *const texts[] = {
        HEAD "void main() { switch (x / 1000) { case 0: float s; s += 1.0; o = int(s); } }",
        HEAD "void main() { switch (x) { default: float s; s += 1.0; o = int(s); } }",
        HEAD "void main() { for (int i = 0; i < 2; i++) switch (i) {\n"
             "  case 0: float s = 5.0; break; case 1: s += 1.0; o = int(s); } }",
        HEAD "FG_PRECISE float g; void main() { FG_PRECISE float s; s += 0.5; g += 0.5;\n"
             "  for (FG_PRECISE float i; i < 1.0; i++) o += int(s + g); }",
        HEAD "void main() { if (x < 0) float a; else float b; do { highp float s, t = 1.0, u;\n"
             "  o = int(s + t + u); } while (false); }",
        HEAD "const int N = 2; vec2 g[N]; void main() { const int N = 3; float a[N]; float[2] b;\n"
             "  o = int(a[2] + b[x % 2] + g[1].y + 1.0); }",
        HEAD "struct A { float v[2]; mat2 m; }; struct B { A a[2]; bool b; } g;\n"
             "void main() { B b; struct { float v; } c;\n"
             "  o = int(b.a[1].v[1] + g.a[0].m[1][1] + c.v + 1.0); }",
        HEAD "void f(out float s, out vec2 t[2]) { s += t[1].y + 1.0; }\n"
             "void main() { float s = 5.0; vec2 t[2]; f(s, t); o = int(s); }",
        HEAD "void main() { for (int i = 0; i < 3; i++) { int a[2]; a[1]++; o = a[1]; } }",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_gives(*state, texts[i], one);
}

/* GLES has no initializers for uniforms, so there fragma works them out. */
static void uniforms_start_as_glsl_computes_them(void **state)
{
    assert_gives(
        *state,
        HEAD "const int BITS = 0xFFFFFFFF; const uint TWO = 2u;\n"
             "uniform float a = float(int(2.7)), b = float(-int(2.7)), c = float(bool(0.25));\n"
             "uniform float d = float(vec2(3, 4)), e = float(0xFFFFFFFF), f = float(BITS);\n"
             "uniform ivec2 g = ivec2(1.9, -1.9); uniform vec2 h = vec2(ivec3(5.5, 6.5, 7.5));\n"
             "uniform uint i = uint(-1), j = -TWO; uniform int k = int(16777217.0);\n"
             "uniform mat3 l = mat3(mat2(1, 2, 3, 4)); uniform mat2 m = mat2(mat3(2));\n"
             "uniform vec2 n[2] = vec2[](vec2(1), vec2(bvec2(7, 0)));\n"
             "void main() { o = int(a == 2.0 && b == -2.0 && c == 1.0 && d == 3.0 && e == -1.0 &&\n"
             "  f == -1.0 && g == ivec2(1, -1) && h == vec2(5, 6) && i == 4294967295u &&\n"
             "  j == 4294967294u && k == 16777216 && l == mat3(1, 2, 0, 3, 4, 0, 0, 0, 1) &&\n"
             "  m == mat2(2, 0, 0, 2) && n[0] == vec2(1, 1) && n[1] == vec2(1, 0)); }",
        one);
    const char *fold = "uniform int weight = 2 + 1;\n"
                       "int map(int value, ivec2 position) { return weight * value; }\n"
                       "int combine(int a, int b) { return a + b; }";
    fragma_array *array =
        make_array(*state, (struct shape){2, 1, 1, FRAGMA_I32}, (int32_t[]){4, 5});
    fragma_array *sum;
    assert_ok(fragma_fold(array, FRAGMA_DESC(fold, .source = fold), &sum));
    assert_array_holds(sum, &(int32_t){27});
    fragma_array_destroy(sum);
    fragma_array_destroy(array);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_chains_give_the_squares),
        cmocka_unit_test(calls_and_unrolled_loops_add_up),
        cmocka_unit_test(a_rewritten_function_keeps_its_declarations),
        cmocka_unit_test(what_cannot_be_rewritten_is_refused_with_its_line),
        cmocka_unit_test(only_a_deep_shader_probes_the_driver),
        cmocka_unit_test(a_fold_takes_a_long_table),
        cmocka_unit_test(continue_leaves_two_switches),
        cmocka_unit_test(each_fragment_stores_at_its_own_index),
        cmocka_unit_test(discard_ends_endless_loops),
        cmocka_unit_test(variables_start_at_zero_everywhere),
        cmocka_unit_test(uniforms_start_as_glsl_computes_them),
    };
    return cmocka_run_group_tests(tests, setup_context, teardown_context);
}
