/* The object behind fragma_mpv. */
#ifndef MPV_SHADERS_H
#define MPV_SHADERS_H

#include "dialects/mpv/plan.h"
#include "glsl/snapshot.h"

struct fragma_mpv {
    struct file_snapshot snapshot; /* Of the files, and of what their passes include. */
    struct mpv_file *files;
    int file_count;
    enum mpv_outcome *logged; /* What the log was last told of each pass. */
    int pass_count;
};

#endif
