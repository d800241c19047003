#include "io/video_layout.h"

#include "base/numbers.h"
#include "base/sized.h"
#include "base/status.h"

#include <string.h>

const char *fragma_layout_name(int32_t index)
{
    const struct pixel_format *format = pixel_format_at(index);
    return format ? format->name : NULL;
}

fragma_status fragma_layout_get_info(const char *name, fragma_layout_info *info)
{
    const struct pixel_format *format;
    TRY(pixel_format_find(name, &format));
    fragma_layout_info found = {.name = format->name,
                                .plane_count = pixel_format_planes(format),
                                .type = format->type,
                                .bits = format->bits,
                                .subsample_x = format->subsample_x,
                                .subsample_y = format->subsample_y};
    memcpy(found.planes, format->planes, sizeof found.planes);
    return WRITE_SIZED(info, found);
}

static fragma_color_desc color_of(const fragma_video_desc *desc)
{
    return (fragma_color_desc){.size = sizeof(fragma_color_desc),
                               .matrix = desc->matrix,
                               .range = desc->range,
                               .siting = desc->siting,
                               .transfer = desc->transfer,
                               .primaries = desc->primaries,
                               .alpha = desc->alpha,
                               .fields = desc->fields,
                               .aspect_numerator = desc->aspect_numerator,
                               .aspect_denominator = desc->aspect_denominator};
}

fragma_status video_describe(const fragma_video_desc *given, struct video *video)
{
    fragma_video_desc *desc = &video->desc;
    *video = (struct video){.layout.size = sizeof video->layout};
    TRY(READ_DESC(*desc, given));
    if (desc->rate_numerator < 0 || desc->rate_denominator < 0)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a video's rate cannot be negative");
    fragma_color_desc color = color_of(desc);
    TRY(color_check(&color));
    TRY(pixel_format_find(desc->layout, &video->format));
    TRY(fragma_layout_get_info(desc->layout, &video->layout));
    pixel_format_imply_color(desc->layout, &color);
    desc->range = color.range;
    desc->siting = color.siting ? color.siting : FRAGMA_SITING_LEFT;
    desc->layout = video->layout.name;
    TRY(shape_check((struct shape){desc->width, desc->height, 4, video->layout.type}));
    for (int plane = 0; plane < video->layout.plane_count; plane++) {
        video->planes[plane] = plane_shape(video->format, plane, desc->width, desc->height);
        video->frame_bytes += shape_bytes(video->planes[plane]);
    }
    return FRAGMA_OK;
}

fragma_status fragma_video_get_color(const fragma_video_desc *video, fragma_color_desc *color)
{
    struct video checked;
    TRY(video_describe(video, &checked));
    const fragma_color_desc found = color_of(&checked.desc);
    return WRITE_SIZED(color, found);
}

bool video_matches(const struct video *a, const struct video *b)
{
    return a->desc.layout == b->desc.layout && shape_equal(a->planes[0], b->planes[0]);
}

fragma_status video_plane(const struct video *video, int32_t plane, fragma_array_desc *shape)
{
    if (plane < 0 || plane >= video->layout.plane_count)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s has no plane %d", video->desc.layout, plane);
    const struct shape own = video->planes[plane];
    const bool has_alpha = own.channels > 1 && video->layout.planes[plane][own.channels - 1] == 'A';
    const fragma_alpha alpha = video->desc.alpha ? video->desc.alpha : FRAGMA_ALPHA_STRAIGHT;
    *shape = (fragma_array_desc){.width = own.width,
                                 .height = own.height,
                                 .channels = own.channels,
                                 .type = own.type,
                                 .alpha = has_alpha ? alpha : FRAGMA_ALPHA_NONE};
    return FRAGMA_OK;
}

fragma_status fragma_video_get_plane(const fragma_video_desc *video, int32_t plane,
                                     fragma_array_desc *shape)
{
    struct video checked;
    fragma_array_desc found;
    TRY(video_describe(video, &checked));
    TRY(video_plane(&checked, plane, &found));
    return WRITE_SIZED(shape, found);
}

fragma_status fragma_video_get_resize(const fragma_video_desc *video, int32_t plane, int32_t width,
                                      int32_t height, fragma_resize_desc *resize)
{
    struct video from, to;
    fragma_array_desc shape;
    fragma_resize_desc desc;
    TRY(READ_DESC(desc, resize));
    TRY(video_describe(video, &from));
    TRY(video_describe(
        FRAGMA_DESC(video, .layout = from.desc.layout, .width = width, .height = height), &to));
    TRY(video_plane(&to, plane, &shape));
    struct sample_grid across = LUMA_GRID, down = LUMA_GRID;
    if (plane_is_chroma(from.format, plane))
        chroma_grids(from.format, from.desc.siting, &across, &down);
    const struct interval x =
        plane_window(across, across, (struct interval){0, from.desc.width}, width);
    const struct interval y =
        plane_window(down, down, (struct interval){0, from.desc.height}, height);
    desc.width = shape.width;
    desc.height = shape.height;
    desc.fit = 0;
    desc.scale = 0;
    desc.source_x = x.start;
    desc.source_y = y.start;
    desc.source_width = x.length;
    desc.source_height = y.length;
    desc.max_value = from.layout.bits % 8 ? ((1 << from.layout.bits) - 1) << from.format->shift : 0;
    return WRITE_SIZED(resize, desc);
}

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    while (b) {
        const uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Exact where the terms stay within 31 bits, and nearly so otherwise. */
static void multiply_ratio(int32_t *numerator, int32_t *denominator, int32_t by, int32_t over)
{
    uint64_t top = (uint64_t)*numerator * (uint64_t)by;
    uint64_t bottom = (uint64_t)*denominator * (uint64_t)over;
    const uint64_t divisor = common_divisor(top, bottom);
    top /= divisor;
    bottom /= divisor;
    const uint64_t excess = (MAX(top, bottom) - 1) / INT32_MAX + 1;
    *numerator = (int32_t)MAX(top / excess, 1);
    *denominator = (int32_t)MAX(bottom / excess, 1);
}

fragma_status fragma_video_rescale(fragma_video_desc *video, int32_t width, int32_t height)
{
    struct video checked;
    TRY(video_describe(video, &checked));
    TRY(shape_check((struct shape){width, height, 4, checked.layout.type}));
    fragma_video_desc desc = checked.desc;
    if (desc.aspect_numerator && desc.aspect_denominator) {
        multiply_ratio(&desc.aspect_numerator, &desc.aspect_denominator, desc.width, width);
        multiply_ratio(&desc.aspect_numerator, &desc.aspect_denominator, height, desc.height);
    }
    const fragma_matrix assumed = fragma_matrix_for_size(desc.width, desc.height);
    if (!desc.matrix && pixel_format_has(checked.format, 'U') &&
        assumed != fragma_matrix_for_size(width, height))
        desc.matrix = assumed;
    desc.width = width;
    desc.height = height;
    return WRITE_SIZED(video, desc);
}
