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

/* One pass for devices that store in place. It filters down as the resize asks, and across by
 * `across`, into `target`, or into a new scratch of f32 where that is NULL. Returns what it writes,
 * or NULL, having added nothing, where it does not apply. */
struct store *resize_strips(struct op *op, const struct resize *resize, const struct axis *across,
                            struct store *target);

/* A shader after the macros that shaders/resize/light.glsl and shaders/convert_types.glsl need, and
 * more of its own. A pass takes samples into the space in which they are filtered if it reads the
 * resize's source, and back if it writes the target. */
struct shader *resize_shader(struct op *op, const struct resize *resize, const char *file,
                             const struct store *from, const struct store *to, const char *more);

/* A table that follows from the bytes of `plan` alone. */
struct table_desc {
    struct shape shape;
    const void *plan;
    size_t plan_size;
    void (*fill)(const void *plan, void *rows);
    row_filler *fill_row;
};

/* A table as an input, for fragments that each take one of its rows along `follows`. A large one is
 * computed a page at a time. */
struct pass_input resize_table(struct op *op, const char *name, const struct table_desc *table,
                               enum follows follows);

#endif
