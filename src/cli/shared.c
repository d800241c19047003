#include "cli/shared.h"

#include <fragma/context.h>
#include <fragma/video.h>

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const struct choice apis[] = {{"gl", FRAGMA_API_GL}, {"gles", FRAGMA_API_GLES}, {0}};
static const struct choice backends[] = {{"egl", BACKEND_EGL}, {"glfw", BACKEND_GLFW}, {0}};
static const struct choice pass_styles[] = {{"fragment", FRAGMA_PASS_STYLE_FRAGMENT},
                                            {"compute", FRAGMA_PASS_STYLE_COMPUTE},
                                            {"in-place", FRAGMA_PASS_STYLE_IN_PLACE},
                                            {0}};
static const struct choice decimals[] = {
    {"point", FRAGMA_DECIMAL_POINT}, {"comma", FRAGMA_DECIMAL_COMMA}, {0}};

static const struct choice matrices[] = {{"bt601", FRAGMA_MATRIX_BT601},
                                         {"bt709", FRAGMA_MATRIX_BT709},
                                         {"bt2020", FRAGMA_MATRIX_BT2020},
                                         {0}};
static const struct choice ranges[] = {
    {"limited", FRAGMA_RANGE_LIMITED}, {"full", FRAGMA_RANGE_FULL}, {0}};

const struct choice output_formats[] = {
    {"png", FRAGMA_FORMAT_PNG},  {"jpg", FRAGMA_FORMAT_JPEG},  {"jpeg", FRAGMA_FORMAT_JPEG},
    {"npy", FRAGMA_FORMAT_NPY},  {"csv", FRAGMA_FORMAT_CSV},   {"tsv", FRAGMA_FORMAT_TSV},
    {"pnm", FRAGMA_FORMAT_PNM},  {"pgm", FRAGMA_FORMAT_PGM},   {"ppm", FRAGMA_FORMAT_PPM},
    {"pfm", FRAGMA_FORMAT_PFM},  {"exr", FRAGMA_FORMAT_EXR},   {"tiff", FRAGMA_FORMAT_TIFF},
    {"tif", FRAGMA_FORMAT_TIFF}, {"webp", FRAGMA_FORMAT_WEBP}, {"avif", FRAGMA_FORMAT_AVIF},
    {"y4m", FRAGMA_FORMAT_Y4M},  {"raw", FRAGMA_FORMAT_RAW},   {0}};

static fragma_status check_layout(const char *name)
{
    fragma_layout_info layout = {.size = sizeof layout};
    if (fragma_layout_get_info(name, &layout) == FRAGMA_OK)
        return FRAGMA_OK;
    struct words names = {0};
    while (fragma_layout_name(names.count))
        words_add(&names, fragma_layout_name(names.count));
    const fragma_status status = fail_unknown("layout", name, &names);
    free(names.items);
    return status;
}

static fragma_status parse_raw(const char *word, void *field)
{
    struct raw_frames *raw = field;
    const char *colon = strchr(word, ':');
    if (!colon)
        return FAIL_USAGE("'%s' is not a size and a layout, such as 1920x1080:rgba", word);
    char *size = format_text("%.*s", (int)(colon - word), word);
    const fragma_status status = parse_extent(size, false, &raw->extent);
    free(size);
    TRY(status);
    raw->layout = colon + 1;
    return check_layout(raw->layout);
}

#define SHARED struct shared_options

static const struct option printing[] = {
    {"json", 0, NULL, "Print one JSON object on each line", OPTION_FLAG(SHARED, json)}, {0}};

static const struct option reading[] = {
    {"raw", 0, "WxH:LAYOUT",
     "The input is frames without headers, in a layout as ffmpeg names it: rgba, bgra, rgb24, "
     "gray, yuv420p, nv12, grayf32le and others",
     OPTION_CUSTOM(SHARED, raw, parse_raw)},
    {"max-pixels", 0, "N", "Accept compressed images and Y4M frames of up to N pixels (default 1G)",
     OPTION_BYTES(SHARED, max_pixels, 1)},
    {"decimal", 0, NULL, "The decimal mark of a CSV file that leaves it in doubt",
     OPTION_CHOICE(SHARED, decimal, decimals)},
    {0}};

static const struct option video[] = {
    {"matrix", 0, NULL,
     "How YCbCr frames are read and written. The default is the stream's own, or else goes by size",
     OPTION_CHOICE(SHARED, matrix, matrices)},
    {"color-range", 0, NULL,
     "The range of YCbCr and grey frames. The default is the stream's own, or else limited for "
     "YCbCr and full for grey",
     OPTION_CHOICE(SHARED, color_range, ranges)},
    {"fps", 0, "N[/D]",
     "The rate of the frames, and of the time that shaders see. The default is the stream's own",
     OPTION_CUSTOM(SHARED, fps, parse_rate)},
    {0}};

static const struct option writing[] = {
    {"format", 0, "FORMAT", "The output's format, in place of its extension's",
     OPTION_CHOICE(SHARED, format, output_formats)},
    {"quality", 0, "Q", "From 1 to 100 (default 90 for JPEG, 80 for WebP and 60 for AVIF)",
     OPTION_INTEGER(SHARED, quality, 1, 100)},
    {"compression", 0, "N", "PNG and TIFF effort, from 1 (fastest) to 9 (smallest)",
     OPTION_INTEGER(SHARED, compression, 1, 9)},
    {"lossless", 0, NULL, "Keep every value in a WebP or an AVIF", OPTION_FLAG(SHARED, lossless)},
    {"progressive", 0, NULL, "Write a JPEG that sharpens as it loads",
     OPTION_FLAG(SHARED, progressive)},
    {"keep-metadata", 0, NULL, "Carry over EXIF, XMP and comments, not only the colour profile",
     OPTION_FLAG(SHARED, keep_metadata)},
    {"strip", 0, NULL, "Write no colour profile. Viewers then take the values for sRGB",
     OPTION_FLAG(SHARED, strip)},
    {0}};

static const struct option batches[] = {
    {"recursive", 'r', NULL, "Take the pictures in folders, and mirror their tree under -o",
     OPTION_FLAG(SHARED, recursive)},
    {"update", 0, NULL, "Skip the inputs whose results exist and are no older",
     OPTION_FLAG(SHARED, update)},
    {0}};

static const struct option device[] = {
    {"device", 0, "DEVICE",
     "auto, software, an index or part of a name. The default is FRAGMA_DEVICE, or else auto, "
     "which prefers a GPU",
     OPTION_TEXT(SHARED, device)},
    {"api", 0, NULL, "OpenGL or OpenGL ES", OPTION_CHOICE(SHARED, api, apis)},
    {"backend", 0, NULL, "A headless context, or a hidden window",
     OPTION_CHOICE(SHARED, backend, backends)},
    {"pass-style", 0, NULL,
     "How passes run. The default is FRAGMA_PASS_STYLE, or else the device's fastest",
     OPTION_CHOICE(SHARED, pass_style, pass_styles)},
    {"tile-ms", 0, "MS", "The time budget of one submission. The default follows the watchdog",
     OPTION_POSITIVE(SHARED, tile_ms)},
    {"max-texture", 0, "N", "Lower the longest side of a texture",
     OPTION_INTEGER(SHARED, max_texture, 16, INT_MAX)},
    {"max-memory", 0, "SIZE", "Bound the working set, such as 256M or 2G",
     OPTION_BYTES(SHARED, max_memory, 65536)},
    {"profile", 0, "FILE", "Write a trace that opens in Perfetto", OPTION_PATH(SHARED, profile)},
    {0}};

static const struct option messages[] = {
    {"quiet", 'q', NULL, "Show no notices and no progress", OPTION_FLAG(SHARED, quiet)},
    {"verbose", 'v', NULL, "Also tell what the engine does", OPTION_FLAG(SHARED, verbose)},
    {"help", 'h', NULL, "Show the command's help", OPTION_FLAG(SHARED, help)},
    {"version", 0, NULL, "Show the version", OPTION_FLAG(SHARED, version)},
    {0}};

const struct option_group shared_groups[] = {
    {"Results", PRINTS_JSON, printing}, {"Reading", READS_FILES, reading},
    {"Writing", WRITES_FILES, writing}, {"Batches", TAKES_FOLDERS, batches},
    {"Video", READS_FILES, video},      {"Device", 0, device},
    {"Messages", 0, messages},          {0}};
