#include "gl/setting.h"

#include <stdbool.h>
#include <string.h>

struct setting_value setting_of_floats(const GLfloat *floats, int count)
{
    struct setting_value value = {0};
    memcpy(value.numbers, floats, (size_t)count * sizeof *floats);
    return value;
}

struct setting_value setting_of_range(GLuint buffer, GLint64 offset, GLint64 size)
{
    struct setting_value value = {{(GLint)buffer}};
    memcpy(value.numbers + 1, (GLint64[]){offset, size}, 2 * sizeof offset);
    return value;
}

/* The name under which glGet tells what is bound to a target. */
static GLenum binding_of(GLenum target)
{
    static const GLenum pairs[][2] = {
        {GL_DRAW_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER_BINDING},
        {GL_READ_FRAMEBUFFER, GL_READ_FRAMEBUFFER_BINDING},
        {GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING},
        {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING},
        {GL_QUERY_BUFFER, GL_QUERY_BUFFER_BINDING},
        {GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING},
        {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
        {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
        {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D},
        {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP},
        {GL_TEXTURE_BUFFER, GL_TEXTURE_BINDING_BUFFER},
    };
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        if (pairs[i][0] == target)
            return pairs[i][1];
    return target;
}

static struct setting_value read_color_mask(const GladGLContext *gl, GLuint index)
{
    struct setting_value value = {0};
    if (index)
        gl->GetIntegeri_v(GL_COLOR_WRITEMASK, index, value.numbers);
    else
        gl->GetIntegerv(GL_COLOR_WRITEMASK, value.numbers);
    for (int i = 0; i < 4; i++)
        value.numbers[i] = value.numbers[i] != 0;
    return value;
}

static struct setting_value read_storage(const GladGLContext *gl, GLuint index)
{
    GLint buffer = 0;
    GLint64 offset = 0, size = 0;
    gl->GetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, index, &buffer);
    if (buffer) {
        gl->GetInteger64i_v(GL_SHADER_STORAGE_BUFFER_START, index, &offset);
        gl->GetInteger64i_v(GL_SHADER_STORAGE_BUFFER_SIZE, index, &size);
    }
    return setting_of_range((GLuint)buffer, offset, size);
}

static struct setting_value read_image(const GladGLContext *gl, GLuint unit)
{
    static const GLenum names[] = {GL_IMAGE_BINDING_NAME,    GL_IMAGE_BINDING_LEVEL,
                                   GL_IMAGE_BINDING_LAYERED, GL_IMAGE_BINDING_LAYER,
                                   GL_IMAGE_BINDING_ACCESS,  GL_IMAGE_BINDING_FORMAT};
    struct setting_value value = {0};
    for (int i = 0; i < 6; i++)
        gl->GetIntegeri_v(names[i], unit, &value.numbers[i]);
    return value;
}

struct setting_value setting_read(const GladGLContext *gl, struct setting setting)
{
    struct setting_value value = {0};
    GLint *numbers = value.numbers;
    GLfloat floats[4] = {0};
    switch (setting.kind) {
    case SETTING_SWITCH:
    case SETTING_SCISSOR_TEST:
    case SETTING_BLEND:
        numbers[0] = (setting.index ? gl->IsEnabledi(setting.name, setting.index)
                                    : gl->IsEnabled(setting.name)) != 0;
        return value;
    case SETTING_PIXEL_TRANSFER:
    case SETTING_VIEWPORT:
        gl->GetFloatv(setting.name, floats);
        return setting_of_floats(floats, 4);
    case SETTING_POLYGON_MODE:
        gl->GetIntegerv(GL_POLYGON_MODE, numbers);
        numbers[1] = numbers[1] ? numbers[1] : numbers[0]; /* Core profiles may give one value. */
        return value;
    case SETTING_CLIP_CONTROL:
        gl->GetIntegerv(GL_CLIP_ORIGIN, &numbers[0]);
        gl->GetIntegerv(GL_CLIP_DEPTH_MODE, &numbers[1]);
        return value;
    case SETTING_COLOR_MASK:
        return read_color_mask(gl, setting.index);
    case SETTING_STORAGE:
        return read_storage(gl, setting.index);
    case SETTING_IMAGE:
        return read_image(gl, setting.index);
    default:
        gl->GetIntegerv(binding_of(setting.name), numbers);
        return value;
    }
}

static void write_switch(const GladGLContext *gl, struct setting setting, bool on)
{
    const bool indexed = setting.kind == SETTING_BLEND
                             ? gl->Enablei != NULL
                             : setting.kind == SETTING_SCISSOR_TEST && gl->ScissorIndexed;
    if (indexed)
        (on ? gl->Enablei : gl->Disablei)(setting.name, setting.index);
    else
        (on ? gl->Enable : gl->Disable)(setting.name);
}

static void write_color_mask(const GladGLContext *gl, GLuint index, const GLint *on)
{
    if (gl->ColorMaski)
        gl->ColorMaski(index, on[0] != 0, on[1] != 0, on[2] != 0, on[3] != 0);
    else
        gl->ColorMask(on[0] != 0, on[1] != 0, on[2] != 0, on[3] != 0);
}

static void write_storage(const GladGLContext *gl, GLuint index, const GLint *numbers)
{
    GLint64 range[2];
    memcpy(range, numbers + 1, sizeof range);
    if (range[1])
        gl->BindBufferRange(GL_SHADER_STORAGE_BUFFER, index, (GLuint)numbers[0], (GLintptr)range[0],
                            (GLsizeiptr)range[1]);
    else
        gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, index, (GLuint)numbers[0]);
}

static void write_binding(const GladGLContext *gl, struct setting setting, const GLint *numbers)
{
    const GLuint object = (GLuint)numbers[0];
    switch (setting.kind) {
    case SETTING_PROGRAM:
        gl->UseProgram(object);
        break;
    case SETTING_VERTEX_ARRAY:
        gl->BindVertexArray(object);
        break;
    case SETTING_FRAMEBUFFER:
        gl->BindFramebuffer(setting.name, object);
        break;
    case SETTING_BUFFER:
        gl->BindBuffer(setting.name, object);
        break;
    case SETTING_TEXTURE:
        gl->BindTexture(setting.name, object);
        break;
    case SETTING_SAMPLER:
        gl->BindSampler(setting.index, object);
        break;
    case SETTING_STORAGE:
        write_storage(gl, setting.index, numbers);
        break;
    default:
        /* An empty unit has a format that GLES itself refuses. */
        gl->BindImageTexture(setting.index, object, numbers[1], numbers[2] != 0, numbers[3],
                             (GLenum)numbers[4],
                             !object && gl->ES_VERSION_3_0 ? GL_R32UI : (GLenum)numbers[5]);
    }
}

void setting_write(const GladGLContext *gl, struct setting setting, struct setting_value value)
{
    const GLint *numbers = value.numbers;
    GLfloat floats[4];
    memcpy(floats, numbers, sizeof floats);
    switch (setting.kind) {
    case SETTING_SWITCH:
    case SETTING_SCISSOR_TEST:
    case SETTING_BLEND:
        write_switch(gl, setting, numbers[0]);
        break;
    case SETTING_PIXEL_STORE:
        gl->PixelStorei(setting.name, numbers[0]);
        break;
    case SETTING_PIXEL_TRANSFER:
        gl->PixelTransferf(setting.name, floats[0]);
        break;
    case SETTING_CLAMP:
        gl->ClampColor(setting.name, (GLenum)numbers[0]);
        break;
    case SETTING_POLYGON_MODE:
        gl->PolygonMode(GL_FRONT_AND_BACK, (GLenum)numbers[0]);
        if (numbers[1] != numbers[0])
            gl->PolygonMode(GL_BACK, (GLenum)numbers[1]);
        break;
    case SETTING_CLIP_CONTROL:
        gl->ClipControl((GLenum)numbers[0], (GLenum)numbers[1]);
        break;
    case SETTING_COLOR_MASK:
        write_color_mask(gl, setting.index, numbers);
        break;
    case SETTING_SCISSOR_BOX:
        if (gl->ScissorIndexed)
            gl->ScissorIndexed(0, numbers[0], numbers[1], numbers[2], numbers[3]);
        else
            gl->Scissor(numbers[0], numbers[1], numbers[2], numbers[3]);
        break;
    case SETTING_VIEWPORT:
        if (gl->ViewportIndexedfv)
            gl->ViewportIndexedfv(0, floats);
        else
            gl->Viewport((GLint)floats[0], (GLint)floats[1], (GLint)floats[2], (GLint)floats[3]);
        break;
    case SETTING_ACTIVE_UNIT:
        gl->ActiveTexture((GLenum)numbers[0]);
        break;
    default:
        write_binding(gl, setting, numbers);
    }
}
