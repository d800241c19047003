/* Embedding: computing in the host's own GL context, on the host's own textures. This header needs
 * no GL header. See <fragma/base.h> for errors and ownership, and docs/embedding.md.
 *
 * Threads. The host's context must be current on the calling thread in every call on an adopted
 * context or its children, destruction included. No transform feedback, conditional rendering or
 * query may be active. Calls consume the host's pending GL errors, and leave none.
 */
#ifndef FRAGMA_GL_H
#define FRAGMA_GL_H

#include <fragma/array.h>
#include <fragma/context.h>

FRAGMA_BEGIN_DECLARATIONS

typedef void (*fragma_gl_function)(void);

/* Such as glfwGetProcAddress or eglGetProcAddress. */
typedef fragma_gl_function (*fragma_gl_loader)(const char *name);

typedef struct fragma_adopt_desc {
    size_t size;
    fragma_gl_loader loader;
    /* Nonzero skips saving and restoring GL state, for a host that sets all that it relies on. */
    int32_t skip_restore;
    int32_t reserved;
} fragma_adopt_desc;

/* One image of a texture. docs/embedding.md lists the formats, and the arrays that they give. */
typedef struct fragma_texture_desc {
    size_t size;
    uint32_t texture;
    /* Read from the texture, except on GLES 3.0, which cannot tell. That needs the image's width
     * and height, and either `format` or the other two. Three channels may stand for the first
     * three of four, and a write then spoils the fourth. */
    int32_t width, height, channels;
    fragma_type type;
    fragma_alpha alpha;
    uint32_t format; /* The internal format, such as GL_R11F_G11F_B10F. */
    /* GL_TEXTURE_2D by default, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_3D, GL_TEXTURE_CUBE_MAP, or a face
     * such as GL_TEXTURE_CUBE_MAP_POSITIVE_X. */
    uint32_t target;
    int32_t level; /* The mip level. */
    int32_t layer; /* Of an array or a 3-D texture, or a cube map's face from 0 to 5. */
    /* How many mip levels the texture has. Needed only on GLES 3.0, to sample the mipmaps of a
     * texture that glTexStorage2D did not make. */
    int32_t levels;
    /* Nonzero makes a texture of an sRGB format an F32 array of linear values, which are decoded
     * when read and encoded when written. Otherwise it is a U8 array of its stored bytes. */
    int32_t decode_srgb;
} fragma_texture_desc;

/* Elements in a buffer object, laid out as they would be in host memory. */
typedef struct fragma_buffer_desc {
    size_t size;
    uint32_t buffer;
    int32_t width, height, channels; /* The last two default to 1. */
    fragma_type type;                /* Default: FRAGMA_F32. */
    fragma_alpha alpha;
    uint64_t offset; /* Of the first element, in bytes. */
    uint64_t stride; /* Bytes from one row to the next. Default: no padding. */
} fragma_buffer_desc;

/* Adopts the GL 3.3+ or GLES 3.0+ context that is current, giving a context that the caller
 * destroys. `desc->device` and `desc->api` are ignored. Errors: FRAGMA_ERROR_NO_DEVICE where no
 * context is current, FRAGMA_ERROR_UNSUPPORTED where it is too old. On the thread where the host's
 * context is current. */
fragma_status fragma_context_adopt(const fragma_adopt_desc *adopt, const fragma_context_desc *desc,
                                   fragma_context **context);

/* Wraps one of the host's textures as an array, for use as an input or as `into`. The context owns
 * the array. The texture stays the host's, and keeps its parameters. It must outlive the array and
 * its jobs, with the same size and format, which each run checks. Errors: FRAGMA_ERROR_ARGUMENT
 * where there is no such image or the context is not adopted, and FRAGMA_ERROR_UNSUPPORTED for its
 * format, a base level or a swizzle of its channels. On the thread where the host's context is
 * current. */
fragma_status fragma_array_wrap_texture(fragma_context *context, const fragma_texture_desc *desc,
                                        fragma_array **array);

/* The same for a range of a buffer object, such as vertices or a shader storage block. The context
 * owns the array. The device * copies it to or from a texture in GL's order, and leaves the bytes
 * around its rows alone. Errors: FRAGMA_ERROR_ARGUMENT where the buffer is mapped or too short, and
 * FRAGMA_ERROR_UNSUPPORTED where no texture holds that much. On the thread where the host's context
 * is current. */
fragma_status fragma_array_wrap_buffer(fragma_context *context, const fragma_buffer_desc *desc,
                                       fragma_array **array);

/* Gives an array of an adopted context as a complete GL_TEXTURE_2D with one element per texel,
 * nearest filtering and clamped edges. The array owns the texture, which lasts until the array is
 * written, passed as `into` (on a job too) or destroyed. The host must change neither its contents
 * nor its parameters: a sampler object gives other filtering. A borrowed array, a stream or a
 * buffer is copied afresh by each call, which ends the texture of the call before. A wrapped
 * texture gives the host's texture as it is. Errors: FRAGMA_ERROR_UNSUPPORTED where the array is
 * larger than a texture or of a 64-bit type, FRAGMA_ERROR_NOT_READY and device errors. On the
 * thread where the host's context is current. */
fragma_status fragma_array_get_texture(fragma_array *array, uint32_t *texture);

FRAGMA_END_DECLARATIONS

#endif
