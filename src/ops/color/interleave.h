/* Frames whose lines or samples alternate: fields, and pixels that are packed in pairs. */
#ifndef OPS_COLOR_INTERLEAVE_H
#define OPS_COLOR_INTERLEAVE_H

#include "ops/color/frame.h"

/* Work from one frame to another. `across` and `down` are the part of `from` that `to` shows. */
struct frame_work {
    void (*add_passes)(struct op *op, const struct frame_work *work, const struct frame *from,
                       const struct frame *to);
    void *data;
    struct interval across, down;
    bool mixes_rows; /* Even where the height stays. */
};

/* Whether the work shows all of `from` at its own size. */
bool work_keeps_size(const struct frame_work *work, const struct frame *from,
                     const struct frame *to);

/* Adds the work's passes, which get only progressive frames that are not packed in pairs: once, or
 * once for each field. */
void frame_apply(struct op *op, const struct frame_work *work, const struct frame *from,
                 const struct frame *to);

#endif
