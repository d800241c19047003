#include "gl/texture.h"

#include "base/numbers.h"
#include "base/status.h"
#include "os/system.h"

enum { PAGE_BYTES = 4096, WORD_BYTES = 16 };

uint64_t texture_spec_bytes(const struct abilities *can, struct texture_spec spec)
{
    const struct format format = format_choose(can, spec.shape.type, spec.shape.channels);
    const uint64_t bytes = packing_bytes(format.upload) * (uint64_t)spec.shape.width *
                           (uint64_t)spec.shape.height * (uint64_t)spec.layers;
    return spec.mipmapped ? bytes + bytes / 3 : bytes;
}

int texture_levels(const struct texture *texture)
{
    const struct shape shape = texture->spec.shape;
    int levels = MAX(texture->host.levels, 1);
    while (texture->spec.mipmapped && MAX(shape.width, shape.height) >> levels)
        levels++;
    return levels;
}

void texture_build_levels(struct device *device, const struct texture *texture)
{
    state_edit_texture(&device->state, GL_TEXTURE_2D, texture->name);
    device->gl.GenerateMipmap(GL_TEXTURE_2D);
}

fragma_status texture_keep_if_sound(struct device *device, struct texture *texture)
{
    const fragma_status status = device_take_error(device);
    if (status)
        texture_destroy(device, texture);
    return status;
}

/* Pinned memory starts on a page, so the buffer takes in the bytes before `memory`. */
static fragma_status pin(struct device *device, struct texture *texture, const void *memory)
{
    const GladGLContext *gl = &device->gl;
    const GLenum target = GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD;
    const GLintptr lead = (GLintptr)((uintptr_t)memory % PAGE_BYTES);
    const GLsizeiptr size = (GLsizeiptr)texture->spec.shape.width * WORD_BYTES;
    texture->lead = (int)lead;
    gl->GenBuffers(1, &texture->buffer);
    gl->BindBuffer(target, texture->buffer);
    /* As for `uneven`. The byte lies outside the texture's range, so nothing touches it. */
    const bool longer = !((lead + size) & (lead + size - 1));
    gl->BufferData(target, lead + size + longer, (const char *)memory - lead, GL_STREAM_READ);
    gl->BindBuffer(target, 0);
    TRY(texture_keep_if_sound(device, texture));
    gl->GenTextures(1, &texture->name);
    state_edit_texture(&device->state, GL_TEXTURE_BUFFER, texture->name);
    /* Had the binding failed, another texture would be pointed at this memory. */
    TRY(texture_keep_if_sound(device, texture));
    gl->TexBufferRange(GL_TEXTURE_BUFFER, GL_RGBA32UI, texture->buffer, lead, size);
    return texture_keep_if_sound(device, texture);
}

static int allocated_side(const struct texture *texture, int side)
{
    return texture->spec.uneven && !(side & (side - 1)) ? MAX(side + 1, 3) : side;
}

static void allocate(struct device *device, struct texture *texture)
{
    const GladGLContext *gl = &device->gl;
    const GLenum target = texture->spec.target;
    struct shape shape = texture->spec.shape;
    shape.width = allocated_side(texture, shape.width);
    shape.height = allocated_side(texture, shape.height);
    const struct packing packing = texture->format.upload;
    const GLint internal = (GLint)texture->format.internal;
    gl->GenTextures(1, &texture->name);
    state_edit_texture(&device->state, target, texture->name);
    state_bind_buffer(&device->state, GL_PIXEL_UNPACK_BUFFER, 0);
    /* The filter comes first, or Mesa's size check counts a chain of mipmaps. */
    gl->TexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->TexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(target, GL_TEXTURE_MAX_LEVEL, texture_levels(texture) - 1);
    if (shape.channels == 3)
        gl->TexParameteri(target, GL_TEXTURE_SWIZZLE_A, GL_ONE);
    if (texture->spec.immutable && target == GL_TEXTURE_2D)
        gl->TexStorage2D(target, texture_levels(texture), (GLenum)internal, shape.width,
                         shape.height);
    else if (texture->spec.immutable)
        gl->TexStorage3D(target, 1, (GLenum)internal, shape.width, shape.height,
                         texture->spec.layers);
    else if (target == GL_TEXTURE_2D)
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
        if (!texture->memory) {
            device->ran_out = true; /* A software device's memory is the host's. */
            return FAIL_MEMORY();
        }
        return pin(device, texture, texture->memory);
    }
    allocate(device, texture);
    return texture_keep_if_sound(device, texture);
}

fragma_status texture_view_memory(struct device *device, const void *memory, int texels,
                                  struct texture *texture)
{
    *texture = (struct texture){
        .spec = {GL_TEXTURE_BUFFER, 1, {texels, 1, 4, FRAGMA_U32}, false},
        .format = format_choose(&device->can, FRAGMA_U32, 4),
        .foreign = true,
    };
    return pin(device, texture, memory);
}

void texture_destroy(struct device *device, struct texture *texture)
{
    struct state *state = &device->state;
    if (texture->attached_to_shared)
        state_delete(state, OBJECT_FRAMEBUFFER, &device->shared_framebuffer);
    state_delete(state, OBJECT_FRAMEBUFFER, &texture->framebuffer);
    if (!texture->foreign || texture->buffer || texture->range.buffer)
        state_delete(state, OBJECT_TEXTURE, &texture->name);
    state_delete(state, OBJECT_BUFFER, &texture->buffer);
    os_free_aligned(texture->memory);
    *texture = (struct texture){0};
}

void texture_attach(struct device *device, const struct texture *texture, int layer, GLenum target,
                    int location)
{
    const GLenum attachment = GL_COLOR_ATTACHMENT0 + (GLenum)location;
    if (!texture)
        device->gl.FramebufferTexture2D(target, attachment, GL_TEXTURE_2D, 0, 0);
    else if (texture->spec.target == GL_TEXTURE_2D_ARRAY || texture->spec.target == GL_TEXTURE_3D)
        device->gl.FramebufferTextureLayer(target, attachment, texture->name, texture->host.level,
                                           texture->host.layer + layer);
    else
        device->gl.FramebufferTexture2D(target, attachment, texture_image_target(texture),
                                        texture->name, texture->host.level);
}

void texture_bind_framebuffer(struct device *device, struct texture *texture, GLenum target)
{
    const GladGLContext *gl = &device->gl;
    if (texture->renderable) {
        state_bind_framebuffer(&device->state, target, texture->framebuffer);
        /* The host may have deleted its texture, and got the same name for a new one. */
        if (texture->foreign)
            texture_attach(device, texture, 0, target, 0);
        return;
    }
    if (!texture->framebuffer)
        gl->GenFramebuffers(1, &texture->framebuffer);
    if (!texture->framebuffer)
        return;
    state_bind_framebuffer(&device->state, GL_FRAMEBUFFER, texture->framebuffer);
    GLenum attachments[MAX_OUTPUTS];
    for (int layer = 0; layer < texture->spec.layers; layer++) {
        attachments[layer] = GL_COLOR_ATTACHMENT0 + (GLenum)layer;
        texture_attach(device, texture, layer, GL_FRAMEBUFFER, layer);
    }
    gl->DrawBuffers(texture->spec.layers, attachments);
    texture->renderable = gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

fragma_status texture_bind_transfer(struct device *device, struct texture *texture, GLenum target,
                                    GLuint buffer)
{
    state_prepare_transfer(&device->state);
    state_bind_buffer(&device->state, target, buffer);
    if (target == GL_PIXEL_PACK_BUFFER)
        texture_bind_framebuffer(device, texture, GL_READ_FRAMEBUFFER);
    else
        state_edit_texture(&device->state, GL_TEXTURE_2D, texture->name);
    return device_take_error(device);
}

void texture_upload(struct device *device, const struct texture *texture, struct rect rect,
                    const void *texels, int row_length)
{
    const struct packing packing = texture->format.upload;
    state_set_row_length(&device->state, GL_UNPACK_ROW_LENGTH, row_length);
    device->gl.TexSubImage2D(GL_TEXTURE_2D, 0, rect.x, rect.y, rect.width, rect.height,
                             packing.format, packing.gl_type, texels);
}

void texture_download(struct device *device, const struct texture *texture, int layer,
                      struct rect rect, void *texels, int row_length)
{
    const struct packing packing = texture->format.download;
    device->gl.ReadBuffer(GL_COLOR_ATTACHMENT0 + (GLenum)layer);
    state_set_row_length(&device->state, GL_PACK_ROW_LENGTH, row_length);
    device->gl.ReadPixels(rect.x, rect.y, rect.width, rect.height, packing.format, packing.gl_type,
                          texels);
}
