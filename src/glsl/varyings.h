/* What a shader expects from its vertex shader. There is none, so a texture coordinate is computed
 * from the position, and a vertex colour is white. */
#ifndef GLSL_VARYINGS_H
#define GLSL_VARYINGS_H

#include "glsl/reading.h"

enum { MAX_VARYINGS = 32 };

struct varyings {
    struct varying {
        struct token name;
        const char *type, *variable;
    } items[MAX_VARYINGS];
    int count;
};

void varyings_add(struct reading *reading, struct varyings *varyings, struct token name,
                  const char *type, const char *variable);

/* Gives each varying its value, or fails where that would be a guess. */
void varyings_fill(struct reading *reading, const struct varyings *varyings);

#endif
