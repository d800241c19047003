/* Users' shaders on a real driver: every dialect, the prelude, and the helpers they include. */
#include "support/testing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 37, HEIGHT = 21, CELLS = WIDTH * HEIGHT };

struct fixture {
    fragma_context *whole, *paged;
    float picture[CELLS][4];
};

static int setup(void **state)
{
    struct fixture *fixture = malloc(sizeof *fixture);
    assert_non_null(fixture);
    fixture->whole = open_context(NULL);
    fixture->paged = open_context(FRAGMA_DESC(context, .max_texture = 16));
    uint64_t seed = 1;
    for (int i = 0; i < CELLS * 4; i++)
        fixture->picture[i / 4][i % 4] = (float)random_unit(&seed);
    *state = fixture;
    return 0;
}

static int teardown(void **state)
{
    struct fixture *fixture = *state;
    close_context(fixture->paged);
    close_context(fixture->whole);
    free(fixture);
    return 0;
}

static fragma_status compile(fragma_context *context, const char *text, fragma_kernel **kernel)
{
    return fragma_kernel_create(context, FRAGMA_DESC(kernel, .path = "a.glsl", .source = text),
                                kernel);
}

/* Runs a shader on one input, or none. The caller frees the values. */
static double *run_on(fragma_context *context, const char *text, struct shape shape,
                      const void *data)
{
    fragma_kernel *kernel;
    fragma_array *input = data ? make_array(context, shape, data) : NULL, *result;
    assert_ok(compile(context, text, &kernel));
    assert_ok(fragma_run(kernel,
                         FRAGMA_DESC(run, .inputs = (fragma_input[]){{NULL, input}, {0}},
                                     .width = shape.width, .height = shape.height),
                         &result));
    double *values = read_values(result);
    fragma_array_destroy(result);
    fragma_array_destroy(input);
    fragma_kernel_destroy(kernel);
    return values;
}

static double *run_on_picture(struct fixture *fixture, fragma_context *context, const char *text)
{
    return run_on(context, text, (struct shape){WIDTH, HEIGHT, 4, FRAGMA_F32}, fixture->picture);
}

/* Each gives the input's red and green, and the coordinate of the pixel from its first row. */
static const char *const dialects[] = {
    "uniform sampler2D a; out vec4 o;\n"
    "void main() { o = vec4(fg_at(a, fg_pos()).rg, (vec2(fg_pos()) + 0.5) / vec2(fg_size())); }",

    "#version 330 core\nuniform sampler2D a; layout(location = 2) out vec4 o;\n"
    "uniform float one = 1.0; vec2 uv = gl_FragCoord.xy / vec2(textureSize(a, 0));\n"
    "void main() { o = vec4(texelFetch(a, ivec2(gl_FragCoord.xy), 0).rg * one, uv); }",

    "#version 150\nuniform sampler2D input; in Data { vec2 st; } data; out vec4 o;\n"
    "void main() { vec2 sample = data.st; o = vec4(texture(input, sample).rg, sample); }",

    "#version 120\nuniform sampler2D a;\nfloat inverse(float x) { return 1.0 / x; }\n"
    "void main() { vec2 st = gl_TexCoord[0].st * inverse(1.0);\n"
    "  gl_FragData[0] = gl_Color * vec4(texture2D(a, st).rg, st); }",

    "\xef\xbb\xbf#ifdef GL_ES\r\nprecision mediump float;\r\n#endif\r\n"
    "#extension GL_OES_standard_derivatives : require\r\n"
    "uniform sampler2D texture; varying lowp vec2 v; varying vec4 vColor;\r\n"
    "float round(float x) { return floor(x + 0.5); }\r\n"
    "void main() { gl_FragColor = vColor * vec4(texture2D(texture, v).rg, v) * round(0.8); }",

    "#version 300 es\nprecision lowp float; uniform mediump sampler2D buffer; in vec2 v_uv;\n"
    "out lowp vec4 o;\nvoid main() { o = vec4(textureLod(buffer, v_uv, 0.0).rg, v_uv); return; }",

    "void mainImage(out vec4 color, in vec2 at) { vec2 uv = at / iResolution.xy;\n"
    "  color = vec4(texture(iChannel0, uv).r, texelFetch(iChannel0, ivec2(at), 0).g, uv.x,\n"
    "               1.0 - gl_FragCoord.y / iChannelResolution[0].y); }",
};

/* The same, through a sampler parameter, which rules out paging. */
static const char *const indirect_dialects[] = {
    "#version 100\nprecision highp float; uniform sampler2D a; varying vec2 v;\n"
    "vec2 get(sampler2D texture) { return texture2DProj(texture, vec3(v, 1) * 2.0).rg; }\n"
    "void main() { gl_FragColor = vec4(get(a), v); }",

    "vec2 get(sampler2D s, vec2 at) { return vec2(\n"
    "  textureOffset(s, (at - 1.0) / iResolution.xy, ivec2(1)).r,\n"
    "  texelFetch(s, ivec2(at), 0).g); }\n"
    "void mainImage(out vec4 color, vec2 at) { vec2 uv = at / iResolution.xy;\n"
    "  color = vec4(get(iChannel0, at), uv.x, dFdy(at.y) - uv.y); }",
};

static void check_dialect(struct fixture *fixture, fragma_context *context, const char *text)
{
    double *values = run_on_picture(fixture, context, text);
    for (int i = 0; i < CELLS; i++) {
        const int x = i % WIDTH, y = i / WIDTH;
        const double wanted[] = {fixture->picture[i][0], fixture->picture[i][1], (x + 0.5) / WIDTH,
                                 (y + 0.5) / HEIGHT};
        for (int channel = 0; channel < 4; channel++)
            if (!(fabs(values[i * 4 + channel] - wanted[channel]) < 1e-5))
                fail_msg("[%d, %d] channel %d is %g, not %g, in:\n%s", x, y, channel,
                         values[i * 4 + channel], wanted[channel], text);
    }
    free(values);
}

static void every_dialect_runs_unchanged(void **state)
{
    struct fixture *fixture = *state;
    for (size_t i = 0; i < COUNT_OF(dialects); i++)
        check_dialect(fixture, fixture->whole, dialects[i]);
    for (size_t i = 0; i < COUNT_OF(indirect_dialects); i++)
        check_dialect(fixture, fixture->whole, indirect_dialects[i]);
}

static void every_dialect_pages_once_it_has_a_reach(void **state)
{
    struct fixture *fixture = *state;
    for (size_t i = 0; i < COUNT_OF(dialects); i++) {
        char text[1024];
        (void)snprintf(text, sizeof text, "%s\n#define FG_REACH 0\n", dialects[i]);
        check_dialect(fixture, fixture->paged, text);
    }
}

static int bordered(int at, int extent, fragma_border border)
{
    const int phase = (at % (2 * extent) + 2 * extent) % (2 * extent);
    switch (border) {
    case FRAGMA_BORDER_WRAP:
        return phase % extent;
    case FRAGMA_BORDER_MIRROR:
        return MIN(phase, 2 * extent - 1 - phase);
    case FRAGMA_BORDER_ZERO:
        return at < extent ? MAX(at, -1) : -1;
    default:
        return CLAMP(at, 0, extent - 1);
    }
}

static double red_at(const struct fixture *fixture, int x, int y, fragma_border border)
{
    x = bordered(x, WIDTH, border);
    y = bordered(y, HEIGHT, border);
    return x < 0 || y < 0 ? 0 : fixture->picture[y * WIDTH + x][0];
}

static void check_borders(struct fixture *fixture, fragma_context *context, fragma_border border)
{
    static const char *const names[] = {"", "clamp", "wrap", "mirror", "zero"};
    char text[1024];
    (void)snprintf(text, sizeof text,
                   "uniform sampler2D a; out vec4 o;\n#pragma fragma border(a, %s)\n"
                   "#pragma fragma reach(a, 3)\n#pragma fragma filter(a, linear)\nvoid main() {\n"
                   "  vec2 uv = (gl_FragCoord.xy + vec2(1.25, -1.5)) / vec2(fg_size());\n"
                   "  o = vec4(fg_at(a, fg_pos() + ivec2(-3, 2)).r, fg_sample(a, uv).r,\n"
                   "    dot(fg_gather(a, uv, 0), vec4(1, 2, 3, 4)),\n"
                   "    texelFetch(a, fg_pos() + 2, 0).r); }",
                   names[border]);
    double *values = run_on_picture(fixture, context, text);
    for (int i = 0; i < CELLS; i++) {
        const int x = i % WIDTH, y = i / WIDTH;
        const double near[] = {
            red_at(fixture, x + 1, y - 1, border), red_at(fixture, x + 2, y - 1, border),
            red_at(fixture, x + 2, y - 2, border), red_at(fixture, x + 1, y - 2, border)};
        assert_near(values[i * 4], red_at(fixture, x - 3, y + 2, border), 0);
        /* GPUs filter with weights of 8 bits. */
        assert_near(values[i * 4 + 1], (near[0] + near[3]) * 0.375 + (near[1] + near[2]) * 0.125,
                    1.0 / 128);
        assert_near(values[i * 4 + 2], near[0] + 2 * near[1] + 3 * near[2] + 4 * near[3], 1e-5);
        assert_near(values[i * 4 + 3], red_at(fixture, x + 2, y + 2, FRAGMA_BORDER_ZERO), 0);
    }
    free(values);
}

static void accessors_follow_the_border_rule(void **state)
{
    struct fixture *fixture = *state;
    for (fragma_border border = FRAGMA_BORDER_CLAMP; border <= FRAGMA_BORDER_ZERO; border++) {
        check_borders(fixture, fixture->whole, border);
        check_borders(fixture, fixture->paged, border);
    }
}

static void wrapping_is_exact_at_any_distance(void **state)
{
    const struct fixture *fixture = *state;
    enum { COUNT = 4096 };
    static int32_t pairs[COUNT][2] = {
        {INT32_MAX, 1}, {INT32_MIN, 1}, {INT32_MAX, 3}, {INT32_MIN, INT32_MAX}, {-1, INT32_MAX}};
    uint64_t seed = 2;
    for (int i = 5; i < COUNT; i++) {
        pairs[i][0] = (int32_t)(uint32_t)random_bits(&seed) / (1 << random_between(&seed, 0, 30));
        pairs[i][1] = random_between(&seed, 1, 1 << random_between(&seed, 0, 30));
    }
    double *values =
        run_on(fixture->whole,
               "uniform isampler2D a; out ivec2 o;"
               "void main() { ivec4 n = fg_at(a, fg_pos().x); o = fg_divide(n.x, n.y); }",
               (struct shape){COUNT, 1, 2, FRAGMA_I32}, pairs);
    for (int i = 0; i < COUNT; i++) {
        const double quotient = floor((double)pairs[i][0] / pairs[i][1]);
        assert_near(values[2 * i], quotient, 0);
        assert_near(values[2 * i + 1], pairs[i][0] - quotient * pairs[i][1], 0);
    }
    free(values);
}

static double half_value(uint32_t bits)
{
    const uint16_t half = (uint16_t)bits;
    return value_get(&half, FRAGMA_F16, 0);
}

static void every_half_converts_exactly(void **state)
{
    const struct fixture *fixture = *state;
    /* The half itself; then, packed again, itself, the tie with the next, and just over that. */
    const char *text = "#include <fragma/words.glsl>\nout vec4 o; void main() {"
                       "uint bits = uint(fg_pos().y * 256 + fg_pos().x);"
                       "vec2 ends = fg_unpack_f16(bits | (bits + 1u) << 16);"
                       "float tie = (ends.x + ends.y) * 0.5;"
                       "o = vec4(ends.x, fg_unpack_u16(fg_pack_f16(vec2(ends.x, tie))),"
                       "  fg_float_to_half(uintBitsToFloat(floatBitsToUint(tie) + 1u))); }";
    double *values =
        run_on(fixture->whole, text, (struct shape){.width = 256, .height = 256}, NULL);
    for (uint32_t bits = 0; bits < 65536; bits++) {
        const double *got = &values[bits * 4];
        assert_near(got[0], half_value(bits), 0);
        assert_near(half_value((uint32_t)got[1]), half_value(bits), 0);
        if ((bits & 0x7fff) < 0x7bff) {
            assert_near(got[1], bits, 0);
            assert_near(got[2], bits + bits % 2, 0);
            assert_near(got[3], bits + 1, 0);
        }
    }
    free(values);
}

/* A count of 100,000 is right or refused, however the shader ends. */
static void no_ending_escapes_the_loop_guard(void **state)
{
    const struct fixture *fixture = *state;
    static const char *const endings[] = {"o = sum; if (sum > 0.0) return; o = 0.0;",
                                          "if (sum < 99999.5) discard; o = sum;",
                                          "o = checked(sum);"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        char text[512];
        (void)snprintf(text, sizeof text,
                       "#version 330\nuniform int n = 100000; out float o;\n"
                       "float checked(float sum) { if (sum < 99999.5) discard; return sum; }\n"
                       "void main() { float sum = 0.0;\n"
                       "  for (int i = 0; i < n; i++) sum += 1.0; %s }",
                       endings[i]);
        fragma_kernel *kernel;
        fragma_array *result;
        assert_ok(compile(fixture->whole, text, &kernel));
        const fragma_status status =
            fragma_run(kernel, FRAGMA_DESC(run, .width = 2, .height = 2), &result);
        if (status) {
            assert_int_equal(status, FRAGMA_ERROR_LOOP_LIMIT);
        } else {
            double *values = read_values(result);
            assert_near(values[3], 100000, 0);
            free(values);
        }
        fragma_array_destroy(result);
        fragma_kernel_destroy(kernel);
    }
}

static void the_drivers_errors_name_the_users_line(void **state)
{
    const struct fixture *fixture = *state;
    fragma_kernel *kernel;
    const char *text = "#include <fragma/color.glsl>\r\n#define USE(x) \\\r\n  x\r\n"
                       "out float o;\r\nvoid main()\r\n{ /*\r\n */ o = USE(missing); }";
    assert_fails(compile(fixture->whole, text, &kernel), FRAGMA_ERROR_SHADER, "missing");
    assert_memory_equal(fragma_last_error(), "a.glsl:7: ", strlen("a.glsl:7: "));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_dialect_runs_unchanged),
        cmocka_unit_test(every_dialect_pages_once_it_has_a_reach),
        cmocka_unit_test(accessors_follow_the_border_rule),
        cmocka_unit_test(wrapping_is_exact_at_any_distance),
        cmocka_unit_test(every_half_converts_exactly),
        cmocka_unit_test(no_ending_escapes_the_loop_guard),
        cmocka_unit_test(the_drivers_errors_name_the_users_line),
    };
    return cmocka_run_group_tests(tests, setup, teardown);
}
