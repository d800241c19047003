#include "base/pixel_format.h"

#include "base/numbers.h"
#include "base/status.h"

#include <stdio.h>
#include <string.h>

/* clang-format off */
#define YUV(name, x, y)                                                                            \
    {name, FRAGMA_U8, 8, x, y, 0, {"Y", "U", "V"}},                                                \
    {name "9le", FRAGMA_U16, 9, x, y, 0, {"Y", "U", "V"}},                                         \
    {name "10le", FRAGMA_U16, 10, x, y, 0, {"Y", "U", "V"}},                                       \
    {name "12le", FRAGMA_U16, 12, x, y, 0, {"Y", "U", "V"}},                                       \
    {name "14le", FRAGMA_U16, 14, x, y, 0, {"Y", "U", "V"}},                                       \
    {name "16le", FRAGMA_U16, 16, x, y, 0, {"Y", "U", "V"}}
/* clang-format on */

static const struct pixel_format formats[] = {
    {"rgba", FRAGMA_U8, 8, 1, 1, 0, {"RGBA"}},
    {"bgra", FRAGMA_U8, 8, 1, 1, 0, {"BGRA"}},
    {"rgb0", FRAGMA_U8, 8, 1, 1, 0, {"RGBX"}},
    {"bgr0", FRAGMA_U8, 8, 1, 1, 0, {"BGRX"}},
    {"rgb24", FRAGMA_U8, 8, 1, 1, 0, {"RGB"}},
    {"bgr24", FRAGMA_U8, 8, 1, 1, 0, {"BGR"}},
    {"rgb48le", FRAGMA_U16, 16, 1, 1, 0, {"RGB"}},
    {"bgr48le", FRAGMA_U16, 16, 1, 1, 0, {"BGR"}},
    {"rgba64le", FRAGMA_U16, 16, 1, 1, 0, {"RGBA"}},
    {"bgra64le", FRAGMA_U16, 16, 1, 1, 0, {"BGRA"}},
    {"gray", FRAGMA_U8, 8, 1, 1, 0, {"Y"}},
    {"gray9le", FRAGMA_U16, 9, 1, 1, 0, {"Y"}},
    {"gray10le", FRAGMA_U16, 10, 1, 1, 0, {"Y"}},
    {"gray12le", FRAGMA_U16, 12, 1, 1, 0, {"Y"}},
    {"gray14le", FRAGMA_U16, 14, 1, 1, 0, {"Y"}},
    {"gray16le", FRAGMA_U16, 16, 1, 1, 0, {"Y"}},
    {"ya8", FRAGMA_U8, 8, 1, 1, 0, {"YA"}},
    {"ya16le", FRAGMA_U16, 16, 1, 1, 0, {"YA"}},
    {"grayf16le", FRAGMA_F16, 16, 1, 1, 0, {"Y"}},
    {"rgbf16le", FRAGMA_F16, 16, 1, 1, 0, {"RGB"}},
    {"rgbaf16le", FRAGMA_F16, 16, 1, 1, 0, {"RGBA"}},
    {"grayf32le", FRAGMA_F32, 32, 1, 1, 0, {"Y"}},
    {"rgbf32le", FRAGMA_F32, 32, 1, 1, 0, {"RGB"}},
    {"rgbaf32le", FRAGMA_F32, 32, 1, 1, 0, {"RGBA"}},
    {"gbrp", FRAGMA_U8, 8, 1, 1, 0, {"G", "B", "R"}},
    {"gbrap", FRAGMA_U8, 8, 1, 1, 0, {"G", "B", "R", "A"}},
    {"gbrpf32le", FRAGMA_F32, 32, 1, 1, 0, {"G", "B", "R"}},
    {"gbrapf32le", FRAGMA_F32, 32, 1, 1, 0, {"G", "B", "R", "A"}},
    {"nv12", FRAGMA_U8, 8, 2, 2, 0, {"Y", "UV"}},
    YUV("yuv420p", 2, 2),
    YUV("yuv422p", 2, 1),
    YUV("yuv444p", 1, 1),
    {"yuv411p", FRAGMA_U8, 8, 4, 1, 0, {"Y", "U", "V"}},
    {"yuva444p", FRAGMA_U8, 8, 1, 1, 0, {"Y", "U", "V", "A"}},
    {"yuva422p", FRAGMA_U8, 8, 2, 1, 0, {"Y", "U", "V", "A"}},
    {"yuva420p", FRAGMA_U8, 8, 2, 2, 0, {"Y", "U", "V", "A"}},
    {"yuva444p10le", FRAGMA_U16, 10, 1, 1, 0, {"Y", "U", "V", "A"}},
    {"nv21", FRAGMA_U8, 8, 2, 2, 0, {"Y", "VU"}},
    {"nv24", FRAGMA_U8, 8, 1, 1, 0, {"Y", "UV"}},
    {"p010le", FRAGMA_U16, 10, 2, 2, 6, {"Y", "UV"}},
    {"p016le", FRAGMA_U16, 16, 2, 2, 0, {"Y", "UV"}},
    {"yuyv422", FRAGMA_U8, 8, 2, 1, 0, {"YUYV"}},
    {"uyvy422", FRAGMA_U8, 8, 2, 1, 0, {"UYVY"}},
    {"yvyu422", FRAGMA_U8, 8, 2, 1, 0, {"YVYU"}},
    {"argb", FRAGMA_U8, 8, 1, 1, 0, {"ARGB"}},
    {"abgr", FRAGMA_U8, 8, 1, 1, 0, {"ABGR"}},
    {"0rgb", FRAGMA_U8, 8, 1, 1, 0, {"XRGB"}},
    {"0bgr", FRAGMA_U8, 8, 1, 1, 0, {"XBGR"}},
    {"gbrp10le", FRAGMA_U16, 10, 1, 1, 0, {"G", "B", "R"}},
    {"gbrp12le", FRAGMA_U16, 12, 1, 1, 0, {"G", "B", "R"}},
    {"gbrp16le", FRAGMA_U16, 16, 1, 1, 0, {"G", "B", "R"}},
};

const struct pixel_format *pixel_format_at(int index)
{
    return index >= 0 && (size_t)index < COUNT_OF(formats) ? &formats[index] : NULL;
}

/* ffmpeg's "yuvj" layouts are the plain ones as JPEG has them. */
static bool is_jpeg_name(const char *name)
{
    return strncmp(name, "yuvj", 4) == 0;
}

fragma_status pixel_format_find(const char *name, const struct pixel_format **format)
{
    if (!name)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the name of the layout is NULL");
    char spelt[32];
    const int length = is_jpeg_name(name) ? snprintf(spelt, sizeof spelt, "yuv%s", name + 4)
                                          : snprintf(spelt, sizeof spelt, "%s", name);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const char *known = formats[i].name;
        *format = &formats[i];
        if (strncmp(known, spelt, (size_t)length) == 0 && strlen(known) >= (size_t)length &&
            (!known[length] || strcmp(known + length, "le") == 0))
            return FRAGMA_OK;
    }
    return FAIL(FRAGMA_ERROR_ARGUMENT, "unknown layout '%s'", name);
}

void pixel_format_imply_color(const char *name, fragma_color_desc *color)
{
    if (is_jpeg_name(name)) {
        color->range = color->range ? color->range : FRAGMA_RANGE_FULL;
        color->siting = color->siting ? color->siting : FRAGMA_SITING_CENTER;
    }
}

int pixel_format_planes(const struct pixel_format *format)
{
    int count = 0;
    while (count < FRAGMA_MAX_PLANES && format->planes[count])
        count++;
    return count;
}

bool pixel_format_has(const struct pixel_format *format, char letter)
{
    for (int plane = 0; plane < pixel_format_planes(format); plane++)
        if (strchr(format->planes[plane], letter))
            return true;
    return false;
}

bool plane_is_chroma(const struct pixel_format *format, int plane)
{
    return strpbrk(format->planes[plane], "UV") != NULL;
}

struct shape plane_shape(const struct pixel_format *format, int plane, int width, int height)
{
    const bool chroma = plane_is_chroma(format, plane);
    return (struct shape){divide_up(width, chroma ? format->subsample_x : 1),
                          divide_up(height, chroma ? format->subsample_y : 1),
                          (int)strlen(format->planes[plane]), format->type};
}

fragma_status color_check(const fragma_color_desc *color)
{
    const fragma_matrix matrix = color->matrix;
    if (matrix && matrix != FRAGMA_MATRIX_BT709 && matrix != FRAGMA_MATRIX_BT601 &&
        matrix != FRAGMA_MATRIX_BT2020)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%d is not a fragma_matrix", (int)matrix);
    if (color->aspect_numerator < 0 || color->aspect_denominator < 0)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a pixel's aspect cannot be negative");
    if ((unsigned)color->range > FRAGMA_RANGE_FULL ||
        (unsigned)color->siting > FRAGMA_SITING_TOP_LEFT ||
        (unsigned)color->fields > FRAGMA_FIELDS_BOTTOM_FIRST ||
        (unsigned)color->alpha > FRAGMA_ALPHA_PREMULTIPLIED)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the range, siting, fields or alpha is no valid value");
    if ((unsigned)color->transfer > UINT8_MAX || (unsigned)color->primaries > UINT8_MAX)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "transfer functions and primaries lie from 0 to 255");
    return FRAGMA_OK;
}

void chroma_grids(const struct pixel_format *format, fragma_siting siting,
                  struct sample_grid *across, struct sample_grid *down)
{
    const int x = format->subsample_x, y = format->subsample_y;
    *across = (struct sample_grid){x, siting == FRAGMA_SITING_CENTER ? (x - 1) / 2.0 : 0};
    *down = (struct sample_grid){y, siting == FRAGMA_SITING_TOP_LEFT ? 0 : (y - 1) / 2.0};
}

struct interval plane_window(struct sample_grid from, struct sample_grid to, struct interval shown,
                             int pixels)
{
    /* The chroma of a lone pixel stands for the whole side, wherever it is said to lie. */
    if (pixels == 1)
        return (struct interval){shown.start / from.step, shown.length / from.step};
    const double ratio = shown.length / pixels;
    const double inset = to.site + 0.5 - to.step / 2.0;
    const double own_inset = from.site + 0.5 - from.step / 2.0;
    return (struct interval){(shown.start + inset * ratio - own_inset) / from.step,
                             (double)divide_up(pixels, to.step) * to.step * shown.length / pixels /
                                 from.step};
}
