/* A frame as stores, with nothing left unknown. A picture in one store is a frame of one plane. */
#ifndef OPS_COLOR_FRAME_H
#define OPS_COLOR_FRAME_H

#include "ops/color/mix.h"

struct frame {
    /* Its type and bits say how samples were coded: a scratch may hold them as floats. */
    struct pixel_format format;
    struct store *planes[FRAGMA_MAX_PLANES];
    int width, height;
    struct color_encoding encoding;
    struct sample_grid across, down; /* Chroma's. */
    fragma_alpha alpha;              /* NONE unless the format has it. */
    fragma_transfer_function transfer;
    fragma_primaries primaries;
    bool interlaced;
};

/* Checks a caller's description, apart from its arrays. `desc` receives a copy. What it leaves
 * unknown is as in `source`, which may be NULL, if that has the same colour model. */
fragma_status frame_describe(const fragma_planes_desc *given, const struct frame *source,
                             fragma_planes_desc *desc, struct frame *frame);

/* Give a frame the stores of the caller's arrays, whose shapes they check. */
void frame_read(struct op *op, const fragma_planes_desc *desc, struct frame *frame);
void frame_write(struct op *op, const fragma_planes_desc *desc, struct frame *frame);

/* Gives a frame scratch stores, of this type, for its format and size. */
void frame_allocate(struct op *op, struct frame *frame, fragma_type type);

/* The same picture in one plane, without its store: as values from 0 to 1 of this model, and then
 * alpha if the frame has it. */
struct frame frame_as_picture(const struct frame *frame, enum color_model model);

/* The same with a plane for each channel and the samples in the low bits, without its stores. */
struct frame frame_as_planar(const struct frame *frame);

/* Makes chroma's grid that of another frame, or of luma for NULL. */
void frame_set_grids(struct frame *frame, const struct frame *like);

bool frame_is_subsampled(const struct frame *frame);
bool frame_grids_match(const struct frame *a, const struct frame *b);

/* Whether the planes of one hold the same channels as those of the other, coded alike. */
bool frame_planes_match(const struct frame *a, const struct frame *b);

/* Where the frame has this letter. The store is NULL if it has none. */
struct mix_lane frame_lane(const struct frame *frame, char letter);

#endif
