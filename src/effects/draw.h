/* A draw of a mesh as three passes: the vertex shader, the triangles' bounds, and the fragment
 * shader, which rasterises. shaders/mesh/ has the GLSL. */
#ifndef EFFECTS_DRAW_H
#define EFFECTS_DRAW_H

#include "effects/effect.h"

enum { DRAW_VERTICES, DRAW_BOXES, DRAW_FRAGMENTS, DRAW_PASSES };

struct draw {
    fragma_effect_variable_desc mesh;
    fragma_effect_pass_desc passes[DRAW_PASSES];
    const fragma_effect_pass_desc *list[DRAW_PASSES + 1];
};

/* Checks a description with a mesh, and gives it its passes, which lie in `draw`. */
fragma_status draw_describe(struct draw *draw, fragma_effect_shader_desc *desc,
                            struct effect_shader *shader);

/* Once the vertex shader has been compiled: sizes its pass, and tells the fragment shader of it. */
fragma_status draw_link(fragma_effect *effect, struct effect_pass *vertices,
                        fragma_effect_pass_desc *fragments);

/* The value of a uniform that its name says is a matrix of the camera, or the camera's position.
 * False for any other. */
bool draw_camera_value(const fragma_effect *effect, const struct effect_variable *uniform,
                       double aspect, double values[16]);

#endif
