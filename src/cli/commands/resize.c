/* fragma resize: scaling files, batches and video, with a filter or through mpv user shaders. */
#include "cli/batch/batch.h"
#include "cli/command.h"
#include "cli/photo/resizer.h"

#include <limits.h>
#include <stdlib.h>

struct settings {
    const char *output, *overlay;
    struct sizes size, fit, cover, pad;
    struct crop crop;
    double scale, sharpen;
    int filter, gravity, reach;
    struct overlay_place overlay_place;
    bool no_enlarge, linear, full_decode;
    struct color_settings colors;
    struct words shaders, params;
};

struct task {
    struct resizer resizer; /* First, so that the task serves as one. */
    struct session *session;
    const struct settings *settings;
};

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

static fragma_status load_overlay(void *user, fragma_context *context)
{
    struct task *task = user;
    (void)context;
    if (!task->settings->overlay)
        return FRAGMA_OK;
    return inputs_load(task->session, 1, &task->settings->overlay,
                       &(struct input_hints){.keep_inks = true, .never_raw = true},
                       &task->resizer.overlay);
}

static fragma_status describe_photos(const struct settings *settings, struct reduction *wanted)
{
    static const struct sizes own = {.count = 1};
    const struct sizes *ways[] = {[FRAGMA_FIT_EXACT] = &settings->size,
                                  [FRAGMA_FIT_INSIDE] = &settings->fit,
                                  [FRAGMA_FIT_COVER] = &settings->cover,
                                  [FRAGMA_FIT_PAD] = &settings->pad};
    const struct crop crop = settings->crop;
    const struct sizes *sizes = &own;
    fragma_fit fit = FRAGMA_FIT_EXACT;
    int given = settings->scale > 0;
    for (size_t way = 0; way < COUNT_OF(ways); way++)
        if (ways[way]->count) {
            given++;
            sizes = ways[way];
            fit = (fragma_fit)way;
        }
    if (given > 1 || !(given || crop.width || settings->sharpen > 0 || settings->overlay))
        return FAIL_USAGE("give %s of --size, --fit and --scale, or else --cover or --pad",
                          given ? "only one" : "one");
    if (settings->gravity && fit < FRAGMA_FIT_COVER && !settings->overlay)
        print_notice("--gravity has no effect without --cover, --pad or --overlay");
    wanted->count = sizes->count;
    for (int i = 0; i < sizes->count; i++)
        wanted->photos[i] = *FRAGMA_DESC(
            photo, .crop_x = crop.x, .crop_y = crop.y, .crop_width = crop.width,
            .crop_height = crop.height, .width = sizes->items[i].width,
            .height = sizes->items[i].height, .scale = settings->scale, .fit = fit,
            .gravity = (fragma_gravity)settings->gravity, .no_enlarge = settings->no_enlarge,
            .filter = (fragma_filter)settings->filter, .linear = settings->linear,
            .sharpen = settings->sharpen,
            .overlay_gravity =
                settings->overlay_place.is_given ? &settings->overlay_place.gravity : NULL);
    return FRAGMA_OK;
}

static fragma_status run(struct session *session, const struct arguments *arguments)
{
    const struct settings *settings = arguments->settings;
    struct task task = {{.reach = settings->reach}, session, settings};
    struct batch batch = {.inputs = arguments->operands,
                          .hints.keep_inks = settings->colors.profile,
                          .output = settings->output,
                          .prepare = load_overlay,
                          .begin = resizer_begin,
                          .sizes = {.measure = resizer_measure, .visit = resizer_visit},
                          .user = &task};
    TRY(describe_photos(settings, &task.resizer.sizes));
    TRY(load_shaders(session, settings, &task.resizer.mpv));
    TRY(colors_open(session, &settings->colors, &task.resizer.colors));
    /* A reduced decode averages pixels, and does so before the curve is undone. */
    task.resizer.sizes.is_allowed = !settings->full_decode && !task.resizer.mpv &&
                                    !settings->linear && settings->filter != FRAGMA_FILTER_NEAREST;
    batch.hints.reduction = task.resizer.sizes;
    batch.sizes.count = task.resizer.sizes.count;
    colors_list_sources(&settings->colors, &batch.sources);
    for (int i = 0; i < settings->shaders.count; i++)
        words_add(&batch.sources, settings->shaders.items[i]);
    if (settings->overlay)
        words_add(&batch.sources, settings->overlay);
    const fragma_status status = batch_run(session, &batch);
    resizer_end(&task.resizer);
    free((void *)batch.sources.items);
    return status;
}

static const struct choice filters[] = {
    {"nearest", FRAGMA_FILTER_NEAREST},   {"box", FRAGMA_FILTER_BOX},
    {"bilinear", FRAGMA_FILTER_BILINEAR}, {"bicubic", FRAGMA_FILTER_BICUBIC},
    {"mitchell", FRAGMA_FILTER_MITCHELL}, {"spline36", FRAGMA_FILTER_SPLINE36},
    {"lanczos3", FRAGMA_FILTER_LANCZOS3}, {0}};

static const struct option options[] = {
    {"output", 'o', "OUT", "A file; or a folder or a pattern with {name}, as several inputs need",
     OPTION_PATH(struct settings, output), .required = true},
    {"size", 0, "WxH[,...]",
     "The new size. Wx and xH keep the aspect. Several sizes need {width} or {height} in -o",
     OPTION_CUSTOM(struct settings, size, parse_partial_sizes)},
    {"fit", 0, "WxH[,...]", "The largest size of the same aspect within WxH",
     OPTION_CUSTOM(struct settings, fit, parse_sizes)},
    {"cover", 0, "WxH[,...]", "Fill WxH, and crop the excess",
     OPTION_CUSTOM(struct settings, cover, parse_sizes)},
    {"pad", 0, "WxH[,...]", "Fit within WxH, and fill the rest with --background",
     OPTION_CUSTOM(struct settings, pad, parse_sizes)},
    {"scale", 0, "F", "Multiply both sides by F", OPTION_POSITIVE(struct settings, scale)},
    {"crop", 0, "WxH+X+Y", "Take this part of the upright picture first",
     OPTION_CUSTOM(struct settings, crop, parse_crop)},
    {"no-enlarge", 0, NULL, "Never scale up", OPTION_FLAG(struct settings, no_enlarge)},
    {"gravity", 0, "SIDE",
     "What --cover keeps, and where --pad and --overlay put their picture: center, north, "
     "south-east and so on",
     OPTION_CHOICE(struct settings, gravity, gravities)},
    {"sharpen", 0, "SIGMA", "Apply an unsharp mask after scaling, such as 0.5",
     OPTION_NUMBER(struct settings, sharpen, 0, 1000)},
    {"overlay", 0, "FILE", "Lay a picture over the result, at --gravity",
     OPTION_PATH(struct settings, overlay)},
    {"overlay-gravity", 0, "SIDE", "Where --overlay goes, if not at --gravity",
     OPTION_CUSTOM(struct settings, overlay_place, parse_overlay_place)},
    COLOR_OPTIONS(struct settings, "The colour of --pad, and under alpha that the format lacks: "
                                   "white (the default), black, none or #rrggbb"),
    {"filter", 0, NULL, "The filter (default lanczos3)",
     OPTION_CHOICE(struct settings, filter, filters)},
    {"linear", 0, NULL, "Filter in linear light, by the picture's own curve",
     OPTION_FLAG(struct settings, linear)},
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
    {"Make three sizes of every photo in a folder, for the web",
     "fragma resize -r photos --size 320x,640x,1280x --no-enlarge --sharpen 0.5 --to-profile srgb "
     "-o 'site/{name}-{width}.webp'"},
    {"Crop to a square", "fragma resize photo.jpg --cover 400x400 --gravity north -o avatar.jpg"},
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
    .usage = "IN... -o OUT (--size | --fit | --cover | --pad WxH | --scale F) [OPTION]...",
    .description =
        "Scales files and video streams. Pixel centres, antialiasing and edges are as in Pillow, "
        "bicubic is Catmull-Rom, and alpha is premultiplied while filtering. Photos come out "
        "upright, and keep their colour profile.\n"
        "The steps come in this order, and values are rounded only at the end: crop, scale, "
        "convert the colours, sharpen, pad and overlay.\n"
        "Where one of several inputs is bad, the rest are still done, and the exit status is 2.\n",
    .examples = examples,
    .traits = READS_FILES | WRITES_FILES | TAKES_FOLDERS,
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = run,
};
