/* EXR through OpenEXR's C library. */
#include "base/numbers.h"
#include "base/text.h"
#include "io/codec.h"
#include "os/strings.h"

#include <errno.h>
#include <openexr.h>
#include <stdlib.h>

enum { FAST_ZIP_LEVEL = 1, KNOWN_VERSION = 2, KNOWN_FLAGS = 0x1e };

struct session {
    exr_context_t context;
    struct bytes file;
    struct text written; /* The table of chunks is filled in last, and a pipe cannot seek. */
    char message[256];   /* The library's first complaint. */
    /* The channels of the image, in its own order. */
    const char *names[4];
    int channels;
};

static void on_error(exr_const_context_t context, exr_result_t code, const char *message)
{
    (void)code;
    void *user = NULL;
    if (context && exr_get_user_data(context, &user) == EXR_ERR_SUCCESS && user) {
        struct session *session = user;
        if (!session->message[0])
            strncat(session->message, message, sizeof session->message - 1);
    }
}

/* For writing, where asking for the session would take a lock that the library may be holding. */
static void ignore_error(exr_const_context_t context, exr_result_t code, const char *message)
{
    (void)context, (void)code, (void)message;
}

static int64_t on_read(exr_const_context_t context, void *user, void *to, uint64_t size,
                       uint64_t offset, exr_stream_error_func_ptr_t report)
{
    (void)context, (void)report;
    const struct session *session = user;
    const struct bytes rest = bytes_from(session->file, (size_t)MIN(offset, SIZE_MAX));
    const size_t count = (size_t)MIN(size, rest.size);
    if (count)
        memcpy(to, rest.data, count);
    return (int64_t)count;
}

static int64_t on_size(exr_const_context_t context, void *user)
{
    (void)context;
    const struct session *session = user;
    return (int64_t)session->file.size;
}

static int64_t on_write(exr_const_context_t context, void *user, const void *from, uint64_t size,
                        uint64_t offset, exr_stream_error_func_ptr_t report)
{
    (void)context, (void)report;
    struct text *written = &((struct session *)user)->written;
    while (written->length < offset && !written->failed)
        text_append(written, "", 1);
    if (written->failed)
        return -1;
    const size_t inside = (size_t)MIN(size, written->length - offset);
    if (inside)
        memcpy(written->data + offset, from, inside);
    text_append(written, (const char *)from + inside, (size_t)size - inside);
    return written->failed ? -1 : (int64_t)size;
}

static fragma_status check(const struct session *session, exr_result_t result)
{
    if (result == EXR_ERR_SUCCESS)
        return FRAGMA_OK;
    /* The library also says this of a chunk with too little data. */
    if ((result == EXR_ERR_OUT_OF_MEMORY && errno == ENOMEM) || session->written.failed)
        return FAIL_MEMORY();
    const char *cause =
        session->message[0] ? session->message : exr_get_default_error_message(result);
    if (!session->file.size)
        return FAIL_FORMAT("cannot encode EXR: %s", cause);
    if (result == EXR_ERR_FEATURE_NOT_IMPLEMENTED)
        return FAIL_FORMAT("this variant of EXR is not supported: %s", cause);
    return FAIL_FORMAT("the EXR file is truncated or damaged: %s", cause);
}

static exr_pixel_type_t pixel_type(fragma_type type)
{
    if (type == FRAGMA_U32)
        return EXR_PIXEL_UINT;
    return type == FRAGMA_F16 ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT;
}

/* Points the library's channels at a chunk's place in the image, and away from all others. */
static void place_channels(const struct session *session, const fragma_image *image, int x, int y,
                           exr_coding_channel_info_t *channels, int count)
{
    const size_t value = fragma_type_size(image->shape.type);
    const size_t pixel = shape_pixel_bytes(image->shape);
    for (exr_coding_channel_info_t *channel = channels; channel < channels + count; channel++) {
        channel->decode_to_ptr = NULL;
        for (size_t i = 0; i < (size_t)session->channels; i++)
            if (strcmp(channel->channel_name, session->names[i]) == 0)
                channel->decode_to_ptr = image_row(image, y) + (size_t)x * pixel + i * value;
        channel->user_bytes_per_element = (int16_t)value;
        channel->user_data_type = (uint16_t)pixel_type(image->shape.type);
        channel->user_pixel_stride = (int32_t)pixel;
        channel->user_line_stride = (int32_t)image->stride;
    }
}

/* Takes the channel whose name is `layer` bytes of `prefix` and then `letter`, in either case. */
static bool take_channel(struct session *session, const exr_attr_chlist_t *list, const char *prefix,
                         size_t layer, const char *letter)
{
    for (int i = 0; i < list->num_channels; i++) {
        const char *name = list->entries[i].name.str;
        if (strncmp(name, prefix, layer) == 0 && strcasecmp(name + layer, letter) == 0) {
            session->names[session->channels++] = name;
            return true;
        }
    }
    return false;
}

static bool take_layer(struct session *session, const exr_attr_chlist_t *list, const char *prefix,
                       size_t layer)
{
    session->channels = 0;
    if (!take_channel(session, list, prefix, layer, "R") ||
        !take_channel(session, list, prefix, layer, "G") ||
        !take_channel(session, list, prefix, layer, "B")) {
        session->channels = 0;
        if (layer || !take_channel(session, list, "", 0, "Y") ||
            take_channel(session, list, "", 0, "X"))
            return false;
    }
    take_channel(session, list, prefix, layer, "A");
    return true;
}

/* The main picture; or else Blender's combined pass, or the first layer that has colour. */
static bool take_picture(struct session *session, const exr_attr_chlist_t *list)
{
    if (take_layer(session, list, "", 0))
        return true;
    const char *const wanted[] = {"Combined.", "."};
    for (size_t round = 0; round < COUNT_OF(wanted); round++)
        for (int i = 0; i < list->num_channels; i++) {
            const char *name = list->entries[i].name.str;
            if (strstr(name, wanted[round]) &&
                take_layer(session, list, name, (size_t)(strrchr(name, '.') - name) + 1))
                return true;
        }
    return false;
}

static fragma_status check_channels(const struct session *session, const exr_attr_chlist_t *list)
{
    exr_compression_t compression = EXR_COMPRESSION_NONE;
    TRY(check(session, exr_get_compression(session->context, 0, &compression)));
    const bool b44 = compression == EXR_COMPRESSION_B44 || compression == EXR_COMPRESSION_B44A;
    for (int i = 0; i < list->num_channels; i++) {
        if (list->entries[i].x_sampling != 1 || list->entries[i].y_sampling != 1)
            return FAIL_FORMAT("EXR with subsampled chroma is not supported");
        /* OpenEXR 3.1's C library misplaces such channels, and reports no error. */
        if (b44 && list->entries[i].pixel_type != EXR_PIXEL_HALF)
            return FAIL_FORMAT("EXR with B44 compression and 32-bit channels is not supported");
    }
    return FRAGMA_OK;
}

static fragma_status choose_channels(struct session *session, struct decoding *decoding,
                                     fragma_type *type)
{
    const exr_attr_chlist_t *list = NULL;
    TRY(check(session, exr_get_channels(session->context, 0, &list)));
    TRY(check_channels(session, list));
    if (!take_picture(session, list)) {
        if (list->num_channels < 1 || list->num_channels > 4)
            return FAIL_FORMAT("none of the EXR's %d channels form a picture", list->num_channels);
        for (session->channels = 0; session->channels < list->num_channels; session->channels++)
            session->names[session->channels] = list->entries[session->channels].name.str;
        /* Red and green alone are vectors, and R comes first. */
        if (list->num_channels == 2 && strcmp(session->names[1], "R") == 0) {
            session->names[1] = session->names[0];
            session->names[0] = "R";
        }
        decoding->metadata->info.content = FRAGMA_CONTENT_NUMBERS;
    }
    unsigned types = 0;
    for (int i = 0; i < list->num_channels; i++)
        for (int taken = 0; taken < session->channels; taken++)
            if (strcmp(session->names[taken], list->entries[i].name.str) == 0)
                types |= BIT(list->entries[i].pixel_type);
    *type = types == BIT(EXR_PIXEL_HALF)   ? FRAGMA_F16
            : types == BIT(EXR_PIXEL_UINT) ? FRAGMA_U32
                                           : FRAGMA_F32;
    if (session->channels < list->num_channels)
        notify(&decoding->notices, "only %d of the EXR's %d channels are read, starting with %s",
               session->channels, list->num_channels, session->names[0]);
    return FRAGMA_OK;
}

static fragma_status read_chunk(struct session *session, const exr_chunk_info_t *chunk,
                                fragma_image *image, int x, int y)
{
    if (chunk->width > image->shape.width - x || chunk->height > image->shape.height - y)
        return FAIL_FORMAT("the EXR file is damaged: a chunk lies outside the picture");
    exr_decode_pipeline_t pipeline = EXR_DECODE_PIPELINE_INITIALIZER;
    exr_result_t result = exr_decoding_initialize(session->context, 0, chunk, &pipeline);
    if (!result) {
        place_channels(session, image, x, y, pipeline.channels, pipeline.channel_count);
        result = exr_decoding_choose_default_routines(session->context, 0, &pipeline);
    }
    /* A chunk that compression would not shrink is stored as it is. OpenEXR 3.1 decodes it as B44
     * all the same. */
    if (chunk->packed_size == chunk->unpacked_size)
        pipeline.decompress_fn = NULL;
    if (!result)
        result = exr_decoding_run(session->context, 0, &pipeline);
    exr_decoding_destroy(session->context, &pipeline);
    return check(session, result);
}

/* A block of scan lines is a tile as wide as the picture. Of several levels, the largest is read.
 */
static fragma_status read_chunks(struct session *session, bool tiled, int top, fragma_image *image)
{
    int32_t width = image->shape.width, height = 0;
    TRY(check(session, tiled ? exr_get_tile_sizes(session->context, 0, 0, 0, &width, &height)
                             : exr_get_scanlines_per_chunk(session->context, 0, &height)));
    for (int row = 0; row < divide_up(image->shape.height, height); row++)
        for (int column = 0; column < divide_up(image->shape.width, width); column++) {
            exr_chunk_info_t chunk;
            TRY(check(session, tiled ? exr_read_tile_chunk_info(session->context, 0, column, row, 0,
                                                                0, &chunk)
                                     : exr_read_scanline_chunk_info(session->context, 0,
                                                                    top + row * height, &chunk)));
            TRY(read_chunk(session, &chunk, image, column * width, row * height));
        }
    return FRAGMA_OK;
}

static void read_primaries(const struct session *session, struct colour_tags *tags)
{
    exr_attr_chromaticities_t own;
    if (!exr_attr_get_chromaticities(session->context, 0, "chromaticities", &own))
        tags->chromaticities = (struct chromaticities){{{own.white_x, own.white_y},
                                                        {own.red_x, own.red_y},
                                                        {own.green_x, own.green_y},
                                                        {own.blue_x, own.blue_y}}};
}

static fragma_status read_exr(struct session *session, struct decoding *decoding)
{
    exr_storage_t storage = EXR_STORAGE_SCANLINE;
    exr_attr_box2i_t data, display;
    int parts = 0;
    TRY(check(session, exr_get_count(session->context, &parts)));
    TRY(check(session, exr_get_storage(session->context, 0, &storage)));
    TRY(check(session, exr_get_data_window(session->context, 0, &data)));
    TRY(check(session, exr_get_display_window(session->context, 0, &display)));
    if (storage != EXR_STORAGE_SCANLINE && storage != EXR_STORAGE_TILED)
        return FAIL_FORMAT("deep EXR is not supported");
    const int64_t width = (int64_t)data.max.x - data.min.x + 1;
    const int64_t height = (int64_t)data.max.y - data.min.y + 1;
    TRY(decoding_check_size(decoding, (uint64_t)width, (uint64_t)height, true));
    fragma_type type = FRAGMA_F32;
    TRY(choose_channels(session, decoding, &type));
    const struct shape shape = {(int)width, (int)height, session->channels, type};
    if (shape_row_bytes(shape) > INT32_MAX / 256)
        return FAIL_FORMAT("EXR that is %d pixels wide is not supported", shape.width);
    uint64_t chunk = 0;
    TRY(check(session, exr_get_chunk_unpacked_size(session->context, 0, &chunk)));
    /* A chunk is held packed, unpacked and in between. */
    TRY(decoding_allocate(decoding, shape, 3 * MIN(chunk, UINT64_MAX / 16)));
    read_primaries(session, &decoding->metadata->tags);
    TRY(read_chunks(session, storage == EXR_STORAGE_TILED, data.min.y, decoding->image));
    if (parts > 1)
        notify(&decoding->notices, "only the first of the EXR's %d parts is read", parts);
    if (memcmp(&data, &display, sizeof data) != 0)
        notify(&decoding->notices,
               "the EXR's data window is read, which is not its display window");
    return FRAGMA_OK;
}

/* The library reports what is newer than itself as it does damage. */
static fragma_status check_novelties(struct bytes file)
{
    const struct bytes attribute = LITERAL("compression\0compression\0\1\0\0\0");
    const uint32_t version = bytes_number(file, 4, 1), flags = bytes_number(file, 5, 3);
    const uint32_t compression =
        bytes_number(file, bytes_find(file, attribute) + attribute.size, 1);
    if (version > KNOWN_VERSION || (flags & ~(uint32_t)KNOWN_FLAGS))
        return FAIL_FORMAT("EXR of version %u with the flags 0x%x is not supported", version,
                           flags);
    if (compression >= EXR_COMPRESSION_LAST_TYPE)
        return FAIL_FORMAT("EXR with compression %u%s is not supported", compression,
                           compression <= 11 ? " (HTJ2K)" : "");
    return FRAGMA_OK;
}

fragma_status decode_exr(struct decoding *decoding)
{
    TRY(check_novelties(decoding->file));
    struct session session = {.file = decoding->file};
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.user_data = &session;
    setup.error_handler_fn = on_error;
    setup.read_fn = on_read;
    setup.size_fn = on_size;
    fragma_status status = check(&session, exr_start_read(&session.context, "input", &setup));
    if (!status)
        status = read_exr(&session, decoding);
    exr_finish(&session.context);
    return status;
}

typedef exr_result_t (*encoding_stage)(exr_encode_pipeline_t *);

/* Readers take a chunk of the plain size as plain, but OpenEXR 3.1 leaves it compressed when it
 * comes to exactly that size. The pipeline's user data is the library's own stage. */
static exr_result_t compress_if_smaller(exr_encode_pipeline_t *pipeline)
{
    const encoding_stage *compress = pipeline->encoding_user_data;
    const exr_result_t result = (*compress)(pipeline);
    if (!result && pipeline->compressed_bytes == pipeline->packed_bytes)
        memcpy(pipeline->compressed_buffer, pipeline->packed_buffer, pipeline->packed_bytes);
    return result;
}

static exr_result_t write_chunk(struct session *session, const fragma_image *image, int y)
{
    exr_chunk_info_t chunk;
    exr_encode_pipeline_t pipeline = EXR_ENCODE_PIPELINE_INITIALIZER;
    exr_result_t result = exr_write_scanline_chunk_info(session->context, 0, y, &chunk);
    if (!result)
        result = exr_encoding_initialize(session->context, 0, &chunk, &pipeline);
    if (!result) {
        place_channels(session, image, 0, y, pipeline.channels, pipeline.channel_count);
        result = exr_encoding_choose_default_routines(session->context, 0, &pipeline);
    }
    encoding_stage compress = pipeline.compress_fn;
    pipeline.encoding_user_data = (void *)&compress;
    pipeline.compress_fn = compress_if_smaller;
    if (!result)
        result = exr_encoding_run(session->context, 0, &pipeline);
    exr_encoding_destroy(session->context, &pipeline);
    return result;
}

static exr_result_t write_primaries(const struct session *session, const double xy[4][2])
{
    const exr_attr_chromaticities_t own = {(float)xy[1][0], (float)xy[1][1], (float)xy[2][0],
                                           (float)xy[2][1], (float)xy[3][0], (float)xy[3][1],
                                           (float)xy[0][0], (float)xy[0][1]};
    return xy[0][1] > 0 ? exr_attr_set_chromaticities(session->context, 0, "chromaticities", &own)
                        : EXR_ERR_SUCCESS;
}

static fragma_status write_exr(struct session *session, const struct encoding *encoding)
{
    const fragma_image *image = encoding->image;
    const struct shape shape = image->shape;
    const exr_pixel_type_t type = pixel_type(shape.type);
    int part = 0;
    int32_t rows = 0;
    TRY(check(session, exr_add_part(session->context, NULL, EXR_STORAGE_SCANLINE, &part)));
    TRY(check(session, exr_initialize_required_attr_simple(session->context, part, shape.width,
                                                           shape.height, EXR_COMPRESSION_ZIP)));
    for (int i = 0; i < shape.channels; i++)
        TRY(check(session, exr_add_channel(session->context, part, session->names[i], type,
                                           EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1)));
    TRY(check(session, write_primaries(session, encoding->metadata->tags.chromaticities.xy)));
    TRY(check(session, exr_write_header(session->context)));
    TRY(check(session, exr_get_scanlines_per_chunk(session->context, part, &rows)));
    for (int chunk = 0; chunk < divide_up(shape.height, rows); chunk++)
        TRY(check(session, write_chunk(session, image, chunk * rows)));
    return check(session, exr_finish(&session->context));
}

fragma_status encode_exr(const struct encoding *encoding)
{
    const int channels = encoding->image->shape.channels;
    struct session session = {
        .names = {channels < 3 ? "Y" : "R", channels < 3 ? "A" : "G", "B", "A"},
        .channels = channels,
    };
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.user_data = &session;
    setup.error_handler_fn = ignore_error;
    setup.write_fn = on_write;
    setup.zip_level = FAST_ZIP_LEVEL;
    fragma_status status = check(
        &session, exr_start_write(&session.context, "output", EXR_WRITE_FILE_DIRECTLY, &setup));
    if (!status)
        status = write_exr(&session, encoding);
    exr_finish(&session.context);
    if (!status)
        status = fragma_sink_write(encoding->sink, session.written.data, session.written.length);
    free(session.written.data);
    return status;
}
