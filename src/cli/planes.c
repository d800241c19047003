#include "cli/planes.h"

#include <cli_shaders.h>
#include <fragma/fragma.h>

#include <math.h>
#include <stdlib.h>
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

/* An 8-bit code at the layout's depth, from 0 to 1. */
static double code_of(const fragma_layout_info *layout, double code)
{
    return ldexp(code, layout->bits - 8) / (ldexp(1, layout->bits) - 1);
}

struct uniform {
    const char *name;
    size_t count;
    double values[3];
};

/* One run of a shader. The lists end with an entry of zeros. */
struct small_pass {
    const char *source;
    size_t channels;
    char *defines[3]; /* Freed by the run. */
    struct uniform uniforms[4];
    fragma_input inputs[FRAGMA_MAX_PLANES + 1];
    fragma_type type;
    fragma_array *into;
};

static fragma_status run_small_pass(struct small_pass *pass, fragma_array **result)
{
    static const char *const results[] = {"RESULT=float", "RESULT=vec2", "RESULT=vec3",
                                          "RESULT=vec4"};
    const char *defines[COUNT_OF(pass->defines) + 1] = {results[pass->channels - 1]};
    memcpy(defines + 1, pass->defines, sizeof pass->defines);
    fragma_kernel *kernel;
    fragma_status status = fragma_kernel_create(
        fragma_array_context(pass->inputs[0].array),
        FRAGMA_DESC(kernel, .path = "video planes", .source = pass->source, .defines = defines),
        &kernel);
    for (const struct uniform *uniform = pass->uniforms; !status && uniform->name; uniform++)
        status = fragma_kernel_set_numbers(kernel, uniform->name, uniform->count, uniform->values);
    if (!status && pass->type != FRAGMA_F32)
        status = fragma_kernel_set_output_type(kernel, NULL, pass->type);
    if (!status)
        status = fragma_run(kernel, FRAGMA_DESC(run, .inputs = pass->inputs, .into = pass->into),
                            result);
    fragma_kernel_destroy(kernel);
    for (char **define = pass->defines; *define; define++)
        free(*define);
    return status;
}

/* Takes an array between the grids of luma and chroma: the box repeats a sample for each pixel that
 * shares it, and in the other direction takes their mean. */
static fragma_status change_grid(fragma_array *array, struct extent extent, double step_x,
                                 double step_y, fragma_array **result)
{
    return fragma_resize(array,
                         FRAGMA_DESC(resize, .width = extent.width, .height = extent.height,
                                     .filter = FRAGMA_FILTER_BOX,
                                     .source_width = extent.width * step_x,
                                     .source_height = extent.height * step_y),
                         result);
}

static bool is_subsampled(const fragma_layout_info *layout, int plane)
{
    return layout->subsample_x * layout->subsample_y > 1 && strpbrk(layout->planes[plane], "UV");
}

/* `full` receives the planes that had to be enlarged. */
static fragma_status join(const fragma_video_desc *video, const struct planes *planes,
                          fragma_array **full, fragma_array **picture)
{
    static const char *const names[] = {"plane0", "plane1", "plane2", "plane3"};
    const fragma_layout_info layout = layout_of(video);
    const char *letters = layout_joined_letters(&layout);
    struct small_pass pass = {.source = join_planes_frag_glsl,
                              .channels = strlen(letters),
                              .uniforms = {{"stretch", 1, {layout_stretch(&layout)}}},
                              .type = layout.type};
    for (int plane = 0; plane < planes->count; plane++) {
        if (is_subsampled(&layout, plane))
            TRY(change_grid(planes->arrays[plane], (struct extent){video->width, video->height},
                            1.0 / layout.subsample_x, 1.0 / layout.subsample_y, &full[plane]));
        pass.inputs[plane] =
            (fragma_input){names[plane], full[plane] ? full[plane] : planes->arrays[plane]};
    }
    pass.defines[0] = format_text("PLANES=%d", planes->count);
    pass.defines[1] = format_text("CHANNELS=");
    for (const char *letter = letters; *letter; letter++)
        for (int plane = 0; plane < planes->count; plane++) {
            const char *found = strchr(layout.planes[plane], *letter);
            if (found)
                append_text(&pass.defines[1], "%c.%c%s", 'a' + plane,
                            "xyzw"[found - layout.planes[plane]], letter[1] ? "," : "");
        }
    TRY(run_small_pass(&pass, picture));
    return layout_has(&layout, 'A') ? fragma_array_set_alpha(*picture, FRAGMA_ALPHA_STRAIGHT)
                                    : FRAGMA_OK;
}

fragma_status planes_join(const fragma_video_desc *video, const struct planes *planes,
                          fragma_array **picture)
{
    struct planes full = {.count = planes->count};
    const fragma_status status = join(video, planes, full.arrays, picture);
    planes_destroy(&full);
    return status;
}

/* Where split_plane.frag.glsl finds a channel in a picture of this many. */
static const char *source_of(char letter, int channels)
{
    const bool grey = channels < 3;
    switch (letter) {
    case 'G':
        return grey ? "pixel.x" : "pixel.y";
    case 'B':
        return grey ? "pixel.x" : "pixel.z";
    case 'U':
        return grey ? "neutral" : "pixel.y";
    case 'V':
        return grey ? "neutral" : "pixel.z";
    case 'A':
        return channels == 2 ? "pixel.y" : channels == 4 ? "pixel.w" : "1.0";
    case 'X':
        return "1.0";
    default:
        return "pixel.x";
    }
}

static fragma_array_info info_of(const fragma_array *array)
{
    fragma_array_info info = {.size = sizeof info};
    (void)fragma_array_get_info(array, &info);
    return info;
}

static fragma_status split_plane(const fragma_layout_info *layout, int plane, fragma_array *picture,
                                 fragma_array *into)
{
    const char *letters = layout->planes[plane];
    char *channels = format_text("CHANNELS=");
    for (const char *letter = letters; *letter; letter++)
        append_text(&channels, "%s%s", source_of(*letter, info_of(picture).channels),
                    letter[1] ? "," : "");
    struct small_pass pass = {.source = split_plane_frag_glsl,
                              .channels = strlen(letters),
                              .defines = {channels},
                              .uniforms = {{"stretch", 1, {layout_stretch(layout)}},
                                           {"neutral", 1, {code_of(layout, 128)}}},
                              .inputs = {{"picture", picture}},
                              .type = layout->type,
                              .into = into};
    return run_small_pass(&pass, NULL);
}

/* Shaders here read floats. Other integers keep their values as the layout's samples, in a new
 * array that `*picture` then is too. */
static fragma_status make_readable(const fragma_layout_info *layout, fragma_array **picture,
                                   fragma_array **made)
{
    const fragma_type type = info_of(*picture).type;
    if (type == FRAGMA_U8 || type == FRAGMA_U16 || type == FRAGMA_F16 || type == FRAGMA_F32)
        return FRAGMA_OK;
    TRY(fragma_convert(*picture, FRAGMA_DESC(convert, .type = layout->type), made));
    *picture = *made;
    return FRAGMA_OK;
}

fragma_status planes_split(const fragma_video_desc *video, fragma_array *picture,
                           const struct planes *planes)
{
    const fragma_layout_info layout = layout_of(video);
    if (layout_holds(&layout, info_of(picture).channels, layout.type))
        return fragma_convert(picture, FRAGMA_DESC(convert, .into = planes->arrays[0]), NULL);
    fragma_array *converted = NULL, *small = NULL;
    fragma_status status = make_readable(&layout, &picture, &converted);
    for (int plane = 0; plane < planes->count && !status; plane++) {
        const bool subsampled = is_subsampled(&layout, plane);
        const fragma_array_info info = info_of(planes->arrays[plane]);
        if (subsampled && !small)
            status = change_grid(picture, (struct extent){info.width, info.height},
                                 layout.subsample_x, layout.subsample_y, &small);
        if (!status)
            status =
                split_plane(&layout, plane, subsampled ? small : picture, planes->arrays[plane]);
    }
    fragma_array_destroy(small);
    fragma_array_destroy(converted);
    return status;
}

static struct small_pass ycbcr_pass(const fragma_video_desc *video, fragma_array *picture,
                                    int channels)
{
    const fragma_layout_info layout = layout_of(video);
    const bool full = video->range == FRAGMA_RANGE_FULL, bt709 = video_is_bt709(video);
    const double neutral = code_of(&layout, 128), chroma = full ? 1 : code_of(&layout, 224);
    const double red = bt709 ? 0.2126 : 0.299, blue = bt709 ? 0.0722 : 0.114;
    return (struct small_pass){
        .source = ycbcr_frag_glsl,
        .channels = (size_t)channels,
        .uniforms = {{"black", 3, {full ? 0 : code_of(&layout, 16), neutral, neutral}},
                     {"span", 3, {full ? 1 : code_of(&layout, 219), chroma, chroma}},
                     {"weights", 3, {red, 1 - red - blue, blue}}},
        .inputs = {{"picture", picture}},
        .type = layout.type};
}

fragma_status ycbcr_to_rgb(const fragma_video_desc *video, fragma_array *picture, fragma_type type,
                           fragma_array **rgb)
{
    const fragma_array_info info = info_of(picture);
    struct small_pass pass = ycbcr_pass(video, picture, info.channels);
    pass.type = type;
    TRY(run_small_pass(&pass, rgb));
    return fragma_array_set_alpha(*rgb, info.alpha);
}

fragma_status rgb_to_ycbcr(const fragma_video_desc *video, fragma_array *picture,
                           fragma_array **ycbcr)
{
    const fragma_layout_info layout = layout_of(video);
    fragma_array *converted = NULL;
    TRY(make_readable(&layout, &picture, &converted));
    struct small_pass pass = ycbcr_pass(video, picture, 3);
    pass.defines[0] = format_text("COLOUR=%s", info_of(picture).channels < 3 ? "xxx" : "xyz");
    const fragma_status status = run_small_pass(&pass, ycbcr);
    fragma_array_destroy(converted);
    return status;
}
