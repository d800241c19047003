#include "support/textures.h"

#include <string.h>

static const struct host *disguised;

static const GLubyte *get_old_string(GLenum name)
{
    return name == GL_VERSION ? (const GLubyte *)"OpenGL ES 3.0 Mesa"
                              : disguised->gl.GetString(name);
}

static fragma_gl_function load_as_old(const char *name)
{
    return strcmp(name, "glGetString") ? disguised->loader(name)
                                       : (fragma_gl_function)get_old_string;
}

fragma_context *host_adopt(struct host *host, int kind, const fragma_context_desc *desc)
{
    host_open(host, kind == HOST_GLES_3_0 ? PROFILE_ES : (enum profile)kind);
    disguised = host;
    fragma_context *context;
    fragma_context_desc chosen = desc ? *desc : (fragma_context_desc){.size = sizeof chosen};
    if (kind == HOST_GLES_3_0) /* It has no other, whatever the environment asks for. */
        chosen.pass_style = FRAGMA_PASS_STYLE_FRAGMENT;
    assert_ok(fragma_context_adopt(
        FRAGMA_DESC(adopt, .loader = kind == HOST_GLES_3_0 ? load_as_old : host->loader), &chosen,
        &context));
    return context;
}

void host_tidy_state(const struct host *host)
{
    static const GLenum stores[] = {
        GL_PACK_ROW_LENGTH,  GL_UNPACK_ROW_LENGTH,  GL_PACK_SKIP_ROWS,      GL_UNPACK_SKIP_ROWS,
        GL_PACK_SKIP_PIXELS, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_IMAGES};
    static const GLenum scales[] = {GL_RED_SCALE, GL_GREEN_SCALE, GL_BLUE_SCALE, GL_ALPHA_SCALE};
    static const GLenum biases[] = {GL_RED_BIAS, GL_GREEN_BIAS, GL_BLUE_BIAS, GL_ALPHA_BIAS};
    const GladGLContext *gl = &host->gl;
    for (size_t i = 0; i < COUNT_OF(stores); i++)
        gl->PixelStorei(stores[i], 0);
    gl->PixelStorei(GL_PACK_ALIGNMENT, 1);
    gl->PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    if (host->profile == PROFILE_ES)
        return;
    gl->PixelStorei(GL_PACK_SWAP_BYTES, 0);
    gl->PixelStorei(GL_UNPACK_SWAP_BYTES, 0);
    gl->ClampColor(GL_CLAMP_READ_COLOR, GL_FALSE);
    gl->Disable(GL_FRAMEBUFFER_SRGB);
    for (size_t i = 0; i < COUNT_OF(scales) && host->profile == PROFILE_COMPATIBILITY; i++) {
        gl->PixelTransferf(scales[i], 1);
        gl->PixelTransferf(biases[i], 0);
        gl->PixelTransferi(GL_MAP_COLOR, 0);
    }
}

void host_read_image(const struct host *host, const fragma_texture_desc *image, bool integers,
                     GLenum type, void *texels)
{
    const GladGLContext *gl = &host->gl;
    const GLenum target = image->target == GL_TEXTURE_CUBE_MAP
                              ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)image->layer
                          : image->target ? image->target
                                          : GL_TEXTURE_2D;
    GLuint framebuffer;
    host_tidy_state(host);
    gl->GenFramebuffers(1, &framebuffer);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    if (target == GL_TEXTURE_2D_ARRAY || target == GL_TEXTURE_3D)
        gl->FramebufferTextureLayer(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, image->texture,
                                    image->level, image->layer);
    else
        gl->FramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, target, image->texture,
                                 image->level);
    gl->ReadPixels(0, 0, image->width, image->height, integers ? GL_RGBA_INTEGER : GL_RGBA, type,
                   texels);
    gl->DeleteFramebuffers(1, &framebuffer);
    assert_int_equal(gl->GetError(), GL_NO_ERROR);
}
