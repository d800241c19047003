/* Sampler objects, which leave a texture's own parameters alone and override them. */
#ifndef GL_SAMPLER_H
#define GL_SAMPLER_H

#include "gl/texture.h"

/* The device's sampler for a texture, made on first use. With `mipmaps` it reads every level. */
GLuint sampler_find(struct device *device, const struct texture *texture, bool linear, bool mipmaps,
                    fragma_border border);

#endif
