#include "cli/layouts.h"

#include <string.h>

fragma_layout_info layout_of(const fragma_video_desc *video)
{
    fragma_layout_info layout = {.size = sizeof layout};
    (void)fragma_layout_get_info(video->layout, &layout);
    return layout;
}

bool layout_has(const fragma_layout_info *layout, char letter)
{
    for (int plane = 0; plane < layout->plane_count; plane++)
        if (strchr(layout->planes[plane], letter))
            return true;
    return false;
}

const char *layout_joined_letters(const fragma_layout_info *layout)
{
    const bool alpha = layout_has(layout, 'A');
    if (layout_has(layout, 'R'))
        return alpha ? "RGBA" : "RGB";
    if (layout_has(layout, 'U'))
        return alpha ? "YUVA" : "YUV";
    return alpha ? "YA" : "Y";
}

bool layout_is_joined(const fragma_layout_info *layout)
{
    return strcmp(layout->planes[0], layout_joined_letters(layout)) == 0 && layout->bits % 8 == 0;
}

bool layout_holds(const fragma_layout_info *layout, int channels, fragma_type type)
{
    return layout_is_joined(layout) && layout->type == type &&
           strlen(layout->planes[0]) == (size_t)channels;
}

const char *layout_for_picture(int channels, fragma_type type)
{
    fragma_video_desc video = {0};
    for (int32_t index = 0; (video.layout = fragma_layout_name(index)); index++) {
        const fragma_layout_info layout = layout_of(&video);
        if (layout_holds(&layout, channels, type))
            break;
    }
    return video.layout;
}

/* The layout with a plane for each of Y, Cb and Cr, and the same sampling and depth. */
static const char *planar_layout(const fragma_layout_info *like)
{
    fragma_video_desc video = {0};
    for (int32_t index = 0; (video.layout = fragma_layout_name(index)); index++) {
        const fragma_layout_info layout = layout_of(&video);
        if (layout.plane_count == 3 && layout_has(&layout, 'U') && layout.bits == like->bits &&
            layout.subsample_x == like->subsample_x && layout.subsample_y == like->subsample_y)
            break;
    }
    return video.layout;
}

fragma_video_desc video_for_y4m(const fragma_video_desc *video,
                                const struct shared_options *options)
{
    const fragma_layout_info layout = layout_of(video);
    const bool deep = layout.type != FRAGMA_U8;
    fragma_video_desc nearest = *video;
    if (layout_has(&layout, 'R')) {
        nearest.layout = deep ? "yuv444p16le" : "yuv444p";
        nearest.range = FRAGMA_RANGE_LIMITED;
        nearest.matrix = fragma_matrix_for_size(video->width, video->height);
        video_apply_options(&nearest, options);
    } else if (layout_has(&layout, 'U')) {
        if (strcmp(layout.name, "yuva444p") != 0)
            nearest.layout = planar_layout(&layout);
    } else if (layout_is_joined(&layout) || layout.bits == 14) {
        nearest.layout = deep ? "gray16le" : "gray";
    }
    return nearest;
}

void video_apply_options(fragma_video_desc *video, const struct shared_options *options)
{
    const fragma_layout_info layout = layout_of(video);
    if (options->matrix && layout_has(&layout, 'U'))
        video->matrix = (fragma_matrix)options->matrix;
    if (options->color_range && layout_has(&layout, 'Y'))
        video->range = (fragma_range)options->color_range;
    if (options->fps.numerator) {
        video->rate_numerator = options->fps.numerator;
        video->rate_denominator = options->fps.denominator;
    }
}

bool video_is_ycbcr(const fragma_video_desc *video)
{
    const fragma_layout_info layout = layout_of(video);
    return layout_has(&layout, 'U');
}

fragma_matrix video_matrix(const fragma_video_desc *video)
{
    return video->matrix ? video->matrix : fragma_matrix_for_size(video->width, video->height);
}

fragma_status video_display_width(const fragma_video_desc *video, int32_t *width)
{
    fragma_color_desc color = {.size = sizeof color};
    TRY(fragma_video_get_color(video, &color));
    return fragma_color_get_display_width(&color, video->width, width);
}
