/* The GLSL for one piece of a stencil: the function add_piece() of shaders/filter/stencil.glsl. */
#ifndef OPS_FILTER_PIECE_H
#define OPS_FILTER_PIECE_H

#include "base/text.h"
#include "ops/filter/taps.h"

struct piece {
    const struct tap *taps; /* Up to MOST_SPELLED_TAPS, whose weights do not matter here. */
    int tap_count;
    int channels;
    int unit;        /* The elements that one fetch gives: 4, 8 or 16. */
    int lanes, rows; /* The block of results. `lanes` is a multiple of `unit`. */
    int rank; /* What a sorting network selects, or -1 where taps are folded in one by one. */
};

/* Returns how many fetches the code makes. */
int piece_write(const struct piece *piece, struct text *code);

#endif
