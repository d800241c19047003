/* Decides what a list of shaders does to one image. No GL is called here. */
#ifndef MPV_PLAN_H
#define MPV_PLAN_H

#include "dialects/mpv/graph.h"

enum mpv_plane { MPV_PLANE_Y, MPV_PLANE_CB, MPV_PLANE_CR, MPV_PLANE_ALPHA, MPV_PLANE_COUNT };

struct mpv_request {
    const struct mpv_file *files;
    int file_count;
    struct file_snapshot *snapshot;
    bool planar;                   /* Otherwise the first plane is the whole image. */
    int channels[MPV_PLANE_COUNT]; /* 0 for a plane that is absent. */
    bool transparent;              /* An image's last channel is straight alpha. */
    int width, height, target_width, target_height;
    struct mpv_area part; /* Of the source, in fractions. */
    bool linear;
    fragma_mpv_frame_desc frame;
    const fragma_mpv_frame_desc *target_frame; /* Where its chroma lies elsewhere; or NULL. */
    int bits;                                  /* Of integer planes, or 8. */
    bool padded;                               /* They leave the high bits of 16 unused. */
};

enum mpv_outcome {
    MPV_NO_STAGE,
    MPV_WHEN_FALSE,
    MPV_NO_TEXTURE,
    MPV_UNREAD,
    MPV_RAN,
};

/* What became of a pass. */
struct mpv_fate {
    enum mpv_outcome outcome;
    const char *texture; /* The one that is missing or unread, or the stage where WHEN is false. */
    int width, height;   /* Of the hooked texture. */
};

struct mpv_named {
    const char *name;
    struct mpv_step *step;
};

struct mpv_plan {
    const struct mpv_request *request;
    struct mpv_graph graph;
    struct mpv_step *results[MPV_PLANE_COUNT];
    struct mpv_fate *fates; /* For the passes of all files, in order. */

    /* While planning. The first failure sticks, and no pass is added after it. */
    fragma_status status;
    struct mpv_named *names;
    int name_count;
    struct mpv_area view; /* tex_offset, and the size of NATIVE_CROPPED. */
    bool stages_changed;  /* A pass has replaced a stage's texture. */
    bool wants_bleed;     /* Passes move colour away from its alpha, and so bring hidden colour to
                             light. */
};

/* The plan points to the request and its files. It must be freed even after a failure. */
fragma_status mpv_plan_create(struct mpv_plan *plan, const struct mpv_request *request);
void mpv_plan_free(struct mpv_plan *plan);

/* The grid of chroma that goes with luma of this size. */
struct mpv_grid mpv_chroma_grid(const fragma_mpv_frame_desc *frame, int width, int height);

/* Gives a texture a name that passes can bind. */
void mpv_name_texture(struct mpv_plan *plan, const char *name, struct mpv_step *step);

/* Moves the view to where the wanted part of the picture starts in a grid. */
void mpv_follow_offset(struct mpv_plan *plan, struct mpv_grid grid);

/* Adds the passes that hook a stage, and returns its texture as they leave it. NULL stays NULL. */
struct mpv_step *mpv_run_stage(struct mpv_plan *plan, enum mpv_stage stage, struct mpv_step *step);

#endif
