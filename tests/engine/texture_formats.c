/* The formats of a host's textures, as inputs and as outputs. */
#include "support/kernels.h"
#include "support/textures.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 4, TEXELS = SIDE * SIDE };

static struct host host;
static struct snapshot before;

/* A texel or a compressed block as GL takes it, and the values that it stands for. */
static const struct sample {
    GLenum internal, format, gl_type;
    uint32_t words[2];
    fragma_type type;
    int channels;
    double values[4];
    double step; /* Between the values that it can hold there. 0 if it is no output. */
} samples[] = {
    /* clang-format off */
    {GL_R11F_G11F_B10F, GL_RGB, GL_UNSIGNED_INT_10F_11F_11F_REV,
     {(15 << 6 | 32) | (20 << 6) << 11 | (13U << 5) << 22}, FRAGMA_F16, 3, {1.5, 32, 0.25, 1}, 1e-6},
    {GL_RGB9_E5, GL_RGB, GL_UNSIGNED_INT_5_9_9_9_REV, {3 | 100 << 9 | 511 << 18 | 23U << 27},
     FRAGMA_F16, 3, {1.5, 50, 255.5, 1}},
    {GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV, {1 | 512 << 10 | 1022 << 20 | 2U << 30},
     FRAGMA_F32, 4, {1 / 1023.0, 512 / 1023.0, 1022 / 1023.0, 2 / 3.0}, 1 / 1023.0},
    {GL_RGB10_A2UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT_2_10_10_10_REV,
     {1 | 512 << 10 | 1022 << 20 | 2U << 30}, FRAGMA_U32, 4, {1, 512, 1022, 2}, 1},
    {GL_RGB565, GL_RGB, GL_UNSIGNED_SHORT_5_6_5, {31 << 11 | 21 << 5}, FRAGMA_F32, 3,
     {1, 1 / 3.0, 0, 1}, 1 / 255.0},
    {GL_RGBA4, GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4, {0x35AF}, FRAGMA_F32, 4,
     {0.2, 1 / 3.0, 2 / 3.0, 1}, 1 / 255.0},
    {GL_RG8_SNORM, GL_RG, GL_BYTE, {0x40C0}, FRAGMA_F32, 2, {-64 / 127.0, 64 / 127.0, 0, 1}},
    {GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE, {200}, FRAGMA_U32, 1, {200, 0, 0, 1}, 1},
    {GL_RG16UI, GL_RG_INTEGER, GL_UNSIGNED_SHORT, {60000U << 16 | 7}, FRAGMA_U32, 2,
     {7, 60000, 0, 1}, 1},
    {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, {13107}, FRAGMA_F32, 1,
     {0.2, 0, 0, 1}},
    {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT, {0x3F400000}, FRAGMA_F32, 1,
     {0.75, 0, 0, 1}},
    {GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, {0x333333EE}, FRAGMA_F32, 1,
     {0.2, 0, 0, 1}},
    /* Every index is 0, which picks the first end point, or adds 2 to the base colour. */
    {GL_COMPRESSED_RED_RGTC1, 0, 0, {0x33}, FRAGMA_F32, 1, {0.2, 0, 0, 1}},
    {GL_COMPRESSED_RGB8_ETC2, 0, 0, {0x996633}, FRAGMA_U8, 3,
     {0x35 / 255.0, 0x68 / 255.0, 0x9B / 255.0, 1}},
    /* clang-format on */
};

static bool is_offered(const struct sample *sample)
{
    if (sample->internal == GL_COMPRESSED_RGB8_ETC2)
        return host.profile == PROFILE_ES || host.gl.VERSION_4_3;
    return sample->internal != GL_COMPRESSED_RED_RGTC1 || host.profile != PROFILE_ES;
}

static size_t texel_bytes(const struct sample *sample)
{
    static const GLenum shorts[] = {GL_RGB565, GL_RGBA4, GL_RG8_SNORM, GL_DEPTH_COMPONENT16};
    for (size_t i = 0; i < COUNT_OF(shorts); i++)
        if (sample->internal == shorts[i])
            return 2;
    return sample->internal == GL_R8UI ? 1 : 4;
}

static fragma_texture_desc make_texture(const struct sample *sample, bool filled)
{
    uint8_t bytes[TEXELS * 4] = {0};
    for (size_t i = 0; i < TEXELS && filled; i++)
        memcpy(bytes + i * texel_bytes(sample), sample->words, texel_bytes(sample));
    GLuint name;
    host_tidy_state(&host);
    host.gl.GenTextures(1, &name);
    host.gl.BindTexture(GL_TEXTURE_2D, name);
    if (sample->format)
        host.gl.TexImage2D(GL_TEXTURE_2D, 0, (GLint)sample->internal, SIDE, SIDE, 0, sample->format,
                           sample->gl_type, bytes);
    else
        host.gl.CompressedTexImage2D(GL_TEXTURE_2D, 0, sample->internal, SIDE, SIDE, 0, 8,
                                     sample->words);
    host.gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    assert_int_equal(host.gl.GetError(), GL_NO_ERROR);
    return (fragma_texture_desc){sizeof(fragma_texture_desc), name, SIDE, SIDE,
                                 .format = sample->internal};
}

static fragma_array *wrap(fragma_context *context, const fragma_texture_desc *desc)
{
    fragma_array *array;
    assert_ok(fragma_array_wrap_texture(context, desc, &array));
    return array;
}

static void spoil(void)
{
    host_spoil_state(&host);
    host_take_snapshot(&host, &before);
}

static void assert_value(const struct sample *sample, double got, double wanted, double tolerance)
{
    if (!(fabs(got - wanted) <= tolerance))
        fail_msg("format 0x%04X in profile %d gives %.9g, not %.9g", sample->internal, host.profile,
                 got, wanted);
}

static void check_input(fragma_context *context, const struct sample *sample, fragma_array *array)
{
    fragma_array_info info = {.size = sizeof info};
    assert_ok(fragma_array_get_info(array, &info));
    assert_int_equal(info.type, sample->type);
    assert_int_equal(info.channels, sample->channels);
    const char *source =
        sample->type == FRAGMA_U32
            ? "uniform usampler2D a; out vec4 o;\n"
              "void main() { o = vec4(texelFetch(a, fg_pos(), 0)); }"
            : "uniform sampler2D a; out vec4 o;\n#pragma fragma filter(a, linear)\n"
              "void main() { o = texture(a, vec2(0.4)); }";
    fragma_array *seen;
    float values[TEXELS][4];
    assert_ok(fragma_run(make_kernel(context, source),
                         FRAGMA_DESC(run, .inputs = INPUTS({"a", array})), &seen));
    assert_ok(fragma_array_read(seen, NULL, values));
    for (int i = 0; i < 4; i++)
        assert_value(sample, values[TEXELS - 1][i], sample->values[i], 1e-6);

    uint8_t read[TEXELS * 16];
    assert_ok(fragma_array_read(array, NULL, read));
    for (int i = 0; i < sample->channels; i++)
        assert_value(sample, value_get(read, sample->type, (size_t)i),
                     sample->values[i] * type_unit(sample->type), 1e-6);
}

static void check_output(const struct sample *sample, const fragma_texture_desc *target)
{
    const bool integers = sample->type == FRAGMA_U32, floats = sample->type == FRAGMA_F16;
    const bool packed = sample->internal == GL_RGB10_A2;
    union {
        uint8_t bytes[TEXELS * 16];
        uint32_t words[TEXELS * 4];
        float floats[TEXELS * 4];
    } got;
    host_read_image(&host, target, integers,
                    integers ? GL_UNSIGNED_INT
                    : floats ? GL_FLOAT
                    : packed ? sample->gl_type
                             : GL_UNSIGNED_BYTE,
                    &got);
    if (packed)
        assert_int_equal(got.words[0], sample->words[0]);
    for (int i = 0; i < sample->channels && !packed; i++)
        assert_value(sample,
                     integers ? (double)got.words[i]
                     : floats ? (double)got.floats[i]
                              : got.bytes[i] / 255.0,
                     sample->values[i], sample->step / 2);
}

static void each_format_goes_in_and_out(void **state)
{
    (void)state;
    for (int kind = 0; kind < HOST_KINDS; kind++) {
        fragma_context *context = host_adopt(&host, kind, NULL);
        for (const struct sample *sample = samples; sample < samples + COUNT_OF(samples);
             sample++) {
            if (!is_offered(sample))
                continue;
            const fragma_texture_desc source = make_texture(sample, true),
                                      target = make_texture(sample, false);
            spoil();
            fragma_array *input = wrap(context, &source);
            check_input(context, sample, input);
            if (sample->step > 0)
                assert_ok(fragma_convert(
                    input, FRAGMA_DESC(convert, .into = wrap(context, &target)), NULL));
            host_assert_state(&host, &before);
            if (sample->step > 0)
                check_output(sample, &target);
        }
        fragma_context_destroy(context);
        host_close(&host);
    }
}

static void packed_floats_take_no_extra_pass(void **state)
{
    (void)state;
    fragma_context *context = host_adopt(&host, HOST_GLES_3_0, NULL);
    const fragma_texture_desc source = make_texture(samples, true),
                              target = make_texture(samples, false);
    assert_ok(fragma_run(make_copy_kernel(context, (struct shape){SIDE, SIDE, 3, FRAGMA_F32}),
                         FRAGMA_DESC(run, .into = wrap(context, &target),
                                     .inputs = INPUTS({"a", wrap(context, &source)})),
                         NULL));
    assert_int_equal(counters_of(context).peak_device_bytes, 0);
    check_output(samples, &target);
    fragma_context_destroy(context);
    host_close(&host);
}

static double decode(double value)
{
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static void check_srgb(fragma_context *context, bool decoded)
{
    uint8_t bytes[256 * 4], got[256 * 4];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)(i / 4 + i % 4 * 50);
    fragma_texture_desc images[2];
    host_tidy_state(&host);
    for (int i = 0; i < 2; i++)
        images[i] = (fragma_texture_desc){sizeof *images,
                                          host_make_texture(&host, GL_SRGB8_ALPHA8, 256, 1, GL_RGBA,
                                                            GL_UNSIGNED_BYTE, i ? NULL : bytes),
                                          256,
                                          1,
                                          .format = GL_SRGB8_ALPHA8,
                                          .decode_srgb = decoded};
    spoil();
    fragma_array *input = wrap(context, images), *seen;
    fragma_kernel *copy = make_kernel(context, "uniform sampler2D a; out vec4 o, p; void main()\n"
                                               "{ o = p = texture(a, fg_coordinate().xy); }");
    assert_ok(fragma_run(
        copy,
        FRAGMA_DESC(run, .inputs = INPUTS({"a", input}),
                    .outputs = (fragma_output[]){{"p", NULL, wrap(context, images + 1)}, {0}}),
        &seen));
    float values[256 * 4];
    assert_ok(fragma_array_read(seen, NULL, values));
    host_assert_state(&host, &before);
    host_read_image(&host, images + 1, false, GL_UNSIGNED_BYTE, got);
    for (size_t i = 0; i < sizeof bytes; i++) {
        /* Drivers approximate the curve, to within a level. */
        const bool curved = decoded && i % 4 < 3;
        const double wanted = curved ? decode(bytes[i] / 255.0) : bytes[i] / 255.0;
        assert_true(fabs(values[i] - wanted) <= (curved ? 1 / 255.0 : 1e-6));
        assert_true(abs(got[i] - bytes[i]) <= curved);
    }
}

static void srgb_is_decoded_and_encoded_on_request(void **state)
{
    (void)state;
    for (int kind = 0; kind < HOST_KINDS; kind++) {
        fragma_context *context = host_adopt(&host, kind, NULL);
        check_srgb(context, true);
        check_srgb(context, false);
        fragma_context_destroy(context);
        host_close(&host);
    }
}

static void results_are_converted_into_their_targets_type(void **state)
{
    (void)state;
    fragma_context *context = host_adopt(&host, PROFILE_CORE, NULL);
    const struct shape floats = {4, 1, 1, FRAGMA_F32}, bytes = {4, 1, 1, FRAGMA_U8},
                       integers = {4, 1, 1, FRAGMA_I16};
    fragma_array *input = make_array(context, floats, (float[]){-1, 0.2F, 0.6F, 300});
    fragma_array *as_bytes = make_array(context, bytes, NULL),
                 *as_integers = make_array(context, integers, NULL);
    assert_ok(fragma_window(
        input,
        FRAGMA_DESC(window, .into = as_bytes, .op = FRAGMA_WINDOW_MAX, .width = 1, .height = 1),
        NULL));
    assert_array_holds(as_bytes, (uint8_t[]){0, 51, 153, 255});
    assert_ok(fragma_run(make_copy_kernel(context, floats),
                         FRAGMA_DESC(run, .into = as_integers, .inputs = INPUTS({"a", input})),
                         NULL));
    assert_array_holds(as_integers, (int16_t[]){-1, 0, 1, 300});
    assert_ok(fragma_resize(as_bytes, FRAGMA_DESC(resize, .into = as_integers), NULL));
    assert_array_holds(as_integers, (int16_t[]){0, 51, 153, 255});
    assert_ok(fragma_array_write(as_bytes, NULL, (uint8_t[4]){0}));
    assert_ok(fragma_resize(input, FRAGMA_DESC(resize, .into = as_bytes), NULL));
    assert_array_holds(as_bytes, (uint8_t[]){0, 51, 153, 255});
    fragma_context_destroy(context);
    host_close(&host);
}

static void refusals_name_the_format(void **state)
{
    (void)state;
    fragma_context *context = host_adopt(&host, PROFILE_COMPATIBILITY, NULL);
    fragma_kernel *fill = make_kernel(context, "out vec4 o; void main() { o = vec4(1.0); }");
    fragma_texture_desc desc = make_texture(&samples[12], true);
    assert_fails(fragma_run(fill, FRAGMA_DESC(run, .into = wrap(context, &desc)), NULL),
                 FRAGMA_ERROR_UNSUPPORTED, "GL_COMPRESSED_RED_RGTC1");
    fragma_array *array;
    desc.format = GL_RGB9_E5;
    assert_fails(fragma_array_wrap_texture(context, &desc, &array), FRAGMA_ERROR_ARGUMENT,
                 "is GL_COMPRESSED_RED_RGTC1, not GL_RGB9_E5");
    const GLuint old = host_make_texture(&host, GL_ALPHA8, 1, 1, GL_ALPHA, GL_UNSIGNED_BYTE, NULL);
    assert_fails(fragma_array_wrap_texture(context, FRAGMA_DESC(texture, old), &array),
                 FRAGMA_ERROR_UNSUPPORTED, "GL_ALPHA8");
    fragma_context_destroy(context);
    host_close(&host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_format_goes_in_and_out),
        cmocka_unit_test(packed_floats_take_no_extra_pass),
        cmocka_unit_test(srgb_is_decoded_and_encoded_on_request),
        cmocka_unit_test(results_are_converted_into_their_targets_type),
        cmocka_unit_test(refusals_name_the_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
