#include "cli/frame_output.h"

#include "cli/video_notices.h"

#include <string.h>

/* Results that come from no stream need a layout that holds them as they are. */
static fragma_status choose_layout(const struct frame_output *frames,
                                   const fragma_array_desc *shape, fragma_video_desc *video)
{
    const struct shared_options *shared = frames->shared;
    const fragma_type type = frames->type ? frames->type : shape->type;
    const char *raw = shared->raw.layout;
    *video = (fragma_video_desc){.size = sizeof *video,
                                 .layout = raw ? raw : layout_for_picture(shape->channels, type),
                                 .range = raw ? FRAGMA_RANGE_UNKNOWN : FRAGMA_RANGE_FULL};
    if (!video->layout)
        return FAIL_USAGE("%s: no video layout holds %d channels of %s; write a .npy", frames->path,
                          shape->channels, fragma_type_name(type));
    const fragma_color_desc own = item_color(frames->like);
    if (own.transfer != FRAGMA_TRANSFER_OTHER && own.transfer != FRAGMA_TRANSFER_LINEAR)
        video->transfer = own.transfer;
    if (own.primaries != FRAGMA_PRIMARIES_OTHER)
        video->primaries = own.primaries;
    video_apply_options(video, shared);
    return FRAGMA_OK;
}

static fragma_status describe_video(struct frame_output *frames, const fragma_array_desc *shape)
{
    fragma_video_desc *video = &frames->video;
    if (video->layout && (shape->width != video->width || shape->height != video->height))
        return FAIL_USAGE("%s: a frame of %dx%d cannot follow frames of %dx%d", frames->path,
                          shape->width, shape->height, video->width, video->height);
    if (video->layout)
        return FRAGMA_OK;
    if (frames->like->video) {
        const fragma_video_desc *own = frames->like->video;
        *video = *own;
        TRY(fragma_video_rescale(video, shape->width, shape->height));
        if (!frames->options.rescaled) {
            video->aspect_numerator = own->aspect_numerator;
            video->aspect_denominator = own->aspect_denominator;
        }
    } else {
        TRY(choose_layout(frames, shape, video));
        video->width = shape->width;
        video->height = shape->height;
    }
    if (!video->rate_numerator) {
        video->rate_numerator = frames->options.rate.numerator;
        video->rate_denominator = frames->options.rate.denominator;
    }
    return FRAGMA_OK;
}

static fragma_status start_stream(struct frame_output *frames)
{
    const char *name = fragma_sink_name(frames->sink);
    const fragma_layout_info layout = layout_of(&frames->video);
    if (frames->like->video && frames->type && frames->type != layout.type)
        return FAIL_USAGE("%s: frames keep their layout, %s, so --type cannot be %s", name,
                          layout.name, fragma_type_name(frames->type));
    fragma_video_desc *written = &frames->written;
    *written = frames->format == FRAGMA_FORMAT_Y4M ? video_for_y4m(&frames->video, frames->shared)
                                                   : frames->video;
    const fragma_type type = layout_of(written).type;
    if (frames->linear && (type == FRAGMA_U8 || type == FRAGMA_U16))
        written->transfer = FRAGMA_TRANSFER_SRGB;
    note_stream_losses(name, frames->format, frames->like, &frames->video, written);
    return frame_writer_open(frames->sink, frames->format, written, frames->shared,
                             &frames->writer);
}

static fragma_status begin_frame(struct frame_output *frames, const fragma_array_desc *shape)
{
    TRY(describe_video(frames, shape));
    if (!frames->writer)
        TRY(start_stream(frames));
    return frame_writer_next(frames->writer, frames->context, &frames->next);
}

/* Whether results hold the samples of the frames that are written, and not their colours. */
static bool takes_native(const struct frame_output *frames)
{
    return (frames->like->video || frames->options.native) && !frames->options.rgb &&
           video_is_ycbcr(&frames->video) == video_is_ycbcr(&frames->written);
}

fragma_status stream_offer_array(struct frame_output *frames, const fragma_array_desc *shape,
                                 fragma_array **array)
{
    TRY(begin_frame(frames, shape));
    const fragma_video_desc *written = &frames->written;
    const fragma_layout_info layout = layout_of(written);
    const bool as_it_is =
        takes_native(frames) || (written->range != FRAGMA_RANGE_LIMITED && !written->transfer &&
                                 shape->alpha != FRAGMA_ALPHA_PREMULTIPLIED);
    *array = as_it_is && layout_holds(&layout, shape->channels, shape->type)
                 ? frames->next.arrays[0]
                 : NULL;
    return FRAGMA_OK;
}

fragma_status stream_offer_planes(struct frame_output *frames, struct extent extent,
                                  fragma_planes_desc *planes, fragma_job **job)
{
    TRY(begin_frame(frames, FRAGMA_DESC(array, .width = extent.width, .height = extent.height)));
    TRY(fragma_job_create(frames->context, &frames->job));
    *job = frames->job;
    *planes = planes_describe(&frames->written, &frames->next, &frames->color);
    return FRAGMA_OK;
}

fragma_status stream_fill(struct frame_output *frames, fragma_array *array,
                          const fragma_array_desc *shape, fragma_job *job)
{
    TRY(begin_frame(frames, shape));
    if (array == frames->next.arrays[0])
        return FRAGMA_OK;
    const fragma_planes_desc into =
        planes_describe(&frames->written, &frames->next, &frames->color);
    return fragma_planes_split(
        array,
        FRAGMA_DESC(split, .job = job,
                    .channels = takes_native(frames) ? FRAGMA_CHANNELS_NATIVE : FRAGMA_CHANNELS_RGB,
                    .transfer = frames->linear ? FRAGMA_TRANSFER_LINEAR : FRAGMA_TRANSFER_UNKNOWN),
        &into);
}

fragma_status stream_send(struct frame_output *frames)
{
    fragma_job *job = frames->job;
    frames->job = NULL;
    frames->next = (struct planes){0};
    return frame_writer_send(frames->writer, job);
}

fragma_status still_offer_planes(struct frame_output *frames, struct extent extent, bool picture,
                                 fragma_planes_desc *planes, fragma_array_desc *shape)
{
    const fragma_layout_info own = layout_of(frames->like->video);
    *shape = (fragma_array_desc){.size = sizeof *shape,
                                 .width = extent.width,
                                 .height = extent.height,
                                 .channels = (int32_t)strlen(layout_joined_letters(&own)),
                                 .type = own.type,
                                 .alpha = layout_has(&own, 'A') ? FRAGMA_ALPHA_STRAIGHT
                                                                : FRAGMA_ALPHA_NONE};
    TRY(describe_video(frames, shape));
    if (!picture && !layout_is_joined(&own)) {
        TRY(buffer_create_frame(&frames->loose, &frames->video, frames->shared));
        TRY(buffer_create_arrays(&frames->loose, &frames->video, frames->context));
        *planes = planes_describe(&frames->video, &frames->loose.planes, &frames->color);
        return FRAGMA_OK;
    }
    *planes = planes_describe(&frames->video, &(struct planes){0}, &frames->color);
    if (!picture)
        return FRAGMA_OK;
    /* Colour is rounded once, to the depth that is saved. */
    if (video_is_ycbcr(&frames->video) && (frames->type || frames->format == FRAGMA_FORMAT_EXR))
        shape->type = frames->type == FRAGMA_U8 ? FRAGMA_U8 : FRAGMA_U16;
    planes->layout = layout_for_picture(shape->channels, shape->type);
    frames->color.range = FRAGMA_RANGE_FULL;
    if (frames->color.transfer == FRAGMA_TRANSFER_LINEAR)
        frames->color.transfer = FRAGMA_TRANSFER_SRGB;
    frames->color.alpha = shape->alpha;
    return FRAGMA_OK;
}

fragma_status still_join(struct frame_output *frames, fragma_array **array)
{
    const fragma_planes_desc planes =
        planes_describe(&frames->video, &frames->loose.planes, &frames->color);
    return fragma_planes_join(&planes, FRAGMA_DESC(join, .channels = FRAGMA_CHANNELS_NATIVE),
                              array);
}

static bool needs_rgb(const struct frame_output *frames, const fragma_array_desc *shape)
{
    return !frames->options.rgb && video_is_ycbcr(frames->like->video) && shape->channels >= 3;
}

/* Only a result of the frames' size is known to have their pixels. */
static bool needs_square_pixels(const struct frame_output *frames, const fragma_array_desc *shape)
{
    const fragma_video_desc *video = frames->like->video;
    return !frames->options.square && shape->width == video->width &&
           shape->height == video->height && video->aspect_numerator != video->aspect_denominator;
}

bool still_needs_converting(const struct frame_output *frames, const fragma_array_desc *shape)
{
    return frames->like->video && (needs_rgb(frames, shape) || needs_square_pixels(frames, shape));
}

fragma_status still_convert(struct frame_output *frames, fragma_array *array,
                            const fragma_array_desc *shape, fragma_array **converted)
{
    const fragma_video_desc *video = frames->like->video;
    const fragma_planes_desc like = planes_describe(video, &(struct planes){0}, &frames->color);
    int32_t width;
    TRY(video_display_width(video, &width));
    *converted = NULL;
    if (needs_rgb(frames, shape))
        TRY(fragma_picture_to_rgb(array, &like, FRAGMA_DESC(join, .type = layout_of(video).type),
                                  converted));
    if (!needs_square_pixels(frames, shape))
        return FRAGMA_OK;
    fragma_array *rgb = *converted;
    const fragma_status status = fragma_resize(
        rgb ? rgb : array, FRAGMA_DESC(resize, .width = width, .height = shape->height), converted);
    fragma_array_destroy(rgb);
    return status;
}

void frame_output_release(struct frame_output *frames)
{
    fragma_job_destroy(frames->job);
    planes_destroy(&frames->loose.planes);
    fragma_frame_destroy(frames->loose.frame);
    frame_writer_destroy(frames->writer);
}
