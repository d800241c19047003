#include "support/host.h"

#include "platform/egl.h"

enum { UNITS = 32, BUFFERS = 4, COMPATIBILITY_PROFILE_BIT = 2 };
enum { ALL = 7, DESKTOP = 3, OLD = 1 << PROFILE_COMPATIBILITY };

struct setting {
    int profiles;
    GLenum name;
    int value;
};

static const struct setting switches[] = {
    {ALL, GL_BLEND, 1},
    {ALL, GL_CULL_FACE, 1},
    {ALL, GL_DEPTH_TEST, 1},
    {ALL, GL_STENCIL_TEST, 1},
    {ALL, GL_DITHER, 1},
    {ALL, GL_RASTERIZER_DISCARD, 1},
    {ALL, GL_SCISSOR_TEST, 1},
    {ALL, GL_POLYGON_OFFSET_FILL, 1},
    {ALL, GL_SAMPLE_ALPHA_TO_COVERAGE, 1},
    {ALL, GL_SAMPLE_COVERAGE, 1},
    {DESKTOP, GL_SAMPLE_MASK, 1},
    {DESKTOP, GL_MULTISAMPLE, 1},
    {DESKTOP, GL_SAMPLE_ALPHA_TO_ONE, 1},
    {DESKTOP, GL_COLOR_LOGIC_OP, 1},
    {DESKTOP, GL_FRAMEBUFFER_SRGB, 1},
    {DESKTOP, GL_POLYGON_SMOOTH, 1},
    {DESKTOP, GL_PROGRAM_POINT_SIZE, 0},
    {DESKTOP, GL_CLIP_DISTANCE0, 1},
    {DESKTOP, GL_CLIP_DISTANCE5, 1},
    {DESKTOP, GL_DEPTH_CLAMP, 1},
    {OLD, GL_ALPHA_TEST, 1},
    {OLD, GL_POLYGON_STIPPLE, 1},
    {OLD, GL_POINT_SMOOTH, 1},
    {OLD, GL_FOG, 1},
    {OLD, GL_LIGHTING, 1},
};

static const struct setting stores[] = {
    {ALL, GL_PACK_ALIGNMENT, 8},        {ALL, GL_UNPACK_ALIGNMENT, 8},
    {ALL, GL_PACK_ROW_LENGTH, 77},      {ALL, GL_UNPACK_ROW_LENGTH, 78},
    {ALL, GL_PACK_SKIP_ROWS, 1},        {ALL, GL_UNPACK_SKIP_ROWS, 2},
    {ALL, GL_PACK_SKIP_PIXELS, 3},      {ALL, GL_UNPACK_SKIP_PIXELS, 4},
    {DESKTOP, GL_PACK_IMAGE_HEIGHT, 5}, {ALL, GL_UNPACK_IMAGE_HEIGHT, 6},
    {DESKTOP, GL_PACK_SKIP_IMAGES, 7},  {ALL, GL_UNPACK_SKIP_IMAGES, 8},
    {DESKTOP, GL_PACK_SWAP_BYTES, 1},   {DESKTOP, GL_UNPACK_SWAP_BYTES, 1},
    {DESKTOP, GL_PACK_LSB_FIRST, 1},    {DESKTOP, GL_UNPACK_LSB_FIRST, 1},
};

static const struct setting transfers[] = {
    {OLD, GL_RED_SCALE, 2},   {OLD, GL_GREEN_SCALE, 3}, {OLD, GL_BLUE_SCALE, 4},
    {OLD, GL_ALPHA_SCALE, 5}, {OLD, GL_RED_BIAS, 6},    {OLD, GL_GREEN_BIAS, 7},
    {OLD, GL_BLUE_BIAS, 8},   {OLD, GL_ALPHA_BIAS, 9},  {OLD, GL_MAP_COLOR, 1},
};

/* These are set one by one below. */
static const struct setting others[] = {
    {ALL, GL_CURRENT_PROGRAM, 0},
    {ALL, GL_VERTEX_ARRAY_BINDING, 0},
    {ALL, GL_ARRAY_BUFFER_BINDING, 0},
    {ALL, GL_UNIFORM_BUFFER_BINDING, 0},
    {ALL, GL_PIXEL_PACK_BUFFER_BINDING, 0},
    {ALL, GL_PIXEL_UNPACK_BUFFER_BINDING, 0},
    {ALL, GL_DRAW_FRAMEBUFFER_BINDING, 0},
    {ALL, GL_READ_FRAMEBUFFER_BINDING, 0},
    {ALL, GL_DRAW_BUFFER0, 0},
    {ALL, GL_READ_BUFFER, 0},
    {ALL, GL_ACTIVE_TEXTURE, 0},
    {ALL, GL_VIEWPORT, 0},
    {ALL, GL_SCISSOR_BOX, 0},
    {ALL, GL_COLOR_WRITEMASK, 0},
    {ALL, GL_COLOR_CLEAR_VALUE, 0},
    {ALL, GL_CULL_FACE_MODE, 0},
    {ALL, GL_BLEND_SRC_RGB, 0},
    {ALL, GL_DEPTH_FUNC, 0},
    {DESKTOP, GL_POLYGON_MODE, 0},
    {DESKTOP, GL_CLAMP_READ_COLOR, 0},
    {OLD, GL_CLAMP_FRAGMENT_COLOR, 0},
};

static bool has(const struct host *host, struct setting setting)
{
    return setting.profiles >> host->profile & 1;
}

static void open_with(struct host *host, enum profile profile, bool debug)
{
    enum {
        CONTEXT_FLAGS = 0x30FC,
        DEBUG_BIT = 1
    }; /* Of KHR_create_context: softpipe has EGL 1.4. */
    const struct egl *egl = egl_get();
    const bool es = profile == PROFILE_ES;
    const int32_t attributes[] = {CONTEXT_FLAGS,
                                  debug ? DEBUG_BIT : 0,
                                  EGL_CONTEXT_MAJOR_VERSION,
                                  3,
                                  EGL_CONTEXT_MINOR_VERSION,
                                  es ? 0 : 3,
                                  es ? EGL_NONE : EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                  profile == PROFILE_CORE ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT
                                                          : COMPATIBILITY_PROFILE_BIT,
                                  EGL_NONE};
    assert_non_null(egl);
    *host = (struct host){.profile = profile,
                          .loader = egl->GetProcAddress,
                          .display = egl_open_display(egl, &egl->devices[0])};
    assert_true(egl->BindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API));
    host->context = egl->CreateContext(host->display, NULL, NULL, attributes);
    assert_non_null(host->context);
    assert_true(egl->MakeCurrent(host->display, NULL, NULL, host->context));
    assert_true((es ? gladLoadGLES2Context : gladLoadGLContext)(&host->gl, host->loader));
}

void host_open(struct host *host, enum profile profile)
{
    open_with(host, profile, false);
}

void host_open_debug(struct host *host, enum profile profile)
{
    open_with(host, profile, true);
}

void host_close(struct host *host)
{
    assert_true(egl_get()->MakeCurrent(host->display, NULL, NULL, NULL));
    assert_true(egl_get()->DestroyContext(host->display, host->context));
}

GLuint host_make_texture(const struct host *host, GLenum internal, int width, int height,
                         GLenum format, GLenum type, const void *texels)
{
    GLuint texture;
    host->gl.GenTextures(1, &texture);
    host->gl.BindTexture(GL_TEXTURE_2D, texture);
    host->gl.TexImage2D(GL_TEXTURE_2D, 0, (GLint)internal, width, height, 0, format, type, texels);
    return texture;
}

static void use_a_program(const struct host *host)
{
    const GladGLContext *gl = &host->gl;
    const char *source[] = {host->profile == PROFILE_ES ? "#version 300 es\n" : "#version 330\n",
                            "void main() {}"};
    const GLuint program = gl->CreateProgram();
    for (int i = 0; i < 2; i++) {
        const GLuint shader = gl->CreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        gl->ShaderSource(shader, 2, source, NULL);
        gl->CompileShader(shader);
        gl->AttachShader(program, shader);
    }
    gl->LinkProgram(program);
    gl->UseProgram(program);
}

static void spoil_bindings(const struct host *host)
{
    static const GLenum targets[] = {GL_ARRAY_BUFFER, GL_UNIFORM_BUFFER, GL_PIXEL_PACK_BUFFER,
                                     GL_PIXEL_UNPACK_BUFFER, GL_QUERY_BUFFER};
    const GladGLContext *gl = &host->gl;
    GLuint name;
    use_a_program(host);
    for (GLuint unit = 0; unit < UNITS; unit++) {
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        for (int i = 0; i < (host->profile == PROFILE_ES ? 2 : 3); i++) {
            gl->GenTextures(1, &name);
            gl->BindTexture((GLenum[]){GL_TEXTURE_2D, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BUFFER}[i],
                            name);
        }
        gl->GenSamplers(1, &name); /* Its default filter wants mipmaps. */
        gl->BindSampler(unit, name);
    }
    gl->ActiveTexture(GL_TEXTURE5);
    gl->GenVertexArrays(1, &name);
    gl->BindVertexArray(name);
    for (size_t i = 0; i < COUNT_OF(targets) - !gl->ARB_query_buffer_object; i++) {
        gl->GenBuffers(1, &name);
        gl->BindBuffer(targets[i], name);
        gl->BufferData(targets[i], 4, NULL, GL_STATIC_DRAW);
    }
    for (int i = 0; i < 2; i++) {
        gl->GenFramebuffers(1, &name);
        gl->BindFramebuffer(i ? GL_READ_FRAMEBUFFER : GL_DRAW_FRAMEBUFFER, name);
    }
    gl->ReadBuffer(GL_COLOR_ATTACHMENT2);
    gl->DrawBuffers(1, (GLenum[]){GL_NONE});
}

static void spoil_pipeline(const struct host *host)
{
    const GladGLContext *gl = &host->gl;
    gl->Viewport(3, 4, 5, 6);
    gl->Scissor(1, 2, 1, 1);
    gl->ColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_FALSE);
    gl->ClearColor(1, 0.5F, 1, 0.25F);
    gl->CullFace(GL_FRONT_AND_BACK);
    gl->BlendFunc(GL_ZERO, GL_ONE);
    gl->DepthFunc(GL_NEVER);
    gl->StencilFunc(GL_NEVER, 0, 0);
    gl->SampleCoverage(0, GL_FALSE);
    if (gl->Enablei) {
        gl->Disablei(GL_BLEND, 2);
        gl->ColorMaski(1, GL_TRUE, GL_FALSE, GL_TRUE, GL_FALSE);
    }
    if (gl->ClipControl)
        gl->ClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    if (host->profile == PROFILE_ES)
        return;
    gl->LogicOp(GL_INVERT);
    gl->SampleMaski(0, 0);
    gl->PolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    gl->ClampColor(GL_CLAMP_READ_COLOR, GL_TRUE);
    if (host->profile == PROFILE_CORE)
        return;
    gl->PolygonMode(GL_BACK, GL_POINT);
    gl->ClampColor(GL_CLAMP_FRAGMENT_COLOR, GL_TRUE);
    gl->AlphaFunc(GL_NEVER, 0);
}

void host_spoil_state(const struct host *host)
{
    const GladGLContext *gl = &host->gl;
    if (host->profile == PROFILE_COMPATIBILITY)
        gl->PolygonStipple((GLubyte[128]){0});
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        if (has(host, switches[i]))
            (switches[i].value ? gl->Enable : gl->Disable)(switches[i].name);
    for (size_t i = 0; i < COUNT_OF(stores); i++)
        if (has(host, stores[i]))
            gl->PixelStorei(stores[i].name, stores[i].value);
    for (size_t i = 0; i < COUNT_OF(transfers); i++)
        if (has(host, transfers[i]))
            gl->PixelTransferi(transfers[i].name, transfers[i].value);
    spoil_bindings(host);
    spoil_pipeline(host);
    assert_int_equal(gl->GetError(), GL_NO_ERROR);
}

static float *add_entry(struct snapshot *snapshot, GLenum name, int index)
{
    assert_true(snapshot->count < COUNT_OF(snapshot->entries));
    snapshot->entries[snapshot->count].name = name;
    snapshot->entries[snapshot->count].index = index;
    return snapshot->entries[snapshot->count++].values;
}

static void record(const struct host *host, struct snapshot *snapshot, GLenum name, int index)
{
    host->gl.GetFloatv(name, add_entry(snapshot, name, index));
}

static void record_indexed(const struct host *host, struct snapshot *snapshot)
{
    const GladGLContext *gl = &host->gl;
    GLint active;
    gl->GetIntegerv(GL_ACTIVE_TEXTURE, &active);
    for (int unit = 0; unit < UNITS; unit++) {
        gl->ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
        record(host, snapshot, GL_TEXTURE_BINDING_2D, unit);
        record(host, snapshot, GL_TEXTURE_BINDING_2D_ARRAY, unit);
        record(host, snapshot, GL_SAMPLER_BINDING, unit);
        if (host->profile != PROFILE_ES)
            record(host, snapshot, GL_TEXTURE_BINDING_BUFFER, unit);
    }
    gl->ActiveTexture((GLenum)active);
    for (int buffer = 0; buffer < BUFFERS && gl->Enablei; buffer++) {
        GLint mask[4];
        gl->GetIntegeri_v(GL_COLOR_WRITEMASK, (GLuint)buffer, mask);
        float *values = add_entry(snapshot, GL_COLOR_WRITEMASK, buffer);
        for (int channel = 0; channel < 4; channel++)
            values[channel] = (float)mask[channel];
        *add_entry(snapshot, GL_BLEND, buffer) = gl->IsEnabledi(GL_BLEND, (GLuint)buffer);
    }
}

void host_take_snapshot(const struct host *host, struct snapshot *snapshot)
{
    *snapshot = (struct snapshot){0};
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        if (has(host, switches[i]))
            *add_entry(snapshot, switches[i].name, 0) = host->gl.IsEnabled(switches[i].name);
    for (size_t i = 0; i < COUNT_OF(stores); i++)
        if (has(host, stores[i]))
            record(host, snapshot, stores[i].name, 0);
    for (size_t i = 0; i < COUNT_OF(transfers); i++)
        if (has(host, transfers[i]))
            record(host, snapshot, transfers[i].name, 0);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (has(host, others[i]))
            record(host, snapshot, others[i].name, 0);
    if (host->gl.ARB_query_buffer_object)
        record(host, snapshot, GL_QUERY_BUFFER_BINDING, 0);
    for (int i = 0; i < 2 && host->gl.ClipControl; i++)
        record(host, snapshot, i ? GL_CLIP_DEPTH_MODE : GL_CLIP_ORIGIN, 0);
    record_indexed(host, snapshot);
}

void host_assert_state(const struct host *host, const struct snapshot *wanted)
{
    static struct snapshot got;
    host_take_snapshot(host, &got);
    assert_int_equal(host->gl.GetError(), GL_NO_ERROR);
    for (size_t i = 0; i < got.count; i++)
        for (int v = 0; v < 4; v++)
            if (got.entries[i].values[v] != wanted->entries[i].values[v])
                fail_msg("state 0x%04X[%d] is %g, and was %g", got.entries[i].name,
                         got.entries[i].index, got.entries[i].values[v],
                         wanted->entries[i].values[v]);
}
