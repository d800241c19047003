/* PNG through libpng. The pixels are compressed by libdeflate, at several times zlib's speed. */
#include "base/numbers.h"
#include "io/codec.h"

#include <libdeflate.h>
#include <math.h>
#include <png.h>
#include <stdlib.h>

#define XMP_KEY "XML:com.adobe.xmp"
#define INCHES_PER_METRE (1 / 0.0254)

enum { LARGEST_IDAT = 1 << 20, LARGEST_CHUNK = 1 << 28, BEST_DEFLATE_RATIO = 1032 };

/* Taken as they are. All but the last describe colour; the last marks an animation. */
static const png_byte raw_chunks[] = "gAMA\0cHRM\0sRGB\0cICP\0acTL";

/* Lives in the caller of the function that calls setjmp(), so that a jump cannot spoil it. */
struct session {
    png_structp png;
    png_infop info;
    fragma_status status; /* Of the first failure. */
    struct bytes unread;
    fragma_sink *sink;
    const struct notices *notices;
};

static void on_error(png_structp png, png_const_charp message)
{
    struct session *session = png_get_error_ptr(png);
    if (!session->status)
        session->status = session->sink ? FAIL_FORMAT("cannot encode PNG: %s", message)
                                        : FAIL_FORMAT("the PNG file is damaged: %s", message);
    png_longjmp(png, 1);
}

/* The pixels are right after a warning, but libpng may have left a chunk out. */
static void on_warning(png_structp png, png_const_charp message)
{
    const struct session *session = png_get_error_ptr(png);
    if (strstr(message, "CRC error"))
        notify(session->notices, "a damaged chunk was skipped (%s)", message);
}

static void on_read(png_structp png, png_bytep to, size_t size)
{
    struct session *session = png_get_io_ptr(png);
    const struct bytes unread = session->unread;
    /* libpng would allocate and clear whatever length a chunk claims, up to 2 GiB. */
    const bool header = png_get_io_state(png) & PNG_IO_CHUNK_HDR;
    if (size > unread.size || (header && png_get_uint_32(unread.data) > unread.size - size)) {
        session->status = FAIL_TRUNCATED("PNG");
        png_error(png, "");
    }
    memcpy(to, unread.data, size);
    session->unread = bytes_from(unread, size);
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

static void relax_limits(png_structp png)
{
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_benign_errors(png, 1);
    png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
}

bool recognise_png(struct bytes start)
{
    return bytes_start_with(start, LITERAL("\x89PNG"));
}

static fragma_status read_texts(const struct session *session, fragma_metadata *metadata)
{
    png_textp texts = NULL;
    const int count = png_get_text(session->png, session->info, &texts, NULL);
    for (int i = 0; i < count; i++) {
        enum note_kind kind =
            texts[i].compression >= PNG_ITXT_COMPRESSION_NONE ? NOTE_TEXT : NOTE_LATIN1_TEXT;
        if (strcmp(texts[i].key, XMP_KEY) == 0)
            kind = NOTE_XMP;
        const struct bytes text = bytes_of(texts[i].text);
        TRY(metadata_add(metadata, kind, texts[i].key, text));
    }
    return FRAGMA_OK;
}

static fragma_status read_metadata(const struct session *session, struct decoding *decoding)
{
    fragma_metadata *metadata = decoding->metadata;
    png_charp name = NULL;
    png_bytep data = NULL;
    png_uint_32 size = 0, x = 0, y = 0;
    int method = 0, unit = 0;
    if (png_get_iCCP(session->png, session->info, &name, &method, &data, &size))
        TRY(metadata_add(metadata, NOTE_ICC, "", (struct bytes){data, size}));
    if (png_get_eXIf_1(session->png, session->info, &size, &data))
        TRY(metadata_take_exif(metadata, (struct bytes){data, size}, &decoding->orientation));
    if (png_get_pHYs(session->png, session->info, &x, &y, &unit) && unit == PNG_RESOLUTION_METER) {
        metadata->dots_per_inch[0] = x / INCHES_PER_METRE;
        metadata->dots_per_inch[1] = y / INCHES_PER_METRE;
    }
    png_unknown_chunkp chunks = NULL;
    const int count = png_get_unknown_chunks(session->png, session->info, &chunks);
    for (int i = 0; i < count; i++) {
        const char *type = (const char *)chunks[i].name;
        if (strcmp(type, "acTL") == 0)
            notify(&decoding->notices, "this PNG is animated; only its first frame is read");
        else
            TRY(metadata_add(metadata, NOTE_PNG_COLOUR, type,
                             (struct bytes){chunks[i].data, chunks[i].size}));
    }
    return read_texts(session, metadata);
}

static fragma_status read_png(struct session *session, struct decoding *decoding)
{
    png_structp png = session->png;
    png_infop info = session->info;
    png_set_read_fn(png, session, on_read);
    relax_limits(png);
    png_set_chunk_malloc_max(png, LARGEST_CHUNK);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, raw_chunks, sizeof raw_chunks / 5);
    png_read_info(png, info);
    const uint64_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    TRY(decoding_check_size(decoding, width, height, true));
    if (png_get_rowbytes(png, info) / BEST_DEFLATE_RATIO > decoding->file.size / height + 1)
        return FAIL_TRUNCATED("PNG");

    png_set_expand(png);
    if (!host_is_big_endian())
        png_set_swap(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    const fragma_type type = png_get_bit_depth(png, info) == 16 ? FRAGMA_U16 : FRAGMA_U8;
    TRY(image_allocate(decoding->image,
                       (struct shape){(int)width, (int)height, png_get_channels(png, info), type}));
    for (int pass = 0; pass < passes; pass++)
        for (int y = 0; y < (int)height; y++)
            png_read_row(png, image_row(decoding->image, y), NULL);
    png_read_end(png, info);
    if (recognise_png(session->unread))
        notify(&decoding->notices, MORE_IMAGES_NOTICE);
    return read_metadata(session, decoding);
}

static fragma_status guard_reading(struct session *session, struct decoding *decoding)
{
    if (setjmp(png_jmpbuf(session->png)))
        return session->status;
    return read_png(session, decoding);
}

fragma_status decode_png(struct decoding *decoding)
{
    struct session session = {.unread = decoding->file, .notices = &decoding->notices};
    session.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &session, on_error, on_warning);
    session.info = png_create_info_struct(session.png);
    const fragma_status status = session.info ? guard_reading(&session, decoding) : FAIL_MEMORY();
    png_destroy_read_struct(&session.png, &session.info, NULL);
    return status;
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

static void write_png(struct session *session, const struct encoding *encoding, struct bytes pixels)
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
    for (const struct note *note = metadata->notes; note; note = note->next)
        if (note->kind == NOTE_PNG_COLOUR)
            png_write_chunk(png, (png_const_bytep)note->key, note->data, note->size);
    for (; pixels.size; pixels = bytes_from(pixels, LARGEST_IDAT))
        png_write_chunk(png, (png_const_bytep) "IDAT", pixels.data, MIN(pixels.size, LARGEST_IDAT));
    png_write_chunk(png, (png_const_bytep) "IEND", NULL, 0);
}

static fragma_status guard_writing(struct session *session, const struct encoding *encoding,
                                   struct bytes pixels)
{
    if (!setjmp(png_jmpbuf(session->png)))
        write_png(session, encoding, pixels);
    return session->status;
}

fragma_status encode_png(const struct encoding *encoding)
{
    size_t size = 0;
    uint8_t *pixels = compress_pixels(encoding->image, encoding->options.compression, &size);
    struct session session = {.sink = encoding->sink, .notices = &encoding->notices};
    session.png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &session, on_error, on_warning);
    session.info = png_create_info_struct(session.png);
    const fragma_status status =
        pixels && session.info ? guard_writing(&session, encoding, (struct bytes){pixels, size})
                               : FAIL_MEMORY();
    png_destroy_write_struct(&session.png, &session.info);
    free(pixels);
    return status;
}
