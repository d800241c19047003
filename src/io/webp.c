/* WebP through libwebp. */
#include "base/numbers.h"
#include "io/codec.h"

#include <webp/decode.h>
#include <webp/demux.h>
#include <webp/encode.h>
#include <webp/mux.h>

/* Bytes for each pixel, besides the image: measured, and rounded up. */
enum { LOSSLESS_DECODER_BYTES = 5, LOSSY_ENCODER_BYTES = 4, LOSSLESS_ENCODER_BYTES = 32 };
enum { RIFF_SIZE = 4, RIFF_HEADER_BYTES = 8, LOSSY = 1, LOSSLESS_EFFORT = 3 };

static const struct {
    enum note_kind kind;
    char name[5];
} chunks[] = {{NOTE_ICC, "ICCP"}, {NOTE_EXIF, "EXIF"}, {NOTE_XMP, "XMP "}};

static fragma_status check_decoder(VP8StatusCode code)
{
    if (code == VP8_STATUS_OK)
        return FRAGMA_OK;
    if (code == VP8_STATUS_OUT_OF_MEMORY)
        return FAIL_MEMORY();
    if (code == VP8_STATUS_UNSUPPORTED_FEATURE)
        return FAIL_FORMAT("this variant of WebP is not supported");
    return FAIL_FORMAT("the WebP file is damaged: its picture cannot be decoded");
}

static fragma_status read_chunks(const WebPDemuxer *file, struct decoding *decoding)
{
    for (size_t i = 0; i < COUNT_OF(chunks); i++) {
        WebPChunkIterator found;
        if (!WebPDemuxGetChunk(file, chunks[i].name, 1, &found))
            continue;
        const struct bytes bytes = {found.chunk.bytes, found.chunk.size};
        WebPDemuxReleaseChunkIterator(&found);
        TRY(chunks[i].kind == NOTE_EXIF
                ? metadata_take_exif(decoding->metadata, bytes, &decoding->orientation)
                : metadata_add(decoding->metadata, chunks[i].kind, "", bytes));
    }
    return FRAGMA_OK;
}

/* What the first frame of an animation does not cover is transparent. */
static fragma_status read_frame(const WebPIterator *frame, struct shape shape,
                                struct decoding *decoding)
{
    WebPDecoderConfig config;
    const WebPData data = frame->fragment;
    if (!WebPInitDecoderConfig(&config))
        return FAIL_FORMAT("libwebp is not the version that fragma was built with");
    TRY(check_decoder(WebPGetFeatures(data.bytes, data.size, &config.input)));
    const bool covers = frame->width == shape.width && frame->height == shape.height;
    shape.channels = covers && !frame->has_alpha && !config.input.has_alpha ? 3 : 4;
    const bool by_rows = config.input.format == LOSSY && !config.input.has_alpha;
    TRY(decoding_allocate(
        decoding, shape,
        by_rows ? 0 : shape_bytes(shape) / (uint64_t)shape.channels * LOSSLESS_DECODER_BYTES));
    const fragma_image *image = decoding->image;
    const size_t size = image->stride * (size_t)shape.height;
    const size_t start = (size_t)frame->y_offset * image->stride + (size_t)frame->x_offset * 4;
    if (!covers)
        memset(image->data, 0, size);
    config.output.colorspace = shape.channels == 4 ? MODE_RGBA : MODE_RGB;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = (WebPRGBABuffer){image->data + start, (int)image->stride, size - start};
    return check_decoder(WebPDecode(data.bytes, data.size, &config));
}

static fragma_status read_webp(const WebPDemuxer *file, struct decoding *decoding)
{
    const uint32_t width = WebPDemuxGetI(file, WEBP_FF_CANVAS_WIDTH);
    const uint32_t height = WebPDemuxGetI(file, WEBP_FF_CANVAS_HEIGHT);
    TRY(decoding_check_size(decoding, width, height, true));
    WebPIterator frame;
    if (!WebPDemuxGetFrame(file, 1, &frame))
        return FAIL_FORMAT("the WebP file has no picture in it");
    const int frames = frame.num_frames;
    const fragma_status status =
        read_frame(&frame, (struct shape){(int)width, (int)height, 4, FRAGMA_U8}, decoding);
    WebPDemuxReleaseIterator(&frame);
    TRY(status);
    if (frames > 1)
        notify(&decoding->notices, "only the first of the WebP's %d frames is read", frames);
    return read_chunks(file, decoding);
}

fragma_status decode_webp(struct decoding *decoding)
{
    const struct bytes bytes = decoding->file;
    const size_t size = bytes_number(bytes, RIFF_SIZE, 4);
    if (size > bytes.size - RIFF_HEADER_BYTES)
        return FAIL_TRUNCATED("WebP");
    WebPDemuxer *file = WebPDemux(&(WebPData){bytes.data, bytes.size});
    if (!file)
        return FAIL_FORMAT("the WebP file is damaged: its chunks do not make a picture");
    const fragma_status status = read_webp(file, decoding);
    WebPDemuxDelete(file);
    if (!status && recognise_webp(bytes_from(bytes, RIFF_HEADER_BYTES + size)))
        notify(&decoding->notices, MORE_IMAGES_NOTICE);
    return status;
}

static fragma_status compress_pixels(const struct encoding *encoding, WebPMemoryWriter *written)
{
    const fragma_image *image = encoding->image;
    const bool lossless = encoding->options.lossless;
    WebPConfig config;
    WebPPicture picture;
    if (!WebPConfigPreset(&config, WEBP_PRESET_DEFAULT, (float)encoding->options.quality) ||
        (lossless && !WebPConfigLosslessPreset(&config, LOSSLESS_EFFORT)) ||
        !WebPPictureInit(&picture))
        return FAIL_FORMAT("libwebp is not the version that fragma was built with");
    config.exact = picture.use_argb = lossless;
    picture.width = image->shape.width;
    picture.height = image->shape.height;
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = written;
    const bool encoded = (image->shape.channels == 4
                              ? WebPPictureImportRGBA
                              : WebPPictureImportRGB)(&picture, image->data, (int)image->stride) &&
                         WebPEncode(&config, &picture);
    const WebPEncodingError error = picture.error_code;
    WebPPictureFree(&picture);
    if (encoded)
        return FRAGMA_OK;
    if (error < VP8_ENC_ERROR_PARTITION0_OVERFLOW || error == VP8_ENC_ERROR_BAD_WRITE)
        return FAIL_MEMORY();
    return FAIL_FORMAT("the picture has too much detail for WebP at this size and quality");
}

static fragma_status write_chunks(const struct encoding *encoding, WebPData pixels)
{
    WebPMux *file = WebPMuxCreate(&pixels, 0);
    bool assembled = file;
    for (size_t i = 0; i < COUNT_OF(chunks) && assembled; i++) {
        const struct note *note = metadata_find(encoding->metadata, chunks[i].kind);
        assembled = !note || WebPMuxSetChunk(file, chunks[i].name,
                                             &(WebPData){note->data, note->size}, 0) == WEBP_MUX_OK;
    }
    WebPData whole = {0};
    const fragma_status status = assembled && WebPMuxAssemble(file, &whole) == WEBP_MUX_OK
                                     ? fragma_sink_write(encoding->sink, whole.bytes, whole.size)
                                     : FAIL_MEMORY();
    WebPDataClear(&whole);
    WebPMuxDelete(file);
    return status;
}

fragma_status encode_webp(const struct encoding *encoding)
{
    const struct shape shape = encoding->image->shape;
    const uint64_t pixels = (uint64_t)shape.width * (uint64_t)shape.height;
    /* Alpha is always coded without loss. */
    const bool exact = encoding->options.lossless || shape.channels == 4;
    TRY(encoding_check_memory(encoding, "WebP",
                              pixels * (exact ? LOSSLESS_ENCODER_BYTES : LOSSY_ENCODER_BYTES)));
    WebPMemoryWriter written;
    WebPMemoryWriterInit(&written);
    fragma_status status = compress_pixels(encoding, &written);
    if (!status)
        status = write_chunks(encoding, (WebPData){written.mem, written.size});
    WebPMemoryWriterClear(&written);
    return status;
}
