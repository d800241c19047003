/* The GL state that would change a pass, or that a pass changes. */
#ifndef GL_STATE_H
#define GL_STATE_H

#include "gl/device.h"

enum { MAX_SWITCHES = 32, MAX_SETTINGS = 32, MAX_SAVED_BUFFERS = 32 };

struct saved_state {
    bool switches[MAX_SWITCHES];
    GLint stores[MAX_SETTINGS];
    GLfloat transfers[MAX_SETTINGS];
    GLint buffers[MAX_SETTINGS];
    uint32_t clip_distances;
    bool blend[MAX_SAVED_BUFFERS];
    GLboolean color_masks[MAX_SAVED_BUFFERS][4];
    GLint program, vertex_array, draw_framebuffer, read_framebuffer, active_unit;
    struct {
        GLint plane, layers, buffer, sampler;
    } units[MAX_INPUTS];
    GLfloat viewport[4];
    GLint scissor[4];
    bool scissor_test;
    GLint polygon_modes[2], clip_origin, clip_depth, clamp_read, clamp_fragment;
};

void state_save(const struct device *device, struct saved_state *state);

/* Sets what the rest of this folder relies on, whatever was set before. */
void state_neutralize(const struct device *device);

void state_restore(const struct device *device, const struct saved_state *state);

/* These leave alone the other viewports of a viewport array. */
void state_set_viewport(const struct device *device, int width, int height);
void state_set_scissor(const struct device *device, int x, int y, int width, int height);

#endif
