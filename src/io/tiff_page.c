#include "io/tiff_page.h"

#include "base/numbers.h"

enum { LARGEST_WHOLE_STRIP = 8 << 20, LINES_AT_A_TIME = 16, MOST_USUAL_TILE_PIXELS = 1 << 24 };

static uint16_t short_field(TIFF *tiff, uint32_t tag, uint16_t fallback)
{
    TIFFGetField(tiff, tag, &fallback);
    return fallback;
}

static fragma_status choose_sample_type(TIFF *tiff, struct tiff_page *page)
{
    static const fragma_type types[][4] = {
        [SAMPLEFORMAT_UINT] = {FRAGMA_U8, FRAGMA_U16, FRAGMA_U32, FRAGMA_U64},
        [SAMPLEFORMAT_INT] = {FRAGMA_I8, FRAGMA_I16, FRAGMA_I32, FRAGMA_I64},
        [SAMPLEFORMAT_IEEEFP] = {FRAGMA_TYPE_DEFAULT, FRAGMA_F16, FRAGMA_F32, FRAGMA_F64},
    };
    static const char *const names[] = {"", "unsigned", "signed", "floating-point"};
    const int bits = page->bits, width = (bits > 8) + (bits > 16) + (bits > 32);
    int format = short_field(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    if (format > SAMPLEFORMAT_VOID)
        return FAIL_FORMAT("TIFF of complex numbers is not supported");
    if (format == SAMPLEFORMAT_VOID || !format)
        format = SAMPLEFORMAT_UINT;
    page->sample_type = types[format][width];
    if (format != SAMPLEFORMAT_IEEEFP && bits == 24)
        return FAIL_FORMAT(
            "TIFF with integers of 24 bits is not supported, since programs disagree "
            "on the order of their bytes");
    const bool packed = format == SAMPLEFORMAT_UINT && bits >= 1 && bits < 32;
    if (!page->sample_type || (bits != 8 << width && !packed))
        return FAIL_FORMAT("TIFF with %s samples of %d bits is not supported", names[format], bits);
    return FRAGMA_OK;
}

static fragma_status fail_photometric(int photometric)
{
    if (photometric >= PHOTOMETRIC_CIELAB && photometric <= PHOTOMETRIC_ITULAB)
        return FAIL_FORMAT("TIFF in Lab colour is not supported");
    if (photometric == PHOTOMETRIC_LOGL || photometric == PHOTOMETRIC_LOGLUV)
        return FAIL_FORMAT("TIFF in LogLuv colour is not supported");
    if (photometric == PHOTOMETRIC_CFA)
        return FAIL_FORMAT("a camera's raw file is not supported");
    return FAIL_FORMAT("TIFF with the photometric interpretation %d is not supported", photometric);
}

/* Gives how many samples hold the colour, and how many channels they become. */
static fragma_status count_colours(TIFF *tiff, const struct tiff_page *page, int *samples,
                                   int *channels)
{
    const bool levels = page->sample_type == FRAGMA_U8 || page->sample_type == FRAGMA_U16;
    *samples = *channels = 3;
    switch (page->photometric) {
    case PHOTOMETRIC_MINISWHITE:
    case PHOTOMETRIC_MINISBLACK:
    case PHOTOMETRIC_MASK:
        *samples = *channels = 1;
        return FRAGMA_OK;
    case PHOTOMETRIC_RGB:
    case PHOTOMETRIC_YCBCR:
        return FRAGMA_OK;
    case PHOTOMETRIC_PALETTE:
        *samples = 1;
        return levels ? FRAGMA_OK
                      : FAIL_FORMAT("TIFF with a palette for %s is not supported",
                                    fragma_type_name(page->sample_type));
    case PHOTOMETRIC_SEPARATED:
        *samples = 4;
        if (!levels || page->samples < 4 ||
            short_field(tiff, TIFFTAG_INKSET, INKSET_CMYK) != INKSET_CMYK)
            return FAIL_FORMAT("TIFF with inks other than CMYK of up to 16 bits is not supported");
        return FRAGMA_OK;
    default:
        return fail_photometric(page->photometric);
    }
}

static fragma_status choose_channels(TIFF *tiff, struct tiff_page *page)
{
    int colour_samples = 0;
    uint16_t extra_count = 0, *extra = NULL;
    TRY(count_colours(tiff, page, &colour_samples, &page->channels));
    if (page->samples < colour_samples)
        return FAIL_FORMAT("the TIFF file is damaged: its colours need %d samples, and it has %d",
                           colour_samples, page->samples);
    const int others = page->through_rgba ? 0 : page->samples - colour_samples;
    page->channels += others;
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extra);
    if (others && extra_count && page->channels <= 4 && page->channels % 2 == 0 &&
        extra[extra_count - 1] != EXTRASAMPLE_UNSPECIFIED)
        page->alpha = extra[extra_count - 1] == EXTRASAMPLE_ASSOCALPHA ? FRAGMA_ALPHA_PREMULTIPLIED
                                                                       : FRAGMA_ALPHA_STRAIGHT;
    page->type = page->through_rgba || page->photometric == PHOTOMETRIC_PALETTE ? FRAGMA_U8
                                                                                : page->sample_type;
    page->is_picture =
        (page->type == FRAGMA_U8 || page->type == FRAGMA_U16) && others == (page->alpha != 0);
    return FRAGMA_OK;
}

static fragma_status choose_coding(TIFF *tiff, struct tiff_page *page)
{
    const uint16_t compression = short_field(tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    if (!TIFFIsCODECConfigured(compression)) {
        const TIFFCodec *known = TIFFFindCODEC(compression);
        const bool jpeg2000 =
            compression == COMPRESSION_JP2000 || compression == 33003 || compression == 33005;
        return FAIL_FORMAT("TIFF with compression %u (%s) is not supported", compression,
                           known      ? known->name
                           : jpeg2000 ? "JPEG 2000"
                                      : "unknown to libtiff");
    }
    if (page->photometric == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG && !page->planar)
        TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    else if (page->photometric == PHOTOMETRIC_YCBCR)
        page->through_rgba = true;
    page->has_checksums =
        (compression == COMPRESSION_ADOBE_DEFLATE || compression == COMPRESSION_DEFLATE) &&
        short_field(tiff, TIFFTAG_FILLORDER, 0) != FILLORDER_LSB2MSB;
    char lack[1024] = "";
    if (page->through_rgba && (page->bits != 8 || !TIFFRGBAImageOK(tiff, lack)))
        return FAIL_FORMAT("TIFF in YCbCr of %d bits is not supported. %s", page->bits, lack);
    return FRAGMA_OK;
}

static fragma_status choose_blocks(const struct tiff_file *file, struct tiff_page *page)
{
    page->block_width = page->width;
    page->block_height = page->height;
    if (page->tiled) {
        TIFFGetField(file->tiff, TIFFTAG_TILEWIDTH, &page->block_width);
        TIFFGetField(file->tiff, TIFFTAG_TILELENGTH, &page->block_height);
        const uint64_t pixels = (uint64_t)page->block_width * page->block_height;
        return decoding_check_size(file->decoding, page->block_width, page->block_height,
                                   pixels > MOST_USUAL_TILE_PIXELS);
    }
    TIFFGetField(file->tiff, TIFFTAG_ROWSPERSTRIP, &page->block_height);
    page->block_height = CLAMP(page->block_height, 1, page->height);
    page->by_lines = !page->planar && TIFFStripSize64(file->tiff) > LARGEST_WHOLE_STRIP &&
                     short_field(file->tiff, TIFFTAG_COMPRESSION, 0) != COMPRESSION_JBIG;
    if (page->by_lines)
        page->block_height = MIN(page->height, LINES_AT_A_TIME);
    return FRAGMA_OK;
}

fragma_status tiff_describe_page(struct tiff_file *file, struct tiff_page *page)
{
    TIFF *tiff = file->tiff;
    *page = (struct tiff_page){
        .samples = short_field(tiff, TIFFTAG_SAMPLESPERPIXEL, 1),
        .bits = short_field(tiff, TIFFTAG_BITSPERSAMPLE, 1),
        .orientation = short_field(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT),
        .tiled = TIFFIsTiled(tiff),
    };
    page->photometric = short_field(tiff, TIFFTAG_PHOTOMETRIC,
                                    page->samples == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    page->planar =
        page->samples > 1 && short_field(tiff, TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE;
    uint32_t depth = 1;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &page->width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &page->height);
    TIFFGetField(tiff, TIFFTAG_IMAGEDEPTH, &depth);
    if (depth > 1)
        return FAIL_FORMAT("TIFF with a volume inside one page (ImageDepth) is not supported");
    TRY(decoding_check_size(file->decoding, page->width, page->height, true));
    TRY(choose_coding(tiff, page));
    TRY(choose_sample_type(tiff, page));
    TRY(choose_channels(tiff, page));
    uint32_t size = 0;
    const void *profile = NULL;
    page->keeps_inks = page->photometric == PHOTOMETRIC_SEPARATED && page->samples == 4 &&
                       file->decoding->options.keep_inks &&
                       TIFFGetField(tiff, TIFFTAG_ICCPROFILE, &size, &profile) && size;
    page->channels += page->keeps_inks;
    return choose_blocks(file, page);
}

fragma_status tiff_measure_page(struct tiff_file *file, const struct tiff_page *page,
                                uint64_t *bytes)
{
    TIFF *tiff = file->tiff;
    const uint32_t count = page->tiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    uint64_t largest = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t offset = TIFFGetStrileOffset(tiff, i),
                       size = TIFFGetStrileByteCount(tiff, i);
        if (offset > file->size || size > file->size - offset)
            return FAIL_TRUNCATED("TIFF");
        largest = MAX(largest, size);
    }
    /* In doubles, since a hostile header's product can pass 2^64. */
    const double pixel = (double)page->samples * (double)fragma_type_size(page->sample_type);
    const double block = (double)page->block_width * page->block_height * pixel;
    const double rows = (double)page->width * MIN(page->block_height, page->height) * pixel;
    const double whole = page->through_rgba ? 4.0 * page->width * page->height : 0;
    *bytes = (uint64_t)MIN((1.0 + (page->has_checksums && !page->by_lines)) * (double)largest +
                               16.0 * count + block + rows + whole,
                           0x1p60);
    return FRAGMA_OK;
}
