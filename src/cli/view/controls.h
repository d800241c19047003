/* The viewer's keys and mouse. */
#ifndef CLI_VIEW_CONTROLS_H
#define CLI_VIEW_CONTROLS_H

#include "cli/glfw.h"
#include "cli/view/camera.h"

/* The right button, which Shadertoy shaders get as iMouse. Positions are in elements. */
struct pointer {
    struct point pressed_at, dragged_to;
    bool used, down;
    bool fresh; /* No step has seen the press yet. */
};

/* What the user has asked for. Events set it, and the viewer clears what it has done. */
struct controls {
    struct camera camera;
    struct point cursor; /* In pixels. */
    bool has_cursor;
    struct pointer pointer;
    bool paused;
    int single_steps;
    bool restart, toggle_range, redraw;
};

/* `controls` must last for as long as events are processed. */
void controls_attach(struct controls *controls, GLFWwindow *window);

#endif
