#include "io/video_layout.h"

#include "base/numbers.h"
#include "base/sized.h"
#include "base/status.h"

#include <stdio.h>
#include <string.h>

struct layout {
    const char *name;
    fragma_type type;
    int bits, subsample_x, subsample_y;
    const char *planes[FRAGMA_MAX_PLANES];
};

/* clang-format off */
#define YUV(name, x, y)                                                                            \
    {name, FRAGMA_U8, 8, x, y, {"Y", "U", "V"}},                                                   \
    {name "9le", FRAGMA_U16, 9, x, y, {"Y", "U", "V"}},                                            \
    {name "10le", FRAGMA_U16, 10, x, y, {"Y", "U", "V"}},                                          \
    {name "12le", FRAGMA_U16, 12, x, y, {"Y", "U", "V"}},                                          \
    {name "14le", FRAGMA_U16, 14, x, y, {"Y", "U", "V"}},                                          \
    {name "16le", FRAGMA_U16, 16, x, y, {"Y", "U", "V"}}
/* clang-format on */

static const struct layout layouts[] = {
    {"rgba", FRAGMA_U8, 8, 1, 1, {"RGBA"}},
    {"bgra", FRAGMA_U8, 8, 1, 1, {"BGRA"}},
    {"rgb0", FRAGMA_U8, 8, 1, 1, {"RGBX"}},
    {"bgr0", FRAGMA_U8, 8, 1, 1, {"BGRX"}},
    {"rgb24", FRAGMA_U8, 8, 1, 1, {"RGB"}},
    {"bgr24", FRAGMA_U8, 8, 1, 1, {"BGR"}},
    {"rgb48le", FRAGMA_U16, 16, 1, 1, {"RGB"}},
    {"bgr48le", FRAGMA_U16, 16, 1, 1, {"BGR"}},
    {"rgba64le", FRAGMA_U16, 16, 1, 1, {"RGBA"}},
    {"bgra64le", FRAGMA_U16, 16, 1, 1, {"BGRA"}},
    {"gray", FRAGMA_U8, 8, 1, 1, {"Y"}},
    {"gray9le", FRAGMA_U16, 9, 1, 1, {"Y"}},
    {"gray10le", FRAGMA_U16, 10, 1, 1, {"Y"}},
    {"gray12le", FRAGMA_U16, 12, 1, 1, {"Y"}},
    {"gray14le", FRAGMA_U16, 14, 1, 1, {"Y"}},
    {"gray16le", FRAGMA_U16, 16, 1, 1, {"Y"}},
    {"ya8", FRAGMA_U8, 8, 1, 1, {"YA"}},
    {"ya16le", FRAGMA_U16, 16, 1, 1, {"YA"}},
    {"grayf16le", FRAGMA_F16, 16, 1, 1, {"Y"}},
    {"rgbf16le", FRAGMA_F16, 16, 1, 1, {"RGB"}},
    {"rgbaf16le", FRAGMA_F16, 16, 1, 1, {"RGBA"}},
    {"grayf32le", FRAGMA_F32, 32, 1, 1, {"Y"}},
    {"rgbf32le", FRAGMA_F32, 32, 1, 1, {"RGB"}},
    {"rgbaf32le", FRAGMA_F32, 32, 1, 1, {"RGBA"}},
    {"gbrp", FRAGMA_U8, 8, 1, 1, {"G", "B", "R"}},
    {"gbrap", FRAGMA_U8, 8, 1, 1, {"G", "B", "R", "A"}},
    {"gbrpf32le", FRAGMA_F32, 32, 1, 1, {"G", "B", "R"}},
    {"gbrapf32le", FRAGMA_F32, 32, 1, 1, {"G", "B", "R", "A"}},
    {"nv12", FRAGMA_U8, 8, 2, 2, {"Y", "UV"}},
    YUV("yuv420p", 2, 2),
    YUV("yuv422p", 2, 1),
    YUV("yuv444p", 1, 1),
    {"yuv411p", FRAGMA_U8, 8, 4, 1, {"Y", "U", "V"}},
    {"yuva444p", FRAGMA_U8, 8, 1, 1, {"Y", "U", "V", "A"}},
};

const char *fragma_layout_name(int32_t index)
{
    return index >= 0 && (size_t)index < COUNT_OF(layouts) ? layouts[index].name : NULL;
}

/* ffmpeg's "yuvj" layouts are the plain ones as JPEG has them. */
static bool is_jpeg_layout(const char *name)
{
    return strncmp(name, "yuvj", 4) == 0;
}

static const struct layout *find_layout(const char *name)
{
    char spelt[32];
    const int length = is_jpeg_layout(name) ? snprintf(spelt, sizeof spelt, "yuv%s", name + 4)
                                            : snprintf(spelt, sizeof spelt, "%s", name);
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        const char *known = layouts[i].name;
        if (strncmp(known, spelt, (size_t)length) == 0 && strlen(known) >= (size_t)length &&
            (!known[length] || strcmp(known + length, "le") == 0))
            return &layouts[i];
    }
    return NULL;
}

fragma_status fragma_layout_get_info(const char *name, fragma_layout_info *info)
{
    REQUIRE(name);
    const struct layout *layout = find_layout(name);
    if (!layout)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "unknown layout '%s'", name);
    fragma_layout_info found = {.name = layout->name,
                                .type = layout->type,
                                .bits = layout->bits,
                                .subsample_x = layout->subsample_x,
                                .subsample_y = layout->subsample_y};
    memcpy(found.planes, layout->planes, sizeof found.planes);
    while (found.plane_count < FRAGMA_MAX_PLANES && found.planes[found.plane_count])
        found.plane_count++;
    return WRITE_SIZED(info, found);
}

static bool is_chroma(const struct video *video, int plane)
{
    return strpbrk(video->layout.planes[plane], "UV") != NULL;
}

static fragma_status check_properties(const fragma_video_desc *desc)
{
    if (desc->rate_numerator < 0 || desc->rate_denominator < 0 || desc->aspect_numerator < 0 ||
        desc->aspect_denominator < 0)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a video's rate and aspect cannot be negative");
    if ((unsigned)desc->range > FRAGMA_RANGE_FULL ||
        (unsigned)desc->siting > FRAGMA_SITING_TOP_LEFT ||
        (unsigned)desc->fields > FRAGMA_FIELDS_BOTTOM_FIRST)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a video's range, siting or fields is no valid value");
    return FRAGMA_OK;
}

fragma_status video_describe(const fragma_video_desc *given, struct video *video)
{
    fragma_video_desc *desc = &video->desc;
    *video = (struct video){.layout.size = sizeof video->layout};
    TRY(READ_DESC(*desc, given));
    TRY(check_properties(desc));
    TRY(fragma_layout_get_info(desc->layout, &video->layout));
    if (!desc->range && is_jpeg_layout(desc->layout))
        desc->range = FRAGMA_RANGE_FULL;
    if (!desc->siting)
        desc->siting = is_jpeg_layout(desc->layout) ? FRAGMA_SITING_CENTER : FRAGMA_SITING_LEFT;
    desc->layout = video->layout.name;
    TRY(shape_check((struct shape){desc->width, desc->height, 4, video->layout.type}));
    for (int plane = 0; plane < video->layout.plane_count; plane++) {
        const bool chroma = is_chroma(video, plane);
        video->planes[plane] =
            (struct shape){divide_up(desc->width, chroma ? video->layout.subsample_x : 1),
                           divide_up(desc->height, chroma ? video->layout.subsample_y : 1),
                           (int)strlen(video->layout.planes[plane]), video->layout.type};
        video->frame_bytes += shape_bytes(video->planes[plane]);
    }
    return FRAGMA_OK;
}

bool video_matches(const struct video *a, const struct video *b)
{
    return a->desc.layout == b->desc.layout && shape_equal(a->planes[0], b->planes[0]);
}

fragma_status video_plane(const struct video *video, int32_t plane, fragma_array_desc *shape)
{
    if (plane < 0 || plane >= video->layout.plane_count)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s has no plane %d", video->desc.layout, plane);
    const struct shape own = video->planes[plane];
    const bool has_alpha = own.channels > 1 && strchr(video->layout.planes[plane], 'A');
    *shape = (fragma_array_desc){.width = own.width,
                                 .height = own.height,
                                 .channels = own.channels,
                                 .type = own.type,
                                 .alpha = has_alpha ? FRAGMA_ALPHA_STRAIGHT : FRAGMA_ALPHA_NONE};
    return FRAGMA_OK;
}

fragma_status fragma_video_get_plane(const fragma_video_desc *video, int32_t plane,
                                     fragma_array_desc *shape)
{
    struct video checked;
    fragma_array_desc found;
    TRY(video_describe(video, &checked));
    TRY(video_plane(&checked, plane, &found));
    return WRITE_SIZED(shape, found);
}

/* Scaling keeps the corner of the luma grid in place. A chroma sample that lies on the first of its
 * `shared` luma samples has a grid that starts before that corner, by this much of a sample, in the
 * input and the result alike: their grids then differ by that much of the change in scale. */
static double chroma_start(int shared, bool on_first, double ratio)
{
    return on_first ? (1 - ratio) * (0.5 - 0.5 / shared) : 0;
}

fragma_status fragma_video_get_resize(const fragma_video_desc *video, int32_t plane, int32_t width,
                                      int32_t height, fragma_resize_desc *resize)
{
    struct video from, to;
    fragma_array_desc shape;
    fragma_resize_desc desc;
    TRY(READ_DESC(desc, resize));
    TRY(video_describe(video, &from));
    TRY(video_describe(
        FRAGMA_DESC(video, .layout = from.desc.layout, .width = width, .height = height), &to));
    TRY(video_plane(&to, plane, &shape));
    const bool chroma = is_chroma(&from, plane);
    const fragma_siting siting = from.desc.siting;
    desc.width = shape.width;
    desc.height = shape.height;
    desc.fit = 0;
    desc.scale = 0;
    desc.source_x = chroma_start(from.layout.subsample_x, chroma && siting != FRAGMA_SITING_CENTER,
                                 (double)from.desc.width / width);
    desc.source_y =
        chroma_start(from.layout.subsample_y, chroma && siting == FRAGMA_SITING_TOP_LEFT,
                     (double)from.desc.height / height);
    desc.source_width = (double)shape.width * from.desc.width / width;
    desc.source_height = (double)shape.height * from.desc.height / height;
    /* The chroma of a lone pixel stands for the whole side, wherever it is said to lie. */
    if (width == 1)
        desc.source_x = desc.source_width = 0;
    if (height == 1)
        desc.source_y = desc.source_height = 0;
    desc.max_value = from.layout.bits % 8 ? (1 << from.layout.bits) - 1 : 0;
    return WRITE_SIZED(resize, desc);
}

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    while (b) {
        const uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Exact where the terms stay within 31 bits, and nearly so otherwise. */
static void multiply_ratio(int32_t *numerator, int32_t *denominator, int32_t by, int32_t over)
{
    uint64_t top = (uint64_t)*numerator * (uint64_t)by;
    uint64_t bottom = (uint64_t)*denominator * (uint64_t)over;
    const uint64_t divisor = common_divisor(top, bottom);
    top /= divisor;
    bottom /= divisor;
    const uint64_t excess = (MAX(top, bottom) - 1) / INT32_MAX + 1;
    *numerator = (int32_t)MAX(top / excess, 1);
    *denominator = (int32_t)MAX(bottom / excess, 1);
}

fragma_status fragma_video_rescale(fragma_video_desc *video, int32_t width, int32_t height)
{
    struct video checked;
    TRY(video_describe(video, &checked));
    TRY(shape_check((struct shape){width, height, 4, checked.layout.type}));
    fragma_video_desc desc = checked.desc;
    if (desc.aspect_numerator && desc.aspect_denominator) {
        multiply_ratio(&desc.aspect_numerator, &desc.aspect_denominator, desc.width, width);
        multiply_ratio(&desc.aspect_numerator, &desc.aspect_denominator, height, desc.height);
    }
    desc.width = width;
    desc.height = height;
    return WRITE_SIZED(video, desc);
}
