/* How each element type is stored in a texture, and how it crosses to and from the host. */
#ifndef GL_FORMAT_H
#define GL_FORMAT_H

#include "gl/device.h"

/* A texel in host memory. */
struct packing {
    GLenum format, gl_type;
    fragma_type type;
    int channels;
};

struct format {
    GLenum internal;
    struct packing upload, download;
};

/* Three channels are stored as four, since GL need not render to three. No 64-bit types. */
struct format format_choose(const struct abilities *can, fragma_type type, int channels);

size_t packing_bytes(struct packing packing);

/* Whether elements are packed just so already. */
bool packing_matches(struct packing packing, fragma_type type, int channels);

/* Rewrite `count` elements as a packing has them, and back. No value changes. */
void packing_widen(struct packing packing, fragma_type type, int channels, size_t count,
                   const void *elements, void *texels);
void packing_narrow(struct packing packing, fragma_type type, int channels, size_t count,
                    const void *texels, void *elements);

#endif
