/* The work on one image, as a list of steps that each make a texture from earlier ones. Steps are
 * added freely, and only those that lead to a result are run. No GL is called here. */
#ifndef MPV_GRAPH_H
#define MPV_GRAPH_H

#include "dialects/mpv/file.h"
#include "plan/color_matrix.h"

#include <fragma/mpv.h>

/* A rectangle, in a texture's pixels. */
struct mpv_area {
    double x, y, width, height;
};

/* A texture's size, and where the whole picture lies in it: OFFSET and chroma siting move that. */
struct mpv_grid {
    int width, height;
    struct mpv_area picture;
};

enum mpv_step_kind {
    MPV_STEP_SOURCE,
    MPV_STEP_MIX,   /* Picks channels from textures of one size, and applies an effect. */
    MPV_STEP_SCALE, /* Our resize. */
    MPV_STEP_BLEED, /* Spreads the colour of input 0 under the places where input 1 is zero. */
    MPV_STEP_HOOK   /* A user's pass. */
};

enum { MPV_MAX_NAMES = 3 };

/* What a BIND found: `table`, or else the step's input of the same index. */
struct mpv_binding {
    /* What the body may call it: its own name first, then HOOKED and an alias, or NULL. */
    const char *names[MPV_MAX_NAMES];
    const struct mpv_table *table;
    bool shifted; /* OFFSET ALIGN moves its position. */
};

struct mpv_hook {
    const struct mpv_file *file;
    const struct mpv_pass *pass;
    struct mpv_binding bindings[MPV_MAX_BINDS];
    struct mpv_area view; /* tex_offset and input_size. */
    int pass_index;       /* Over all files. */
};

struct mpv_step {
    enum mpv_step_kind kind;
    struct mpv_grid grid;
    int channels;
    struct mpv_step *inputs[MPV_MAX_BINDS];
    int input_count;
    int uses; /* By steps that run, and as a result. With none, the step does not run. */
    union {
        struct {
            int plane;
            struct mpv_step *as_floats;
        } source;
        struct {
            int channels[4]; /* Of the input of the same index. */
            enum color_effect effect;
            struct color_matrix matrix;
        } mix;
        struct {
            struct mpv_area area;
            fragma_alpha alpha;
        } scale;
        struct mpv_hook hook;
    };
};

/* `steps` must have room for all that is added, so that nothing moves or fails. */
struct mpv_graph {
    struct mpv_step *steps;
    int count;
};

/* Whether a step is a pass that runs as a compute shader: it says so, or binds a buffer or a
 * STORAGE texture. */
bool mpv_is_computed(const struct mpv_step *step);

struct mpv_grid mpv_whole_grid(int width, int height);
bool mpv_same_grid(struct mpv_grid a, struct mpv_grid b);

struct mpv_step *mpv_add_step(struct mpv_graph *graph, enum mpv_step_kind kind,
                              struct mpv_grid grid, int channels);

/* The functions below return an existing step where a new one would only copy it. */

/* `count` channels of a texture, from `first`. */
struct mpv_step *mpv_pick(struct mpv_graph *graph, struct mpv_step *step, int first, int count);

/* The first `count` channels of one texture, and then `more` of another. */
struct mpv_step *mpv_join(struct mpv_graph *graph, struct mpv_step *step, int count,
                          struct mpv_step *other, int more);

/* An effect on the first three channels, of which `channels` are kept. `matrix` may be NULL. */
struct mpv_step *mpv_apply(struct mpv_graph *graph, struct mpv_step *step, enum color_effect effect,
                           const struct color_matrix *matrix, int channels);

/* Resizes so that `part` of the picture, in fractions of it, becomes the picture of `grid`. */
struct mpv_step *mpv_scale(struct mpv_graph *graph, struct mpv_step *step, struct mpv_area part,
                           struct mpv_grid grid, fragma_alpha alpha);

/* A texture that a user's pass may sample: drivers interpolate 8-bit ones in 8 bits. */
struct mpv_step *mpv_as_floats(struct mpv_graph *graph, struct mpv_step *step);

/* Given the uses of the results, counts those of every other step. */
void mpv_count_uses(struct mpv_graph *graph);

#endif
