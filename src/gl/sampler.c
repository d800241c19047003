#include "gl/sampler.h"

GLuint sampler_find(struct device *device, const struct texture *texture, bool linear, bool mipmaps,
                    fragma_border border)
{
    static const GLint wraps[] = {[FRAGMA_BORDER_DEFAULT] = GL_CLAMP_TO_EDGE,
                                  [FRAGMA_BORDER_CLAMP] = GL_CLAMP_TO_EDGE,
                                  [FRAGMA_BORDER_WRAP] = GL_REPEAT,
                                  [FRAGMA_BORDER_MIRROR] = GL_MIRRORED_REPEAT,
                                  [FRAGMA_BORDER_ZERO] = GL_CLAMP_TO_BORDER};
    static const GLint filters[] = {GL_NEAREST, GL_LINEAR, GL_NEAREST_MIPMAP_NEAREST,
                                    GL_LINEAR_MIPMAP_LINEAR};
    if (border == FRAGMA_BORDER_ZERO && !device->can.clamps_to_border)
        border = FRAGMA_BORDER_CLAMP;
    const bool decodes = texture->host.srgb == SRGB_DECODED;
    const int filter = linear + 2 * (mipmaps || texture->host.level);
    GLuint *sampler = &device->samplers[filter + 4 * decodes][border];
    if (*sampler)
        return *sampler;
    const GladGLContext *gl = &device->gl;
    gl->GenSamplers(1, sampler);
    gl->SamplerParameteri(*sampler, GL_TEXTURE_MIN_FILTER, filters[filter]);
    gl->SamplerParameteri(*sampler, GL_TEXTURE_MAG_FILTER, filters[linear]);
    gl->SamplerParameteri(*sampler, GL_TEXTURE_WRAP_S, wraps[border]);
    gl->SamplerParameteri(*sampler, GL_TEXTURE_WRAP_T, wraps[border]);
    if (device->can.skips_srgb && !decodes)
        gl->SamplerParameteri(*sampler, GL_TEXTURE_SRGB_DECODE_EXT, GL_SKIP_DECODE_EXT);
    return *sampler;
}
