/* The table of formats, and their names. */
#include "base/numbers.h"
#include "io/codec.h"
#include "os/strings.h"

#include <limits.h>

enum {
    EVERY_TYPE = INT_MAX,
    LEVELS = BIT(FRAGMA_U8) | BIT(FRAGMA_U16),
    ANY_CHANNELS = BIT(1) | BIT(2) | BIT(3) | BIT(4),
    GREY_OR_COLOUR = BIT(1) | BIT(3),
    COLOUR = BIT(3) | BIT(4),
    PHOTO_NOTES = BIT(NOTE_ICC) | BIT(NOTE_EXIF) | BIT(NOTE_XMP),
    TEXTS = BIT(NOTE_TEXT) | BIT(NOTE_LATIN1_TEXT)
};

static const struct codec codecs[] = {
    [FRAGMA_FORMAT_PNG] = {.title = "PNG",
                           .extensions = {"png"},
                           .content = FRAGMA_CONTENT_PICTURE,
                           .alpha = FRAGMA_ALPHA_STRAIGHT,
                           .reads_source = true,
                           .encodes_bands = true,
                           .notes = PHOTO_NOTES | TEXTS,
                           .holds_codes = true,
                           .recognise = recognise_png,
                           .library = "libpng and libdeflate",
                           .decode = HAVE_PNG ? decode_png : NULL,
                           .encode = HAVE_PNG ? encode_png : NULL,
                           .types = LEVELS,
                           .channels = ANY_CHANNELS},
    [FRAGMA_FORMAT_JPEG] = {.title = "JPEG",
                            .knows_turn = true,
                            .extensions = {"jpg", "jpeg", "jfif"},
                            .content = FRAGMA_CONTENT_PICTURE,
                            .reads_source = true,
                            .encodes_bands = true,
                            .notes = PHOTO_NOTES | TEXTS | BIT(NOTE_PHOTOSHOP),
                            .quality = 90,
                            .recognise = recognise_jpeg,
                            .library = "libjpeg",
                            .decode = HAVE_JPEG ? decode_jpeg : NULL,
                            .encode = HAVE_JPEG ? encode_jpeg : NULL,
                            .types = BIT(FRAGMA_U8),
                            .channels = GREY_OR_COLOUR,
                            .longest_side = 65500},
    [FRAGMA_FORMAT_NPY] = {.title = "NPY",
                           .extensions = {"npy"},
                           .content = FRAGMA_CONTENT_NUMBERS,
                           .reads_source = true,
                           .recognise = recognise_npy,
                           .decode = decode_npy,
                           .holds_volumes = true,
                           .encode = encode_npy,
                           .types = EVERY_TYPE,
                           .channels = ANY_CHANNELS},
    [FRAGMA_FORMAT_CSV] = {.title = "CSV",
                           .extensions = {"csv"},
                           .content = FRAGMA_CONTENT_NUMBERS,
                           .library = "libcsv",
                           .decode = HAVE_CSV ? decode_csv : NULL,
                           .encode = encode_csv,
                           .types = EVERY_TYPE,
                           .channels = ANY_CHANNELS},
    [FRAGMA_FORMAT_TSV] = {.title = "TSV",
                           .extensions = {"tsv"},
                           .content = FRAGMA_CONTENT_NUMBERS,
                           .encode = encode_csv,
                           .types = EVERY_TYPE,
                           .channels = ANY_CHANNELS},
    [FRAGMA_FORMAT_PNM] = {.title = "PNM",
                           .extensions = {"pnm"},
                           .content = FRAGMA_CONTENT_PICTURE,
                           .recognise = recognise_pnm,
                           .decode = decode_pnm,
                           .encode = encode_pnm,
                           .types = LEVELS,
                           .channels = GREY_OR_COLOUR},
    [FRAGMA_FORMAT_PGM] = {.title = "PGM",
                           .extensions = {"pgm"},
                           .content = FRAGMA_CONTENT_PICTURE,
                           .encode = encode_pnm,
                           .types = LEVELS,
                           .channels = BIT(1)},
    [FRAGMA_FORMAT_PPM] = {.title = "PPM",
                           .extensions = {"ppm"},
                           .content = FRAGMA_CONTENT_PICTURE,
                           .encode = encode_pnm,
                           .types = LEVELS,
                           .channels = BIT(3)},
    [FRAGMA_FORMAT_PFM] = {.title = "PFM",
                           .extensions = {"pfm"},
                           .content = FRAGMA_CONTENT_NUMBERS,
                           .recognise = recognise_pfm,
                           .decode = decode_pfm,
                           .encode = encode_pfm,
                           .types = BIT(FRAGMA_F32),
                           .channels = GREY_OR_COLOUR},
    [FRAGMA_FORMAT_EXR] = {.title = "EXR",
                           .extensions = {"exr"},
                           .content = FRAGMA_CONTENT_LINEAR,
                           .alpha = FRAGMA_ALPHA_PREMULTIPLIED,
                           .recognise = recognise_exr,
                           .library = "OpenEXR",
                           .decode = HAVE_EXR ? decode_exr : NULL,
                           .encode = HAVE_EXR ? encode_exr : NULL,
                           .types = BIT(FRAGMA_F16) | BIT(FRAGMA_F32) | BIT(FRAGMA_U32),
                           .channels = ANY_CHANNELS,
                           .longest_side = 500000},
    [FRAGMA_FORMAT_BMP] = {.title = "BMP",
                           .extensions = {"bmp"},
                           .content = FRAGMA_CONTENT_PICTURE,
                           .alpha = FRAGMA_ALPHA_STRAIGHT,
                           .recognise = recognise_bmp,
                           .library = "stb_image",
                           .decode = HAVE_STB ? decode_bmp : NULL},
    [FRAGMA_FORMAT_TGA] = {.title = "TGA",
                           .extensions = {"tga"},
                           .content = FRAGMA_CONTENT_PICTURE,
                           .alpha = FRAGMA_ALPHA_STRAIGHT,
                           .recognise = recognise_tga,
                           .library = "stb_image",
                           .decode = HAVE_STB ? decode_tga : NULL},
    [FRAGMA_FORMAT_GIF] = {.title = "GIF",
                           .extensions = {"gif"},
                           .content = FRAGMA_CONTENT_PICTURE,
                           .alpha = FRAGMA_ALPHA_STRAIGHT,
                           .recognise = recognise_gif,
                           .decode = decode_gif},
    [FRAGMA_FORMAT_HDR] = {.title = "HDR",
                           .extensions = {"hdr"},
                           .content = FRAGMA_CONTENT_LINEAR,
                           .recognise = recognise_hdr,
                           .decode = decode_hdr},
    [FRAGMA_FORMAT_Y4M] = {.title = "Y4M", .extensions = {"y4m"}},
    [FRAGMA_FORMAT_RAW] = {.title = "raw", .extensions = {"raw"}},
    [FRAGMA_FORMAT_TIFF] = {.title = "TIFF",
                            .knows_turn = true,
                            .extensions = {"tif", "tiff"},
                            .content = FRAGMA_CONTENT_PICTURE,
                            .alpha = FRAGMA_ALPHA_STRAIGHT,
                            .reads_source = true,
                            .encodes_bands = true,
                            .holds_volumes = true,
                            .holds_numbers = true,
                            .notes = BIT(NOTE_ICC) | BIT(NOTE_XMP),
                            .recognise = recognise_tiff,
                            .library = "libtiff and libdeflate",
                            .decode = HAVE_TIFF ? decode_tiff : NULL,
                            .encode = HAVE_TIFF ? encode_tiff : NULL,
                            .types = EVERY_TYPE,
                            .channels = ANY_CHANNELS},
    [FRAGMA_FORMAT_WEBP] = {.title = "WebP",
                            .extensions = {"webp"},
                            .content = FRAGMA_CONTENT_PICTURE,
                            .alpha = FRAGMA_ALPHA_STRAIGHT,
                            .notes = PHOTO_NOTES,
                            .quality = 80,
                            .recognise = recognise_webp,
                            .library = "libwebp",
                            .decode = HAVE_WEBP ? decode_webp : NULL,
                            .encode = HAVE_WEBP ? encode_webp : NULL,
                            .types = BIT(FRAGMA_U8),
                            .channels = COLOUR,
                            .longest_side = 16383},
    [FRAGMA_FORMAT_AVIF] = {.title = "AVIF",
                            .extensions = {"avif"},
                            .content = FRAGMA_CONTENT_PICTURE,
                            .alpha = FRAGMA_ALPHA_STRAIGHT,
                            .notes = PHOTO_NOTES,
                            .holds_codes = true,
                            .quality = 60,
                            .recognise = recognise_avif,
                            .library = "libavif",
                            .decode = HAVE_AVIF ? decode_avif : NULL,
                            .encode = HAVE_AVIF ? encode_avif : NULL,
                            .types = LEVELS,
                            .channels = COLOUR,
                            .longest_side = 16384},
};

const struct codec *codec_of(fragma_format format)
{
    return format > FRAGMA_FORMAT_AUTO && (size_t)format < COUNT_OF(codecs) ? &codecs[format]
                                                                            : NULL;
}

fragma_format fragma_format_from_name(const char *name)
{
    for (size_t format = 1; name && format < COUNT_OF(codecs); format++)
        for (size_t i = 0; i < COUNT_OF(codecs[format].extensions); i++)
            if (codecs[format].extensions[i] && strcasecmp(name, codecs[format].extensions[i]) == 0)
                return (fragma_format)format;
    return FRAGMA_FORMAT_AUTO;
}

fragma_format fragma_format_from_path(const char *path)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    return dot ? fragma_format_from_name(dot + 1) : FRAGMA_FORMAT_AUTO;
}

const char *fragma_format_name(fragma_format format)
{
    return codec_of(format) ? codec_of(format)->extensions[0] : NULL;
}

int fragma_format_is_writable(fragma_format format)
{
    return codec_of(format) && codec_of(format)->types;
}

fragma_status fail_not_built(fragma_status status, const struct codec *codec)
{
    return FAIL(status, "%s needs %s, which this fragma was built without", codec->title,
                codec->library);
}
