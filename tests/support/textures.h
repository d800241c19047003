/* A host whose textures a test fills and reads with plain GL, around calls made in hostile state.
 */
#ifndef SUPPORT_TEXTURES_H
#define SUPPORT_TEXTURES_H

#include "support/host.h"

/* GLES 3.0 is the fourth: GLES with a version that leaves it no way to ask about a texture. */
enum { HOST_KINDS = 4, HOST_GLES_3_0 = 3 };

/* Opens a host of that kind, and adopts its context. */
fragma_context *host_adopt(struct host *host, int kind, const fragma_context_desc *desc);

/* Undoes as much of host_spoil_state() as plain uploads and reads need. */
void host_tidy_state(const struct host *host);

/* Reads RGBA texels of a 2-D texture, a face or a layer, as `type`. */
void host_read_image(const struct host *host, const fragma_texture_desc *image, bool integers,
                     GLenum type, void *texels);

#endif
