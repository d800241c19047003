/* The GLSL of a user's pass. No GL is called here. */
#ifndef MPV_GENERATE_H
#define MPV_GENERATE_H

#include "base/text.h"
#include "dialects/mpv/graph.h"

/* Formats for the names of an input's sampler and of the uniform with its size, from its number. A
 * table that is sampled as it is keeps its own name. */
#define MPV_SAMPLER "fg_mpv_raw_%d"
#define MPV_SIZE "fg_mpv_size_%d"

enum { MPV_GROUP_SIDE = 8 }; /* Of a pass that is computed without asking to be. */

/* The text holds no sizes of the image, so one program serves them all. The caller checks
 * `text->failed`. */
fragma_status mpv_generate(const struct mpv_step *step, int max_texture, struct text *text);

/* Whether a table is read by functions that work out positions and weights themselves. */
bool mpv_is_folded(const struct mpv_table *table, int max_texture);

/* Whether the pixel centres of an input are those of the pass's result. */
bool mpv_is_aligned(const struct mpv_step *step, int input);

/* Adds the pass's body, line for line, with its reads in forms that can be paged and are quick.
 * Fails where a folded table is used in a way that needs a real sampler. */
fragma_status mpv_rewrite_body(const struct mpv_step *step, int max_texture, struct text *text);

/* Whether a body uses a function and does not define it. */
bool mpv_body_needs(const char *body, const char *function);

#endif
