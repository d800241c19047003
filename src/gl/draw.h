/* Binding a pass, and drawing parts of it. Errors that these calls leave pending are for the
 * caller's device_take_error(). */
#ifndef GL_DRAW_H
#define GL_DRAW_H

#include "gl/program.h"
#include "gl/texture.h"

struct draw_bindings {
    struct {
        const struct texture *texture; /* NULL for an input that is not read. */
        bool linear, mipmaps;
        fragma_border border;
    } inputs[MAX_INPUTS];
    /* By location. The textures are all of one size. */
    struct {
        struct texture *texture;
        int layer;
    } outputs[MAX_OUTPUTS];
};

/* The program and the inputs, which is all that the pass styles share. */
void draw_bind_inputs(struct device *device, const struct program *program,
                      const struct draw_bindings *bindings);

/* Readies GL for a draw into a framebuffer of this many outputs. */
void draw_prepare(struct device *device, int outputs);

void draw_bind(struct device *device, const struct program *program,
               const struct draw_bindings *bindings);

/* Says that what the outputs hold is of no use, which spares a tile-based GPU from loading it. */
void draw_invalidate(struct device *device, const struct draw_bindings *bindings);

/* Each touches only `texels`, which may be empty. */
void draw_cover(struct device *device, const struct draw_bindings *bindings, struct rect texels);
void draw_points(struct device *device, struct rect texels, int count);

/* Submits what has been drawn. */
void draw_flush(struct device *device);

#endif
