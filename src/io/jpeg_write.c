/* Writing JPEG through libjpeg-turbo. */
#include "base/numbers.h"
#include "io/jpeg_session.h"

#include <math.h>

enum { FULL_CHROMA_QUALITY = 90 };

static void on_error(j_common_ptr jpeg)
{
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    session_check(jpeg->client_data, jpeg->err->msg_code == JERR_OUT_OF_MEMORY
                                         ? FAIL_MEMORY()
                                         : FAIL_FORMAT("cannot encode JPEG: %s", message));
}

static void on_message(j_common_ptr jpeg, int level)
{
    if (level < 0)
        on_error(jpeg);
}

static void on_start(j_compress_ptr jpeg)
{
    const struct session *session = jpeg->client_data;
    jpeg->dest->next_output_byte = session->buffer;
    jpeg->dest->free_in_buffer = BUFFER_BYTES;
}

static void pass_on(j_compress_ptr jpeg, size_t size)
{
    struct session *session = jpeg->client_data;
    session_check(session, fragma_sink_write(session->encoding->sink, session->buffer, size));
    on_start(jpeg);
}

static boolean on_full(j_compress_ptr jpeg)
{
    pass_on(jpeg, BUFFER_BYTES);
    return TRUE;
}

static void on_end(j_compress_ptr jpeg)
{
    pass_on(jpeg, BUFFER_BYTES - jpeg->dest->free_in_buffer);
}

static void write_segment(j_compress_ptr jpeg, int marker, struct bytes prefix,
                          const struct note *note)
{
    const struct session *session = jpeg->client_data;
    if (prefix.size + note->size > LARGEST_SEGMENT) {
        notify(&session->encoding->notices,
               "%zu bytes of metadata do not fit a JPEG segment, and were dropped", note->size);
        return;
    }
    jpeg_write_m_header(jpeg, marker, (unsigned)(prefix.size + note->size));
    for (size_t i = 0; i < prefix.size + note->size; i++)
        jpeg_write_m_byte(jpeg, i < prefix.size ? prefix.data[i] : note->data[i - prefix.size]);
}

static void write_note(j_compress_ptr jpeg, const struct note *note)
{
    if (note->kind == NOTE_ICC)
        jpeg_write_icc_profile(jpeg, note->data, (unsigned)note->size);
    else if (note->kind == NOTE_EXIF)
        write_segment(jpeg, EXIF_AND_XMP_MARKER, EXIF_PREFIX, note);
    else if (note->kind == NOTE_XMP)
        write_segment(jpeg, EXIF_AND_XMP_MARKER, XMP_PREFIX, note);
    else if (note->kind == NOTE_PHOTOSHOP)
        write_segment(jpeg, PHOTOSHOP_MARKER, LITERAL(""), note);
    else if (strcmp(note->key, COMMENT_KEY) == 0)
        write_segment(jpeg, JPEG_COM, LITERAL(""), note);
}

static void set_parameters(j_compress_ptr jpeg, const struct encoding *encoding)
{
    const struct shape shape = encoding->image->shape;
    jpeg->image_width = (JDIMENSION)shape.width;
    jpeg->image_height = (JDIMENSION)shape.height;
    jpeg->input_components = shape.channels;
    jpeg->in_color_space = shape.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, encoding->options.quality, TRUE);
    if (encoding->options.quality >= FULL_CHROMA_QUALITY)
        jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1;
    const double *density = encoding->metadata->dots_per_inch;
    if (density[0] >= 1 && density[1] >= 1) {
        jpeg->density_unit = 1;
        jpeg->X_density = (UINT16)lround(fmin(density[0], UINT16_MAX));
        jpeg->Y_density = (UINT16)lround(fmin(density[1], UINT16_MAX));
    }
}

/* Optimised tables and progressive scans both need every coefficient in memory. */
static fragma_status choose_coding(j_compress_ptr jpeg, const struct encoding *encoding)
{
    const struct shape shape = encoding->image->shape;
    const bool subsampled = shape.channels == 3 && jpeg->comp_info[0].h_samp_factor == 2;
    const uint64_t coefficients = shape_bytes(shape) * sizeof(JCOEF) / (subsampled ? 2 : 1);
    if (encoding->options.progressive) {
        TRY(encoding_check_memory(encoding, "progressive JPEG", coefficients));
        jpeg_simple_progression(jpeg);
    }
    jpeg->optimize_coding = encoding->options.progressive || coefficients <= encoding->budget / 2;
    return FRAGMA_OK;
}

static void write_jpeg(j_compress_ptr jpeg, const struct encoding *encoding)
{
    struct session *session = jpeg->client_data;
    jpeg_create_compress(jpeg);
    session->buffer = jpeg->mem->alloc_large((j_common_ptr)jpeg, JPOOL_PERMANENT, BUFFER_BYTES);
    jpeg->dest = &session->destination;
    set_parameters(jpeg, encoding);
    session_check(session, choose_coding(jpeg, encoding));
    jpeg_start_compress(jpeg, TRUE);
    for (const struct note *note = encoding->metadata->notes; note; note = note->next)
        write_note(jpeg, note);
    while (jpeg->next_scanline < jpeg->image_height) {
        JSAMPROW row = NULL;
        session_check(session, band_row(encoding->band, (int)jpeg->next_scanline, &row));
        jpeg_write_scanlines(jpeg, &row, 1);
    }
    jpeg_finish_compress(jpeg);
}

static void guard_writing(j_compress_ptr jpeg, const struct encoding *encoding)
{
    struct session *session = jpeg->client_data;
    if (!setjmp(session->exit))
        write_jpeg(jpeg, encoding);
}

fragma_status encode_jpeg(const struct encoding *encoding)
{
    struct session session = {
        .encoding = encoding,
        .destination = {.init_destination = on_start,
                        .empty_output_buffer = on_full,
                        .term_destination = on_end},
    };
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&session.errors),
                                        .client_data = &session};
    session.errors.error_exit = on_error;
    session.errors.emit_message = on_message;
    guard_writing(&jpeg, encoding);
    jpeg_destroy_compress(&jpeg);
    return session.status;
}
