/* fragma resize: scaling files, batches and video, with a filter or through mpv user shaders. */
#include "cli/command.h"

#include <fragma/mpv.h>

#include <limits.h>
#include <stdlib.h>

struct settings {
    const char *output;
    struct extent size, fit;
    double scale;
    int filter, reach;
    bool linear, full_decode;
    struct words shaders, params;
};

struct resizer {
    fragma_resize_desc desc;
    fragma_mpv *mpv; /* NULL without --shader. */
    int reach;
};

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

/* The options, applied to one file. */
static fragma_status describe_resize(const struct resizer *resizer, const struct item *item,
                                     fragma_resize_desc *desc)
{
    fragma_metadata_info file = {.size = sizeof file};
    TRY(fragma_metadata_get_info(item->metadata, &file));
    *desc = (fragma_resize_desc){.size = sizeof *desc,
                                 .filter = resizer->desc.filter,
                                 .linear =
                                     resizer->desc.linear && file.content != FRAGMA_CONTENT_LINEAR};
    if (item->width != file.width || item->height != file.height) {
        desc->source_x = file.window_x;
        desc->source_y = file.window_y;
        desc->source_width = file.window_width;
        desc->source_height = file.window_height;
    }
    TRY(fragma_resize_get_size(file.width, file.height, &resizer->desc, &desc->width,
                               &desc->height));
    /* A vector has no aspect to keep. */
    const fragma_resize_desc *asked = &resizer->desc;
    if (file.rank == 1 && (!asked->height || asked->fit)) {
        desc->width = asked->fit ? asked->width : desc->width;
        desc->height = 1;
    }
    return FRAGMA_OK;
}

static fragma_status resize_file(const struct resizer *resizer, const struct item *item,
                                 fragma_resize_desc desc, struct output *output)
{
    fragma_array *array;
    fragma_array_info info = {.size = sizeof info};
    TRY(item_array(item, &array));
    TRY(fragma_array_get_info(array, &info));
    const bool narrows =
        fragma_type_size(info.type) == 8 && (resizer->mpv || desc.filter != FRAGMA_FILTER_NEAREST);
    const fragma_array_desc shape = {.size = sizeof shape,
                                     .width = desc.width,
                                     .height = desc.height,
                                     .channels = info.channels,
                                     .type = narrows ? FRAGMA_F32 : info.type,
                                     .alpha = info.alpha};
    const fragma_mpv_frame_desc frame = describe_frame(resizer, item);
    TRY(output_create_array(output, &shape, &desc.into));
    TRY(resizer->mpv ? fragma_mpv_resize(resizer->mpv, array, &desc, &frame, NULL)
                     : fragma_resize(array, &desc, NULL));
    return output_put(output, desc.into);
}

static fragma_status resize_frame(const struct resizer *resizer, const struct item *item,
                                  struct output *output)
{
    if (resizer->desc.linear && video_is_ycbcr(item->video))
        return FAIL_USAGE("--linear needs RGB or grey, and these frames are %s",
                          item->video->layout);
    struct extent shown, extent;
    TRY(output_frame_extent(output, &shown));
    TRY(fragma_resize_get_size(shown.width, shown.height, &resizer->desc, &extent.width,
                               &extent.height));
    fragma_color_desc color;
    fragma_planes_desc into;
    const fragma_planes_desc planes = planes_describe(item->video, &item->planes, &color);
    const fragma_mpv_frame_desc frame = describe_frame(resizer, item);
    fragma_resize_desc desc = resizer->desc;
    TRY(output_create_planes(output, extent, &into, &desc.job));
    TRY(resizer->mpv ? fragma_mpv_resize_frame(resizer->mpv, &planes, &desc, &frame, &into)
                     : fragma_planes_resize(&planes, &desc, &into));
    return output_put_planes(output);
}

static fragma_status resize_item(void *user, const struct item *item, struct output *output)
{
    const struct resizer *resizer = user;
    if (item->video)
        return resize_frame(resizer, item, output);
    fragma_resize_desc desc;
    TRY(describe_resize(resizer, item, &desc));
    return resize_file(resizer, item, desc, output);
}

static void release_shaders(void *mpv)
{
    fragma_mpv_destroy(mpv);
}

static fragma_status load_shaders(struct session *session, const struct settings *settings,
                                  fragma_mpv **mpv)
{
    const struct words *paths = &settings->shaders;
    if (!paths->count && (settings->params.count || settings->reach))
        return FAIL_USAGE("--%s needs a --shader", settings->reach ? "reach" : "param");
    if (!paths->count)
        return FRAGMA_OK;
    fragma_mpv_shader *shaders = allocate(((size_t)paths->count + 1) * sizeof *shaders);
    for (int i = 0; i < paths->count; i++)
        shaders[i].path = paths->items[i];
    const fragma_status status = fragma_mpv_create(
        FRAGMA_DESC(mpv, .shaders = shaders, .params = settings->params.items), mpv);
    free(shaders);
    if (!status)
        session_defer(session, release_shaders, *mpv);
    return status;
}

static fragma_status run(struct session *session, const struct arguments *arguments)
{
    const struct settings *settings = arguments->settings;
    const bool sized = settings->size.width || settings->size.height, fits = settings->fit.width;
    const int ways = sized + fits + (settings->scale > 0);
    if (ways != 1)
        return FAIL_USAGE("give %s of --size, --fit and --scale", ways ? "only one" : "one");
    const struct extent extent = fits ? settings->fit : settings->size;
    struct resizer resizer = {.desc = {.size = sizeof resizer.desc,
                                       .width = extent.width,
                                       .height = extent.height,
                                       .fit = fits,
                                       .filter = (fragma_filter)settings->filter,
                                       .scale = settings->scale,
                                       .linear = settings->linear},
                              .reach = settings->reach};
    TRY(load_shaders(session, settings, &resizer.mpv));
    struct batch batch = {.inputs = arguments->operands,
                          .output = settings->output,
                          .output_options = {.video.rescaled = true},
                          .visit = resize_item,
                          .user = &resizer};
    /* A reduced decode averages pixels, and does so before the curve is undone. */
    if (!settings->full_decode && !resizer.mpv && !settings->linear &&
        settings->filter != FRAGMA_FILTER_NEAREST)
        batch.hints.resize = resizer.desc;
    return batch_run(session, &batch);
}

static const struct choice filters[] = {
    {"nearest", FRAGMA_FILTER_NEAREST},   {"box", FRAGMA_FILTER_BOX},
    {"bilinear", FRAGMA_FILTER_BILINEAR}, {"bicubic", FRAGMA_FILTER_BICUBIC},
    {"mitchell", FRAGMA_FILTER_MITCHELL}, {"spline36", FRAGMA_FILTER_SPLINE36},
    {"lanczos3", FRAGMA_FILTER_LANCZOS3}, {0}};

static const struct option options[] = {
    {"output", 'o', "OUT", "A file; or a folder or a pattern with {name}, as several inputs need",
     OPTION_PATH(struct settings, output), .required = true},
    {"size", 0, "WxH", "The new size. Wx and xH keep the aspect",
     OPTION_PARTIAL_EXTENT(struct settings, size)},
    {"fit", 0, "WxH", "The largest size of the same aspect within WxH",
     OPTION_EXTENT(struct settings, fit)},
    {"scale", 0, "F", "Multiply both sides by F", OPTION_POSITIVE(struct settings, scale)},
    {"filter", 0, NULL, "The filter (default lanczos3)",
     OPTION_CHOICE(struct settings, filter, filters)},
    {"linear", 0, NULL, "Filter sRGB images in linear light", OPTION_FLAG(struct settings, linear)},
    {"full-decode", 0, NULL, "Never decode a JPEG at a reduced scale",
     OPTION_FLAG(struct settings, full_decode)},
    {"shader", 0, "FILE", "Scale through an mpv user shader, such as Anime4K or FSRCNNX",
     OPTION_PATHS(struct settings, shaders)},
    {"param", 0, "NAME=VALUE", "Set a parameter of the shaders",
     OPTION_ASSIGNMENTS(struct settings, params)},
    {"reach", 0, "N",
     "Promise that the shaders read within N pixels of each position, so that an image too large "
     "for the device can be paged",
     OPTION_INTEGER(struct settings, reach, 1, INT_MAX)},
    {0}};

static const struct example examples[] = {
    {"Make a photo 1920 pixels wide", "fragma resize photo.jpg --size 1920x -o small.jpg"},
    {"Make thumbnails", "fragma resize *.jpg --fit 256x256 -o 'thumbs/{name}.png'"},
    {"Enlarge through an mpv user shader",
     "fragma resize in.png --scale 2 --shader Anime4K_Upscale_CNN_x2_M.glsl -o out.png"},
    {"Scale an HD video, and keep its sound and colour tags",
     "ffmpeg -i in.mkv -f yuv4mpegpipe - | fragma resize - --size 1280x720 -o - | "
     "ffmpeg -i - -i in.mkv -map 0:v -map '1:a?' -c:a copy -colorspace bt709 "
     "-color_primaries bt709 -color_trc bt709 out.mkv"},
    {0}};

const struct command resize_command = {
    .name = "resize",
    .summary = "Scale images, arrays and video",
    .usage = "IN... -o OUT (--size WxH | --fit WxH | --scale F) [OPTION]...",
    .description =
        "Scales files and video streams. Pixel centres, antialiasing and edges are as in Pillow, "
        "bicubic is Catmull-Rom, and alpha is premultiplied while filtering. Photos come out "
        "upright, and keep their colour profile.\n"
        "Where one of several inputs is bad, the rest are still done, and the exit status is 2.\n",
    .examples = examples,
    .traits = READS_FILES | WRITES_FILES,
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = run,
};
