/* Where the steps of <fragma/photo.h> put a picture. */
#ifndef PLAN_PHOTO_LAYOUT_H
#define PLAN_PHOTO_LAYOUT_H

#include "base/shape.h"

#include <fragma/photo.h>

/* The share of the spare room that lies to the left of a picture, and above it. */
struct shares {
    double x, y;
};
struct shares gravity_shares(fragma_gravity gravity);

/* The crop of a picture of this size, which is all of it by default. */
struct rect photo_crop(int width, int height, const fragma_photo_desc *desc);

#endif
