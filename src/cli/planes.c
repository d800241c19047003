#include "cli/planes.h"

#include <string.h>

fragma_status buffer_create_frame(struct frame_buffer *buffer, const fragma_video_desc *video,
                                  const struct shared_options *options)
{
    /* Two frames come in while two go out. */
    const uint64_t memory = options->max_memory ? options->max_memory : UINT64_C(1) << 32;
    return buffer->frame ? FRAGMA_OK : fragma_frame_create(video, memory / 4, &buffer->frame);
}

fragma_status buffer_create_arrays(struct frame_buffer *buffer, const fragma_video_desc *video,
                                   fragma_context *context)
{
    struct planes *planes = &buffer->planes;
    for (const int count = layout_of(video).plane_count; planes->count < count; planes->count++) {
        fragma_array_desc plane = {.size = sizeof plane};
        TRY(fragma_frame_get_plane(buffer->frame, planes->count, &plane));
        TRY(fragma_array_create(context, &plane, &planes->arrays[planes->count]));
    }
    return FRAGMA_OK;
}

void planes_destroy(struct planes *planes)
{
    while (planes->count)
        fragma_array_destroy(planes->arrays[--planes->count]);
}

fragma_planes_desc planes_describe(const fragma_video_desc *video, const struct planes *planes,
                                   fragma_color_desc *color)
{
    *color = (fragma_color_desc){.size = sizeof *color};
    (void)fragma_video_get_color(video, color);
    fragma_planes_desc desc = {.size = sizeof desc,
                               .layout = video->layout,
                               .color = color,
                               .width = video->width,
                               .height = video->height};
    memcpy(desc.arrays, planes->arrays, sizeof desc.arrays);
    return desc;
}
