#include "cli/view/camera.h"

#include <math.h>

#define LARGEST_ZOOM 128.0

double fitting_zoom(struct extent picture, struct extent area)
{
    const double zoom =
        fmin(fmax(area.width, 1) / picture.width, fmax(area.height, 1) / picture.height);
    return zoom >= 2 ? floor(zoom) : zoom;
}

/* Keeps some of the picture in sight. */
static double clamp_origin(double origin, int32_t extent, int32_t pixels, double zoom)
{
    return fmin(fmax(origin, -0.9 * pixels / zoom), extent - 0.1 * pixels / zoom);
}

void camera_update(struct camera *camera, struct extent picture, struct extent area)
{
    camera->picture = picture;
    camera->area = area;
    struct point *origin = &camera->origin;
    if (camera->moved) {
        origin->x = clamp_origin(origin->x, picture.width, area.width, camera->zoom);
        origin->y = clamp_origin(origin->y, picture.height, area.height, camera->zoom);
        return;
    }
    const double zoom = camera->zoom = fitting_zoom(picture, area);
    origin->x = -floor(fmax(area.width - picture.width * zoom, 0) / 2) / zoom;
    origin->y = -floor(fmax(area.height - picture.height * zoom, 0) / 2) / zoom;
}

void camera_zoom(struct camera *camera, double zoom, struct point pixel)
{
    const double fit = fitting_zoom(camera->picture, camera->area);
    zoom = fmin(fmax(zoom, fmin(fit / 4, 1)), fmax(fit, LARGEST_ZOOM));
    camera->origin.x += pixel.x / camera->zoom - pixel.x / zoom;
    camera->origin.y += pixel.y / camera->zoom - pixel.y / zoom;
    camera->zoom = zoom;
    camera->moved = true;
}

void camera_pan(struct camera *camera, struct point pixels)
{
    camera->origin.x -= pixels.x / camera->zoom;
    camera->origin.y -= pixels.y / camera->zoom;
    camera->moved = true;
}

struct point camera_position(const struct camera *camera, struct point pixel)
{
    return (struct point){camera->origin.x + pixel.x / camera->zoom,
                          camera->origin.y + pixel.y / camera->zoom};
}

/* The first of the elements that view.frag.glsl shows in this pixel. */
static double element_at(double origin, double pixel, double zoom)
{
    return floor(origin + floor(pixel) / zoom + 0.5 * fmin(1 / zoom, 1));
}

bool camera_element(const struct camera *camera, struct point pixel, int32_t *x, int32_t *y)
{
    const double column = element_at(camera->origin.x, pixel.x, camera->zoom);
    const double row = element_at(camera->origin.y, pixel.y, camera->zoom);
    if (pixel.y >= camera->area.height || column < 0 || column >= camera->picture.width ||
        row < 0 || row >= camera->picture.height)
        return false;
    *x = (int32_t)column;
    *y = (int32_t)row;
    return true;
}
