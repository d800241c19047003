/* Parameters whose names ask for a fact of the frame, such as PTS. */
#ifndef MPV_AUTOMATIC_H
#define MPV_AUTOMATIC_H

#include "dialects/mpv/file.h"

#include <fragma/mpv.h>

/* Gives each its value for this frame, unless the caller has set it. */
void mpv_fill_params(struct mpv_file *file, const fragma_mpv_frame_desc *frame);

/* The parameter that changes with every frame and so is a uniform in the passes, or NULL. */
const struct mpv_param *mpv_find_clock(const struct mpv_file *file);

#endif
