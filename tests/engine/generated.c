/* The GLSL that reaches the driver: it is what was read, holds no reserved name, and raises no
 * warning in a compile log or a debug callback. */
#include "support/host.h"
#include "support/kernels.h"
#include "support/mpv.h"
#include "support/workload.h"

#include "base/text.h"
#include "engine/context.h"

#include <fragma/test.h>

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct host host;
static GladGLContext driver;
static struct text complaints;
static int compiled;

static void GLAD_API_PTR check_text(GLuint shader, GLsizei count, const GLchar *const *texts,
                                    const GLint *lengths)
{
    static const char predefined[] = "__VERSION__"; /* By GLSL itself. */
    for (GLsizei i = 0; i < count; i++)
        for (const char *at = texts[i]; (at = strstr(at, "__")) != NULL; at++)
            if (strncmp(at, predefined, strlen(predefined)) == 0)
                at += strlen(predefined) - 1;
            else
                text_format(&complaints, "a reserved name: %.60s\n", at - 20);
    driver.ShaderSource(shader, count, texts, lengths);
}

static void GLAD_API_PTR check_log(GLuint shader)
{
    char log[2000] = "";
    driver.CompileShader(shader);
    driver.GetShaderInfoLog(shader, sizeof log, NULL, log);
    if (strstr(log, "arning") || strstr(log, "WARNING"))
        text_format(&complaints, "compile log: %s", log);
    compiled++;
}

static void GLAD_API_PTR hear(GLenum source, GLenum type, GLuint id, GLenum severity,
                              GLsizei length, const GLchar *message, const void *user)
{
    (void)id;
    (void)length;
    (void)user;
    /* Notifications are statistics, such as a shader's number of instructions. */
    if (severity != GL_DEBUG_SEVERITY_NOTIFICATION &&
        (source == GL_DEBUG_SOURCE_SHADER_COMPILER || type == GL_DEBUG_TYPE_ERROR))
        text_format(&complaints, "debug callback: %s\n", message);
}

static int watch_driver(void **state)
{
    /* Mesa does not compile a shader that it has cached, and so has nothing to say of it. */
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    const char *api = getenv("FRAGMA_TEST_API");
    host_open_debug(&host, api && !strcmp(api, "gles") ? PROFILE_ES : PROFILE_CORE);
    ((PFNGLDEBUGMESSAGECALLBACKPROC)host.loader("glDebugMessageCallback"))(hear, NULL);
    host.gl.Enable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    fragma_context *context;
    assert_ok(fragma_context_adopt(FRAGMA_DESC(adopt, .loader = host.loader), NULL, &context));
    driver = context->device.gl;
    context->device.gl.ShaderSource = check_text;
    context->device.gl.CompileShader = check_log;
    *state = context;
    return 0;
}

static int close_host(void **state)
{
    fragma_context_destroy(*state);
    host_close(&host);
    return 0;
}

static void assert_no_complaints(void)
{
    char *text = text_take(&complaints);
    if (*text)
        fail_msg("%s", text);
    free(text);
    assert_true(compiled > 0);
    compiled = 0;
}

static double run_to_number(fragma_kernel *kernel, const fragma_input *inputs)
{
    fragma_array *result;
    assert_ok(
        fragma_run(kernel, FRAGMA_DESC(run, .inputs = inputs, .width = 1, .height = 1), &result));
    double *values = read_values(result);
    const double first = values[0];
    free(values);
    return first;
}

static fragma_array *make_row(fragma_context *context, int width, float value)
{
    const float values[] = {value, value, value, value};
    return make_array(context, (struct shape){width, 1, 1, FRAGMA_F32}, values);
}

static void a_kernel_is_cached_by_what_was_read(void **state)
{
    enum { DESCRIPTOR = 200 };
    for (int digit = 1; digit <= 2; digit++) {
        char text[] = "out float o; void main() { o = ?.0; }";
        *strchr(text, '?') = (char)('0' + digit);
        int ends[2];
        assert_int_equal(pipe(ends), 0);
        assert_int_equal(write(ends[1], text, strlen(text)), strlen(text));
        assert_int_equal(dup2(ends[0], DESCRIPTOR), DESCRIPTOR);
        assert_int_equal(close(ends[0]) | close(ends[1]), 0);
        fragma_kernel *kernel;
        assert_ok(
            fragma_kernel_create(*state, FRAGMA_DESC(kernel, .path = "/dev/fd/200"), &kernel));
        assert_near(run_to_number(kernel, NULL), digit, 0);
    }
    assert_int_equal(close(DESCRIPTOR), 0);
    assert_no_complaints();
}

static void inputs_may_have_any_name(void **state)
{
    fragma_kernel *kernel = make_kernel(
        *state,
        "uniform sampler2D _MainTex, MainTex, tex_, a__b, _;\nout float o;\n"
        "float first(sampler2D s) { return texelFetch(s, ivec2(0), 0).x; }\n"
        "void main() { o = texture(_MainTex, vec2(0.5)).x + fg_at(MainTex, 0).x\n"
        "  + fg_at(tex_, 0).x + first(a__b) + float(fg_extent(_).x * fg_extent(_MainTex).x); }");
    const fragma_input *inputs =
        INPUTS({"_MainTex", make_row(*state, 2, 10)}, {"MainTex", make_row(*state, 1, 200)},
               {"tex_", make_row(*state, 1, 3000)}, {"a__b", make_row(*state, 1, 40000)},
               {"_", make_row(*state, 3, 0)});
    assert_near(run_to_number(kernel, inputs), 43216, 0);
    assert_no_complaints();
}

static void a_name_may_be_as_long_as_glsl_allows(void **state)
{
    char name[1021] = "";
    memset(name, 'n', sizeof name - 1);
    struct text text = {0};
    text_format(&text,
                "uniform sampler2D %s; out float o; void main() { o = float(fg_extent(%s).x); }",
                name, name);
    fragma_kernel *kernel = make_kernel(*state, text.data);
    free(text.data);
    assert_near(run_to_number(kernel, INPUTS({name, make_row(*state, 3, 0)})), 3, 0);
    assert_no_complaints();
}

static void uniforms_of_tests_may_have_any_name(void **state)
{
    const char *source = "uniform float _Gain, _Bias; uniform sampler2D _MainTex;\n"
                         "void test_a() { _Gain = 2.0;\n"
                         "  fg_expect(_Gain + _Bias + fg_at(_MainTex, 0).x, 2.0); }";
    int32_t failed = -1;
    assert_ok(fragma_test(*state, FRAGMA_DESC(test, .source = source), &failed));
    assert_int_equal(failed, 0);
    assert_no_complaints();
}

static void mpv_textures_may_have_any_name(void **state)
{
    const char *source = "//!HOOK LUMA\n//!BIND HOOKED\n//!SAVE tex_\n" RETURNS(
        HOOKED_texOff(0) +
        1.) "//!HOOK LUMA\n//!BIND tex_\n//!BIND _LUT\n" RETURNS(tex__texOff(0) +
                                                                 texture(
                                                                     _LUT,
                                                                     0.5)) "//!TEXTURE "
                                                                           "_LUT\n//!SIZE "
                                                                           "1\n//!FORMAT r8\nff\n";
    double *got =
        resize_through(source, make_row(*state, 1, 0.5F), FRAGMA_DESC(resize, .scale = 1), NULL);
    assert_values(got, 0, 2.5);
    free(got);
    assert_no_complaints();
}

static void operations_raise_no_warning(void **state)
{
    static struct outcome outcome;
    const struct shape shape = {WORKLOAD_WIDTH, WORKLOAD_HEIGHT, 4, FRAGMA_U8};
    assert_ok(run_workload(make_array(*state, shape, workload_picture()), false, NULL, &outcome));
    assert_no_complaints();
}

static void dialects_raise_no_warning(void **state)
{
    static const char *const sources[] = {
        "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p) + iTime + iMouse\n"
        "  + iChannelResolution[0].x + iChannelTime[1] + iResolution.x + float(iFrame); }",
        "varying vec2 uv; uniform sampler2D s; float k = uv.x;\n"
        "void main() { gl_FragColor += texture2D(s, gl_TexCoord[0].xy) + k + gl_FragCoord; }",
        "void main() { gl_FragData[1] = gl_FragData[0]; }",
        "out vec2 o[2]; out float unwritten; void main() { o[0] = o[1] + unwritten; }"};
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        make_kernel(*state, sources[i]);
    assert_no_complaints();
}

/* Shows that the checks above can fail. Only Mesa is known to warn of this. */
static void a_warning_of_the_users_own_is_heard(void **state)
{
    if (!strstr((const char *)host.gl.GetString(GL_VERSION), "Mesa"))
        skip();
    make_kernel(*state, "out float o; void main() { float my__name = 1.0; o = my__name; }");
    assert_non_null(strstr(complaints.data, "a reserved name"));
    assert_non_null(strstr(complaints.data, "compile log"));
    assert_non_null(strstr(complaints.data, "debug callback"));
    free(text_take(&complaints));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kernel_is_cached_by_what_was_read),
        cmocka_unit_test(inputs_may_have_any_name),
        cmocka_unit_test(a_name_may_be_as_long_as_glsl_allows),
        cmocka_unit_test(uniforms_of_tests_may_have_any_name),
        cmocka_unit_test(mpv_textures_may_have_any_name),
        cmocka_unit_test(operations_raise_no_warning),
        cmocka_unit_test(dialects_raise_no_warning),
        cmocka_unit_test(a_warning_of_the_users_own_is_heard),
    };
    return cmocka_run_group_tests(tests, watch_driver, close_host);
}
