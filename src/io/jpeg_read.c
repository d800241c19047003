/* Reading JPEG through libjpeg-turbo. */
#include "base/numbers.h"
#include "io/jpeg_session.h"
#include "io/source.h"

#include <math.h>
#include <stdlib.h>

#define MULTI_PICTURE_PREFIX LITERAL("MPF\0")
#define PHOTOSHOP_PREFIX LITERAL("Photoshop 3.0\0")

/* A reduced image keeps at least this many pixels, each way, for each one of the target. */
#define REDUCTION_MARGIN 1.5

enum { MOST_STRAY_BYTES = 16, LONGEST_SIGN = 64 };

/* The process that a marker belongs to, where libjpeg lacks it. */
static const char *process_of(int marker)
{
    if (marker == 0xf7 || marker == 0xf8 || marker == 0xf9)
        return "JPEG-LS";
    if (marker == 0xc3 || marker == 0xcb)
        return "lossless JPEG";
    if ((marker >= 0xc5 && marker <= 0xc7) || (marker >= 0xcd && marker <= 0xcf) ||
        marker == 0xde || marker == 0xdf)
        return "hierarchical JPEG";
    return NULL;
}

/* What a valid file has that makes libjpeg fail as it just did, or NULL. */
static const char *unsupported_feature(j_decompress_ptr jpeg)
{
    const int parameter = jpeg->err->msg_parm.i[0];
    switch (jpeg->err->msg_code) {
    case JERR_SOF_UNSUPPORTED:
    case JERR_UNKNOWN_MARKER:
        /* After the first scan, such a marker is more likely to be damage. */
        return jpeg->input_scan_number ? NULL : process_of(parameter);
    case JERR_BAD_PRECISION:
        return parameter == 12 ? "12-bit JPEG" : NULL;
    case JERR_EMPTY_IMAGE:
        return jpeg->image_width && jpeg->num_components ? "JPEG whose height comes in a DNL marker"
                                                         : NULL;
    case JERR_IMAGE_TOO_BIG:
        return "JPEG with a side of over 65500 pixels";
    case JERR_COMPONENT_COUNT:
        return "JPEG with over 4 components";
    case JERR_FRACT_SAMPLE_NOTIMPL:
        return "JPEG with fractional subsampling";
    case JERR_NO_IMAGE:
    case JERR_NO_QUANT_TABLE:
        return "abbreviated JPEG, whose tables and picture are in separate files,";
    case JERR_NOT_COMPILED:
        return "JPEG with a coding that this libjpeg was built without";
    default:
        return NULL;
    }
}

static void on_error(j_common_ptr jpeg)
{
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    const char *feature = unsupported_feature((j_decompress_ptr)jpeg);
    if (jpeg->err->msg_code == JERR_OUT_OF_MEMORY)
        session_check(jpeg->client_data, FAIL_MEMORY());
    session_check(jpeg->client_data, feature
                                         ? FAIL_FORMAT("%s is not supported", feature)
                                         : FAIL_FORMAT("the JPEG file is damaged: %s", message));
}

/* Up to `size` bytes of the file. */
static struct bytes read_part(struct session *session, uint64_t offset, uint8_t *to, size_t size)
{
    session_check(session, source_read_at(session->decoding->source, offset, to, size, &size));
    return (struct bytes){to, size};
}

static uint64_t position_of(const struct session *session)
{
    return session->offset - session->source.bytes_in_buffer;
}

static boolean on_empty(j_decompress_ptr jpeg)
{
    struct session *session = jpeg->client_data;
    const struct bytes part = read_part(session, session->offset, session->buffer, BUFFER_BYTES);
    if (!part.size)
        session_check(session, FAIL_TRUNCATED("JPEG"));
    session->offset += part.size;
    session->source.next_input_byte = part.data;
    session->source.bytes_in_buffer = part.size;
    return TRUE;
}

static void on_skip(j_decompress_ptr jpeg, long count)
{
    struct session *session = jpeg->client_data;
    const size_t size = (size_t)MAX(count, 0), held = MIN(size, session->source.bytes_in_buffer);
    session->source.next_input_byte += held;
    session->source.bytes_in_buffer -= held;
    session->offset += size - held;
}

static void do_nothing(j_decompress_ptr jpeg)
{
    (void)jpeg;
}

/* Cameras leave a few bytes or zeros before a marker. More than that, after a scan, is what remains
 * when damage has put the decoder out of step. */
static bool stray_bytes_are_padding(j_decompress_ptr jpeg)
{
    struct session *session = jpeg->client_data;
    const uint64_t count = (unsigned)jpeg->err->msg_parm.i[0], end = position_of(session);
    if (jpeg->input_scan_number == 0 || count <= MOST_STRAY_BYTES)
        return true;
    /* The source still stands on the marker, or on the fill bytes before it. */
    uint8_t room[4096];
    for (uint64_t at = end - MIN(count - MOST_STRAY_BYTES - 1, end); at < end; at += sizeof room) {
        const struct bytes part = read_part(session, at, room, (size_t)MIN(end - at, sizeof room));
        for (size_t i = 0; i < part.size; i++)
            if (part.data[i] && part.data[i] != 0xff)
                return false;
    }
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
        decoding_skip_profile(session->decoding);
    else if (code != JWRN_EXTRANEOUS_DATA || !stray_bytes_are_padding((j_decompress_ptr)jpeg))
        on_error(jpeg);
}

/* Notes what a phone has put beside its photo, from bytes that announce or describe it. */
static void find_companion(struct bytes bytes, fragma_metadata *metadata)
{
    static const char *const signs[][2] = {
        {"ns.adobe.com/hdr-gain-map", "gain map"},
        {"urn:iso:std:iso:ts:21496:-1", "gain map"},
        {"aux:hdrgainmap", "gain map"},
        {"photos/1.0/depthmap", "depth map"},
        {"\"video/mp4\"", "motion video"},
        {"GCamera:MicroVideo", "motion video"},
    };
    for (size_t i = 0; i < COUNT_OF(signs) && !metadata->companion; i++)
        if (bytes_find(bytes, bytes_of(signs[i][0])) < bytes.size)
            metadata->companion = signs[i][1];
}

static fragma_status read_segment(jpeg_saved_marker_ptr segment, struct decoding *decoding)
{
    fragma_metadata *metadata = decoding->metadata;
    const struct bytes bytes = {segment->data, segment->data_length};
    if (segment->marker == JPEG_COM)
        return metadata_add(metadata, NOTE_LATIN1_TEXT, COMMENT_KEY, bytes);
    find_companion(bytes, metadata);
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
    const bool cmyk = jpeg->out_color_space == JCS_CMYK;
    if (cmyk && decoding->options.keep_inks)
        decoding_keep_inks(decoding);
    if (cmyk && !decoding->options.keep_inks)
        notify(&decoding->notices, CMYK_PROFILE_NOTICE);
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
static void read_cmyk_row(j_decompress_ptr jpeg, JSAMPROW inks, uint8_t *to, bool keeps_inks)
{
    jpeg_read_scanlines(jpeg, &inks, 1);
    const unsigned invert = jpeg->saw_Adobe_marker ? 0 : 255;
    for (size_t i = 0; keeps_inks && i < 4 * (size_t)jpeg->output_width; i++)
        to[i] = (uint8_t)(inks[i] ^ invert ^ 255);
    for (size_t x = 0; !keeps_inks && x < jpeg->output_width; x++)
        for (size_t channel = 0; channel < 3; channel++) {
            const unsigned light = (inks[4 * x + channel] ^ invert) * (inks[4 * x + 3] ^ invert);
            to[3 * x + channel] = (uint8_t)((light + 127) / 255);
        }
}

/* A file of several scans is held as coefficients at full scale until its last one. */
static uint64_t working_bytes(j_decompress_ptr jpeg)
{
    uint64_t blocks = 0;
    for (int i = 0; i < jpeg->num_components && jpeg_has_multiple_scans(jpeg); i++)
        blocks +=
            (uint64_t)jpeg->comp_info[i].width_in_blocks * jpeg->comp_info[i].height_in_blocks;
    return blocks * sizeof(JBLOCK);
}

static fragma_status read_pixels(j_decompress_ptr jpeg, struct decoding *decoding)
{
    jpeg_calc_output_dimensions(jpeg);
    const bool cmyk = jpeg->out_color_space == JCS_CMYK;
    const bool keeps_inks = decoding->metadata->info.colors == 4;
    const struct shape shape = {(int)jpeg->output_width, (int)jpeg->output_height,
                                cmyk && !keeps_inks ? 3 : jpeg->output_components, FRAGMA_U8};
    TRY(decoding_allocate_bands(decoding, shape, working_bytes(jpeg)));
    jpeg_start_decompress(jpeg);
    JSAMPARRAY inks =
        jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, 4 * jpeg->output_width, 1);
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row = NULL;
        TRY(band_row(&decoding->band, (int)jpeg->output_scanline, &row));
        if (cmyk)
            read_cmyk_row(jpeg, inks[0], row, keeps_inks);
        else
            jpeg_read_scanlines(jpeg, &row, 1);
    }
    jpeg_finish_decompress(jpeg);
    return FRAGMA_OK;
}

/* Apple's gain maps are described only in the pictures that follow the photo. */
static void read_trailer(struct session *session, bool has_companions)
{
    struct decoding *decoding = session->decoding;
    uint64_t offset = position_of(session);
    struct bytes part = read_part(session, offset, session->buffer, BUFFER_BYTES);
    if (recognise_jpeg(part) && !has_companions)
        notify(&decoding->notices, MORE_IMAGES_NOTICE);
    while (has_companions && part.size && !decoding->metadata->companion) {
        find_companion(part, decoding->metadata);
        offset += BUFFER_BYTES - LONGEST_SIGN;
        part = read_part(session, offset, session->buffer, BUFFER_BYTES);
    }
}

static fragma_status read_jpeg(j_decompress_ptr jpeg, struct decoding *decoding)
{
    struct session *session = jpeg->client_data;
    TRY(decoding_hold_file(decoding));
    jpeg_create_decompress(jpeg);
    session->buffer = jpeg->mem->alloc_large((j_common_ptr)jpeg, JPOOL_PERMANENT, BUFFER_BYTES);
    jpeg->src = &session->source;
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
    TRY(read_pixels(jpeg, decoding));
    read_trailer(session, has_companions);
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
    struct session session = {
        .decoding = decoding,
        .source = {.init_source = do_nothing,
                   .fill_input_buffer = on_empty,
                   .skip_input_data = on_skip,
                   .resync_to_restart = jpeg_resync_to_restart,
                   .term_source = do_nothing},
    };
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&session.errors),
                                          .client_data = &session};
    session.errors.error_exit = on_error;
    session.errors.emit_message = on_message;
    const fragma_status status = guard_reading(&jpeg, decoding);
    jpeg_destroy_decompress(&jpeg);
    return status;
}
