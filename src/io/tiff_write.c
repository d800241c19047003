/* Writing TIFF through libtiff, as strips compressed with Deflate. */
#include "base/numbers.h"
#include "io/tiff_file.h"

#include <stdlib.h>

enum { STRIP_BYTES = 256 << 10 };

/* What 32-bit offsets reach, less room for incompressible values and the directories. */
#define LARGEST_CLASSIC UINT64_C(4000000000)

struct layout {
    uint64_t pages;
    uint32_t width, height, strip_rows;
    uint16_t samples;
    size_t row_bytes;
    fragma_type type;
};

/* Three dimensions are pages, unless they came from the bands of a TIFF. Four are both. */
static fragma_status plan_layout(const struct encoding *encoding, struct layout *layout)
{
    const struct shape shape = encoding->image->shape;
    const struct dims *dims = &encoding->image->form.dims;
    int64_t sides[] = {1, shape.height, shape.width, shape.channels};
    const bool bands = dims->rank == 3 && dims->sides[2] == encoding->metadata->bands;
    for (int i = 0; i < dims->rank && dims->rank <= 4; i++)
        sides[i + bands] = dims->sides[i];
    if (dims->rank > 4 || (encoding->image->form.type && (dims->rank < 3 || !dims_count(dims))) ||
        sides[1] > INT32_MAX || sides[2] > INT32_MAX || sides[3] > UINT16_MAX)
        return FAIL(FRAGMA_ERROR_ARGUMENT,
                    "TIFF holds pages, rows, columns and bands, and so not the shape %s",
                    dims_name(dims).text);
    const size_t row_bytes = (size_t)(sides[2] * sides[3]) * fragma_type_size(shape.type);
    *layout = (struct layout){
        .pages = (uint64_t)sides[0],
        .height = (uint32_t)sides[1],
        .width = (uint32_t)sides[2],
        .samples = (uint16_t)sides[3],
        .strip_rows = (uint32_t)CLAMP(STRIP_BYTES / row_bytes, 1, (size_t)sides[1]),
        .row_bytes = row_bytes,
        .type = shape.type,
    };
    return FRAGMA_OK;
}

/* The last of two or four channels of plain levels is alpha, as in a PNG. */
static uint16_t last_sample_kind(const struct encoding *encoding, const struct layout *layout)
{
    const bool levels = layout->type == FRAGMA_U8 || layout->type == FRAGMA_U16;
    if (encoding->alpha == FRAGMA_ALPHA_PREMULTIPLIED)
        return EXTRASAMPLE_ASSOCALPHA;
    return encoding->alpha || (levels && layout->samples <= 4 && !encoding->metadata->bands)
               ? EXTRASAMPLE_UNASSALPHA
               : EXTRASAMPLE_UNSPECIFIED;
}

static fragma_status describe_samples(struct tiff_file *file, const struct encoding *encoding,
                                      const struct layout *layout)
{
    TIFF *tiff = file->tiff;
    const bool rgb = layout->samples == 3 || layout->samples == 4;
    const int bits = 8 * (int)fragma_type_size(layout->type),
              others = layout->samples - (rgb ? 3 : 1);
    const int format = type_is_float(layout->type)            ? SAMPLEFORMAT_IEEEFP
                       : type_is_signed_integer(layout->type) ? SAMPLEFORMAT_INT
                                                              : SAMPLEFORMAT_UINT;
    uint16_t *kinds = calloc((size_t)others + 1, sizeof *kinds);
    if (!kinds)
        return FAIL_MEMORY();
    kinds[0] = last_sample_kind(encoding, layout);
    /* Not every reader knows the predictors for floats and for 64 bits. */
    const bool set =
        TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, bits) &&
        TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, layout->samples) &&
        TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, format) &&
        TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, rgb ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK) &&
        (!others || TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, others, kinds)) &&
        TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE) &&
        TIFFSetField(tiff, TIFFTAG_ZIPQUALITY, encoding->options.compression) &&
        (format == SAMPLEFORMAT_IEEEFP || bits == 64 ||
         TIFFSetField(tiff, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL));
    free(kinds);
    return tiff_check(file, set);
}

static fragma_status describe_page(struct tiff_file *file, const struct encoding *encoding,
                                   const struct layout *layout)
{
    TIFF *tiff = file->tiff;
    const double *density = encoding->metadata->dots_per_inch;
    const struct note *icc = metadata_find(encoding->metadata, NOTE_ICC);
    const struct note *xmp = metadata_find(encoding->metadata, NOTE_XMP);
    TRY(tiff_check(
        file,
        TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, layout->width) &&
            TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, layout->height) &&
            TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, layout->strip_rows) &&
            TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) &&
            (!icc || TIFFSetField(tiff, TIFFTAG_ICCPROFILE, (uint32_t)icc->size, icc->data)) &&
            (!xmp || TIFFSetField(tiff, TIFFTAG_XMLPACKET, (uint32_t)xmp->size, xmp->data))));
    if (density[0] > 0 && density[1] > 0)
        TRY(tiff_check(file, TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH) &&
                                 TIFFSetField(tiff, TIFFTAG_XRESOLUTION, density[0]) &&
                                 TIFFSetField(tiff, TIFFTAG_YRESOLUTION, density[1])));
    return describe_samples(file, encoding, layout);
}

/* The rows of a stack's image need not be those of its pages. */
static fragma_status fetch_strip(const fragma_image *image, const struct layout *layout,
                                 uint64_t top, uint32_t rows, uint8_t *strip)
{
    const size_t size = rows * layout->row_bytes;
    if (!image->data)
        return image->read(image->stream, top * layout->row_bytes, size, strip);
    if (!image->form.type)
        return image_get(image, (struct rect){0, (int)top, image->shape.width, (int)rows}, strip,
                         layout->row_bytes);
    memcpy(strip, image->data + top * layout->row_bytes, size);
    return FRAGMA_OK;
}

static fragma_status write_pages(struct tiff_file *file, const struct encoding *encoding,
                                 const struct layout *layout, uint8_t *strip)
{
    const uint64_t bytes = shape_bytes(encoding->image->shape) + layout->pages * 4096;
    TRY(tiff_open(file, bytes > LARGEST_CLASSIC ? "w8" : "w", encoding->budget));
    for (uint64_t page = 0; page < layout->pages; page++) {
        TRY(describe_page(file, encoding, layout));
        for (uint32_t top = 0; top < layout->height; top += layout->strip_rows) {
            const uint32_t rows = MIN(layout->strip_rows, layout->height - top);
            TRY(fetch_strip(encoding->image, layout, page * layout->height + top, rows, strip));
            TRY(tiff_check(file, TIFFWriteEncodedStrip(file->tiff, top / layout->strip_rows, strip,
                                                       (tmsize_t)(rows * layout->row_bytes)) >= 0));
        }
        TRY(tiff_check(file, TIFFWriteDirectory(file->tiff)));
    }
    return FRAGMA_OK;
}

fragma_status encode_tiff(const struct encoding *encoding)
{
    struct layout layout;
    TRY(plan_layout(encoding, &layout));
    struct tiff_file file = {.sink = encoding->sink};
    uint8_t *strip = malloc(layout.strip_rows * layout.row_bytes);
    const fragma_status status =
        strip ? write_pages(&file, encoding, &layout, strip) : FAIL_MEMORY();
    tiff_close(&file);
    free(strip);
    return status;
}
