/* What a source declares and uses, and how drivers' logs come back to its lines. */
#include "support/testing.h"

#include "glsl/assemble.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct glsl_target desktop = {false, 450, NULL, NULL};
static const struct glsl_target mobile = {true, 320, NULL, NULL};

static struct source *parse(const char *text, const struct glsl_target *target)
{
    struct source *source;
    assert_ok(
        source_create(&(struct source_desc){.path = "a.glsl", .text = text}, target, &source));
    return source;
}

#define assert_refused_by(target, code, words)                                                     \
    assert_fails(source_create(&(struct source_desc){.path = "a.glsl", .text = (code)}, target,    \
                               &(struct source *){NULL}),                                          \
                 FRAGMA_ERROR_SHADER, words)
#define assert_refused(code, words) assert_refused_by(&desktop, code, words)
#define MAIN "\nout vec4 o;\nvoid main() {}"

static void declarations_are_listed_in_order(void **state)
{
    (void)state;
    struct source *source = parse("#define TYPE uvec2\n"
                                  "const int N = 1 + 1;\n"
                                  "#if 0\nuniform sampler2D dead; out vec4 unborn;\n#endif\n"
                                  "layout(binding = 3) uniform highp isampler2D a, b;\n"
                                  "uniform sampler2D c;\n"
                                  "uniform float gain = 2.0, table[3];\n"
                                  "layout(std140) uniform Block { vec2 shift; };\n"
                                  "#pragma fragma border(a, mirror)\n"
                                  "#pragma fragma border(b, none)\n"
                                  "#define RADIUS 3\n#pragma fragma reach(b, 2 * RADIUS)\n"
                                  "#pragma fragma filter(c, linear)\n"
                                  "layout(location = 5) out TYPE first[N + 1];\n"
                                  "out float second;\n"
                                  "void f(out vec4 parameter) {}\n"
                                  "void main() {}",
                                  &desktop);
    const struct source_input *inputs = source->inputs;
    const struct source_output *outputs = source->outputs;
    assert_int_equal(source->input_count, 3);
    assert_true(inputs[0].type == FRAGMA_I32 && inputs[0].border == FRAGMA_BORDER_MIRROR);
    assert_true(inputs[0].reach == -1 && !inputs[0].unchecked && !inputs[0].linear);
    assert_true(inputs[1].reach == 6 && inputs[1].unchecked && !inputs[1].border);
    assert_true(inputs[2].type == FRAGMA_F32 && inputs[2].linear);
    assert_int_equal(source->output_count, 2);
    assert_true(outputs[0].type == FRAGMA_U32 && outputs[0].channels == 2);
    assert_true(outputs[0].location == 0 && outputs[0].elements == 3);
    assert_true(outputs[1].location == 3 && outputs[1].elements == 1 && outputs[1].channels == 1);
    assert_int_equal(source->uniform_count, 3);
    assert_string_equal(source->uniforms[1].name, "table");
    assert_string_equal(source->uniforms[2].name, "shift");
    assert_false(source->iterations || source->has_derivatives);
    source_destroy(source);
}

static void the_use_of_an_input_decides_its_freedom(void **state)
{
    (void)state;
    static const struct {
        const char *code;
        enum input_use use;
    } cases[] = {
        {"void main() { float a = 1.0; o = vec4(a) + o.a; }", INPUT_UNUSED},
        {"vec4 f(sampler2D a) { return texture(a, p); } void main() {}", INPUT_UNUSED},
        {"#define AT(t) fg_at((t), p)\nvoid main() { o = AT(a); }", INPUT_FETCHED},
        {"void main() { vec4 a = fg_at(a, p); o = abs(a); }", INPUT_FETCHED},
        {"void main() { o = texelFetch(a, textureSize(a, 0), 0); }", INPUT_FETCHED},
        {"void main() { o = fg_at(a, p) + fg_gather(a, p, 0); }", INPUT_SAMPLED},
        {"void main() { o = texture(a, p); }", INPUT_SAMPLED},
        {"void main() { o = textureOffset(a, p, d); }", INPUT_SAMPLED},
        {"void main() { o = textureProj(a, p); }", INPUT_DIRECT},
        {"void main() { vec4 a = f(a); }", INPUT_DIRECT},
        {"vec4 f(sampler2D a); void main() { { float a; } o = f(a); }", INPUT_DIRECT},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[256];
        (void)snprintf(text, sizeof text, "uniform sampler2D a; out vec4 o;\n%s", cases[i].code);
        struct source *source = parse(text, &desktop);
        if (source->inputs[0].use != cases[i].use)
            fail_msg("use %d in: %s", source->inputs[0].use, cases[i].code);
        source_destroy(source);
    }
    struct source *source =
        parse("out float o; void main() { do { discard; } while (fwidth(o) > 0.0); }", &desktop);
    assert_true(source->iterations && source->has_derivatives);
    source_destroy(source);
}

static void mistakes_get_advice(void **state)
{
    (void)state;
#define INPUT "uniform sampler2D state;\n"
    assert_refused(INPUT "#pragma fragma boarder(state, wrap)" MAIN,
                   "a.glsl:2: unknown pragma 'boarder'; did you mean 'border'?");
    assert_refused(INPUT "#pragma fragma border(state, black)" MAIN, "'black'; the choices are");
    assert_refused(INPUT "#pragma fragma reach(velocity, 1)" MAIN, "is no input; declare it");
    assert_refused(INPUT "#pragma fragma border(state, warp)" MAIN, "did you mean 'wrap'?");
    assert_refused(INPUT "#pragma fragma reach(stat, 1)" MAIN,
                   "a.glsl:2: reach: 'stat' is no input; did you mean 'state'?");
    assert_refused(INPUT "#pragma fragam reach(state, 1)" MAIN, "'#pragma fragma reach(state, 1)'");
    assert_refused(INPUT "#pragma reach(state, 1)" MAIN, "'#pragma fragma reach(state, 1)'");
    assert_refused(INPUT "#pragma fragma reach(state, -1)" MAIN, "not '-1'");
    assert_refused(INPUT "#pragma fragma reach state 1" MAIN, "reach(INPUT, VALUE)");
    assert_refused(INPUT "#pragma fragma reach(state, 1)\n#pragma fragma reach(state, 2)" MAIN,
                   "a.glsl:3: the reach of state is already 1, from a.glsl:2");
    assert_refused("uniform isampler2D n;\n#pragma fragma filter(n, linear)" MAIN, "integers");
    assert_refused(INPUT "vec4 f() { return fg_at(State, p); }" MAIN, "did you mean 'state'?");
    assert_refused(INPUT "vec4 f(sampler2D s) { return fg_at(s, p); }" MAIN, "'s' is a parameter");
    assert_refused("uniform samplerCube sky; vec4 f() { return texture(sky, d); }" MAIN,
                   "sky is a samplerCube");
    assert_refused("struct S {\nsampler2D s; };" MAIN, "a.glsl:2: a sampler cannot be a member");
    assert_refused("out vec4 o;", "a.glsl: the shader defines neither void main()");
    assert_refused("void main() {}", "a.glsl: the shader has no output");
    assert_refused("out mat2 m;" MAIN, "output m is a mat2");
    assert_refused("out vec4 many[8];" MAIN, "a.glsl:2: a shader has at most 8 outputs");
    assert_refused("uniform float a\nuniform float b;" MAIN, "a.glsl:1: this declaration");
    assert_refused("out vec4 o;\nvoid main()\n{ if (true) {}",
                   "a.glsl:3: this '{' is never closed");
    assert_refused("in vec3 normal; vec3 f() { return normal; }" MAIN, "needs a vertex shader");
    assert_refused("in vec2 a, b; vec2 f() { return a + b; }" MAIN, "a needs a vertex shader");
    assert_refused_by(&mobile, "uniform float k = sqrt(2.0);" MAIN, "must be plain numbers");
}

static void initializers_become_defaults_on_gles(void **state)
{
    (void)state;
    struct source *source = parse("uniform mat2 m = mat2(-2.5e-1);\n"
                                  "uniform vec2 v[2] = vec2[](vec2(0x10), -vec2(true, .5f));" MAIN,
                                  &mobile);
    const double wanted[][4] = {{-0.25, 0, 0, -0.25}, {16, 16, -1, -0.5}};
    assert_int_equal(source->default_count, 2);
    for (int i = 0; i < 2; i++) {
        assert_int_equal(source->defaults[i].count, 4);
        for (int j = 0; j < 4; j++)
            assert_near(source->defaults[i].values[j], wanted[i][j], 1e-15);
    }
    source_destroy(source);
}

static void a_shader_keeps_the_version_that_it_can(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        const struct glsl_target *target;
        const char *first_line;
    } cases[] = {
        {MAIN, &desktop, "#version 450 core\n"},
        {MAIN, &mobile, "#version 320 es\n"},
        {"// Hello\n#version 130" MAIN, &desktop, "#version 330 core\n"},
        {"#version 410 compatibility" MAIN, &desktop, "#version 410 core\n"},
        {"#version 460" MAIN, &desktop, "#version 450 core\n"},
        {"#version 300 es" MAIN, &desktop, "#version 450 core\n"},
        {"#version 100" MAIN, &mobile, "#version 300 es\n"},
        {"#version 330" MAIN, &mobile, "#version 320 es\n"},
        {"uniform float buffer;" MAIN, &desktop, "#version 330 core\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct source *source = parse(cases[i].text, cases[i].target);
        char *stages[] = {assemble_fragment(source, &(struct variant){.target_folded = 0}),
                          assemble_vertex(source, "tile.vert.glsl")};
        for (size_t stage = 0; stage < COUNT_OF(stages); stage++) {
            assert_memory_equal(stages[stage], cases[i].first_line, strlen(cases[i].first_line));
            free(stages[stage]);
        }
        source_destroy(source);
    }
}

static void variables_start_at_zero(void **state)
{
    (void)state;
    struct source *source = parse("struct S { int member; }; vec2 f(vec2 a, vec2 b); mat2 global;"
                                  "void mainImage(out vec4 o, vec2 p) {"
                                  "for (float i, j = max(i, 1.), k[2], sample; ; ) {} }",
                                  &desktop);
    char *text = assemble_fragment(source, &(struct variant){.target_folded = 0});
    assert_non_null(strstr(
        text,
        "struct S { int member ; } ; vec2 f ( vec2 a , vec2 b ) ; "
        "mat2 global = mat2(0) ; void mainImage ( out vec4 o , vec2 p ) { o = vec4(0) ; "
        "for ( float i = float(0) , j = max ( i , 1. ) , k [ 2 ] = float[2](float(0),float(0)) , "
        "fg_own_sample = float(0) ; ( true ) && fg_goes_on ( ) ; )"));
    free(text);
    source_destroy(source);
}

static int line_of(const struct source *source, const struct variant *variant, const char *word)
{
    char *text = assemble_fragment(source, variant);
    const char *found = strstr(text, word);
    assert_non_null(found);
    int line = 1;
    for (const char *at = text; at < found; at++)
        line += *at == '\n';
    free(text);
    return line;
}

static void logs_of_every_driver_name_the_users_line(void **state)
{
    (void)state;
    struct source *source = parse("uniform sampler2D a; out vec4 o;\n#line 70 \"b.glsl\"\n"
                                  "void main() {\n/*\n*/\n o = fg_at(a, wrong); }",
                                  &desktop);
    const int line = line_of(source, &(struct variant){.target_folded = 0}, "wrong");
    const struct variant paged = {.inputs = {{.windowed = 1, .folded = 1}}, 1, 1, 1};
    assert_int_equal(line_of(source, &paged, "wrong"), line);
    static const char *const logs[][3] = {
        {"0:3(1): warning: old\n0:", "(14): error: `wrong' undeclared\n",
         "b.glsl:73: `wrong' undeclared"},
        {"0(", ") : error C1008: undefined variable \"fg_own_wrong\"\n",
         "b.glsl:73: C1008: undefined variable \"wrong\""},
        {"WARNING: 0:1: old\r\nERROR: 0:",
         ": 'wrong' : undeclared identifier\r\nERROR: 1 compilation errors.  No code generated.",
         "b.glsl:73: 'wrong' : undeclared identifier"},
    };
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        char log[256];
        (void)snprintf(log, sizeof log, "%s%d%s", logs[i][0], line, logs[i][1]);
        assert_int_equal(source_fail_with_log(source, log), FRAGMA_ERROR_SHADER);
        assert_string_equal(fragma_last_error(), logs[i][2]);
    }
    assert_fails(source_fail_with_log(source, "error: unresolved reference to function `f'\n"),
                 FRAGMA_ERROR_SHADER, "a.glsl: unresolved reference");
    assert_fails(source_fail_with_log(source, ""), FRAGMA_ERROR_SHADER,
                 "a.glsl: the driver refused");
    source_destroy(source);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(declarations_are_listed_in_order),
        cmocka_unit_test(the_use_of_an_input_decides_its_freedom),
        cmocka_unit_test(mistakes_get_advice),
        cmocka_unit_test(initializers_become_defaults_on_gles),
        cmocka_unit_test(a_shader_keeps_the_version_that_it_can),
        cmocka_unit_test(variables_start_at_zero),
        cmocka_unit_test(logs_of_every_driver_name_the_users_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
