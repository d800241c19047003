/* The sets of passes that a resize chooses between. */
#ifndef OPS_RESIZE_PATHS_H
#define OPS_RESIZE_PATHS_H

#include "engine/op.h"
#include "plan/resize_table.h"

struct resize {
    struct store *source, *target;
    struct axis across, down;
    fragma_alpha alpha; /* NONE where it makes no difference. */
    bool linear;
    float max_value; /* In levels, for a U8 or U16 target. */
};

/* One pass that copies pixels, where both axes take the nearest. */
void resize_nearest(struct op *op, const struct resize *resize);

/* A fragment per pixel and a pass per stage. Serves every type, ratio and device. */
void resize_pixels(struct op *op, const struct resize *resize);

/* One stage down and a whole axis across, from a resize's source into its target or a scratch. */
struct sweep {
    struct stage down;
    struct axis across;
    struct store *to; /* Where this is NULL, it receives a scratch of f32. */
};

/* Up to 128 bytes per fragment, for software devices. Returns false, having added nothing, where it
 * does not apply. */
bool resize_words(struct op *op, const struct resize *resize, struct sweep *sweep);

/* A shader after the macros that shaders/resize_light.glsl and shaders/convert_types.glsl need, and
 * more of its own. A pass takes samples into the space in which they are filtered if it reads the
 * resize's source, and back if it writes the target. */
struct shader *resize_shader(struct op *op, const struct resize *resize, const char *file,
                             const struct store *from, const struct store *to, const char *more);

/* A table as the input "weights", for fragments that take its rows along `follows`. */
struct pass_input resize_weights(struct op *op, const struct weight_table *table,
                                 enum follows follows);

#endif
