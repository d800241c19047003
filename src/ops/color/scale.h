/* Resizing whole frames. */
#ifndef OPS_COLOR_SCALE_H
#define OPS_COLOR_SCALE_H

#include "ops/color/interleave.h"

/* The arguments of fragma_planes_resize(), as the start of an operation: it begins `op`, reads the
 * frames and sets the work's part of `from`. Needs no op_end() if it fails. */
struct frame_resize {
    struct op op;
    fragma_resize_desc desc;
    struct frame from, to;
    struct frame_work work;
};

fragma_status frame_resize_begin(struct frame_resize *resize, const fragma_planes_desc *planes,
                                 const fragma_resize_desc *desc, const fragma_planes_desc *into);

/* Where a frame that is coded as `from` goes when it is scaled: `to` itself, or else a scratch
 * at that size, which frame_finish() then recodes. */
struct frame frame_scaled(struct op *op, const struct frame *from, const struct frame *to);
void frame_finish(struct op *op, const struct frame *scaled, const struct frame *to);

/* RGB or grey in one store of values from 0 to 1, with any alpha last. */
struct frame frame_joined(struct op *op, const struct frame *frame);

#endif
