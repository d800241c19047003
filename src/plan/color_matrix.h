/* Matrices between RGB, YCbCr and grey, as shaders read and write them. */
#ifndef PLAN_COLOR_MATRIX_H
#define PLAN_COLOR_MATRIX_H

#include <fragma/color.h>

#include <stdbool.h>

enum color_model { MODEL_RGB, MODEL_YCBCR, MODEL_GREY };

/* How colour is held in three channels. */
struct color_encoding {
    enum color_model model;
    fragma_matrix matrix;        /* Never unknown. */
    double black, span;          /* Of luma, or of R, G and B. */
    double neutral, chroma_span; /* Of Cb and Cr. */
    double opaque;               /* The largest sample, which is also full alpha. */
};

/* Each row weighs three channels and adds a constant. */
struct color_matrix {
    float rows[3][4];
};

/* What a pass does to three channels. The order is that of shaders/color/mix.glsl. */
enum color_effect {
    EFFECT_NONE,
    EFFECT_MATRIX,
    EFFECT_CLAMPED_MATRIX, /* Clamps to 0-1 first. */
    EFFECT_TO_LINEAR,
    EFFECT_FROM_LINEAR,
    EFFECT_TO_SIGMOID,
    EFFECT_FROM_SIGMOID
};

/* Values from 0 to 1, with neutral chroma at 0.5. */
struct color_encoding color_encoding_plain(enum color_model model, fragma_matrix matrix);

/* Samples of this many bits, whose largest a shader reads as `opaque`. */
struct color_encoding color_encoding_of(enum color_model model, fragma_matrix matrix, bool limited,
                                        int bits, double opaque);

/* Whether a conversion computes a channel from others. Grey is the luma of any matrix. */
bool color_mixes_channels(const struct color_encoding *from, const struct color_encoding *to);

struct color_matrix color_matrix_between(const struct color_encoding *from,
                                         const struct color_encoding *to);
struct color_matrix color_matrix_gain(double gain);

/* Whether a row only hands on the channel of its own number. */
bool color_row_is_identity(const struct color_matrix *matrix, int row);

#endif
