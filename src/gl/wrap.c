#include "gl/wrap.h"

#include "base/numbers.h"
#include "base/status.h"
#include "gl/host_format.h"
#include "gl/wrap_buffer.h"

enum { FACES = 6, MOST_LEVELS = 32 };

/* One level of a texture. */
struct level {
    GLint width, height, internal;
};

static const char *target_name(GLenum target)
{
    return target == GL_TEXTURE_2D         ? "GL_TEXTURE_2D"
           : target == GL_TEXTURE_2D_ARRAY ? "GL_TEXTURE_2D_ARRAY"
           : target == GL_TEXTURE_3D       ? "GL_TEXTURE_3D"
           : target == GL_TEXTURE_CUBE_MAP ? "GL_TEXTURE_CUBE_MAP"
                                           : NULL;
}

static fragma_status choose_image(const fragma_texture_desc *desc, struct texture *texture)
{
    const GLenum face = desc->target - GL_TEXTURE_CUBE_MAP_POSITIVE_X;
    const GLenum target = face < FACES   ? GL_TEXTURE_CUBE_MAP
                          : desc->target ? desc->target
                                         : GL_TEXTURE_2D;
    if (!target_name(target))
        return FAIL(FRAGMA_ERROR_UNSUPPORTED,
                    "`target` is 0x%04X, and not that of a 2-D texture, a 2-D array, a 3-D texture "
                    "or a cube map",
                    (unsigned)target);
    const int layers = target == GL_TEXTURE_2D || face < FACES ? 1
                       : target == GL_TEXTURE_CUBE_MAP         ? FACES
                                                               : INT32_MAX;
    if (desc->level < 0 || desc->level >= MOST_LEVELS || desc->layer < 0 || desc->layer >= layers)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a %s has no layer %d at level %d", target_name(target),
                    desc->layer, desc->level);
    *texture = (struct texture){
        .spec = {target, 1},
        .name = desc->texture,
        .foreign = true,
        .host = {.level = desc->level, .layer = face < FACES ? (int)face : desc->layer},
    };
    return FRAGMA_OK;
}

/* The functions below ask about the texture that this has bound. */
static fragma_status bind(struct device *device, const struct texture *texture)
{
    state_edit_texture(&device->state, texture->spec.target, texture->name);
    if (device_take_error(device))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "texture %u is not a %s", texture->name,
                    target_name(texture->spec.target));
    return FRAGMA_OK;
}

static GLint ask(const struct device *device, const struct texture *texture, GLenum name)
{
    GLint value = 0;
    device->gl.GetTexParameteriv(texture->spec.target, name, &value);
    return value;
}

static GLint ask_level(const struct device *device, const struct texture *texture, int level,
                       GLenum name)
{
    GLint value = 0;
    device->gl.GetTexLevelParameteriv(texture_image_target(texture), level, name, &value);
    return value;
}

static struct level describe_level(const struct device *device, const struct texture *texture,
                                   int level)
{
    return (struct level){ask_level(device, texture, level, GL_TEXTURE_WIDTH),
                          ask_level(device, texture, level, GL_TEXTURE_HEIGHT),
                          ask_level(device, texture, level, GL_TEXTURE_INTERNAL_FORMAT)};
}

static fragma_status check_layer(const struct device *device, const struct texture *texture)
{
    const struct host_image *host = &texture->host;
    if (host->layer && texture->spec.target != GL_TEXTURE_CUBE_MAP &&
        host->layer >= ask_level(device, texture, host->level, GL_TEXTURE_DEPTH))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "texture %u has no layer %d at level %d", texture->name,
                    host->layer, host->level);
    return FRAGMA_OK;
}

/* GLES 3.0 has only the caller's word. */
static fragma_status trust_image(const struct device *device, const fragma_texture_desc *desc,
                                 struct level *image)
{
    if (!desc->width || !desc->height || (!desc->format && (!desc->channels || !desc->type)))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "GLES 3.0 cannot describe a texture: give its width and "
                                           "height, and its `format` or its channels and type");
    *image = (struct level){desc->width, desc->height, (GLint)desc->format};
    if (desc->format)
        return FRAGMA_OK;
    TRY(shape_check((struct shape){desc->width, desc->height, desc->channels, desc->type}));
    if (type_is_wide(desc->type))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "no texture holds %s", fragma_type_name(desc->type));
    image->internal = (GLint)format_choose(&device->can, desc->type, desc->channels).internal;
    return FRAGMA_OK;
}

static fragma_status find_image(const struct device *device, const fragma_texture_desc *desc,
                                const struct texture *texture, struct level *image)
{
    if (!device->gl.GetTexLevelParameteriv)
        return trust_image(device, desc, image);
    *image = describe_level(device, texture, desc->level);
    if (!image->width || !image->height)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "texture %u has no image at level %d", texture->name,
                    desc->level);
    if (desc->format && desc->format != (GLenum)image->internal)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "texture %u is %s, not %s", texture->name,
                    host_format_name((GLenum)image->internal).text,
                    host_format_name(desc->format).text);
    return check_layer(device, texture);
}

static fragma_status choose_shape(const fragma_texture_desc *desc, const struct level *image,
                                  const struct host_format *format, struct shape *shape)
{
    const bool decoded = desc->decode_srgb && format->traits & FORMAT_SRGB;
    *shape = (struct shape){image->width, image->height, format->channels,
                            decoded ? FRAGMA_F32 : format->type};
    const struct shape wanted = {
        desc->width ? desc->width : shape->width, desc->height ? desc->height : shape->height,
        desc->channels ? desc->channels : shape->channels, desc->type ? desc->type : shape->type};
    if (wanted.channels == 3 && shape->channels == 4)
        shape->channels = 3;
    if (!shape_equal(wanted, *shape))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "texture %u is %s, not %s: its format is %s",
                    desc->texture, shape_name(*shape).text, shape_name(wanted).text, format->name);
    return shape_check(*shape);
}

/* Shaders would see these, and reads and writes would not. */
static fragma_status check_parameters(const struct device *device, const struct texture *texture,
                                      const struct host_format *format)
{
    static const GLint own[] = {GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA};
    const GLint base = ask(device, texture, GL_TEXTURE_BASE_LEVEL);
    if (base)
        return FAIL(FRAGMA_ERROR_UNSUPPORTED, "texture %u has base level %d, not 0", texture->name,
                    base);
    for (int i = 0; i < MIN(texture->spec.shape.channels, 4); i++)
        if (ask(device, texture, GL_TEXTURE_SWIZZLE_R + (GLenum)i) != own[i])
            return FAIL(FRAGMA_ERROR_UNSUPPORTED, "texture %u has a swizzle on channel %d",
                        texture->name, i);
    const bool has_mode = device->gl.VERSION_4_3 || device->gl.ES_VERSION_3_1;
    if (format->traits & FORMAT_DEPTH &&
        ((has_mode && ask(device, texture, GL_DEPTH_STENCIL_TEXTURE_MODE) == GL_STENCIL_INDEX) ||
         (device->can.compatibility && ask(device, texture, GL_DEPTH_TEXTURE_MODE) == GL_ALPHA)))
        return FAIL(FRAGMA_ERROR_UNSUPPORTED,
                    "texture %u is %s, and its texture mode hides the depth", texture->name,
                    format->name);
    return FRAGMA_OK;
}

/* The levels that a sampler can reach. GL reads none of a chain with a gap, which counts as 1. */
static int count_levels(const struct device *device, const fragma_texture_desc *desc,
                        const struct texture *texture)
{
    const GladGLContext *gl = &device->gl;
    int most = MIN(ask(device, texture, GL_TEXTURE_MAX_LEVEL), MOST_LEVELS - 1) + 1;
    if ((device->can.es || gl->VERSION_4_3) && ask(device, texture, GL_TEXTURE_IMMUTABLE_FORMAT))
        return MIN(most, ask(device, texture, GL_TEXTURE_IMMUTABLE_LEVELS));
    if (!gl->GetTexLevelParameteriv)
        return MIN(most, MAX(desc->levels, desc->level + 1));
    const struct level top = describe_level(device, texture, 0);
    int count = 1;
    for (; count < most && MAX(top.width, top.height) >> count; count++) {
        const struct level level = describe_level(device, texture, count);
        if (level.width != MAX(top.width >> count, 1) ||
            level.height != MAX(top.height >> count, 1) || level.internal != top.internal)
            /* Before GL 4.3 glTexStorage2D's short chains cannot be told from gaps. */
            return 1;
    }
    return count;
}

static void choose_access(const struct device *device, const fragma_texture_desc *desc,
                          const struct host_format *format, struct texture *texture)
{
    struct host_image *host = &texture->host;
    const bool srgb = format->traits & FORMAT_SRGB, depth = format->traits & FORMAT_DEPTH;
    host->internal = format->internal;
    host->srgb = !srgb ? SRGB_NONE : desc->decode_srgb ? SRGB_DECODED : SRGB_STORED;
    host->exact = format->traits & FORMAT_EXACT;
    host->unfilterable = depth && device->can.es;
    /* Shaders would see a fourth channel in place of 1, and in a compatibility context a depth in
     * all of the first three. texelFetch decodes sRGB whatever the sampler says. */
    host->imported = texture->spec.target != GL_TEXTURE_2D || host->level ||
                     format->channels > texture->spec.shape.channels ||
                     (depth && device->can.compatibility) || host->srgb == SRGB_STORED;
}

fragma_status texture_wrap(struct device *device, const fragma_texture_desc *desc,
                           struct texture *texture)
{
    TRY(choose_image(desc, texture));
    if (!device->gl.IsTexture(texture->name))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%u is not a texture of the current context",
                    texture->name);
    TRY(bind(device, texture));
    struct level image;
    TRY(find_image(device, desc, texture, &image));
    const struct host_format *format = host_format_find((GLenum)image.internal);
    if (!format || !format->type)
        return FAIL(FRAGMA_ERROR_UNSUPPORTED, "texture %u is %s, which fragma cannot read",
                    texture->name, host_format_name((GLenum)image.internal).text);
    if (format->traits & FORMAT_SRGB && !desc->decode_srgb && !device->can.skips_srgb)
        return FAIL(FRAGMA_ERROR_UNSUPPORTED,
                    "texture %u is %s, which this driver always decodes: set `decode_srgb`",
                    texture->name, format->name);
    struct shape *shape = &texture->spec.shape;
    TRY(choose_shape(desc, &image, format, shape));
    TRY(check_parameters(device, texture, format));
    texture->host.levels = count_levels(device, desc, texture);
    texture->format = format_choose(&device->can, shape->type, shape->channels);
    choose_access(device, desc, format, texture);
    if (!(format->traits & (FORMAT_DEPTH | FORMAT_COMPRESSED)))
        texture_bind_framebuffer(device, texture, GL_DRAW_FRAMEBUFFER);
    return texture_keep_if_sound(device, texture);
}

fragma_status texture_check_wrapped(struct device *device, const struct texture *texture)
{
    if (texture->range.buffer)
        return buffer_check_wrapped(device, &texture->range);
    if (!device->gl.IsTexture(texture->name))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "texture %u has been deleted since it was wrapped",
                    texture->name);
    if (!device->gl.GetTexLevelParameteriv)
        return FRAGMA_OK;
    state_edit_texture(&device->state, texture->spec.target, texture->name);
    const struct shape was = texture->spec.shape;
    const struct level now = describe_level(device, texture, texture->host.level);
    if (now.width == was.width && now.height == was.height &&
        (GLenum)now.internal == texture->host.internal)
        return check_layer(device, texture);
    return FAIL(FRAGMA_ERROR_ARGUMENT,
                "texture %u is %dx%d %s, not %dx%d %s: wrap it again after a change", texture->name,
                now.width, now.height, host_format_name((GLenum)now.internal).text, was.width,
                was.height, host_format_name(texture->host.internal).text);
}
