/* The pass that moves and converts channels: for frames, and between the stages of mpv shaders. */
#ifndef OPS_COLOR_MIX_H
#define OPS_COLOR_MIX_H

#include "base/pixel_format.h"
#include "engine/op.h"
#include "plan/color_matrix.h"

/* One channel of a store. Without a store, the lanes are 0, 0, 0 and 1. */
struct mix_lane {
    struct store *store;
    int channel;
    bool resampled; /* It lies on the other grid. */
};

/* The order is that of shaders/color/mix.glsl. */
enum resampling {
    RESAMPLING_NONE,
    /* From chroma's grid to luma's. */
    RESAMPLING_INTERPOLATE,
    RESAMPLING_REPEAT,
    /* From luma's grid to chroma's. */
    RESAMPLING_DECIMATE, /* With a triangle that reaches the neighbouring chroma samples. */
    RESAMPLING_AVERAGE
};

struct mix_output {
    struct store *store;
    char lanes[5]; /* For each channel one of "xyzw", or '1'. Default: the first ones. */
};

/* The steps come in this order, and zero skips one. */
struct mix {
    struct mix_lane lanes[4];
    enum resampling resampling;
    struct sample_grid across, down; /* Chroma's. */
    enum color_effect effect;
    struct color_matrix matrix;
    float alpha_gain;
    float largest;  /* Clamps between 0 and this. */
    float levels;   /* Rounds to multiples of its inverse. */
    bool keeps_nan; /* Undoes all that where a colour is NaN or infinite. */
    struct mix_output outputs[FRAGMA_MAX_PLANES];
};

void op_mix(struct op *op, const struct mix *mix);

#endif
