#include "gl/texture.h"

#include "base/numbers.h"
#include "base/os.h"
#include "base/status.h"

enum { PAGE_BYTES = 4096, WORD_BYTES = 16 };

uint64_t texture_spec_bytes(const struct abilities *can, struct texture_spec spec)
{
    const struct format format = format_choose(can, spec.shape.type, spec.shape.channels);
    return packing_bytes(format.upload) * (uint64_t)spec.shape.width * (uint64_t)spec.shape.height *
           (uint64_t)spec.layers;
}

static fragma_status keep_if_sound(struct device *device, struct texture *texture)
{
    const fragma_status status = device_take_error(device);
    if (status)
        texture_destroy(device, texture);
    return status;
}

/* Pinned memory starts on a page, so the buffer takes in the bytes before `memory`. */
static void pin(const GladGLContext *gl, struct texture *texture, const void *memory)
{
    const GLenum target = GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD;
    const GLintptr lead = (GLintptr)((uintptr_t)memory % PAGE_BYTES);
    const GLsizeiptr size = (GLsizeiptr)texture->spec.shape.width * WORD_BYTES;
    gl->GenBuffers(1, &texture->buffer);
    gl->BindBuffer(target, texture->buffer);
    /* As for `uneven`. The byte lies outside the texture's range, so nothing touches it. */
    const bool longer = !((lead + size) & (lead + size - 1));
    gl->BufferData(target, lead + size + longer, (const char *)memory - lead, GL_STREAM_READ);
    gl->BindBuffer(target, 0);
    gl->GenTextures(1, &texture->name);
    gl->BindTexture(GL_TEXTURE_BUFFER, texture->name);
    gl->TexBufferRange(GL_TEXTURE_BUFFER, GL_RGBA32UI, texture->buffer, lead, size);
}

static int allocated_side(const struct texture *texture, int side)
{
    return texture->spec.uneven && !(side & (side - 1)) ? MAX(side + 1, 3) : side;
}

static void allocate(const GladGLContext *gl, struct texture *texture)
{
    const GLenum target = texture->spec.target;
    struct shape shape = texture->spec.shape;
    shape.width = allocated_side(texture, shape.width);
    shape.height = allocated_side(texture, shape.height);
    const struct packing packing = texture->format.upload;
    const GLint internal = (GLint)texture->format.internal;
    gl->GenTextures(1, &texture->name);
    gl->BindTexture(target, texture->name);
    /* The filter comes first, or Mesa's size check counts a chain of mipmaps. */
    gl->TexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->TexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(target, GL_TEXTURE_MAX_LEVEL, 0);
    if (shape.channels == 3)
        gl->TexParameteri(target, GL_TEXTURE_SWIZZLE_A, GL_ONE);
    if (target == GL_TEXTURE_2D)
        gl->TexImage2D(target, 0, internal, shape.width, shape.height, 0, packing.format,
                       packing.gl_type, NULL);
    else
        gl->TexImage3D(target, 0, internal, shape.width, shape.height, texture->spec.layers, 0,
                       packing.format, packing.gl_type, NULL);
}

fragma_status texture_create(struct device *device, struct texture_spec spec,
                             struct texture *texture)
{
    *texture = (struct texture){
        .spec = spec,
        .format = format_choose(&device->can, spec.shape.type, spec.shape.channels),
        .bytes = texture_spec_bytes(&device->can, spec),
    };
    if (spec.target == GL_TEXTURE_BUFFER) {
        texture->memory = os_allocate_aligned((size_t)texture->bytes);
        if (!texture->memory)
            return FAIL_MEMORY();
        pin(&device->gl, texture, texture->memory);
    } else {
        allocate(&device->gl, texture);
    }
    return keep_if_sound(device, texture);
}

fragma_status texture_view_memory(struct device *device, const void *memory, int texels,
                                  struct texture *texture)
{
    *texture = (struct texture){
        .spec = {GL_TEXTURE_BUFFER, 1, {texels, 1, 4, FRAGMA_U32}, false},
        .format = format_choose(&device->can, FRAGMA_U32, 4),
        .foreign = true,
    };
    pin(&device->gl, texture, memory);
    return keep_if_sound(device, texture);
}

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
    gl->BindTexture(GL_TEXTURE_2D, name);
    if (gl->GetError() != GL_NO_ERROR)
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
    return keep_if_sound(device, texture);
}

void texture_destroy(struct device *device, struct texture *texture)
{
    const GladGLContext *gl = &device->gl;
    if (texture->attached_to_shared) {
        gl->DeleteFramebuffers(1, &device->shared_framebuffer);
        device->shared_framebuffer = 0;
    }
    gl->DeleteFramebuffers(1, &texture->framebuffer);
    if (!texture->foreign || texture->buffer)
        gl->DeleteTextures(1, &texture->name);
    gl->DeleteBuffers(1, &texture->buffer);
    os_free_aligned(texture->memory);
    *texture = (struct texture){0};
}

void texture_bind_framebuffer(struct device *device, struct texture *texture, GLenum target)
{
    const GladGLContext *gl = &device->gl;
    if (texture->renderable) {
        gl->BindFramebuffer(target, texture->framebuffer);
        return;
    }
    if (!texture->framebuffer)
        gl->GenFramebuffers(1, &texture->framebuffer);
    if (!texture->framebuffer)
        return;
    gl->BindFramebuffer(GL_FRAMEBUFFER, texture->framebuffer);
    GLenum attachments[MAX_OUTPUTS];
    for (int layer = 0; layer < texture->spec.layers; layer++) {
        attachments[layer] = GL_COLOR_ATTACHMENT0 + (GLenum)layer;
        if (texture->spec.target == GL_TEXTURE_2D)
            gl->FramebufferTexture2D(GL_FRAMEBUFFER, attachments[layer], GL_TEXTURE_2D,
                                     texture->name, 0);
        else
            gl->FramebufferTextureLayer(GL_FRAMEBUFFER, attachments[layer], texture->name, 0,
                                        layer);
    }
    gl->DrawBuffers(texture->spec.layers, attachments);
    texture->renderable = gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

void texture_upload(struct device *device, const struct texture *texture, struct rect rect,
                    const void *texels, int row_length)
{
    const GladGLContext *gl = &device->gl;
    const struct packing packing = texture->format.upload;
    gl->BindTexture(GL_TEXTURE_2D, texture->name);
    gl->PixelStorei(GL_UNPACK_ROW_LENGTH, row_length);
    gl->TexSubImage2D(GL_TEXTURE_2D, 0, rect.x, rect.y, rect.width, rect.height, packing.format,
                      packing.gl_type, texels);
}

void texture_download(struct device *device, struct texture *texture, int layer, struct rect rect,
                      void *texels, int row_length)
{
    const GladGLContext *gl = &device->gl;
    const struct packing packing = texture->format.download;
    texture_bind_framebuffer(device, texture, GL_READ_FRAMEBUFFER);
    gl->ReadBuffer(GL_COLOR_ATTACHMENT0 + (GLenum)layer);
    gl->PixelStorei(GL_PACK_ROW_LENGTH, row_length);
    gl->ReadPixels(rect.x, rect.y, rect.width, rect.height, packing.format, packing.gl_type,
                   texels);
}

void readback_begin(struct device *device, struct readback *readback, size_t size)
{
    const GladGLContext *gl = &device->gl;
    if (!readback->name)
        gl->GenBuffers(1, &readback->name);
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, readback->name);
    if (size > readback->capacity) {
        gl->BufferData(GL_PIXEL_PACK_BUFFER, (GLsizeiptr)size, NULL, GL_STREAM_READ);
        readback->capacity = size;
    }
}

void readback_end(struct device *device)
{
    device->gl.BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

const void *readback_map(struct device *device, const struct readback *readback, size_t size)
{
    const GladGLContext *gl = &device->gl;
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, readback->name);
    const void *mapped =
        gl->MapBufferRange(GL_PIXEL_PACK_BUFFER, 0, (GLsizeiptr)size, GL_MAP_READ_BIT);
    if (!mapped)
        readback_end(device);
    return mapped;
}

bool readback_unmap(struct device *device)
{
    const bool intact = device->gl.UnmapBuffer(GL_PIXEL_PACK_BUFFER);
    readback_end(device);
    return intact;
}

void readback_destroy(struct device *device, struct readback *readback)
{
    if (readback->name)
        device->gl.DeleteBuffers(1, &readback->name);
    *readback = (struct readback){0};
}
