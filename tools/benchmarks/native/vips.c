#include "picture.h"

#include <vips/vips.h>

int peer_start(int device)
{
    (void)device;
    if (VIPS_INIT("bench"))
        return 0;
    /* Its cache would answer a repeated call without doing the work. */
    vips_cache_set_max(0);
    return 1;
}

static VipsImage *wrap(const struct picture *picture)
{
    return vips_image_new_from_memory(
        picture->data, picture_bytes(picture), picture->width, picture->height, picture->channels,
        picture->sample_bytes == 1 ? VIPS_FORMAT_UCHAR : VIPS_FORMAT_FLOAT);
}

int peer_resize(const struct picture *source, const struct picture *target)
{
    VipsImage *from = wrap(source), *to = wrap(target), *resized = NULL;
    const int done = !vips_resize(from, &resized, (double)target->width / source->width, "vscale",
                                  (double)target->height / source->height, "kernel",
                                  VIPS_KERNEL_LANCZOS3, NULL) &&
                     !vips_image_write(resized, to);
    VIPS_UNREF(resized);
    VIPS_UNREF(from);
    VIPS_UNREF(to);
    return done;
}
