/* Matrices between RGB and YCbCr, both as textures hold them: from 0 to 1. */
#ifndef MPV_COLOUR_H
#define MPV_COLOUR_H

#include "dialects/mpv/graph.h"

struct mpv_encoding {
    double red, blue; /* Their shares of luma. */
    double black, luma_range;
    double neutral, chroma_range; /* A range of 0 stands for grey, which has no chroma. */
};

/* `bits` is the depth of the samples, or 0 for YCbCr that is split from RGB. */
struct mpv_encoding mpv_encoding_of(fragma_mpv_matrix matrix, bool full_range, int bits);

/* Gives Y, Cb and Cr from the channel `first` on. */
struct mpv_matrix mpv_matrix_from_rgb(struct mpv_encoding encoding, int first);
struct mpv_matrix mpv_matrix_to_rgb(struct mpv_encoding encoding);
struct mpv_matrix mpv_matrix_gain(double gain);

#endif
