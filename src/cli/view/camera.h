/* Which part of an array the viewer shows. Pixels count from the window's top left corner. */
#ifndef CLI_VIEW_CAMERA_H
#define CLI_VIEW_CAMERA_H

#include "cli/values.h"

struct point {
    double x, y;
};

struct camera {
    struct extent picture, area; /* The array's elements, and the pixels that show them. */
    struct point origin;         /* The array position at pixel 0, 0. */
    double zoom;                 /* Pixels per element. */
    bool moved;                  /* Until the user moves it, it fits the picture to the area. */
};

/* Call it before each use: the window and the array may both have changed size. */
void camera_update(struct camera *camera, struct extent picture, struct extent area);

/* Keeps what lies under `pixel` in place. */
void camera_zoom(struct camera *camera, double zoom, struct point pixel);

void camera_pan(struct camera *camera, struct point pixels);

/* The array position at a pixel, which may lie outside the array. */
struct point camera_position(const struct camera *camera, struct point pixel);

/* The element under a pixel. False where there is none. */
bool camera_element(const struct camera *camera, struct point pixel, int32_t *x, int32_t *y);

/* Whole from 2 up, so that all elements look equally large. */
double fitting_zoom(struct extent picture, struct extent area);

#endif
