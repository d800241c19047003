#include "cli/photo/colors.h"

#include "os/strings.h"

#include <fragma/convert.h>

#include <math.h>
#include <stdlib.h>

void colors_end(struct colors *colors)
{
    fragma_color_transform_destroy(colors->transform);
    fragma_metadata_destroy(colors->metadata);
    fragma_array_destroy(colors->overlay);
    *colors = (struct colors){colors->settings, colors->target};
}

static void release_colors(void *thing)
{
    struct colors *colors = thing;
    colors_end(colors);
    fragma_metadata_destroy(colors->target);
    free(colors);
}

fragma_status colors_open(struct session *session, const struct color_settings *settings,
                          struct colors **colors)
{
    *colors = allocate(sizeof **colors);
    (*colors)->settings = settings;
    session_defer(session, release_colors, *colors);
    return fragma_profile_load(settings->profile ? settings->profile : "srgb", &(*colors)->target);
}

void colors_list_sources(const struct color_settings *settings, struct words *sources)
{
    if (settings->profile && strcasecmp(settings->profile, "srgb") != 0)
        words_add(sources, settings->profile);
}

static fragma_metadata_info info_of(const fragma_metadata *metadata)
{
    fragma_metadata_info info = {.size = sizeof info};
    if (metadata)
        (void)fragma_metadata_get_info(metadata, &info);
    return info;
}

static fragma_status convert_overlay(const struct item *overlay, const fragma_metadata *to,
                                     bool to_light, fragma_array **converted)
{
    fragma_color_transform *transform = NULL;
    fragma_metadata *metadata = NULL;
    fragma_array *array = NULL;
    TRY(fragma_metadata_get_transform(
        overlay->metadata, FRAGMA_DESC(profile, .to = to, .metadata = &metadata), &transform));
    const bool encodes = info_of(metadata).content == FRAGMA_CONTENT_LINEAR && !to_light;
    fragma_status status =
        fragma_photo(overlay->planes.arrays[0],
                     FRAGMA_DESC(photo, .color = transform, .type = FRAGMA_F32), &array);
    if (!status)
        status = fragma_convert(
            array,
            FRAGMA_DESC(convert, .alpha = FRAGMA_ALPHA_STRAIGHT,
                        .curve = encodes ? FRAGMA_CURVE_LINEAR_TO_SRGB : FRAGMA_CURVE_NONE),
            converted);
    fragma_array_destroy(array);
    fragma_metadata_destroy(metadata);
    fragma_color_transform_destroy(transform);
    return status;
}

/* A grey profile would take an overlay's colour away, so there it stays sRGB. */
static fragma_status match_overlay(struct colors *colors, const struct item *overlay)
{
    const fragma_metadata_info result = info_of(colors->metadata);
    fragma_metadata *srgb = NULL;
    if (!overlay->metadata)
        return FAIL_USAGE("%s: an overlay is a picture, not a stream", overlay->path);
    if (!colors->metadata || (result.icc && result.colors == 1))
        TRY(fragma_profile_load("srgb", &srgb));
    const fragma_status status =
        convert_overlay(overlay, srgb ? srgb : colors->metadata,
                        result.content == FRAGMA_CONTENT_LINEAR, &colors->overlay);
    fragma_metadata_destroy(srgb);
    return status ? FAIL(status, "for the overlay %s: %s", overlay->path, fragma_last_error())
                  : FRAGMA_OK;
}

fragma_status colors_begin(struct colors *colors, const struct item *item, bool linear,
                           const struct item *overlay, struct output_options *options)
{
    const struct color_settings *settings = colors->settings;
    colors_end(colors);
    if (item->video && settings->profile)
        return FAIL_USAGE("--to-profile is for pictures, and this is a stream of frames");
    if (item->metadata)
        TRY(fragma_metadata_get_transform(
            item->metadata,
            FRAGMA_DESC(profile, .to = settings->profile ? colors->target : NULL,
                        .metadata = &colors->metadata, .linear = linear),
            &colors->transform));
    const bool is_light = info_of(colors->metadata).content == FRAGMA_CONTENT_LINEAR;
    for (int i = 0; i < 4; i++) {
        const float value = settings->background.is_given ? settings->background.rgba[i] : 1;
        const float light =
            value > 0.04045F ? powf((value + 0.055F) / 1.055F, 2.4F) : value / 12.92F;
        colors->background[i] = is_light && i < 3 && value < 1 ? light : value;
    }
    options->metadata = colors->metadata;
    if (settings->background.rgba[3] > 0)
        options->background = settings->background.rgba;
    return overlay ? match_overlay(colors, overlay) : FRAGMA_OK;
}

static fragma_status describe_result(fragma_array *array, const fragma_photo_desc *desc,
                                     fragma_node_info *info)
{
    fragma_node *picture = NULL, *result = NULL;
    TRY(fragma_node_from_array(array, &picture));
    fragma_status status = fragma_node_photo(fragma_array_context(array), picture, desc, &result);
    if (!status)
        status = fragma_node_get_info(result, info);
    fragma_node_destroy(result);
    fragma_node_destroy(picture);
    return status;
}

fragma_status put_photo(fragma_array *array, fragma_photo_desc desc, struct output *output)
{
    fragma_node_info info = {.size = sizeof info};
    TRY(describe_result(array, &desc, &info));
    TRY(output_create_array(output,
                            FRAGMA_DESC(array, .width = (int32_t)info.shape[1],
                                        .height = (int32_t)info.shape[0],
                                        .channels = info.rank > 2 ? (int32_t)info.shape[2] : 1,
                                        .type = info.type, .alpha = info.alpha),
                            &desc.into));
    TRY(fragma_photo(array, &desc, NULL));
    return output_put(output, desc.into);
}
