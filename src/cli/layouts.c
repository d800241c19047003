#include "cli/layouts.h"

#include <math.h>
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

double layout_stretch(const fragma_layout_info *layout)
{
    return layout->type == FRAGMA_U16 ? 65535.0 / (ldexp(1, layout->bits) - 1) : 1;
}

bool layout_is_joined(const fragma_layout_info *layout)
{
    return strcmp(layout->planes[0], layout_joined_letters(layout)) == 0 &&
           layout_stretch(layout) == 1;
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

fragma_video_desc video_for_y4m(const fragma_video_desc *video)
{
    const fragma_layout_info layout = layout_of(video);
    const bool deep = layout.type != FRAGMA_U8;
    fragma_video_desc nearest = *video;
    if (layout_has(&layout, 'R')) {
        nearest.layout = deep ? "yuv444p16le" : "yuv444p";
        nearest.range = FRAGMA_RANGE_LIMITED;
    } else if (layout.plane_count == 2) {
        nearest.layout = "yuv420p";
    } else if (layout.plane_count == 1 && layout_is_joined(&layout)) {
        nearest.layout = deep ? "gray16le" : "gray";
    }
    return nearest;
}

bool video_is_bt709(const fragma_video_desc *video)
{
    return video->width >= 1280 || video->height > 576;
}
