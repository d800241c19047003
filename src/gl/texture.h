/* Textures, and moving rectangles of texels in and out of them. Errors that these calls leave
 * pending are for the caller's device_check(). */
#ifndef GL_TEXTURE_H
#define GL_TEXTURE_H

#include "base/shape.h"
#include "gl/format.h"

/* Textures with equal specifications can stand in for each other. */
struct texture_spec {
    /* GL_TEXTURE_2D, GL_TEXTURE_2D_ARRAY, or GL_TEXTURE_BUFFER: `width` RGBA32UI texels of host
     * memory, which the device reads in place. */
    GLenum target;
    int layers;
    struct shape shape;
    /* llvmpipe compiles a shader anew where an input's side is a power of two. This allocates such
     * a side a little longer, which is of no concern to fetches. */
    bool uneven;
    bool mipmapped;
    bool immutable; /* GLES lets a compute shader write no other. */
};

enum srgb_use { SRGB_NONE, SRGB_STORED, SRGB_DECODED };

/* Which image of a host's texture is meant, and how it can be used. Zeros for any other texture. */
struct host_image {
    GLenum
        internal; /* Its true format. `format` is that of a texture that could stand in for it. */
    int level, layer;
    int levels; /* Those that a sampler can reach. */
    enum srgb_use srgb;
    bool imported;     /* Only a pass that copies it can read it. */
    bool exact;        /* If it is renderable, `format` says how to download it. */
    bool unfilterable; /* Linear filtering would make it incomplete. */
};

/* The part of a host's buffer object that a texture carries. Zeros for any other texture. */
struct host_range {
    GLuint buffer;
    int fold_shift; /* Nonzero where the texture has the texels in rows of 1 << fold_shift. */
    uint64_t size;  /* Of the whole buffer. */
    uint64_t offset, end, stride;
    struct shape texels;
};

struct texture {
    struct texture_spec spec;
    struct format format;
    uint64_t bytes; /* What it has allocated. */
    GLuint name, buffer, framebuffer;
    int lead;                /* The bytes of `buffer` before the texture's first. */
    void *memory;            /* A buffer's own. */
    bool foreign;            /* The host's texture, or a view of memory that others own. */
    bool renderable;         /* Known once it has a framebuffer. */
    bool attached_to_shared; /* The device's shared framebuffer may be keeping it alive. */
    struct host_image host;
    struct host_range range;
};

/* The target that names its image: for a cube map, a face. */
static inline GLenum texture_image_target(const struct texture *texture)
{
    return texture->spec.target == GL_TEXTURE_CUBE_MAP
               ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)texture->host.layer
               : texture->spec.target;
}

uint64_t texture_spec_bytes(const struct abilities *can, struct texture_spec spec);

/* Its contents are undefined. Needs no texture_destroy() after a failure, nor does the next. */
fragma_status texture_create(struct device *device, struct texture_spec spec,
                             struct texture *texture);

/* A buffer texture over memory aligned to 16, which must outlast every draw that reads it. */
fragma_status texture_view_memory(struct device *device, const void *memory, int texels,
                                  struct texture *texture);

/* Takes the pending errors, and destroys the texture if there is one. */
fragma_status texture_keep_if_sound(struct device *device, struct texture *texture);

void texture_destroy(struct device *device, struct texture *texture);

int texture_levels(const struct texture *texture);

/* Makes each level of a mipmapped texture from the one before. */
void texture_build_levels(struct device *device, const struct texture *texture);

/* Binds the framebuffer that has each layer at the attachment of its number. */
void texture_bind_framebuffer(struct device *device, struct texture *texture, GLenum target);

/* Attaches a layer to the framebuffer that is bound to `target`. A NULL texture detaches. */
void texture_attach(struct device *device, const struct texture *texture, int layer, GLenum target,
                    int location);

/* Comes before uploads (GL_PIXEL_UNPACK_BUFFER) or downloads (GL_PIXEL_PACK_BUFFER). With a buffer
 * other than 0 they do not wait, and their pointers are offsets into it. */
fragma_status texture_bind_transfer(struct device *device, struct texture *texture, GLenum target,
                                    GLuint buffer);

/* `row_length` is the distance between rows in texels. */
void texture_upload(struct device *device, const struct texture *texture, struct rect rect,
                    const void *texels, int row_length);
void texture_download(struct device *device, const struct texture *texture, int layer,
                      struct rect rect, void *texels, int row_length);

#endif
