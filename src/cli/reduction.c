#include "cli/reduction.h"

#include <math.h>

/* The decoder's: a reduced picture keeps so many pixels, each way, for each one of its target. */
#define MARGIN 1.5

/* With that margin, this leaves it 0.75 megapixels. */
enum { LEAST_TARGET_PIXELS = 333333 };

/* The share of the full size that a photo needs. A reduced decode is slightly softer, and saves no
 * time worth having once the decoded picture is small. A size that is wrong is reported by the
 * resize itself. */
static double scale_needed(const fragma_photo_desc *photo, struct extent full)
{
    fragma_photo_layout layout = {.size = sizeof layout};
    if (fragma_photo_get_layout(full.width, full.height, photo, &layout))
        return 1;
    const double scale = fmax(layout.scaled_width / layout.source_width,
                              layout.scaled_height / layout.source_height);
    return fmin(fmax(scale, sqrt(LEAST_TARGET_PIXELS / ((double)full.width * full.height))), 1);
}

struct extent reduction_target(const struct reduction *reduction, struct extent full)
{
    double scale = reduction->is_allowed ? 0 : 1;
    for (int i = 0; i < reduction->count; i++)
        scale = fmax(scale, scale_needed(&reduction->photos[i], full));
    return (struct extent){(int32_t)fmax(full.width * scale, 1),
                           (int32_t)fmax(full.height * scale, 1)};
}

/* Whether a photo loses no more by starting from the first one than by a reduced decode. */
static bool follows_first(const struct reduction *reduction, int index,
                          const fragma_metadata_info *file, const fragma_photo_layout *first)
{
    const fragma_photo_desc *photo = &reduction->photos[index];
    const double least = MARGIN * scale_needed(photo, (struct extent){file->width, file->height});
    return reduction->is_allowed && file->format == FRAGMA_FORMAT_JPEG && !photo->crop_width &&
           photo->fit != FRAGMA_FIT_COVER && least <= 0.5 &&
           first->scaled_width >= least * file->width && first->scaled_width < file->width &&
           first->scaled_height >= least * file->height && first->scaled_height < file->height;
}

fragma_status reduction_choose(const struct reduction *reduction, int index, bool goes_on,
                               struct original *original, fragma_photo_desc *desc,
                               fragma_array **array)
{
    fragma_metadata_info file = {.size = sizeof file};
    fragma_photo_layout first = {.size = sizeof first};
    TRY(fragma_metadata_get_info(original->metadata, &file));
    TRY(fragma_photo_get_layout(file.width, file.height, reduction->photos, &first));
    *array = original->decoded;
    if (file.window_width != file.width || file.window_height != file.height) {
        desc->full_width = file.width;
        desc->full_height = file.height;
        desc->window_x = file.window_x;
        desc->window_y = file.window_y;
        desc->window_width = file.window_width;
        desc->window_height = file.window_height;
    }
    if (!follows_first(reduction, index ? index : reduction->count - 1, &file, &first))
        return FRAGMA_OK;
    if (!original->scaled)
        TRY(fragma_photo(
            original->decoded,
            FRAGMA_DESC(photo, .width = first.scaled_width, .height = first.scaled_height,
                        .filter = desc->filter, .type = goes_on ? FRAGMA_F32 : FRAGMA_U8,
                        .full_width = desc->full_width, .full_height = desc->full_height,
                        .window_x = desc->window_x, .window_y = desc->window_y,
                        .window_width = desc->window_width, .window_height = desc->window_height),
            &original->scaled));
    *array = original->scaled;
    desc->type = FRAGMA_U8;
    desc->full_width = file.width;
    desc->full_height = file.height;
    desc->window_x = desc->window_y = 0;
    desc->window_width = first.scaled_width;
    desc->window_height = first.scaled_height;
    return FRAGMA_OK;
}
