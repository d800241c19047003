/* AVIF through libavif, which is loaded when a file needs it. */
#include "base/numbers.h"
#include "io/codec.h"
#include "os/system.h"

#include <avif/avif.h>

/* Memory besides the image, for each of its bytes: measured, and rounded up. */
enum { DECODER_BYTES = 3, ENCODER_BYTES = 8 };
enum { FULL_CHROMA_QUALITY = 90, SPEED = 7, MOST_THREADS = 16 };

/* clang-format off */
#define FUNCTIONS(EACH)                                                                            \
    EACH(CropRectConvertCleanApertureBox) EACH(DecoderCreate) EACH(DecoderDestroy)                 \
    EACH(DecoderNextImage) EACH(DecoderParse) EACH(DecoderSetIOMemory) EACH(EncoderCreate)         \
    EACH(EncoderDestroy) EACH(EncoderWrite) EACH(ImageCreate) EACH(ImageDestroy)                   \
    EACH(ImageRGBToYUV) EACH(ImageSetMetadataExif) EACH(ImageSetMetadataXMP)                       \
    EACH(ImageSetProfileICC) EACH(ImageYUVToRGB) EACH(RGBImageSetDefaults) EACH(RWDataFree)        \
    EACH(ResultToString)
/* clang-format on */

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a name. */
#define DECLARE(name) __typeof__(avif##name) *name;
#define LOCATE(name) {"avif" #name, offsetof(struct library, name)},

struct library {
    FUNCTIONS(DECLARE)
};

/* The library stays loaded, so only the first call takes any time. */
static fragma_status load_library(struct library *avif)
{
    static const struct {
        const char *name;
        size_t offset;
    } functions[] = {FUNCTIONS(LOCATE)};
    void *handle = os_open_library(AVIF_SONAME, false);
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        const os_function function = handle ? os_find_function(handle, functions[i].name) : NULL;
        if (!function)
            return FAIL_FORMAT("AVIF needs libavif, which cannot be loaded: %s",
                               os_library_error());
        memcpy((char *)avif + functions[i].offset, (const void *)&function, sizeof function);
    }
    return FRAGMA_OK;
}

static int thread_count(void)
{
    const int cores = os_core_count();
    return MIN(cores, MOST_THREADS);
}

static fragma_status check_decoder(const struct library *avif, const avifDecoder *decoder,
                                   avifResult result)
{
    const char *cause = decoder->diag.error[0] ? decoder->diag.error : avif->ResultToString(result);
    if (result == AVIF_RESULT_OK)
        return FRAGMA_OK;
    if (result == AVIF_RESULT_OUT_OF_MEMORY)
        return FAIL_MEMORY();
    if (result == AVIF_RESULT_TRUNCATED_DATA || strstr(cause, "Truncated") ||
        strstr(cause, "truncated"))
        return FAIL_TRUNCATED("AVIF");
    if (strstr(cause, "dimensions are too large"))
        return FAIL_FORMAT("AVIF of over %d pixels is not supported",
                           AVIF_DEFAULT_IMAGE_SIZE_LIMIT);
    if (result == AVIF_RESULT_NOT_IMPLEMENTED || result == AVIF_RESULT_UNSUPPORTED_DEPTH ||
        result == AVIF_RESULT_NO_CODEC_AVAILABLE || result == AVIF_RESULT_NO_AV1_ITEMS_FOUND ||
        strstr(cause, "nsupported"))
        return FAIL_FORMAT("this variant of AVIF is not supported: %s", cause);
    /* It rejects valid containers that are newer than itself in the same words as broken ones. */
    if (!decoder->imageCount || result == AVIF_RESULT_INVALID_IMAGE_GRID ||
        result == AVIF_RESULT_BMFF_PARSE_FAILED)
        return FAIL_FORMAT("libavif %d.%d does not understand this AVIF's container: %s",
                           AVIF_VERSION_MAJOR, AVIF_VERSION_MINOR, cause);
    return FAIL_FORMAT("the AVIF file is damaged: %s", cause);
}

/* The picture is turned anticlockwise by quarters, and then mirrored. */
static int orientation_of(const avifImage *stored)
{
    static const int orientations[3][4] = {{1, 8, 3, 6}, {4, 5, 2, 7}, {2, 7, 4, 5}};
    uint8_t axis = 0; /* Releases differ in the name of this only field. */
    memcpy(&axis, &stored->imir, sizeof axis);
    const int mirror = stored->transformFlags & AVIF_TRANSFORM_IMIR ? 1 + (axis & 1) : 0;
    return orientations[mirror]
                       [stored->transformFlags & AVIF_TRANSFORM_IROT ? stored->irot.angle & 3 : 0];
}

/* EXIF's orientation only repeats what the container says. */
static fragma_status read_metadata(const avifImage *stored, struct decoding *decoding)
{
    fragma_metadata *metadata = decoding->metadata;
    if (stored->icc.size)
        TRY(metadata_add(metadata, NOTE_ICC, "",
                         (struct bytes){stored->icc.data, stored->icc.size}));
    if (stored->exif.size)
        TRY(metadata_take_exif(metadata, (struct bytes){stored->exif.data, stored->exif.size},
                               &decoding->orientation));
    if (stored->xmp.size)
        TRY(metadata_add(metadata, NOTE_XMP, "",
                         (struct bytes){stored->xmp.data, stored->xmp.size}));
    decoding->orientation = orientation_of(stored);
    const struct colour_tags tags = {.coded = true,
                                     .primaries = (uint8_t)stored->colorPrimaries,
                                     .transfer = (uint8_t)stored->transferCharacteristics,
                                     .full_range = 1};
    if (!stored->icc.size && !(tags_have_srgb_curve(&tags) && tags_have_srgb_primaries(&tags)))
        metadata->tags = tags;
    const struct bytes brands = {decoding->file.data,
                                 MIN(bytes_big_number(decoding->file, 0, 4), decoding->file.size)};
    if (bytes_find(brands, LITERAL("tmap")) < brands.size)
        metadata->companion = "gain map";
    return FRAGMA_OK;
}

static avifRGBImage describe_rgb(const struct library *avif, const avifImage *stored,
                                 const fragma_image *image)
{
    avifRGBImage rgb;
    avif->RGBImageSetDefaults(&rgb, stored);
    rgb.depth = image->shape.type == FRAGMA_U16 ? 16 : 8;
    rgb.format = image->shape.channels == 4 ? AVIF_RGB_FORMAT_RGBA : AVIF_RGB_FORMAT_RGB;
    rgb.pixels = image->data;
    rgb.rowBytes = (uint32_t)image->stride;
    return rgb;
}

/* Cuts an image down to its clean aperture, and grey to one channel besides alpha. */
static fragma_status trim(fragma_image *image, avifCropRect crop, bool grey)
{
    const struct shape whole = image->shape;
    const struct shape shape = {(int)crop.width, (int)crop.height, whole.channels - 2 * grey,
                                whole.type};
    if (shape_equal(shape, whole))
        return FRAGMA_OK;
    fragma_image trimmed = {0};
    TRY(image_allocate(&trimmed, shape));
    const size_t from = shape_pixel_bytes(whole), to = shape_pixel_bytes(shape);
    grid_copy((struct grid){trimmed.data, (ptrdiff_t)to, (ptrdiff_t)trimmed.stride},
              (struct grid){image_row(image, (int)crop.y) + crop.x * from + from - to,
                            (ptrdiff_t)from, (ptrdiff_t)image->stride},
              shape.width, shape.height, to);
    image_clear(image);
    *image = trimmed;
    return FRAGMA_OK;
}

static fragma_status read_pixels(const struct library *avif, avifDecoder *decoder,
                                 struct decoding *decoding)
{
    const avifImage *stored = decoder->image;
    TRY(decoding_check_size(decoding, stored->width, stored->height, true));
    const struct shape shape = {(int)stored->width, (int)stored->height,
                                decoder->alphaPresent ? 4 : 3,
                                stored->depth > 8 ? FRAGMA_U16 : FRAGMA_U8};
    TRY(decoding_allocate(decoding, shape, shape_bytes(shape) * DECODER_BYTES));
    /* The AV1 stream states a size of its own. */
    decoder->imageSizeLimit = (uint32_t)MIN(
        decoder->imageSizeLimit, 4 * (uint64_t)stored->width * stored->height + (1 << 20));
    TRY(check_decoder(avif, decoder, avif->DecoderNextImage(decoder)));
    if (stored->width != (uint32_t)shape.width || stored->height != (uint32_t)shape.height)
        return FAIL_FORMAT("the AVIF file is damaged: it states two different sizes");
    avifRGBImage rgb = describe_rgb(avif, stored, decoding->image);
    if (avif->ImageYUVToRGB(stored, &rgb) != AVIF_RESULT_OK)
        return FAIL_FORMAT("AVIF with the colour matrix %d is not supported",
                           stored->matrixCoefficients);
    avifCropRect crop = {0, 0, stored->width, stored->height};
    if ((stored->transformFlags & AVIF_TRANSFORM_CLAP) &&
        !avif->CropRectConvertCleanApertureBox(&crop, &stored->clap, stored->width, stored->height,
                                               AVIF_PIXEL_FORMAT_YUV444, &decoder->diag))
        return FAIL_FORMAT("this crop of an AVIF is not supported: %s", decoder->diag.error);
    return trim(decoding->image, crop, stored->yuvFormat == AVIF_PIXEL_FORMAT_YUV400);
}

static fragma_status read_avif(const struct library *avif, avifDecoder *decoder,
                               struct decoding *decoding)
{
    decoder->maxThreads = thread_count();
    decoder->strictFlags = AVIF_STRICT_DISABLED;
    decoder->imageDimensionLimit = 0;
    TRY(check_decoder(avif, decoder,
                      avif->DecoderSetIOMemory(decoder, decoding->file.data, decoding->file.size)));
    TRY(check_decoder(avif, decoder, avif->DecoderParse(decoder)));
    TRY(read_pixels(avif, decoder, decoding));
    if (decoder->imageCount > 1)
        notify(&decoding->notices, "only the first of the AVIF's %d frames is read",
               decoder->imageCount);
    return read_metadata(decoder->image, decoding);
}

/* Whether the file ends inside one of its boxes. Sizes of 0 and 1 stand for "the rest" and "huge".
 */
static bool is_cut_short(struct bytes file)
{
    size_t at = 0;
    while (at < file.size && bytes_big_number(file, at, 4) > 1)
        at += bytes_big_number(file, at, 4);
    return at > file.size;
}

fragma_status decode_avif(struct decoding *decoding)
{
    struct library avif;
    TRY(load_library(&avif));
    avifDecoder *decoder = avif.DecoderCreate();
    if (!decoder)
        return FAIL_MEMORY();
    const fragma_status status = read_avif(&avif, decoder, decoding);
    const bool unparsed = status == FRAGMA_ERROR_FORMAT && !decoder->imageCount;
    avif.DecoderDestroy(decoder);
    return unparsed && is_cut_short(decoding->file) ? FAIL_TRUNCATED("AVIF") : status;
}

static void describe_colour(const struct library *avif, const struct encoding *encoding,
                            avifImage *stored)
{
    const fragma_metadata *metadata = encoding->metadata;
    const struct note *icc = metadata_find(metadata, NOTE_ICC);
    const struct note *exif = metadata_find(metadata, NOTE_EXIF);
    const struct note *xmp = metadata_find(metadata, NOTE_XMP);
    stored->yuvRange = AVIF_RANGE_FULL;
    stored->matrixCoefficients = encoding->options.lossless ? AVIF_MATRIX_COEFFICIENTS_IDENTITY
                                                            : AVIF_MATRIX_COEFFICIENTS_BT601;
    stored->colorPrimaries = icc ? CODE_UNSPECIFIED : PRIMARIES_BT709;
    stored->transferCharacteristics = icc ? CODE_UNSPECIFIED : TRANSFER_SRGB;
    if (metadata->tags.coded) {
        stored->colorPrimaries = metadata->tags.primaries;
        stored->transferCharacteristics = metadata->tags.transfer;
    }
    /* A profile would outrank the codes. */
    if (icc && !tags_are_high_range(&metadata->tags))
        avif->ImageSetProfileICC(stored, icc->data, icc->size);
    if (exif)
        avif->ImageSetMetadataExif(stored, exif->data, exif->size);
    if (xmp)
        avif->ImageSetMetadataXMP(stored, xmp->data, xmp->size);
}

static fragma_status write_avif(const struct library *avif, const struct encoding *encoding,
                                avifEncoder *encoder, avifImage *stored)
{
    const int loss = encoding->options.lossless ? 0 : 100 - encoding->options.quality;
    encoder->maxThreads = thread_count();
    encoder->speed = SPEED;
    encoder->minQuantizer = encoder->maxQuantizer =
        (loss * AVIF_QUANTIZER_WORST_QUALITY + 50) / 100;
    encoder->minQuantizerAlpha = encoder->maxQuantizerAlpha = AVIF_QUANTIZER_LOSSLESS;
    describe_colour(avif, encoding, stored);
    const avifRGBImage rgb = describe_rgb(avif, stored, encoding->image);
    avifRWData written = AVIF_DATA_EMPTY;
    avifResult result = avif->ImageRGBToYUV(stored, &rgb);
    if (result == AVIF_RESULT_OK)
        result = avif->EncoderWrite(encoder, stored, &written);
    const fragma_status status =
        result == AVIF_RESULT_OK ? fragma_sink_write(encoding->sink, written.data, written.size)
                                 : FAIL_FORMAT("cannot encode AVIF: %s. %s",
                                               avif->ResultToString(result), encoder->diag.error);
    avif->RWDataFree(&written);
    return status;
}

fragma_status encode_avif(const struct encoding *encoding)
{
    const struct shape shape = encoding->image->shape;
    const bool lossless = encoding->options.lossless;
    TRY(encoding_check_memory(encoding, "AVIF", shape_bytes(shape) * ENCODER_BYTES));
    struct library avif;
    TRY(load_library(&avif));
    const uint32_t depth = shape.type == FRAGMA_U8 ? 8 : lossless ? 12 : 10;
    if (depth > 8)
        notify(&encoding->notices, "AVIF cannot hold u16, so the values lose precision as %u bits",
               depth);
    avifImage *stored = avif.ImageCreate(
        (uint32_t)shape.width, (uint32_t)shape.height, depth,
        lossless || encoding->options.quality >= FULL_CHROMA_QUALITY ? AVIF_PIXEL_FORMAT_YUV444
                                                                     : AVIF_PIXEL_FORMAT_YUV420);
    avifEncoder *encoder = avif.EncoderCreate();
    const fragma_status status =
        stored && encoder ? write_avif(&avif, encoding, encoder, stored) : FAIL_MEMORY();
    if (encoder)
        avif.EncoderDestroy(encoder);
    if (stored)
        avif.ImageDestroy(stored);
    return status;
}
