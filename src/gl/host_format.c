#include "gl/host_format.h"

#include "base/numbers.h"

#include <stdio.h>

/* clang-format off */
#define ROW(name, type, channels, traits) {GL_##name, type, "GL_" #name, channels, traits}
#define ROWS(suffix, type, traits)                                                                 \
    ROW(R##suffix, type, 1, traits), ROW(RG##suffix, type, 2, traits),                             \
    ROW(RGB##suffix, type, 3, traits), ROW(RGBA##suffix, type, 4, traits)

/* By number, as the loader leaves out their extensions. */
#define COMPRESSED(number, name, type, channels, traits)                                           \
    {number, type, "GL_COMPRESSED_" #name, channels, FORMAT_COMPRESSED | (traits)}
#define ASTC(index, block)                                                                         \
    COMPRESSED(0x93B0 + (index), RGBA_ASTC_##block, FRAGMA_F16, 4, 0),                             \
    COMPRESSED(0x93D0 + (index), SRGB8_ALPHA8_ASTC_##block, FRAGMA_U8, 4, FORMAT_SRGB)

static const struct host_format formats[] = {
    ROWS(8, FRAGMA_U8, FORMAT_EXACT),
    ROWS(16, FRAGMA_U16, FORMAT_EXACT),
    ROWS(16F, FRAGMA_F16, FORMAT_EXACT),
    ROWS(32F, FRAGMA_F32, FORMAT_EXACT),
    ROWS(8I, FRAGMA_I8, FORMAT_EXACT),
    ROWS(16I, FRAGMA_I16, FORMAT_EXACT),
    ROWS(32I, FRAGMA_I32, FORMAT_EXACT),
    ROWS(8UI, FRAGMA_U32, 0),
    ROWS(16UI, FRAGMA_U32, 0),
    ROWS(32UI, FRAGMA_U32, FORMAT_EXACT),
    ROWS(8_SNORM, FRAGMA_F32, 0),
    ROWS(16_SNORM, FRAGMA_F32, 0),
    ROW(RED, FRAGMA_U8, 1, FORMAT_EXACT),
    ROW(RG, FRAGMA_U8, 2, FORMAT_EXACT),
    ROW(RGB, FRAGMA_U8, 3, FORMAT_EXACT),
    ROW(RGBA, FRAGMA_U8, 4, FORMAT_EXACT),
    ROW(SRGB, FRAGMA_U8, 3, FORMAT_SRGB),
    ROW(SRGB8, FRAGMA_U8, 3, FORMAT_SRGB),
    ROW(SRGB_ALPHA, FRAGMA_U8, 4, FORMAT_SRGB),
    ROW(SRGB8_ALPHA8, FRAGMA_U8, 4, FORMAT_SRGB),

    ROW(R11F_G11F_B10F, FRAGMA_F16, 3, FORMAT_EXACT),
    ROW(RGB9_E5, FRAGMA_F16, 3, 0),
    ROW(RGB10_A2UI, FRAGMA_U32, 4, 0),
    ROW(RGB10_A2, FRAGMA_F32, 4, 0),
    ROW(RGB10, FRAGMA_F32, 3, 0),
    ROW(RGB12, FRAGMA_F32, 3, 0),
    ROW(RGBA12, FRAGMA_F32, 4, 0),
    ROW(RGB565, FRAGMA_F32, 3, 0),
    ROW(RGB5_A1, FRAGMA_F32, 4, 0),
    ROW(RGB5, FRAGMA_F32, 3, 0),
    ROW(RGBA4, FRAGMA_F32, 4, 0),
    ROW(RGB4, FRAGMA_F32, 3, 0),
    ROW(RGBA2, FRAGMA_F32, 4, 0),
    ROW(R3_G3_B2, FRAGMA_F32, 3, 0),

    ROW(DEPTH_COMPONENT, FRAGMA_F32, 1, FORMAT_DEPTH),
    ROW(DEPTH_COMPONENT16, FRAGMA_F32, 1, FORMAT_DEPTH),
    ROW(DEPTH_COMPONENT24, FRAGMA_F32, 1, FORMAT_DEPTH),
    ROW(DEPTH_COMPONENT32, FRAGMA_F32, 1, FORMAT_DEPTH),
    ROW(DEPTH_COMPONENT32F, FRAGMA_F32, 1, FORMAT_DEPTH),
    ROW(DEPTH_STENCIL, FRAGMA_F32, 1, FORMAT_DEPTH),
    ROW(DEPTH24_STENCIL8, FRAGMA_F32, 1, FORMAT_DEPTH),
    ROW(DEPTH32F_STENCIL8, FRAGMA_F32, 1, FORMAT_DEPTH),

    COMPRESSED(0x83F0, RGB_S3TC_DXT1_EXT, FRAGMA_U8, 3, 0),
    COMPRESSED(0x83F1, RGBA_S3TC_DXT1_EXT, FRAGMA_U8, 4, 0),
    COMPRESSED(0x83F2, RGBA_S3TC_DXT3_EXT, FRAGMA_U8, 4, 0),
    COMPRESSED(0x83F3, RGBA_S3TC_DXT5_EXT, FRAGMA_U8, 4, 0),
    COMPRESSED(0x8C4C, SRGB_S3TC_DXT1_EXT, FRAGMA_U8, 3, FORMAT_SRGB),
    COMPRESSED(0x8C4D, SRGB_ALPHA_S3TC_DXT1_EXT, FRAGMA_U8, 4, FORMAT_SRGB),
    COMPRESSED(0x8C4E, SRGB_ALPHA_S3TC_DXT3_EXT, FRAGMA_U8, 4, FORMAT_SRGB),
    COMPRESSED(0x8C4F, SRGB_ALPHA_S3TC_DXT5_EXT, FRAGMA_U8, 4, FORMAT_SRGB),
    COMPRESSED(0x8DBB, RED_RGTC1, FRAGMA_F32, 1, 0),
    COMPRESSED(0x8DBC, SIGNED_RED_RGTC1, FRAGMA_F32, 1, 0),
    COMPRESSED(0x8DBD, RG_RGTC2, FRAGMA_F32, 2, 0),
    COMPRESSED(0x8DBE, SIGNED_RG_RGTC2, FRAGMA_F32, 2, 0),
    COMPRESSED(0x8E8C, RGBA_BPTC_UNORM, FRAGMA_U8, 4, 0),
    COMPRESSED(0x8E8D, SRGB_ALPHA_BPTC_UNORM, FRAGMA_U8, 4, FORMAT_SRGB),
    COMPRESSED(0x8E8E, RGB_BPTC_SIGNED_FLOAT, FRAGMA_F16, 3, 0),
    COMPRESSED(0x8E8F, RGB_BPTC_UNSIGNED_FLOAT, FRAGMA_F16, 3, 0),
    COMPRESSED(0x9270, R11_EAC, FRAGMA_F32, 1, 0),
    COMPRESSED(0x9271, SIGNED_R11_EAC, FRAGMA_F32, 1, 0),
    COMPRESSED(0x9272, RG11_EAC, FRAGMA_F32, 2, 0),
    COMPRESSED(0x9273, SIGNED_RG11_EAC, FRAGMA_F32, 2, 0),
    COMPRESSED(0x9274, RGB8_ETC2, FRAGMA_U8, 3, 0),
    COMPRESSED(0x9275, SRGB8_ETC2, FRAGMA_U8, 3, FORMAT_SRGB),
    COMPRESSED(0x9276, RGB8_PUNCHTHROUGH_ALPHA1_ETC2, FRAGMA_U8, 4, 0),
    COMPRESSED(0x9277, SRGB8_PUNCHTHROUGH_ALPHA1_ETC2, FRAGMA_U8, 4, FORMAT_SRGB),
    COMPRESSED(0x9278, RGBA8_ETC2_EAC, FRAGMA_U8, 4, 0),
    COMPRESSED(0x9279, SRGB8_ALPHA8_ETC2_EAC, FRAGMA_U8, 4, FORMAT_SRGB),
    {0x8D64, FRAGMA_U8, "GL_ETC1_RGB8_OES", 3, FORMAT_COMPRESSED},
    ASTC(0, 4x4), ASTC(1, 5x4), ASTC(2, 5x5), ASTC(3, 6x5), ASTC(4, 6x6), ASTC(5, 8x5),
    ASTC(6, 8x6), ASTC(7, 8x8), ASTC(8, 10x5), ASTC(9, 10x6), ASTC(10, 10x8), ASTC(11, 10x10),
    ASTC(12, 12x10), ASTC(13, 12x12),

    ROW(STENCIL_INDEX, 0, 0, 0), ROW(STENCIL_INDEX8, 0, 0, 0),
    ROW(ALPHA, 0, 0, 0), ROW(ALPHA8, 0, 0, 0), ROW(ALPHA16, 0, 0, 0),
    ROW(LUMINANCE, 0, 0, 0), ROW(LUMINANCE8, 0, 0, 0), ROW(LUMINANCE16, 0, 0, 0),
    ROW(LUMINANCE_ALPHA, 0, 0, 0), ROW(LUMINANCE8_ALPHA8, 0, 0, 0),
    ROW(LUMINANCE16_ALPHA16, 0, 0, 0),
    ROW(INTENSITY, 0, 0, 0), ROW(INTENSITY8, 0, 0, 0), ROW(INTENSITY16, 0, 0, 0),
};
/* clang-format on */

const struct host_format *host_format_find(GLenum internal)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i].internal == internal)
            return &formats[i];
    return NULL;
}

struct format_name host_format_name(GLenum internal)
{
    const struct host_format *format = host_format_find(internal);
    struct format_name name;
    if (format)
        (void)snprintf(name.text, sizeof name.text, "%s", format->name);
    else
        (void)snprintf(name.text, sizeof name.text, "format 0x%04X", (unsigned)internal);
    return name;
}
