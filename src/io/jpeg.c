/* JPEG through libjpeg-turbo. */
#include "base/numbers.h"
#include "io/codec.h"

#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

#include <jerror.h>

#define EXIF_PREFIX LITERAL("Exif\0\0")
#define XMP_PREFIX LITERAL("http://ns.adobe.com/xap/1.0/\0")
#define MULTI_PICTURE_PREFIX LITERAL("MPF\0")
#define PHOTOSHOP_PREFIX LITERAL("Photoshop 3.0\0")

/* A reduced image keeps at least this many pixels, each way, for each one of the target. */
#define REDUCTION_MARGIN 1.5

enum {
    EXIF_AND_XMP_MARKER = JPEG_APP0 + 1,
    ICC_MARKER = JPEG_APP0 + 2,
    PHOTOSHOP_MARKER = JPEG_APP0 + 13,
    LARGEST_SEGMENT = 65533,
    MOST_STRAY_BYTES = 16,
    FULL_CHROMA_QUALITY = 90,
    BUFFER_BYTES = 65536
};

/* Lives in the caller of the function that calls setjmp(), so that a jump cannot spoil it. */
struct session {
    struct jpeg_error_mgr errors;
    jmp_buf exit;
    fragma_status status;
    const struct notices *notices;
    struct bytes file;
    fragma_sink *sink;
    struct jpeg_destination_mgr destination;
    JOCTET *buffer;
};

static void on_error(j_common_ptr jpeg)
{
    struct session *session = jpeg->client_data;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    const int code = jpeg->err->msg_code;
    if (code == JERR_OUT_OF_MEMORY)
        session->status = FAIL_MEMORY();
    else if (code == JWRN_JPEG_EOF)
        session->status = FAIL_TRUNCATED("JPEG");
    else if (code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED)
        session->status = FAIL_FORMAT("12-bit and lossless JPEG are not supported (%s)", message);
    else if (jpeg->is_decompressor)
        session->status = FAIL_FORMAT("the JPEG file is damaged: %s", message);
    else
        session->status = FAIL_FORMAT("cannot encode JPEG: %s", message);
    longjmp(session->exit, 1);
}

/* Cameras leave a few bytes or zeros before a marker. More than that, after a scan, is what remains
 * when damage has put the decoder out of step. */
static bool stray_bytes_are_padding(j_decompress_ptr jpeg)
{
    const struct session *session = jpeg->client_data;
    const size_t count = (size_t)jpeg->err->msg_parm.i[0];
    if (jpeg->input_scan_number == 0 || count <= MOST_STRAY_BYTES)
        return true;
    /* The source still stands on the marker, or on the fill bytes before it. */
    const size_t end = session->file.size - jpeg->src->bytes_in_buffer;
    for (size_t i = MIN(count, end); i > 0; i--)
        if (session->file.data[end - i] != 0 && i + MOST_STRAY_BYTES < count)
            return false;
    return true;
}

/* libjpeg only warns of damage, and makes up the pixels that it lacks. */
static void on_message(j_common_ptr jpeg, int level)
{
    const struct session *session = jpeg->client_data;
    const int code = jpeg->err->msg_code;
    if (level >= 0 || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
        code == JWRN_NOT_SEQUENTIAL)
        return;
    if (code == JWRN_BOGUS_ICC)
        notify(session->notices, "its colour profile is damaged, and was skipped");
    else if (code != JWRN_EXTRANEOUS_DATA || !stray_bytes_are_padding((j_decompress_ptr)jpeg))
        on_error(jpeg);
}

static struct jpeg_error_mgr *install_handlers(struct session *session)
{
    jpeg_std_error(&session->errors);
    session->errors.error_exit = on_error;
    session->errors.emit_message = on_message;
    return &session->errors;
}

bool recognise_jpeg(struct bytes start)
{
    return bytes_start_with(start, LITERAL("\xff\xd8\xff"));
}

static fragma_status read_segment(jpeg_saved_marker_ptr segment, struct decoding *decoding)
{
    fragma_metadata *metadata = decoding->metadata;
    const struct bytes bytes = {segment->data, segment->data_length};
    if (segment->marker == JPEG_COM)
        return metadata_add(metadata, NOTE_LATIN1_TEXT, COMMENT_KEY, bytes);
    if (bytes_start_with(bytes, EXIF_PREFIX) && !metadata_find(metadata, NOTE_EXIF))
        return metadata_take_exif(metadata, bytes, &decoding->orientation);
    if (bytes_start_with(bytes, XMP_PREFIX))
        return metadata_add(metadata, NOTE_XMP, "", bytes_from(bytes, XMP_PREFIX.size));
    if (bytes_start_with(bytes, PHOTOSHOP_PREFIX))
        return metadata_add(metadata, NOTE_PHOTOSHOP, "", bytes);
    return FRAGMA_OK;
}

static fragma_status read_metadata(j_decompress_ptr jpeg, struct decoding *decoding)
{
    for (jpeg_saved_marker_ptr segment = jpeg->marker_list; segment; segment = segment->next)
        TRY(read_segment(segment, decoding));
    if (jpeg->density_unit == 1 || jpeg->density_unit == 2) {
        const double units_per_inch = jpeg->density_unit == 1 ? 1 : 2.54;
        decoding->metadata->dots_per_inch[0] = jpeg->X_density * units_per_inch;
        decoding->metadata->dots_per_inch[1] = jpeg->Y_density * units_per_inch;
    }
    JOCTET *profile = NULL;
    unsigned size = 0;
    if (!jpeg_read_icc_profile(jpeg, &profile, &size))
        return FRAGMA_OK;
    fragma_status status = FRAGMA_OK;
    if (jpeg->out_color_space == JCS_CMYK)
        notify(&decoding->notices, "CMYK was converted to RGB without its colour profile");
    else
        status = metadata_add(decoding->metadata, NOTE_ICC, "", (struct bytes){profile, size});
    free(profile);
    return status;
}

/* Cameras append previews and gain maps to a photo, and list them in this segment. */
static bool lists_companions(j_decompress_ptr jpeg)
{
    for (jpeg_saved_marker_ptr segment = jpeg->marker_list; segment; segment = segment->next)
        if (bytes_start_with((struct bytes){segment->data, segment->data_length},
                             MULTI_PICTURE_PREFIX))
            return true;
    return false;
}

/* 1, 2, 4 or 8: the scales that libjpeg-turbo has vector code for. */
static int choose_reduction(const struct decoding *decoding)
{
    const bool transposed = orientation_turn(decoding->orientation).transpose;
    const int width = transposed ? decoding->full_height : decoding->full_width;
    const int height = transposed ? decoding->full_width : decoding->full_height;
    int32_t target_width = 0, target_height = 0;
    if (decoding->options.target)
        decoding->options.target(decoding->options.user, width, height, &target_width,
                                 &target_height);
    if (target_width <= 0 || target_height <= 0)
        return 1;
    const double shrink = fmin((double)width / target_width, (double)height / target_height);
    int reduction = 8;
    while (reduction > 1 && reduction * REDUCTION_MARGIN > shrink)
        reduction /= 2;
    return reduction;
}

/* Adobe's programs store the ink inverted, and say so with their marker. */
static void read_cmyk_row(j_decompress_ptr jpeg, JSAMPROW inks, uint8_t *to)
{
    jpeg_read_scanlines(jpeg, &inks, 1);
    const unsigned invert = jpeg->saw_Adobe_marker ? 0 : 255;
    for (size_t x = 0; x < jpeg->output_width; x++)
        for (size_t channel = 0; channel < 3; channel++) {
            const unsigned light = (inks[4 * x + channel] ^ invert) * (inks[4 * x + 3] ^ invert);
            to[3 * x + channel] = (uint8_t)((light + 127) / 255);
        }
}

static fragma_status read_pixels(j_decompress_ptr jpeg, fragma_image *image)
{
    jpeg_start_decompress(jpeg);
    const bool cmyk = jpeg->out_color_space == JCS_CMYK;
    TRY(image_allocate(image, (struct shape){(int)jpeg->output_width, (int)jpeg->output_height,
                                             cmyk ? 3 : jpeg->output_components, FRAGMA_U8}));
    JSAMPARRAY inks =
        jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, 4 * jpeg->output_width, 1);
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row = image_row(image, (int)jpeg->output_scanline);
        if (cmyk)
            read_cmyk_row(jpeg, inks[0], row);
        else
            jpeg_read_scanlines(jpeg, &row, 1);
    }
    jpeg_finish_decompress(jpeg);
    return FRAGMA_OK;
}

static fragma_status read_jpeg(j_decompress_ptr jpeg, struct decoding *decoding)
{
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, decoding->file.data, decoding->file.size);
    const int markers[] = {EXIF_AND_XMP_MARKER, ICC_MARKER, PHOTOSHOP_MARKER, JPEG_COM};
    for (size_t i = 0; i < COUNT_OF(markers); i++)
        jpeg_save_markers(jpeg, markers[i], LARGEST_SEGMENT);
    jpeg_read_header(jpeg, TRUE);
    TRY(decoding_check_size(decoding, jpeg->image_width, jpeg->image_height, true));
    if (jpeg->out_color_space == JCS_UNKNOWN)
        return FAIL_FORMAT("JPEG with %d components is not supported", jpeg->num_components);
    TRY(read_metadata(jpeg, decoding));
    decoding->full_width = (int)jpeg->image_width;
    decoding->full_height = (int)jpeg->image_height;
    decoding->reduction = choose_reduction(decoding);
    jpeg->scale_num = 1;
    jpeg->scale_denom = (unsigned)decoding->reduction;
    const bool has_companions = lists_companions(jpeg);
    TRY(read_pixels(jpeg, decoding->image));
    const struct bytes rest =
        bytes_from(decoding->file, decoding->file.size - jpeg->src->bytes_in_buffer);
    if (recognise_jpeg(rest) && !has_companions)
        notify(&decoding->notices, MORE_IMAGES_NOTICE);
    return FRAGMA_OK;
}

static fragma_status guard_reading(j_decompress_ptr jpeg, struct decoding *decoding)
{
    struct session *session = jpeg->client_data;
    if (setjmp(session->exit))
        return session->status;
    return read_jpeg(jpeg, decoding);
}

fragma_status decode_jpeg(struct decoding *decoding)
{
    struct session session = {.notices = &decoding->notices, .file = decoding->file};
    struct jpeg_decompress_struct jpeg = {.err = install_handlers(&session),
                                          .client_data = &session};
    const fragma_status status = guard_reading(&jpeg, decoding);
    jpeg_destroy_decompress(&jpeg);
    return status;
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
    session->status = fragma_sink_write(session->sink, session->buffer, size);
    if (session->status)
        longjmp(session->exit, 1);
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
        notify(session->notices,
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

static void write_jpeg(j_compress_ptr jpeg, const struct encoding *encoding)
{
    struct session *session = jpeg->client_data;
    jpeg_create_compress(jpeg);
    session->buffer = jpeg->mem->alloc_large((j_common_ptr)jpeg, JPOOL_PERMANENT, BUFFER_BYTES);
    jpeg->dest = &session->destination;
    set_parameters(jpeg, encoding);
    jpeg_start_compress(jpeg, TRUE);
    for (const struct note *note = encoding->metadata->notes; note; note = note->next)
        write_note(jpeg, note);
    while (jpeg->next_scanline < jpeg->image_height) {
        JSAMPROW row = image_row(encoding->image, (int)jpeg->next_scanline);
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
        .notices = &encoding->notices,
        .sink = encoding->sink,
        .destination = {.init_destination = on_start,
                        .empty_output_buffer = on_full,
                        .term_destination = on_end},
    };
    struct jpeg_compress_struct jpeg = {.err = install_handlers(&session), .client_data = &session};
    guard_writing(&jpeg, encoding);
    jpeg_destroy_compress(&jpeg);
    return session.status;
}
