/* Work in a host's own context: right results, and nothing of the host's changed. */
#include "support/host.h"
#include "support/kernels.h"
#include "support/workload.h"

#include <string.h>

static struct host host;
static struct snapshot before;

static void assert_undisturbed(void)
{
    host_assert_state(&host, &before);
}

static fragma_context *adopt(const fragma_context_desc *desc, bool skip_restore)
{
    fragma_context *context;
    assert_ok(fragma_context_adopt(
        FRAGMA_DESC(adopt, .loader = host.loader, .skip_restore = skip_restore), desc, &context));
    return context;
}

static GLuint make_picture(const void *pixels)
{
    return host_make_texture(&host, GL_RGBA8, WORKLOAD_WIDTH, WORKLOAD_HEIGHT, GL_RGBA,
                             GL_UNSIGNED_BYTE, pixels);
}

static fragma_array *wrap_picture(fragma_context *context, GLuint texture)
{
    fragma_array *array;
    assert_ok(fragma_array_wrap_texture(
        context, FRAGMA_DESC(texture, texture, WORKLOAD_WIDTH, WORKLOAD_HEIGHT, 4, FRAGMA_U8),
        &array));
    return array;
}

static const struct shape picture_shape = {WORKLOAD_WIDTH, WORKLOAD_HEIGHT, 4, FRAGMA_U8};

static void check_ways_in_and_out(fragma_context *context, GLuint blank)
{
    fragma_array *uploaded = make_array(context, picture_shape, workload_picture()), *copy;
    assert_ok(fragma_run(make_copy_kernel(context, picture_shape),
                         FRAGMA_DESC(run, .inputs = INPUTS({"a", uploaded})), &copy));
    assert_array_holds(copy, workload_picture());
    fragma_array *written = wrap_picture(context, blank);
    assert_ok(fragma_array_write(written, NULL, workload_picture()));
    assert_array_holds(written, workload_picture());
    uint32_t lent;
    assert_ok(
        fragma_array_get_texture(make_array(context, picture_shape, workload_picture()), &lent));
    assert_array_holds(wrap_picture(context, lent), workload_picture());
    int32_t failed;
    assert_ok(fragma_test(
        context, FRAGMA_DESC(test, .source = "void test_one() { fg_expect(1, 1); }"), &failed));
    assert_int_equal(failed, 0);
    assert_undisturbed();
}

/* The other tests hold each operation to its reference. Here it must give what it gives in a clean
 * context, from a texture and from memory, blocking and stepped. */
static void check_under_hostile_state(enum profile profile)
{
    static struct outcome wanted, got;
    host_open(&host, profile);
    const GLuint texture = make_picture(workload_picture()), blank = make_picture(NULL);
    fragma_context *context = adopt(NULL, false);
    assert_ok(run_workload(wrap_picture(context, texture), false, NULL, &wanted));
    fragma_context_destroy(context);

    host_spoil_state(&host);
    host_take_snapshot(&host, &before);
    context = adopt(NULL, false);
    fragma_array *wrapped = wrap_picture(context, texture);
    for (int stepping = 0; stepping < 2; stepping++) {
        assert_ok(run_workload(wrapped, stepping, assert_undisturbed, &got));
        assert_outcomes_equal(&got, &wanted);
    }
    check_ways_in_and_out(context, blank);

    fragma_kernel *kernel;
    fragma_array *result;
    assert_fails(
        fragma_kernel_create(context, FRAGMA_DESC(kernel, .source = "void main() { x; }"), &kernel),
        FRAGMA_ERROR_SHADER, "");
    assert_undisturbed();
    assert_fails(fragma_run(make_kernel(context, "uniform float zero; out float o;\n"
                                                 "void main() { o = 1.0 / zero; }"),
                            FRAGMA_DESC(run, .width = 3, .height = 3, .check_finite = 1), &result),
                 FRAGMA_ERROR_NOT_FINITE, "");
    assert_undisturbed();
    fragma_context_trim(context);
    fragma_context_destroy(context);
    assert_undisturbed();
    host_close(&host);
}

static void a_hostile_core_context_is_left_as_it_was(void **state)
{
    (void)state;
    check_under_hostile_state(PROFILE_CORE);
}

static void a_hostile_compatibility_context_is_left_as_it_was(void **state)
{
    (void)state;
    check_under_hostile_state(PROFILE_COMPATIBILITY);
}

static void a_hostile_es_context_is_left_as_it_was(void **state)
{
    (void)state;
    check_under_hostile_state(PROFILE_ES);
}

static void assert_texture_holds(GLuint texture, const uint8_t *pixels)
{
    static uint8_t got[WORKLOAD_WIDTH * WORKLOAD_HEIGHT * 4];
    GLuint framebuffer;
    host.gl.GenFramebuffers(1, &framebuffer);
    host.gl.BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    host.gl.FramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture,
                                 0);
    memset(got, 0, sizeof got);
    host.gl.ReadPixels(0, 0, WORKLOAD_WIDTH, WORKLOAD_HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, got);
    assert_memory_equal(got, pixels, sizeof got);
}

static void textures_go_in_and_out_without_a_transfer(void **state)
{
    (void)state;
    for (int skip_restore = 0; skip_restore < 2; skip_restore++) {
        host_open(&host, PROFILE_CORE);
        const GLuint source = make_picture(workload_picture()), target = make_picture(NULL);
        fragma_context *context = adopt(NULL, skip_restore);
        host.gl.Enable(GL_RASTERIZER_DISCARD);
        fragma_array *input = wrap_picture(context, source), *maximum;
        const fragma_window_desc *same =
            FRAGMA_DESC(window, .op = FRAGMA_WINDOW_MAX, .width = 1, .height = 1);
        assert_ok(fragma_window(input, same, &maximum));
        assert_ok(fragma_run(make_copy_kernel(context, picture_shape),
                             FRAGMA_DESC(run, .into = wrap_picture(context, target),
                                         .inputs = INPUTS({"a", maximum})),
                             NULL));
        uint32_t lent;
        assert_ok(fragma_array_get_texture(maximum, &lent));
        assert_int_equal(host.gl.IsEnabled(GL_RASTERIZER_DISCARD), !skip_restore);
        assert_texture_holds(lent, workload_picture());
        assert_fails(fragma_convert(
                         maximum, FRAGMA_DESC(convert, .into = wrap_picture(context, lent)), NULL),
                     FRAGMA_ERROR_ARGUMENT, "shares its memory or texture");
        assert_int_equal(counters_of(context).uploaded_bytes, 0);
        assert_int_equal(counters_of(context).downloaded_bytes, 0);
        fragma_context_destroy(context);
        assert_texture_holds(target, workload_picture());
        GLint filter;
        host.gl.BindTexture(GL_TEXTURE_2D, source);
        host.gl.GetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, &filter);
        assert_int_equal(filter, GL_NEAREST_MIPMAP_LINEAR);
        host_close(&host);
    }
}

/* texelFetch decodes sRGB whatever the sampler says. */
static void an_srgb_texture_is_its_stored_bytes(void **state)
{
    (void)state;
    host_open(&host, PROFILE_CORE);
    GLuint textures[2];
    for (int i = 0; i < 2; i++)
        textures[i] = host_make_texture(&host, GL_SRGB8_ALPHA8, WORKLOAD_WIDTH, WORKLOAD_HEIGHT,
                                        GL_RGBA, GL_UNSIGNED_BYTE, i ? NULL : workload_picture());
    fragma_context *context = adopt(NULL, false);
    fragma_array *input = wrap_picture(context, textures[0]), *copy;
    assert_array_holds(input, workload_picture());
    assert_ok(fragma_run(make_copy_kernel(context, picture_shape),
                         FRAGMA_DESC(run, .inputs = INPUTS({"a", input})), &copy));
    assert_array_holds(copy, workload_picture());
    assert_ok(fragma_resize(input, FRAGMA_DESC(resize, .into = wrap_picture(context, textures[1])),
                            NULL));
    assert_texture_holds(textures[1], workload_picture());
    assert_fails(fragma_resize(input, FRAGMA_DESC(resize, .into = input), NULL),
                 FRAGMA_ERROR_ARGUMENT, "input");
    fragma_context_destroy(context);
    host_close(&host);
}

static void three_channels_of_four_read_as_opaque(void **state)
{
    (void)state;
    host_open(&host, PROFILE_CORE);
    const GLuint texture = host_make_texture(&host, GL_RGBA8, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                                             (uint8_t[]){1, 2, 3, 4});
    fragma_context *context = adopt(NULL, false);
    fragma_array *colour, *copy;
    assert_ok(
        fragma_array_wrap_texture(context, FRAGMA_DESC(texture, texture, .channels = 3), &colour));
    assert_array_holds(colour, (uint8_t[]){1, 2, 3});
    assert_ok(fragma_run(make_copy_kernel(context, picture_shape),
                         FRAGMA_DESC(run, .inputs = INPUTS({"a", colour})), &copy));
    assert_array_holds(copy, (uint8_t[]){1, 2, 3, 255});
    fragma_context_destroy(context);
    host_close(&host);
}

static void get_integers_without_profile(GLenum name, GLint *values)
{
    host.gl.GetIntegerv(name, values);
    if (name == GL_CONTEXT_PROFILE_MASK)
        *values = 0;
}

static const GLubyte *get_string_of_guest(GLenum name)
{
    return name == GL_RENDERER ? (const GLubyte *)"virgl (LLVMPIPE (LLVM 19.1.7, 256 bits))"
                               : host.gl.GetString(name);
}

static fragma_gl_function load_disguised(const char *name)
{
    if (!strcmp(name, "glGetIntegerv"))
        return (fragma_gl_function)get_integers_without_profile;
    return strcmp(name, "glGetString") ? host.loader(name)
                                       : (fragma_gl_function)get_string_of_guest;
}

static void a_driver_in_disguise_is_known_for_what_it_is(void **state)
{
    (void)state;
    host_open(&host, PROFILE_COMPATIBILITY);
    host_spoil_state(&host);
    fragma_context *context;
    assert_ok(fragma_context_adopt(FRAGMA_DESC(adopt, .loader = load_disguised), NULL, &context));
    fragma_array *input = make_array(context, picture_shape, workload_picture()), *copy;
    assert_ok(fragma_run(make_copy_kernel(context, picture_shape),
                         FRAGMA_DESC(run, .inputs = INPUTS({"a", input})), &copy));
    assert_array_holds(copy, workload_picture());
    fragma_device_info info = {.size = sizeof info};
    assert_ok(fragma_context_get_info(context, &info));
    assert_int_equal(info.kind, FRAGMA_DEVICE_SOFTWARE);
    fragma_context_destroy(context);
    host_close(&host);
}

static const GLubyte *get_string_of_angle(GLenum name)
{
    return name == GL_VERSION ? (const GLubyte *)"OpenGL ES 3.0 (ANGLE 2.1)"
                              : host.gl.GetString(name);
}

static GLenum raise_an_error(void)
{
    host.gl.Enable(GL_NONE);
    return GL_NO_ERROR;
}

static fragma_gl_function load_as_angle(const char *name)
{
    if (!strcmp(name, "glGetGraphicsResetStatus"))
        return (fragma_gl_function)raise_an_error;
    return strcmp(name, "glGetString") ? host.loader(name)
                                       : (fragma_gl_function)get_string_of_angle;
}

/* A loader may hand out functions that its context is too old for. */
static void gles_3_0_is_asked_about_resets_through_the_extension(void **state)
{
    (void)state;
    host_open(&host, PROFILE_ES);
    fragma_context *context;
    assert_ok(fragma_context_adopt(FRAGMA_DESC(adopt, .loader = load_as_angle),
                                   FRAGMA_DESC(context, .pass_style = FRAGMA_PASS_STYLE_FRAGMENT),
                                   &context));
    assert_array_holds(wrap_picture(context, make_picture(workload_picture())), workload_picture());
    fragma_context_destroy(context);
    host_close(&host);
}

static void unfit_textures_are_refused(void **state)
{
    (void)state;
    host_open(&host, PROFILE_ES);
    fragma_context *context = adopt(NULL, false);
    const GLuint picture = make_picture(NULL);
    const GLuint rgb = host_make_texture(&host, GL_RGB32F, 2, 2, GL_RGB, GL_FLOAT, NULL);
    const GLuint swizzled = make_picture(NULL);
    host.gl.BindTexture(GL_TEXTURE_2D, swizzled);
    host.gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_B, GL_RED);
    GLuint cube;
    host.gl.GenTextures(1, &cube);
    host.gl.BindTexture(GL_TEXTURE_CUBE_MAP, cube);
    host_take_snapshot(&host, &before);
    fragma_array *array;
    assert_fails(fragma_array_wrap_texture(context, FRAGMA_DESC(texture, .texture = 999), &array),
                 FRAGMA_ERROR_ARGUMENT, "999 is not a texture");
    assert_fails(fragma_array_wrap_texture(context, FRAGMA_DESC(texture, .texture = cube), &array),
                 FRAGMA_ERROR_ARGUMENT, "GL_TEXTURE_2D");
    assert_fails(fragma_array_wrap_texture(
                     context,
                     FRAGMA_DESC(texture, swizzled, WORKLOAD_WIDTH, WORKLOAD_HEIGHT, 4, FRAGMA_U8),
                     &array),
                 FRAGMA_ERROR_UNSUPPORTED, "swizzle on channel 2");
    assert_ok(
        fragma_array_wrap_texture(context, FRAGMA_DESC(texture, rgb, 2, 2, 3, FRAGMA_F32), &array));
    assert_fails(fragma_run(make_kernel(context, "out vec3 o; void main() { o = vec3(1.0); }"),
                            FRAGMA_DESC(run, .into = array), NULL),
                 FRAGMA_ERROR_UNSUPPORTED, "render");
    assert_fails(fragma_run(make_copy_kernel(context, picture_shape),
                            FRAGMA_DESC(run, .into = wrap_picture(context, picture),
                                        .inputs = INPUTS({"a", wrap_picture(context, picture)})),
                            NULL),
                 FRAGMA_ERROR_ARGUMENT, "input");
    assert_undisturbed();
    fragma_context_destroy(context);
    host_close(&host);
}

static const GLubyte *old_version(GLenum name)
{
    return (const GLubyte *)(name == GL_VERSION ? "2.1 Antique" : "");
}

static fragma_gl_function load_old(const char *name)
{
    return strcmp(name, "glGetString") ? NULL : (fragma_gl_function)old_version;
}

static void a_missing_or_old_context_is_an_error(void **state)
{
    (void)state;
    host_open(&host, PROFILE_CORE);
    fragma_context *context = adopt(NULL, false), *none;
    fragma_array *picture = wrap_picture(context, make_picture(NULL)), *result;
    host_close(&host);
    assert_fails(fragma_resize(picture, FRAGMA_DESC(resize, .width = 3), &result),
                 FRAGMA_ERROR_NO_DEVICE, "current");
    fragma_context_destroy(context);
    assert_fails(fragma_context_adopt(FRAGMA_DESC(adopt, .loader = host.loader), NULL, &none),
                 FRAGMA_ERROR_NO_DEVICE, "current");
    assert_fails(fragma_context_adopt(FRAGMA_DESC(adopt, .loader = load_old), NULL, &none),
                 FRAGMA_ERROR_UNSUPPORTED, "2.1 Antique");
    assert_null(none);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hostile_core_context_is_left_as_it_was),
        cmocka_unit_test(a_hostile_compatibility_context_is_left_as_it_was),
        cmocka_unit_test(a_hostile_es_context_is_left_as_it_was),
        cmocka_unit_test(textures_go_in_and_out_without_a_transfer),
        cmocka_unit_test(an_srgb_texture_is_its_stored_bytes),
        cmocka_unit_test(three_channels_of_four_read_as_opaque),
        cmocka_unit_test(a_driver_in_disguise_is_known_for_what_it_is),
        cmocka_unit_test(gles_3_0_is_asked_about_resets_through_the_extension),
        cmocka_unit_test(unfit_textures_are_refused),
        cmocka_unit_test(a_missing_or_old_context_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
