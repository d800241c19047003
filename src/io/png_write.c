/* Writing PNG through libpng. libdeflate compresses the pixels, at several times zlib's speed. */
#include "base/numbers.h"
#include "io/png_session.h"

#include <libdeflate.h>
#include <math.h>
#include <stdlib.h>

enum { LARGEST_IDAT = 1 << 20 };

static void on_error(png_structp png, png_const_charp message)
{
    struct session *session = png_get_error_ptr(png);
    if (!session->status)
        session->status = FAIL_FORMAT("cannot encode PNG: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png, (void)message;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): libpng sets the signature. */
static void on_write(png_structp png, png_bytep bytes, size_t size)
{
    struct session *session = png_get_io_ptr(png);
    session->status = fragma_sink_write(session->sink, bytes, size);
    if (session->status)
        png_error(png, "");
}

static void on_flush(png_structp png)
{
    (void)png;
}

/* Each row becomes its difference from the one above. On photographs that makes a file about a
 * tenth larger than trying every filter would, in a fraction of the time. */
static void filter_rows(const fragma_image *image, uint8_t *restrict to)
{
    const size_t size = image_row_bytes(image);
    for (int y = 0; y < image->shape.height; y++, to += size) {
        const uint8_t *row = image_row(image, y), *above = image_row(image, MAX(y - 1, 0));
        *to++ = y ? PNG_FILTER_VALUE_UP : PNG_FILTER_VALUE_NONE;
        if (y == 0)
            memcpy(to, row, size);
        for (size_t i = 0; y && i < size; i++)
            to[i] = (uint8_t)(row[i] - above[i]);
        if (!host_is_big_endian())
            bytes_swap(to, size, fragma_type_size(image->shape.type));
    }
}

/* Gives memory for the caller to free, or NULL. */
static uint8_t *compress_pixels(const fragma_image *image, int level, size_t *compressed_size)
{
    const size_t size = (image_row_bytes(image) + 1) * (size_t)image->shape.height;
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(level);
    uint8_t *filtered = malloc(size), *compressed = NULL;
    if (compressor && filtered) {
        const size_t room = libdeflate_zlib_compress_bound(compressor, size);
        compressed = malloc(room);
        filter_rows(image, filtered);
        if (compressed)
            *compressed_size =
                libdeflate_zlib_compress(compressor, filtered, size, compressed, room);
    }
    libdeflate_free_compressor(compressor);
    free(filtered);
    return compressed;
}

static void set_note(const struct session *session, struct note *note)
{
    if (note->kind == NOTE_ICC)
        png_set_iCCP(session->png, session->info, "ICC profile", PNG_COMPRESSION_TYPE_BASE,
                     note->data, (png_uint_32)note->size);
    if (note->kind == NOTE_ICC && !png_get_valid(session->png, session->info, PNG_INFO_iCCP))
        notify(session->notices, "the colour profile is damaged, and was dropped");
    if (note->kind == NOTE_EXIF)
        png_set_eXIf_1(session->png, session->info, (png_uint_32)note->size, note->data);
    if (note->kind == NOTE_XMP || note->kind == NOTE_TEXT || note->kind == NOTE_LATIN1_TEXT) {
        const png_text text = {
            .compression = note->kind == NOTE_LATIN1_TEXT ? PNG_TEXT_COMPRESSION_NONE
                                                          : PNG_ITXT_COMPRESSION_NONE,
            .key = note->kind == NOTE_XMP ? XMP_KEY : note->key,
            .text = (png_charp)note->data,
        };
        png_set_text(session->png, session->info, &text, 1);
    }
}

static void write_tags(png_structp png, const struct colour_tags *tags)
{
    png_byte data[32] = {tags->primaries, tags->transfer, tags->matrix, tags->full_range};
    if (tags->coded)
        png_write_chunk(png, (png_const_bytep) "cICP", data, 4);
    if (tags->srgb)
        png_write_chunk(png, (png_const_bytep) "sRGB", &tags->intent, 1);
    png_save_uint_32(data, (png_uint_32)llround(tags->gamma * FIXED_POINT_ONE));
    if (tags->gamma > 0)
        png_write_chunk(png, (png_const_bytep) "gAMA", data, 4);
    for (size_t i = 0; i < 8; i++)
        png_save_uint_32(data + 4 * i, (png_uint_32)llround(tags->chromaticities.xy[i / 2][i % 2] *
                                                            FIXED_POINT_ONE));
    if (tags->chromaticities.xy[0][1] > 0)
        png_write_chunk(png, (png_const_bytep) "cHRM", data, sizeof data);
}

/* libdeflate takes only whole inputs, so an image on disk goes through libpng's own zlib. */
static fragma_status write_bands(png_structp png, const struct encoding *encoding)
{
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_set_compression_level(png, encoding->options.compression);
    png_set_compression_buffer_size(png, LARGEST_IDAT);
    if (!host_is_big_endian())
        png_set_swap(png);
    for (int y = 0; y < encoding->image->shape.height; y++) {
        uint8_t *row = NULL;
        TRY(band_row(encoding->band, y, &row));
        png_write_row(png, row);
    }
    return FRAGMA_OK;
}

static fragma_status write_png(struct session *session, const struct encoding *encoding,
                               struct bytes pixels)
{
    static const int colour_types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                       PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
    png_structp png = session->png;
    const struct shape shape = encoding->image->shape;
    const fragma_metadata *metadata = encoding->metadata;
    png_set_write_fn(png, session, on_write, on_flush);
    relax_limits(png);
    png_set_IHDR(png, session->info, (png_uint_32)shape.width, (png_uint_32)shape.height,
                 shape.type == FRAGMA_U16 ? 16 : 8, colour_types[shape.channels - 1],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    if (metadata->dots_per_inch[0] > 0)
        png_set_pHYs(png, session->info,
                     (png_uint_32)llround(metadata->dots_per_inch[0] * INCHES_PER_METRE),
                     (png_uint_32)llround(metadata->dots_per_inch[1] * INCHES_PER_METRE),
                     PNG_RESOLUTION_METER);
    for (struct note *note = metadata->notes; note; note = note->next)
        set_note(session, note);
    png_write_info(png, session->info);
    write_tags(png, &metadata->tags);
    if (!pixels.size)
        TRY(write_bands(png, encoding));
    for (; pixels.size; pixels = bytes_from(pixels, LARGEST_IDAT))
        png_write_chunk(png, (png_const_bytep) "IDAT", pixels.data, MIN(pixels.size, LARGEST_IDAT));
    png_write_chunk(png, (png_const_bytep) "IEND", NULL, 0);
    return FRAGMA_OK;
}

static fragma_status guard_writing(struct session *session, const struct encoding *encoding,
                                   struct bytes pixels)
{
    if (setjmp(png_jmpbuf(session->png)))
        return session->status;
    return write_png(session, encoding, pixels);
}

fragma_status encode_png(const struct encoding *encoding)
{
    size_t size = 0;
    const bool whole = encoding->image->data;
    uint8_t *pixels =
        whole ? compress_pixels(encoding->image, encoding->options.compression, &size) : NULL;
    struct session session = {.sink = encoding->sink, .notices = &encoding->notices};
    session.png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &session, on_error, on_warning);
    session.info = png_create_info_struct(session.png);
    const fragma_status status =
        (pixels || !whole) && session.info
            ? guard_writing(&session, encoding, (struct bytes){pixels, size})
            : FAIL_MEMORY();
    png_destroy_write_struct(&session.png, &session.info);
    free(pixels);
    return status;
}
