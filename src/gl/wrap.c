#include "gl/wrap.h"

#include "base/status.h"

/* Of the texture that is bound. */
static fragma_status ask_shape(const struct device *device, GLuint name, struct shape *shape)
{
    const GladGLContext *gl = &device->gl;
    GLint internal = 0;
    gl->GetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &shape->width);
    gl->GetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_HEIGHT, &shape->height);
    gl->GetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_INTERNAL_FORMAT, &internal);
    if (!shape->width || !shape->height)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "texture %u has no image at level 0", name);
    if (!format_identify(&device->can, (GLenum)internal, &shape->type, &shape->channels))
        return FAIL(FRAGMA_ERROR_UNSUPPORTED,
                    "texture %u has internal format 0x%04X, which is none of fragma's types", name,
                    (unsigned)internal);
    return FRAGMA_OK;
}

static fragma_status complete_shape(const struct device *device, GLuint name, struct shape *given)
{
    if (!device->gl.GetTexLevelParameteriv) {
        if (!given->width || !given->height || !given->channels || !given->type)
            return FAIL(FRAGMA_ERROR_ARGUMENT, "GLES 3.0 cannot describe a texture: give its "
                                               "width, height, channels and type");
        if (type_is_wide(given->type))
            return FAIL(FRAGMA_ERROR_ARGUMENT, "no texture holds %s",
                        fragma_type_name(given->type));
        return shape_check(*given);
    }
    struct shape real = {0};
    TRY(ask_shape(device, name, &real));
    const struct shape wanted = {
        given->width ? given->width : real.width, given->height ? given->height : real.height,
        given->channels ? given->channels : real.channels, given->type ? given->type : real.type};
    if (wanted.channels == 3 && real.channels == 4)
        real.channels = 3;
    if (!shape_equal(wanted, real))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "texture %u is %s, not %s", name, shape_name(real).text,
                    shape_name(wanted).text);
    *given = real;
    return FRAGMA_OK;
}

/* Of the texture that is bound. */
static bool is_srgb(const struct device *device)
{
    GLint internal = 0;
    if (device->can.skips_srgb)
        device->gl.GetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_INTERNAL_FORMAT, &internal);
    return internal == GL_SRGB8_ALPHA8 || internal == GL_SRGB8;
}

/* Of the texture that is bound. Shaders would see its swizzle, and reads and writes would not. */
static fragma_status check_swizzle(const struct device *device, GLuint name, int channels)
{
    static const GLint own[] = {GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA};
    for (int i = 0; i < channels; i++) {
        GLint source = own[i];
        device->gl.GetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_R + (GLenum)i, &source);
        if (source != own[i])
            return FAIL(FRAGMA_ERROR_UNSUPPORTED, "texture %u has a swizzle on channel %d", name,
                        i);
    }
    return FRAGMA_OK;
}

fragma_status texture_wrap(struct device *device, GLuint name, struct shape shape,
                           struct texture *texture)
{
    const GladGLContext *gl = &device->gl;
    if (!gl->IsTexture(name))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%u is not a texture of the current context", name);
    state_edit_texture(&device->state, GL_TEXTURE_2D, name);
    if (device_take_error(device))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "texture %u is not a GL_TEXTURE_2D", name);
    GLint base = 0;
    gl->GetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, &base);
    if (base)
        return FAIL(FRAGMA_ERROR_UNSUPPORTED, "texture %u has base level %d, not 0", name, base);
    TRY(complete_shape(device, name, &shape));
    TRY(check_swizzle(device, name, shape.channels));
    *texture = (struct texture){
        .spec = {GL_TEXTURE_2D, 1, shape, false},
        .format = format_choose(&device->can, shape.type, shape.channels),
        .name = name,
        .foreign = true,
        .srgb = is_srgb(device),
    };
    texture_bind_framebuffer(device, texture, GL_DRAW_FRAMEBUFFER);
    return texture_keep_if_sound(device, texture);
}

fragma_status texture_check_wrapped(struct device *device, const struct texture *texture)
{
    if (!device->gl.IsTexture(texture->name))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "texture %u has been deleted since it was wrapped",
                    texture->name);
    if (!device->gl.GetTexLevelParameteriv)
        return FRAGMA_OK;
    struct shape shape = texture->spec.shape;
    state_edit_texture(&device->state, GL_TEXTURE_2D, texture->name);
    const fragma_status status = complete_shape(device, texture->name, &shape);
    return status ? FAIL(status, "%s: wrap it again after a change", fragma_last_error()) : status;
}
