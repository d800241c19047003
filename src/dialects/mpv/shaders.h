/* The object behind fragma_mpv. */
#ifndef MPV_SHADERS_H
#define MPV_SHADERS_H

#include "dialects/mpv/plan.h"

struct fragma_mpv {
    struct mpv_file *files;
    int file_count;
    enum mpv_outcome *logged; /* What the log was last told of each pass. */
    int pass_count;
};

#endif
