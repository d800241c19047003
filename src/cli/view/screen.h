/* Drawing the viewer's window. A kernel renders each frame, and GL only copies it to the screen. */
#ifndef CLI_VIEW_SCREEN_H
#define CLI_VIEW_SCREEN_H

#include "cli/glfw.h"
#include "cli/session.h"
#include "cli/view/camera.h"

#include <fragma/video.h>

struct scene {
    fragma_array *array;
    struct point origin; /* The array position at the window's top left corner. */
    double zoom;         /* Pixels per element. */
    double low, high;    /* The values, in the array's own units, that show as black and white. */
    bool linear;         /* The values are linear light. */
    /* Where the array is in this stream's Y, Cb and Cr; otherwise NULL. */
    const fragma_video_desc *ycbcr;
    const char *status; /* Fields with " | " between them. */
    bool failing;       /* The status is an error. */
};

struct screen;

/* The session frees it. The window's context must be the one that `context` adopted. */
fragma_status screen_create(struct session *session, fragma_context *context, GLFWwindow *window,
                            struct screen **screen);

/* The pixels that the status bar takes at the foot of the window. */
int screen_bar_height(const struct screen *screen);

fragma_status screen_draw(struct screen *screen, const struct scene *scene);

#endif
