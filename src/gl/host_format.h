/* The internal formats that a host's textures may have, and the arrays that they stand for. */
#ifndef GL_HOST_FORMAT_H
#define GL_HOST_FORMAT_H

#include "gl/device.h"

enum format_trait {
    FORMAT_EXACT = 1, /* It is read back as a texture of fragma's own of that type is. */
    FORMAT_SRGB = 2,
    FORMAT_DEPTH = 4,
    FORMAT_COMPRESSED = 8
};

struct host_format {
    GLenum internal;
    fragma_type type; /* 0 for a format that is known only so that a refusal can name it. */
    const char *name;
    int channels;
    unsigned traits;
};

/* NULL for an unknown one. */
const struct host_format *host_format_find(GLenum internal);

/* Its name, or else its number. */
struct format_name {
    char text[56];
};
struct format_name host_format_name(GLenum internal);

#endif
