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

/* The channels of the whole picture. */
static const char *joined_letters(const fragma_layout_info *layout)
{
    const bool alpha = layout_has(layout, 'A');
    if (layout_has(layout, 'R'))
        return alpha ? "RGBA" : "RGB";
    if (layout_has(layout, 'U'))
        return alpha ? "YUVA" : "YUV";
    return alpha ? "YA" : "Y";
}

static double stretch_of(const fragma_layout_info *layout)
{
    return layout->type == FRAGMA_U16 ? 65535.0 / (ldexp(1, layout->bits) - 1) : 1;
}

/* An 8-bit code at the layout's depth, from 0 to 1. */
static double code_of(const fragma_layout_info *layout, double code)
{
    return ldexp(code, layout->bits - 8) / (ldexp(1, layout->bits) - 1);
}

bool layout_is_joined(const fragma_layout_info *layout)
{
    return strcmp(layout->planes[0], joined_letters(layout)) == 0 && stretch_of(layout) == 1;
}

bool video_is_bt709(const fragma_video_desc *video)
{
    return video->width >= 1280 || video->height > 576;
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
    char *defines[6]; /* Freed by the run. */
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

fragma_status planes_join(const fragma_video_desc *video, const struct planes *planes,
                          fragma_array **picture)
{
    static const char *const names[] = {"plane0", "plane1", "plane2", "plane3"};
    const fragma_layout_info layout = layout_of(video);
    const char *letters = joined_letters(&layout);
    char *channels = format_text("CHANNELS=");
    for (const char *letter = letters; *letter; letter++)
        for (int plane = 0; plane < planes->count; plane++) {
            const char *found = strchr(layout.planes[plane], *letter);
            if (found)
                append_text(&channels, "%c.%c%s", 'a' + plane, "xyzw"[found - layout.planes[plane]],
                            letter[1] ? "," : "");
        }
    struct small_pass pass = {.source = join_planes_frag_glsl,
                              .channels = strlen(letters),
                              .defines = {channels, format_text("PLANES=%d", planes->count),
                                          format_text("CHROMA_X=%d", layout.chroma_x),
                                          format_text("CHROMA_Y=%d", layout.chroma_y)},
                              .uniforms = {{"stretch", 1, {stretch_of(&layout)}}},
                              .type = layout.type};
    for (int plane = 0; plane < planes->count; plane++)
        pass.inputs[plane] = (fragma_input){names[plane], planes->arrays[plane]};
    TRY(run_small_pass(&pass, picture));
    return layout_has(&layout, 'A') ? fragma_array_set_alpha(*picture, FRAGMA_ALPHA_STRAIGHT)
                                    : FRAGMA_OK;
}

/* Where split_plane.frag.glsl finds a channel in a picture of this many. */
static const char *source_of(char letter, int channels)
{
    const bool grey = channels < 3;
    switch (letter) {
    case 'G':
        return grey ? "mean.x" : "mean.y";
    case 'B':
        return grey ? "mean.x" : "mean.z";
    case 'U':
        return grey ? "neutral" : "mean.y";
    case 'V':
        return grey ? "neutral" : "mean.z";
    case 'A':
        return channels == 2 ? "mean.y" : channels == 4 ? "mean.w" : "1.0";
    case 'X':
        return "1.0";
    default:
        return "mean.x";
    }
}

static fragma_status split_plane(const fragma_layout_info *layout, int plane, fragma_array *picture,
                                 int picture_channels, fragma_array *into)
{
    const char *letters = layout->planes[plane];
    const bool is_chroma = strpbrk(letters, "UV") != NULL;
    char *channels = format_text("CHANNELS=");
    for (const char *letter = letters; *letter; letter++)
        append_text(&channels, "%s%s", source_of(*letter, picture_channels), letter[1] ? "," : "");
    struct small_pass pass = {
        .source = split_plane_frag_glsl,
        .channels = strlen(letters),
        .defines = {channels, format_text("SHARED_X=%d", is_chroma ? layout->chroma_x : 1),
                    format_text("SHARED_Y=%d", is_chroma ? layout->chroma_y : 1)},
        .uniforms = {{"stretch", 1, {stretch_of(layout)}}, {"neutral", 1, {code_of(layout, 128)}}},
        .inputs = {{"picture", picture}},
        .type = layout->type,
        .into = into};
    return run_small_pass(&pass, NULL);
}

static bool reads_as_float(fragma_type type)
{
    return type == FRAGMA_U8 || type == FRAGMA_U16 || type == FRAGMA_F16 || type == FRAGMA_F32;
}

fragma_status planes_split(const fragma_video_desc *video, fragma_array *picture,
                           const struct planes *planes)
{
    const fragma_layout_info layout = layout_of(video);
    fragma_array_info info = {.size = sizeof info};
    TRY(fragma_array_get_info(picture, &info));
    if (layout_is_joined(&layout) && (size_t)info.channels == strlen(layout.planes[0]))
        return fragma_convert(picture, FRAGMA_DESC(convert, .into = planes->arrays[0]), NULL);
    fragma_array *converted = NULL;
    if (!reads_as_float(info.type))
        TRY(fragma_convert(picture, FRAGMA_DESC(convert, .type = layout.type), &converted));
    fragma_status status = FRAGMA_OK;
    for (int plane = 0; plane < planes->count && !status; plane++)
        status = split_plane(&layout, plane, converted ? converted : picture, info.channels,
                             planes->arrays[plane]);
    fragma_array_destroy(converted);
    return status;
}

fragma_status ycbcr_to_rgb(const fragma_video_desc *video, fragma_array *picture,
                           fragma_array **rgb)
{
    const fragma_layout_info layout = layout_of(video);
    fragma_array_info info = {.size = sizeof info};
    TRY(fragma_array_get_info(picture, &info));
    const bool full = video->range == FRAGMA_RANGE_FULL, bt709 = video_is_bt709(video);
    const double neutral = code_of(&layout, 128), chroma = full ? 1 : code_of(&layout, 224);
    struct small_pass pass = {
        .source = ycbcr_to_rgb_frag_glsl,
        .channels = (size_t)info.channels,
        .uniforms = {{"black", 3, {full ? 0 : code_of(&layout, 16), neutral, neutral}},
                     {"span", 3, {full ? 1 : code_of(&layout, 219), chroma, chroma}},
                     {"weights", 2, {bt709 ? 0.2126 : 0.299, bt709 ? 0.0722 : 0.114}}},
        .inputs = {{"picture", picture}},
        .type = layout.type};
    TRY(run_small_pass(&pass, rgb));
    return fragma_array_set_alpha(*rgb, info.alpha);
}
