/* Changing a frame's layout and colour, at the same size. */
#ifndef OPS_COLOR_RECODE_H
#define OPS_COLOR_RECODE_H

#include "ops/color/frame.h"

struct recoding {
    bool repeats;   /* Chroma is repeated and averaged, not filtered at its siting. */
    bool keeps_nan; /* As in struct mix. */
};

/* Refuses primaries and transfer functions that frame_recode() cannot convert. */
fragma_status frame_check_colors(const struct frame *from, const struct frame *to);

/* Whether the two differ in their transfer function or in the form of their alpha. */
bool frame_changes_light(const struct frame *from, const struct frame *to);

/* For progressive frames that are not packed in pairs. */
void frame_recode(struct op *op, const struct frame *from, const struct frame *to,
                  struct recoding how);

/* A frame described as `form`, in scratch stores of this type unless it already has that form. */
struct frame frame_in_form(struct op *op, const struct frame *from, struct frame form,
                           fragma_type type);

#endif
