/* The GLSL that stands in for a dialect's host. No GL is called here. */
#ifndef EFFECTS_DIALECTS_H
#define EFFECTS_DIALECTS_H

#include "base/text.h"

/* A shader's code as it is compiled. Starts as {0}, and the owner frees each `data`. `source` keeps
 * the lines of the original. */
struct adapted_code {
    struct text preamble, source;
    struct text defaulted; /* The uniforms that comments gave a value, as a list of scan.h. */
};

/* Whether the code is a gl-transition: it defines transition(), and leaves the rest to the host. */
bool transition_is(const char *source);

/* Turns the defaults in its comments into initializers. Errors read "path:line: cause". */
fragma_status transition_adapt(struct adapted_code *code, const char *path, const char *source);

/* Joins an ISF vertex shader to its fragment shader, after what the preamble has so far. Each
 * fragment evaluates it at the quad's corners, and interpolates its varyings. */
void isf_join_vertex(struct adapted_code *code, const char *source, const char *vertex_path,
                     const char *vertex_source);

#endif
