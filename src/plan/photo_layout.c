#include "plan/photo_layout.h"

#include "base/numbers.h"
#include "base/sized.h"
#include "base/status.h"

#include <math.h>

struct shares gravity_shares(fragma_gravity gravity)
{
    static const struct shares shares[] = {{0.5, 0.5}, {0.5, 0}, {1, 0},   {1, 0.5}, {1, 1},
                                           {0.5, 1},   {0, 1},   {0, 0.5}, {0, 0}};
    return shares[gravity];
}

struct rect photo_crop(int width, int height, const fragma_photo_desc *desc)
{
    if (desc->crop_x || desc->crop_y || desc->crop_width || desc->crop_height)
        return (struct rect){desc->crop_x, desc->crop_y, desc->crop_width, desc->crop_height};
    return (struct rect){0, 0, width, height};
}

static fragma_status check_request(int width, int height, const fragma_photo_desc *desc)
{
    const struct rect crop = photo_crop(width, height, desc);
    TRY(shape_check((struct shape){width, height, 1, FRAGMA_U8}));
    if ((unsigned)desc->fit > FRAGMA_FIT_PAD)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%d is not a fragma_fit", (int)desc->fit);
    if ((unsigned)desc->gravity > FRAGMA_GRAVITY_NORTH_WEST)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%d is not a fragma_gravity", (int)desc->gravity);
    if (desc->fit >= FRAGMA_FIT_COVER && (desc->width < 1 || desc->height < 1))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "covering and padding need a width and a height");
    if (crop.width < 1 || crop.height < 1)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a crop of %dx%d holds no pixels", crop.width,
                    crop.height);
    if (crop.x < 0 || crop.y < 0 || crop.width > width - crop.x || crop.height > height - crop.y)
        return FAIL(FRAGMA_ERROR_ARGUMENT,
                    "the crop %dx%d%+d%+d reaches outside the picture, which is %dx%d", crop.width,
                    crop.height, crop.x, crop.y, width, height);
    return FRAGMA_OK;
}

static void cover(const fragma_photo_desc *desc, fragma_photo_layout *layout)
{
    const struct shares shares = gravity_shares(desc->gravity);
    const double across = layout->source_width, down = layout->source_height;
    const bool stays = desc->no_enlarge && (desc->width > across || desc->height > down);
    if (stays) {
        layout->source_width = layout->scaled_width = MIN(desc->width, (int32_t)across);
        layout->source_height = layout->scaled_height = MIN(desc->height, (int32_t)down);
    } else {
        layout->source_width = fmin(across, down * desc->width / desc->height);
        layout->source_height = fmin(down, across * desc->height / desc->width);
    }
    const double left = (across - layout->source_width) * shares.x,
                 top = (down - layout->source_height) * shares.y;
    layout->source_x += stays ? floor(left) : left;
    layout->source_y += stays ? floor(top) : top;
}

/* Halves go to the even side, as in Pillow's ImageOps.pad. */
static void pad(const fragma_photo_desc *desc, fragma_photo_layout *layout)
{
    const struct shares shares = gravity_shares(desc->gravity);
    const double across = layout->source_width, down = layout->source_height;
    if (desc->no_enlarge && desc->width >= across && desc->height >= down) {
        layout->scaled_width = (int32_t)across;
        layout->scaled_height = (int32_t)down;
    } else {
        layout->scaled_width = (int32_t)CLAMP(rint(across / down * desc->height), 1, desc->width);
        layout->scaled_height = (int32_t)CLAMP(rint(down / across * desc->width), 1, desc->height);
    }
    layout->x = (int32_t)rint((desc->width - layout->scaled_width) * shares.x);
    layout->y = (int32_t)rint((desc->height - layout->scaled_height) * shares.y);
}

static fragma_status lay_out(struct rect crop, const fragma_photo_desc *desc,
                             fragma_photo_layout *layout)
{
    *layout = (fragma_photo_layout){.scaled_width = crop.width,
                                    .scaled_height = crop.height,
                                    .source_x = crop.x,
                                    .source_y = crop.y,
                                    .source_width = crop.width,
                                    .source_height = crop.height};
    if (desc->width || desc->height || desc->scale != 0)
        TRY(fragma_resize_get_size(crop.width, crop.height,
                                   FRAGMA_DESC(resize, .width = desc->width, .height = desc->height,
                                               .scale = desc->scale,
                                               .fit = desc->fit == FRAGMA_FIT_INSIDE),
                                   &layout->scaled_width, &layout->scaled_height));
    if (desc->no_enlarge) {
        layout->scaled_width = MIN(layout->scaled_width, crop.width);
        layout->scaled_height = MIN(layout->scaled_height, crop.height);
    }
    if (desc->fit == FRAGMA_FIT_COVER)
        cover(desc, layout);
    if (desc->fit == FRAGMA_FIT_PAD)
        pad(desc, layout);
    layout->width = desc->fit == FRAGMA_FIT_PAD ? desc->width : layout->scaled_width;
    layout->height = desc->fit == FRAGMA_FIT_PAD ? desc->height : layout->scaled_height;
    return FRAGMA_OK;
}

fragma_status fragma_photo_get_layout(int32_t width, int32_t height, const fragma_photo_desc *desc,
                                      fragma_photo_layout *layout)
{
    fragma_photo_desc wanted;
    fragma_photo_layout found;
    TRY(READ_DESC(wanted, desc));
    TRY(check_request(width, height, &wanted));
    TRY(lay_out(photo_crop(width, height, &wanted), &wanted, &found));
    return WRITE_SIZED(layout, found);
}
