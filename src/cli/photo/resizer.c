#include "cli/photo/resizer.h"

static bool scales(const fragma_photo_desc *desc)
{
    return desc->width || desc->height || desc->scale > 0;
}

static bool finishes(const struct resizer *resizer)
{
    return resizer->sizes.photos->fit == FRAGMA_FIT_PAD || resizer->sizes.photos->sharpen > 0 ||
           resizer->overlay;
}

/* Planes can be scaled from any part of them, but a filter would read across the edge of a crop. */
static bool takes_frames_as_rgb(const struct resizer *resizer)
{
    return finishes(resizer) ||
           (resizer->sizes.photos->crop_width && scales(resizer->sizes.photos));
}

void resizer_end(struct resizer *resizer)
{
    colors_end(resizer->colors);
    fragma_array_destroy(resizer->original.scaled);
    resizer->original = (struct original){0};
}

fragma_status resizer_begin(void *user, const struct item *item, struct output_options *options)
{
    struct resizer *resizer = user;
    const fragma_photo_desc *desc = resizer->sizes.photos;
    const fragma_video_desc *video = item->video;
    resizer_end(resizer);
    resizer->original = (struct original){item->metadata, item->planes.arrays[0]};
    options->video.rescaled = !desc->crop_width && desc->fit <= FRAGMA_FIT_INSIDE;
    options->video.square = true;
    options->video.rgb = video && takes_frames_as_rgb(resizer);
    if (options->video.rgb && video->fields > FRAGMA_FIELDS_PROGRESSIVE)
        return FAIL_USAGE("interlaced frames can be scaled or cropped, but the other steps would "
                          "mix their fields");
    if (video && !options->video.rgb && desc->linear && video_is_ycbcr(video))
        return FAIL_USAGE("--linear needs RGB or grey, and these frames are %s", video->layout);
    return colors_begin(resizer->colors, item, desc->linear && !resizer->mpv, resizer->overlay,
                        options);
}

/* The options, applied to an input of this full size. `item` may be NULL. */
static fragma_status describe(const struct resizer *resizer, const struct item *item,
                              struct extent input, int index, fragma_photo_desc *desc,
                              fragma_photo_layout *layout)
{
    fragma_metadata_info file = {.size = sizeof file};
    *desc = resizer->sizes.photos[index];
    *layout = (fragma_photo_layout){.size = sizeof *layout};
    if (item && item->metadata)
        TRY(fragma_metadata_get_info(item->metadata, &file));
    TRY(fragma_photo_get_layout(input.width, input.height, desc, layout));
    /* A vector has no aspect to keep. */
    if (file.rank == 1 && scales(desc) && (!desc->height || desc->fit == FRAGMA_FIT_INSIDE)) {
        desc->width = desc->fit ? desc->width : layout->width;
        desc->height = 1;
        desc->scale = 0;
        desc->fit = FRAGMA_FIT_EXACT;
        TRY(fragma_photo_get_layout(input.width, input.height, desc, layout));
    }
    return FRAGMA_OK;
}

fragma_status resizer_measure(void *user, const struct item *item, struct extent input, int index,
                              struct extent *result)
{
    fragma_photo_desc desc;
    fragma_photo_layout layout;
    TRY(describe(user, item, input, index, &desc, &layout));
    *result = (struct extent){layout.width, layout.height};
    return FRAGMA_OK;
}

static fragma_mpv_frame_desc describe_frame(const struct resizer *resizer, const struct item *item)
{
    const fragma_video_desc *video = item->video;
    /* A stream without a rate has 25 frames a second, as in ffmpeg. */
    const double rate = video && video->rate_numerator > 0 && video->rate_denominator > 0
                            ? (double)video->rate_numerator / video->rate_denominator
                            : 25;
    return (fragma_mpv_frame_desc){.size = sizeof(fragma_mpv_frame_desc),
                                   .number = item->video ? (int32_t)(item->frame % INT32_MAX) : 0,
                                   .reach = resizer->reach,
                                   .time = video ? (double)item->frame / rate : 0};
}

/* The scaling alone. `across` is the input's pixels for each one that the layout counts. */
static fragma_resize_desc describe_scaling(const fragma_photo_desc *desc,
                                           const fragma_photo_layout *layout, double across)
{
    fragma_resize_desc resize = {.size = sizeof resize,
                                 .width = layout->scaled_width,
                                 .height = layout->scaled_height,
                                 .filter = desc->filter,
                                 .linear = desc->linear};
    if (desc->crop_width || desc->fit == FRAGMA_FIT_COVER) {
        resize.source_x = layout->source_x * across;
        resize.source_y = layout->source_y;
        resize.source_width = layout->source_width * across;
        resize.source_height = layout->source_height;
    }
    return resize;
}

static fragma_status resize_planes(const struct resizer *resizer, const struct item *item,
                                   fragma_resize_desc desc, struct output *output)
{
    fragma_color_desc color;
    fragma_planes_desc into;
    const fragma_planes_desc planes = planes_describe(item->video, &item->planes, &color);
    const fragma_mpv_frame_desc frame = describe_frame(resizer, item);
    TRY(output_create_planes(output, (struct extent){desc.width, desc.height}, &into, &desc.job));
    TRY(resizer->mpv ? fragma_mpv_resize_frame(resizer->mpv, &planes, &desc, &frame, &into)
                     : fragma_planes_resize(&planes, &desc, &into));
    return output_put_planes(output);
}

/* Scales through the shaders, and takes the steps of `desc` that follow scaling. */
static fragma_status scale_and_finish(const struct resizer *resizer, const struct item *item,
                                      fragma_array *array, fragma_resize_desc resize,
                                      const fragma_photo_desc *desc, struct output *output)
{
    fragma_array_info info = {.size = sizeof info};
    TRY(fragma_array_get_info(array, &info));
    const fragma_mpv_frame_desc frame = describe_frame(resizer, item);
    const bool pads = desc->fit == FRAGMA_FIT_PAD, goes_on = finishes(resizer);
    const fragma_array_desc *shape = FRAGMA_DESC(
        array, .width = resize.width, .height = resize.height, .channels = info.channels,
        .type = goes_on ? FRAGMA_F32 : desc->type, .alpha = info.alpha);
    TRY(goes_on ? fragma_array_create(item->context, shape, &resize.into)
                : output_create_array(output, shape, &resize.into));
    fragma_status status = fragma_mpv_resize(resizer->mpv, array, &resize, &frame, NULL);
    if (!goes_on)
        return status ? status : output_put(output, resize.into);
    if (!status)
        status = put_photo(
            resize.into,
            *FRAGMA_DESC(photo, .width = pads ? desc->width : 0, .height = pads ? desc->height : 0,
                         .fit = pads ? FRAGMA_FIT_PAD : FRAGMA_FIT_EXACT, .gravity = desc->gravity,
                         .no_enlarge = 1, .type = desc->type, .sharpen = desc->sharpen,
                         .background = desc->background, .overlay = desc->overlay,
                         .overlay_gravity = desc->overlay_gravity),
            output);
    fragma_array_destroy(resize.into);
    return status;
}

/* Shaders get the picture cropped, and already in the colours of the result. */
static fragma_status resize_through_shaders(const struct resizer *resizer, const struct item *item,
                                            fragma_array *array, fragma_photo_desc desc,
                                            fragma_photo_layout layout, struct output *output)
{
    fragma_array_info info = {.size = sizeof info};
    fragma_array *prepared = NULL;
    const bool converts = resizer->colors->settings->profile;
    TRY(fragma_array_get_info(array, &info));
    if (!desc.type)
        desc.type = fragma_type_size(info.type) == 8 ? FRAGMA_F32 : info.type;
    if (desc.crop_width || converts || desc.full_width)
        TRY(fragma_photo(
            array,
            FRAGMA_DESC(photo, .crop_x = desc.crop_x, .crop_y = desc.crop_y,
                        .crop_width = desc.crop_width, .crop_height = desc.crop_height,
                        .type = converts ? FRAGMA_F32 : FRAGMA_TYPE_DEFAULT, .color = desc.color,
                        .full_width = desc.full_width, .full_height = desc.full_height,
                        .window_width = desc.window_width, .window_height = desc.window_height),
            &prepared));
    layout.source_x -= desc.crop_x;
    layout.source_y -= desc.crop_y;
    desc.linear &= item_content(item) != FRAGMA_CONTENT_LINEAR;
    const fragma_status status =
        scale_and_finish(resizer, item, prepared ? prepared : array,
                         describe_scaling(&desc, &layout, 1), &desc, output);
    fragma_array_destroy(prepared);
    return status;
}

/* `shown` is its size in the output's pixels. */
static fragma_status join_frame(const struct item *item, struct extent shown,
                                const struct output *output, fragma_photo_desc *desc,
                                fragma_array **array)
{
    desc->type = format_is_stream(output_format(output)) ? FRAGMA_F32 : layout_of(item->video).type;
    if (shown.width != item->width) {
        desc->full_width = shown.width;
        desc->full_height = shown.height;
        desc->window_width = item->width;
        desc->window_height = item->height;
    }
    return item_join(item, FRAGMA_CHANNELS_RGB, NULL, array);
}

fragma_status resizer_visit(void *user, const struct item *item, int index, struct output *output)
{
    struct resizer *resizer = user;
    struct extent input = item_full_extent(item);
    fragma_photo_desc desc;
    fragma_photo_layout layout;
    if (item->video)
        TRY(output_frame_extent(output, &input));
    TRY(describe(resizer, item, input, index, &desc, &layout));
    if (item->video && !takes_frames_as_rgb(resizer))
        return resize_planes(resizer, item,
                             describe_scaling(&desc, &layout, (double)item->width / input.width),
                             output);
    const bool goes_on = finishes(resizer) || resizer->colors->settings->profile;
    fragma_array *array;
    TRY(item->video
            ? join_frame(item, input, output, &desc, &array)
            : reduction_choose(&resizer->sizes, index, goes_on, &resizer->original, &desc, &array));
    desc.color = resizer->colors->transform;
    desc.background = resizer->colors->background;
    desc.overlay = resizer->colors->overlay;
    return resizer->mpv ? resize_through_shaders(resizer, item, array, desc, layout, output)
                        : put_photo(array, desc, output);
}
