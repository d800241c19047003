/* Reading PNG through libpng. */
#include "base/numbers.h"
#include "io/png_session.h"
#include "io/source.h"

#include <stdlib.h>

enum { LARGEST_CHUNK = 1 << 28, BEST_DEFLATE_RATIO = 1032, READ_BYTES = 65536, ROWS_IN_LIBPNG = 3 };

/* Taken as they are. All but the last describe colour; the last marks an animation. */
static const png_byte raw_chunks[] = "gAMA\0cHRM\0sRGB\0cICP\0acTL";

static void on_error(png_structp png, png_const_charp message)
{
    struct session *session = png_get_error_ptr(png);
    if (!session->status && strstr(message, "unhandled critical chunk"))
        session->status = FAIL_FORMAT(strstr(message, "CgBI")
                                          ? "Apple's variant of PNG (%.4s) is not supported"
                                          : "PNG with the critical chunk %.4s is not supported",
                                      message);
    if (!session->status && strstr(message, "ut of memory"))
        session->status = FAIL_MEMORY();
    if (!session->status)
        session->status = FAIL_FORMAT("the PNG file is damaged: %s", message);
    png_longjmp(png, 1);
}

/* The pixels are right after a warning, but libpng may have left a chunk out. */
static void on_warning(png_structp png, png_const_charp message)
{
    struct session *session = png_get_error_ptr(png);
    session->has_profile |= strstr(message, "iCCP") && !strstr(message, "CRC error");
    if (strstr(message, "CRC error"))
        notify(session->notices, "a damaged chunk was skipped (%s)", message);
    if (strstr(message, "memory") || strstr(message, "too large"))
        notify(session->notices, "a chunk that is too large was skipped (%s)", message);
}

/* A few bytes of compressed text can stand for any amount. */
static png_voidp on_allocate(png_structp png, png_alloc_size_t size)
{
    struct session *session = png_get_mem_ptr(png);
    const png_uint_32 chunk = png_get_io_chunk_type(png);
    if (chunk && chunk != png_get_uint_32((png_const_bytep) "IDAT")) {
        if (size > session->decoding->budget / 2 - session->allocated)
            return NULL;
        session->allocated += size;
    }
    return malloc(size);
}

static void on_free(png_structp png, png_voidp memory)
{
    (void)png;
    free(memory);
}

static void on_read(png_structp png, png_bytep to, size_t size)
{
    struct session *session = png_get_io_ptr(png);
    const struct decoding *decoding = session->decoding;
    size_t got = 0;
    session->status = source_read_at(decoding->source, session->offset, to, size, &got);
    session->offset += got;
    /* libpng would allocate and clear whatever length a chunk claims, up to 2 GiB. */
    const bool header = png_get_io_state(png) & PNG_IO_CHUNK_HDR;
    if (!session->status &&
        (got < size || (header && png_get_uint_32(to) > decoding->file_size - session->offset)))
        session->status = FAIL_TRUNCATED("PNG");
    if (session->status)
        png_error(png, "");
}

static void read_tag(const char *type, struct bytes data, struct colour_tags *tags)
{
    if (strcmp(type, "cICP") == 0 && data.size == 4) {
        tags->coded = true;
        tags->primaries = data.data[0];
        tags->transfer = data.data[1];
        tags->matrix = data.data[2];
        tags->full_range = data.data[3];
    } else if (strcmp(type, "sRGB") == 0 && data.size == 1) {
        tags->srgb = true;
        tags->intent = data.data[0];
    } else if (strcmp(type, "gAMA") == 0 && data.size == 4) {
        tags->gamma = bytes_big_number(data, 0, 4) / FIXED_POINT_ONE;
    } else if (strcmp(type, "cHRM") == 0 && data.size == 32) {
        for (size_t i = 0; i < 8; i++)
            tags->chromaticities.xy[i / 2][i % 2] =
                (int32_t)bytes_big_number(data, 4 * i, 4) / FIXED_POINT_ONE;
    }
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
    else if (session->has_profile)
        decoding_skip_profile(decoding);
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
            read_tag(type, (struct bytes){chunks[i].data, chunks[i].size}, &metadata->tags);
    }
    return read_texts(session, metadata);
}

static fragma_status read_png(struct session *session, struct decoding *decoding)
{
    png_structp png = session->png;
    png_infop info = session->info;
    TRY(decoding_hold_file(decoding));
    png_set_read_fn(png, session, on_read);
    png_set_compression_buffer_size(png, READ_BYTES);
    relax_limits(png);
    png_set_chunk_malloc_max(png, (size_t)MIN(decoding->budget / 8, LARGEST_CHUNK));
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, raw_chunks, sizeof raw_chunks / 5);
    png_read_info(png, info);
    const uint64_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    TRY(decoding_check_size(decoding, width, height, true));
    if (png_get_rowbytes(png, info) / BEST_DEFLATE_RATIO > decoding->file_size / height + 1)
        return FAIL_TRUNCATED("PNG");
    /* libpng's rows come before their size is known: at most four channels. */
    const uint64_t rows = ROWS_IN_LIBPNG * width * (png_get_bit_depth(png, info) == 16 ? 8 : 4);
    TRY(decoding_check_memory(decoding, rows));

    png_set_expand(png);
    if (!host_is_big_endian())
        png_set_swap(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    const fragma_type type = png_get_bit_depth(png, info) == 16 ? FRAGMA_U16 : FRAGMA_U8;
    const struct shape shape = {(int)width, (int)height, png_get_channels(png, info), type};
    TRY(decoding_allocate_bands(decoding, shape, rows));
    for (int pass = 0; pass < passes; pass++)
        for (int y = 0; y < shape.height; y++) {
            uint8_t *row = NULL;
            TRY(band_row(&decoding->band, y, &row));
            png_read_row(png, row, NULL);
        }
    png_read_end(png, info);
    uint8_t after[8];
    size_t got = 0;
    TRY(source_read_at(decoding->source, session->offset, after, sizeof after, &got));
    if (recognise_png((struct bytes){after, got}))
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
    struct session session = {.decoding = decoding, .notices = &decoding->notices};
    session.png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &session, on_error, on_warning,
                                           &session, on_allocate, on_free);
    session.info = png_create_info_struct(session.png);
    const fragma_status status = session.info ? guard_reading(&session, decoding) : FAIL_MEMORY();
    png_destroy_read_struct(&session.png, &session.info, NULL);
    return status;
}
