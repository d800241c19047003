/* Mip levels: those built for an input, and a wrapped texture's own. */
#include "support/kernels.h"
#include "support/textures.h"

#include "engine/context.h"

#include <stdio.h>

enum { SIDE = 16, TOP = 4 };

static struct host host;
static struct snapshot before;

static float texel(int x, int y)
{
    return (float)((x + y) % 2 + x * x + 20 * y);
}

/* A texel of a level is the mean of the block that it covers. */
static double mean(int level, int x, int y)
{
    double sum = 0;
    for (int i = 0; i < 1 << 2 * level; i++)
        sum += texel((x << level) + i % (1 << level), (y << level) + (i >> level));
    return sum / (1 << 2 * level);
}

/* What linear filtering gives at the top left corner of a texel of level 0. */
static double at_corner(int x, int y)
{
    return (texel(x - 1, y - 1) + texel(x, y - 1) + texel(x - 1, y) + texel(x, y)) / 4;
}

static fragma_array *make_rows(fragma_context *context, fragma_type type, int rows)
{
    float texels[2 * SIDE * SIDE];
    for (int i = 0; i < SIDE * rows; i++)
        value_set(texels, type, (size_t)i, texel(i % SIDE, i / SIDE));
    return make_array(context, (struct shape){SIDE, rows, 1, type}, texels);
}

static fragma_array *make_picture(fragma_context *context, fragma_type type)
{
    return make_rows(context, type, SIDE);
}

static fragma_kernel *make_reader(fragma_context *context, const char *head, const char *values)
{
    char source[1024];
    assert_true(snprintf(source, sizeof source,
                         "%s\nuniform float lod; out vec4 o;\n"
                         "void main() { vec2 at = fg_coordinate().xy; o = vec4(%s); }",
                         head, values) < (int)sizeof source);
    return make_kernel(context, source);
}

/* Runs on a 4x4 grid, which is level 2, and checks element (1, 2). */
static void assert_reads(fragma_kernel *kernel, fragma_array *input, const double wanted[4])
{
    fragma_array *result;
    float got[4][4][4];
    assert_ok(fragma_run(kernel,
                         FRAGMA_DESC(run, .inputs = INPUTS({"a", input}), .width = 4, .height = 4),
                         &result));
    assert_ok(fragma_array_read(result, NULL, got));
    /* A GPU blends two levels with eight bits. */
    for (int i = 0; i < 4; i++)
        check_near(got[2][1][i], wanted[i], 0.25, __FILE__, __LINE__);
}

#define FLOATS "uniform sampler2D a;\n"

static void levels_are_built_where_the_source_names_them(void **state)
{
    fragma_array *picture = make_picture(*state, FRAGMA_F32);
    assert_reads(make_reader(*state, FLOATS,
                             "textureLod(a, at, 4.0).r, texelFetch(a, ivec2(3, 5), 1).r,"
                             "textureSize(a, 3).x, texture(a, at + 0.01).r"),
                 picture, (double[]){mean(TOP, 0, 0), mean(1, 3, 5), 2, texel(6, 10)});
    assert_reads(
        make_reader(*state, FLOATS,
                    "textureGrad(a, at, vec2(0.5, 0), vec2(0, 0.5)).r, texture(a, at, 1.0).r,"
                    "textureLodOffset(a, at, 2.0, ivec2(1, -1)).r,"
                    "texelFetch(a, ivec2(0), 5).r"),
        picture, (double[]){mean(3, 0, 1), mean(3, 0, 1), mean(2, 2, 1), 0});
    assert_reads(make_reader(*state, FLOATS "#define FG_Y_UP\n",
                             "textureLod(a, vec2(0.1), 2.0).r, texelFetch(a, ivec2(0), 1).r, 0, 0"),
                 picture, (double[]){mean(2, 0, 3), mean(1, 0, 7), 0, 0});
    assert_reads(make_reader(*state,
                             FLOATS
                             "vec4 top(sampler2D s) { return texture2DLod(s, vec2(0.5), 9.0); }",
                             "top(a)"),
                 picture, (double[]){mean(TOP, 0, 0), 0, 0, 1});
}

static void levels_are_given_or_withheld_on_request(void **state)
{
    fragma_array *picture = make_picture(*state, FRAGMA_F32);
    fragma_kernel *kernel = make_reader(
        *state, FLOATS "#pragma fragma mipmaps(a, on)\n#pragma fragma filter(a, linear)",
        "texture(a, at).r, textureOffset(a, at, ivec2(1, 0)).r,"
        "textureLod(a, vec2(0.25), 3.5).r, fg_at(a, ivec2(3, 4)).r");
    assert_reads(kernel, picture,
                 (double[]){mean(2, 1, 2), mean(2, 2, 2), (mean(3, 0, 0) + mean(TOP, 0, 0)) / 2,
                            texel(3, 4)});
    assert_ok(fragma_kernel_set_sampling(kernel, "a",
                                         FRAGMA_DESC(sampling, .mipmaps = FRAGMA_MIPMAPS_OFF)));
    assert_reads(kernel, picture,
                 (double[]){at_corner(6, 10), at_corner(7, 10), at_corner(4, 4), texel(3, 4)});
}

static void an_output_that_is_fed_back_has_fresh_levels(void **state)
{
    fragma_array *result;
    assert_ok(fragma_run(make_reader(*state, FLOATS, "2.0 * textureLod(a, at, 4.0)"),
                         FRAGMA_DESC(run, .inputs = INPUTS({"a", make_picture(*state, FRAGMA_F32)}),
                                     .feedback = (fragma_feedback[]){{"a"}, {0}}, .steps = 3),
                         &result));
    float got[SIDE * SIDE * 4];
    assert_ok(fragma_array_read(result, NULL, got));
    check_near(got[0], 8 * mean(TOP, 0, 0), 1e-3, __FILE__, __LINE__);
}

/* Level 0 is read as ever, and another is an error. */
static void check_without_levels(fragma_array *input, fragma_kernel *kernel, const char *obstacle)
{
    fragma_array *result;
    float got[2 * SIDE][SIDE][4];
    const fragma_run_desc *desc = FRAGMA_DESC(run, .inputs = INPUTS({"a", input}));
    assert_ok(fragma_run(kernel, desc, &result));
    assert_ok(fragma_array_read(result, NULL, got));
    check_near(got[11][13][0], texel(13, 11), 0, __FILE__, __LINE__);
    assert_ok(fragma_kernel_set_floats(kernel, "lod", 1, (float[]){1}));
    assert_fails(fragma_run(kernel, desc, &result), FRAGMA_ERROR_SHADER, "mip level of input a");
    assert_ok(fragma_kernel_set_sampling(kernel, "a",
                                         FRAGMA_DESC(sampling, .mipmaps = FRAGMA_MIPMAPS_ON)));
    assert_fails(fragma_run(kernel, desc, &result), FRAGMA_ERROR_UNSUPPORTED, obstacle);
}

static void a_level_that_cannot_be_built_is_an_error(void **state)
{
    check_without_levels(
        make_picture(*state, FRAGMA_I32),
        make_reader(*state, "uniform isampler2D a;", "texelFetch(a, fg_pos(), int(lod))"),
        "integers");
    fragma_context *small = open_own_context(FRAGMA_DESC(context, .max_texture = SIDE));
    check_without_levels(
        make_rows(small, FRAGMA_F32, 2 * SIDE),
        make_reader(small, FLOATS "#pragma fragma reach(a, 0)", "textureLod(a, at, lod)"),
        "one texture");
    close_context(small);
}

static void a_wrapped_texture_has_its_own_levels(void **state)
{
    (void)state;
    for (int kind = 0; kind < HOST_KINDS; kind++) {
        fragma_context *context = host_adopt(&host, kind, NULL);
        GLuint name;
        float texels[SIDE * SIDE];
        host.gl.GenTextures(1, &name);
        host.gl.BindTexture(GL_TEXTURE_2D, name);
        for (int level = 0; level <= TOP; level++) {
            for (int i = 0; i < SIDE * SIDE; i++)
                texels[i] = (float)(10 + level);
            host.gl.TexImage2D(GL_TEXTURE_2D, level, GL_R16F, SIDE >> level, SIDE >> level, 0,
                               GL_RED, GL_FLOAT, texels);
        }
        host_spoil_state(&host);
        host_take_snapshot(&host, &before);
        fragma_array *array, *lower;
        assert_ok(fragma_array_wrap_texture(
            context,
            FRAGMA_DESC(texture, name, SIDE, SIDE, .format = GL_R16F,
                        .levels = context->device.gl.GetTexLevelParameteriv ? 0 : 5),
            &array));
        fragma_kernel *kernel = make_reader(
            context, FLOATS,
            "textureLod(a, at, 3.0).r, texelFetch(a, ivec2(0), 4).r, texture(a, at).r, 0");
        assert_reads(kernel, array, (double[]){13, 14, 10, 0});
        assert_ok(fragma_array_wrap_texture(
            context, FRAGMA_DESC(texture, name, 8, 8, .format = GL_R16F, .level = 1), &lower));
        assert_fails(fragma_run(kernel,
                                FRAGMA_DESC(run, .into = lower, .inputs = INPUTS({"a", array})),
                                NULL),
                     FRAGMA_ERROR_ARGUMENT, "all levels");
        assert_ok(fragma_kernel_set_sampling(kernel, "a",
                                             FRAGMA_DESC(sampling, .mipmaps = FRAGMA_MIPMAPS_ON)));
        assert_reads(kernel, array, (double[]){13, 14, 12, 0});
        assert_ok(fragma_kernel_set_sampling(
            kernel, "a", FRAGMA_DESC(sampling, .mipmaps = FRAGMA_MIPMAPS_BUILD)));
        assert_reads(kernel, array, (double[]){10, 10, 10, 0});
        host_assert_state(&host, &before);
        fragma_context_destroy(context);
        host_close(&host);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(levels_are_built_where_the_source_names_them),
        cmocka_unit_test(levels_are_given_or_withheld_on_request),
        cmocka_unit_test(an_output_that_is_fed_back_has_fresh_levels),
        cmocka_unit_test(a_level_that_cannot_be_built_is_an_error),
        cmocka_unit_test(a_wrapped_texture_has_its_own_levels),
    };
    return cmocka_run_group_tests(tests, setup_context, teardown_context);
}
