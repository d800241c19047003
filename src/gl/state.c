#include "gl/state.h"

#include "base/numbers.h"

/* The contexts that have a piece of state. */
enum scope {
    ANY,
    DESKTOP,
    COMPATIBILITY,
    SAMPLE_MASKS,
    SAMPLE_SHADING,
    QUERY_BUFFERS,
    MESA_INVERT
};

struct setting {
    GLenum name;
    enum scope scope;
    int neutral;
};

static const struct setting switches[] = {
    {GL_CULL_FACE, ANY, false},
    {GL_DEPTH_TEST, ANY, false},
    {GL_STENCIL_TEST, ANY, false},
    {GL_DITHER, ANY, false},
    {GL_RASTERIZER_DISCARD, ANY, false},
    {GL_POLYGON_OFFSET_FILL, ANY, false},
    {GL_SAMPLE_ALPHA_TO_COVERAGE, ANY, false},
    {GL_SAMPLE_COVERAGE, ANY, false},
    {GL_SAMPLE_MASK, SAMPLE_MASKS, false},
    {GL_SAMPLE_SHADING, SAMPLE_SHADING, false},
    {GL_SAMPLE_ALPHA_TO_ONE, DESKTOP, false},
    {GL_MULTISAMPLE, DESKTOP, false},
    {GL_COLOR_LOGIC_OP, DESKTOP, false},
    {GL_FRAMEBUFFER_SRGB, DESKTOP, false},
    {GL_POLYGON_SMOOTH, DESKTOP, false},
    {GL_PROGRAM_POINT_SIZE, DESKTOP, true},
    {GL_ALPHA_TEST, COMPATIBILITY, false},
    {GL_POLYGON_STIPPLE, COMPATIBILITY, false},
    {GL_POINT_SMOOTH, COMPATIBILITY, false},
};

static const struct setting stores[] = {
    {GL_PACK_ALIGNMENT, ANY, 1},           {GL_UNPACK_ALIGNMENT, ANY, 1},
    {GL_PACK_ROW_LENGTH, ANY, 0},          {GL_UNPACK_ROW_LENGTH, ANY, 0},
    {GL_PACK_SKIP_ROWS, ANY, 0},           {GL_UNPACK_SKIP_ROWS, ANY, 0},
    {GL_PACK_SKIP_PIXELS, ANY, 0},         {GL_UNPACK_SKIP_PIXELS, ANY, 0},
    {GL_PACK_IMAGE_HEIGHT, DESKTOP, 0},    {GL_UNPACK_IMAGE_HEIGHT, ANY, 0},
    {GL_PACK_SKIP_IMAGES, DESKTOP, 0},     {GL_UNPACK_SKIP_IMAGES, ANY, 0},
    {GL_PACK_SWAP_BYTES, DESKTOP, 0},      {GL_UNPACK_SWAP_BYTES, DESKTOP, 0},
    {GL_PACK_LSB_FIRST, DESKTOP, 0},       {GL_UNPACK_LSB_FIRST, DESKTOP, 0},
    {GL_PACK_INVERT_MESA, MESA_INVERT, 0},
};

static const struct setting transfers[] = {
    {GL_RED_SCALE, COMPATIBILITY, 1},   {GL_RED_BIAS, COMPATIBILITY, 0},
    {GL_GREEN_SCALE, COMPATIBILITY, 1}, {GL_GREEN_BIAS, COMPATIBILITY, 0},
    {GL_BLUE_SCALE, COMPATIBILITY, 1},  {GL_BLUE_BIAS, COMPATIBILITY, 0},
    {GL_ALPHA_SCALE, COMPATIBILITY, 1}, {GL_ALPHA_BIAS, COMPATIBILITY, 0},
    {GL_MAP_COLOR, COMPATIBILITY, 0},
};

static const struct {
    GLenum target, binding;
    enum scope scope;
} buffers[] = {
    {GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING, ANY},
    {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING, ANY},
    {GL_QUERY_BUFFER, GL_QUERY_BUFFER_BINDING, QUERY_BUFFERS},
};

_Static_assert(COUNT_OF(switches) <= MAX_SWITCHES && COUNT_OF(stores) <= MAX_SETTINGS, "no room");

static bool has(const struct device *device, enum scope scope)
{
    const GladGLContext *gl = &device->gl;
    switch (scope) {
    case DESKTOP:
        return !device->can.es;
    case COMPATIBILITY:
        return device->can.compatibility;
    case SAMPLE_MASKS:
        return !device->can.es || gl->ES_VERSION_3_1;
    case SAMPLE_SHADING:
        return gl->VERSION_4_0 || gl->ES_VERSION_3_2;
    case QUERY_BUFFERS:
        return gl->VERSION_4_4 || gl->ARB_query_buffer_object;
    case MESA_INVERT:
        return gl->MESA_pack_invert;
    default:
        return true;
    }
}

static void set_switch(const GladGLContext *gl, GLenum name, bool on)
{
    (on ? gl->Enable : gl->Disable)(name);
}

static GLuint clip_distance_count(const struct device *device)
{
    GLint count = 0;
    if (!device->can.es || device->gl.EXT_clip_cull_distance)
        device->gl.GetIntegerv(GL_MAX_CLIP_DISTANCES, &count);
    return (GLuint)CLAMP(count, 0, 32);
}

/* 1 where blending and masks are the same for every draw buffer. */
static GLuint draw_buffer_count(const struct device *device)
{
    return device->gl.Enablei ? (GLuint)MIN(device->can.max_draw_buffers, MAX_SAVED_BUFFERS) : 1;
}

static void save_tables(const struct device *device, struct saved_state *state)
{
    const GladGLContext *gl = &device->gl;
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        if (has(device, switches[i].scope))
            state->switches[i] = gl->IsEnabled(switches[i].name);
    for (size_t i = 0; i < COUNT_OF(stores); i++)
        if (has(device, stores[i].scope))
            gl->GetIntegerv(stores[i].name, &state->stores[i]);
    for (size_t i = 0; i < COUNT_OF(transfers); i++)
        if (has(device, transfers[i].scope))
            gl->GetFloatv(transfers[i].name, &state->transfers[i]);
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        if (has(device, buffers[i].scope))
            gl->GetIntegerv(buffers[i].binding, &state->buffers[i]);
}

static void save_pipeline(const struct device *device, struct saved_state *state)
{
    const GladGLContext *gl = &device->gl;
    for (GLuint i = 0, count = clip_distance_count(device); i < count; i++)
        state->clip_distances |= (uint32_t)(gl->IsEnabled(GL_CLIP_DISTANCE0 + i) != 0) << i;
    state->blend[0] = gl->IsEnabled(GL_BLEND);
    gl->GetBooleanv(GL_COLOR_WRITEMASK, state->color_masks[0]);
    for (GLuint i = 1; i < draw_buffer_count(device); i++) {
        GLint mask[4] = {0};
        state->blend[i] = gl->IsEnabledi(GL_BLEND, i);
        gl->GetIntegeri_v(GL_COLOR_WRITEMASK, i, mask);
        for (int channel = 0; channel < 4; channel++)
            state->color_masks[i][channel] = mask[channel] != 0;
    }
    state->scissor_test = gl->IsEnabled(GL_SCISSOR_TEST);
    if (!device->can.es) {
        state->polygon_modes[1] = 0; /* Core profiles may give one value. */
        gl->GetIntegerv(GL_POLYGON_MODE, state->polygon_modes);
        gl->GetIntegerv(GL_CLAMP_READ_COLOR, &state->clamp_read);
    }
    if (device->can.compatibility)
        gl->GetIntegerv(GL_CLAMP_FRAGMENT_COLOR, &state->clamp_fragment);
    if (gl->ClipControl) {
        gl->GetIntegerv(GL_CLIP_ORIGIN, &state->clip_origin);
        gl->GetIntegerv(GL_CLIP_DEPTH_MODE, &state->clip_depth);
    }
}

static void save_bindings(const struct device *device, struct saved_state *state)
{
    const GladGLContext *gl = &device->gl;
    gl->GetIntegerv(GL_CURRENT_PROGRAM, &state->program);
    gl->GetIntegerv(GL_VERTEX_ARRAY_BINDING, &state->vertex_array);
    gl->GetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &state->draw_framebuffer);
    gl->GetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &state->read_framebuffer);
    gl->GetIntegerv(GL_ACTIVE_TEXTURE, &state->active_unit);
    gl->GetFloatv(GL_VIEWPORT, state->viewport);
    gl->GetIntegerv(GL_SCISSOR_BOX, state->scissor);
    for (GLuint i = 0; i < MAX_INPUTS; i++) {
        gl->ActiveTexture(GL_TEXTURE0 + i);
        gl->GetIntegerv(GL_TEXTURE_BINDING_2D, &state->units[i].plane);
        gl->GetIntegerv(GL_TEXTURE_BINDING_2D_ARRAY, &state->units[i].layers);
        gl->GetIntegerv(GL_SAMPLER_BINDING, &state->units[i].sampler);
        if (device->can.max_buffer_texels)
            gl->GetIntegerv(GL_TEXTURE_BINDING_BUFFER, &state->units[i].buffer);
    }
}

void state_save(const struct device *device, struct saved_state *state)
{
    *state = (struct saved_state){0};
    save_tables(device, state);
    save_pipeline(device, state);
    save_bindings(device, state);
}

static void apply_tables(const struct device *device, const struct saved_state *state)
{
    const GladGLContext *gl = &device->gl;
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        if (has(device, switches[i].scope))
            set_switch(gl, switches[i].name, state->switches[i]);
    for (size_t i = 0; i < COUNT_OF(stores); i++)
        if (has(device, stores[i].scope))
            gl->PixelStorei(stores[i].name, state->stores[i]);
    for (size_t i = 0; i < COUNT_OF(transfers); i++)
        if (has(device, transfers[i].scope))
            gl->PixelTransferf(transfers[i].name, state->transfers[i]);
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        if (has(device, buffers[i].scope))
            gl->BindBuffer(buffers[i].target, (GLuint)state->buffers[i]);
}

static void apply_draw_buffers(const struct device *device, const struct saved_state *state)
{
    const GladGLContext *gl = &device->gl;
    for (GLuint i = 0; i < draw_buffer_count(device); i++) {
        const GLboolean *mask = state->color_masks[i];
        if (gl->Enablei) {
            (state->blend[i] ? gl->Enablei : gl->Disablei)(GL_BLEND, i);
            gl->ColorMaski(i, mask[0], mask[1], mask[2], mask[3]);
        } else {
            set_switch(gl, GL_BLEND, state->blend[i]);
            gl->ColorMask(mask[0], mask[1], mask[2], mask[3]);
        }
    }
}

static void apply_pipeline(const struct device *device, const struct saved_state *state)
{
    const GladGLContext *gl = &device->gl;
    for (GLuint i = 0, count = clip_distance_count(device); i < count; i++)
        set_switch(gl, GL_CLIP_DISTANCE0 + i, state->clip_distances >> i & 1);
    apply_draw_buffers(device, state);
    if (gl->ScissorIndexed)
        (state->scissor_test ? gl->Enablei : gl->Disablei)(GL_SCISSOR_TEST, 0);
    else
        set_switch(gl, GL_SCISSOR_TEST, state->scissor_test);
    if (!device->can.es) {
        gl->PolygonMode(GL_FRONT_AND_BACK, (GLenum)state->polygon_modes[0]);
        gl->ClampColor(GL_CLAMP_READ_COLOR, (GLenum)state->clamp_read);
    }
    if (device->can.compatibility) {
        gl->PolygonMode(GL_BACK, (GLenum)state->polygon_modes[1]);
        gl->ClampColor(GL_CLAMP_FRAGMENT_COLOR, (GLenum)state->clamp_fragment);
    }
    if (gl->ClipControl)
        gl->ClipControl((GLenum)state->clip_origin, (GLenum)state->clip_depth);
}

void state_neutralize(const struct device *device)
{
    struct saved_state neutral = {
        .scissor_test = true,
        .polygon_modes = {GL_FILL, GL_FILL},
        .clip_origin = GL_LOWER_LEFT,
        .clip_depth = GL_NEGATIVE_ONE_TO_ONE,
        .clamp_read = GL_FIXED_ONLY,
        .clamp_fragment = GL_FALSE,
    };
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        neutral.switches[i] = switches[i].neutral;
    for (size_t i = 0; i < COUNT_OF(stores); i++)
        neutral.stores[i] = stores[i].neutral;
    for (size_t i = 0; i < COUNT_OF(transfers); i++)
        neutral.transfers[i] = (GLfloat)transfers[i].neutral;
    for (size_t i = 0; i < MAX_SAVED_BUFFERS; i++)
        for (int channel = 0; channel < 4; channel++)
            neutral.color_masks[i][channel] = GL_TRUE;
    apply_tables(device, &neutral);
    apply_pipeline(device, &neutral);
    device->gl.ActiveTexture(GL_TEXTURE0);
}

static void set_viewport(const GladGLContext *gl, const GLfloat box[4])
{
    if (gl->ViewportIndexedfv)
        gl->ViewportIndexedfv(0, box);
    else
        gl->Viewport((GLint)box[0], (GLint)box[1], (GLint)box[2], (GLint)box[3]);
}

void state_set_viewport(const struct device *device, int width, int height)
{
    set_viewport(&device->gl, (GLfloat[]){0, 0, (GLfloat)width, (GLfloat)height});
}

void state_set_scissor(const struct device *device, int x, int y, int width, int height)
{
    if (device->gl.ScissorIndexed)
        device->gl.ScissorIndexed(0, x, y, width, height);
    else
        device->gl.Scissor(x, y, width, height);
}

/* The host may have had a texture bound that fragma lent it and has now deleted. */
static void bind_if_alive(const GladGLContext *gl, GLenum target, GLint texture)
{
    gl->BindTexture(target, texture && gl->IsTexture((GLuint)texture) ? (GLuint)texture : 0);
}

static void restore_bindings(const struct device *device, const struct saved_state *state)
{
    const GladGLContext *gl = &device->gl;
    /* A program that the host deleted while it was in use is gone once another has been used. */
    const GLuint program = (GLuint)state->program;
    gl->UseProgram(program && gl->IsProgram(program) ? program : 0);
    gl->BindVertexArray((GLuint)state->vertex_array);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)state->draw_framebuffer);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)state->read_framebuffer);
    set_viewport(gl, state->viewport);
    const GLint *box = state->scissor;
    state_set_scissor(device, box[0], box[1], box[2], box[3]);
    for (GLuint i = 0; i < MAX_INPUTS; i++) {
        gl->ActiveTexture(GL_TEXTURE0 + i);
        bind_if_alive(gl, GL_TEXTURE_2D, state->units[i].plane);
        bind_if_alive(gl, GL_TEXTURE_2D_ARRAY, state->units[i].layers);
        gl->BindSampler(i, (GLuint)state->units[i].sampler);
        if (device->can.max_buffer_texels)
            bind_if_alive(gl, GL_TEXTURE_BUFFER, state->units[i].buffer);
    }
    gl->ActiveTexture((GLenum)state->active_unit);
}

void state_restore(const struct device *device, const struct saved_state *state)
{
    apply_tables(device, state);
    apply_pipeline(device, state);
    restore_bindings(device, state);
}
