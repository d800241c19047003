/* From a page's strips or tiles to rows of the image. A row of blocks is first gathered as whole
 * samples, side by side, and then turned into channels. */
#include "base/numbers.h"
#include "io/tiff_page.h"

#include <libdeflate.h>
#include <stdlib.h>

struct reader {
    struct tiff_file *file;
    const struct tiff_page *page;
    size_t value_bytes;
    uint8_t *block;
    size_t block_stride;
    uint8_t *rows;
    size_t row_bytes;
    const uint16_t *palette[3];
    int palette_shift;
    struct libdeflate_decompressor *inflater; /* For blocks that have a checksum. */
};

static uint32_t get_value(const uint8_t *values, size_t size, size_t index)
{
    uint16_t half = 0;
    uint32_t whole = 0;
    if (size == 1)
        return values[index];
    memcpy(size == 2 ? (void *)&half : &whole, values + index * size, size == 2 ? 2 : 4);
    return half | whole;
}

static void set_value(uint8_t *values, size_t size, size_t index, uint32_t value)
{
    const uint16_t half = (uint16_t)value;
    if (size == 1)
        values[index] = (uint8_t)value;
    else if (size == 2)
        memcpy(values + 2 * index, &half, 2);
    else
        memcpy(values + 4 * index, &value, 4);
}

/* Samples are packed from the high bit down. */
static void unpack_bits(const struct reader *reader, const uint8_t *from, size_t count, uint8_t *to,
                        size_t step)
{
    const int bits = reader->page->bits;
    uint64_t pending = 0;
    int held = 0;
    for (size_t i = 0; i < count; i++) {
        for (; held < bits; held += 8)
            pending = pending << 8 | *from++;
        held -= bits;
        set_value(to, reader->value_bytes, i * step,
                  (uint32_t)(pending >> held) & ((1U << bits) - 1));
    }
}

static void gather_block(const struct reader *reader, uint32_t left, uint32_t height,
                         uint16_t plane)
{
    const struct tiff_page *page = reader->page;
    const size_t size = reader->value_bytes, step = page->planar ? page->samples : 1;
    const size_t count = (size_t)MIN(page->block_width, page->width - left) * page->samples / step;
    uint8_t *first = reader->rows + ((size_t)left * page->samples + plane) * size;
    for (size_t y = 0; y < height; y++) {
        uint8_t *to = first + y * reader->row_bytes,
                *from = reader->block + y * reader->block_stride;
        if (page->bits != 8 * size)
            unpack_bits(reader, from, count, to, step);
        else if (!page->planar)
            memcpy(to, from, count * size);
        else
            grid_copy((struct grid){to, (ptrdiff_t)(step * size), 0},
                      (struct grid){from, (ptrdiff_t)size, 0}, (int)count, 1, size);
    }
}

/* Damage often makes a stream too long. libtiff then keeps the start, and skips the checksum. */
static fragma_status verify_block(const struct reader *reader, uint32_t index)
{
    TIFF *tiff = reader->file->tiff;
    const tmsize_t size = (tmsize_t)TIFFGetStrileByteCount(tiff, index);
    uint8_t *packed = malloc((size_t)size + 1);
    if (!packed)
        return FAIL_MEMORY();
    size_t used = 0, got = 0;
    fragma_status status =
        tiff_check(reader->file, (reader->page->tiled ? TIFFReadRawTile : TIFFReadRawStrip)(
                                     tiff, index, packed, size) == size);
    if (!status &&
        libdeflate_zlib_decompress_ex(reader->inflater, packed, (size_t)size, reader->block,
                                      reader->block_stride * reader->page->block_height, &used,
                                      &got) != LIBDEFLATE_SUCCESS)
        status = FAIL_FORMAT("the TIFF file is damaged: block %u fails its checksum", index);
    free(packed);
    return status;
}

static fragma_status decode_block(const struct reader *reader, uint32_t left, uint32_t top,
                                  uint32_t height, uint16_t plane)
{
    TIFF *tiff = reader->file->tiff;
    const struct tiff_page *page = reader->page;
    for (uint32_t y = 0; page->by_lines && y < height; y++)
        TRY(tiff_check(
            reader->file,
            TIFFReadScanline(tiff, reader->block + y * reader->block_stride, top + y, 0) > 0));
    if (page->by_lines)
        return FRAGMA_OK;
    const uint32_t index = page->tiled ? TIFFComputeTile(tiff, left, top, 0, plane)
                                       : TIFFComputeStrip(tiff, top, plane);
    const tmsize_t size =
        (tmsize_t)(reader->block_stride * (page->tiled ? page->block_height : height));
    /* GDAL leaves out blocks that are empty. */
    if (!TIFFGetStrileOffset(tiff, index) && !TIFFGetStrileByteCount(tiff, index)) {
        memset(reader->block, 0, (size_t)size);
        return FRAGMA_OK;
    }
    if (reader->inflater)
        TRY(verify_block(reader, index));
    const tmsize_t got = page->tiled ? TIFFReadEncodedTile(tiff, index, reader->block, size)
                                     : TIFFReadEncodedStrip(tiff, index, reader->block, size);
    return tiff_check(reader->file, got == size);
}

/* Samples of up to 16 bits are stretched to the whole range of their type. */
static uint32_t stretch(uint32_t sample, uint32_t largest, uint32_t white)
{
    return largest == white ? sample : (sample * white + largest / 2) / largest;
}

static void convert_pixel(const struct reader *reader, const uint8_t *from, uint8_t *to)
{
    const struct tiff_page *page = reader->page;
    const size_t size = reader->value_bytes, to_size = fragma_type_size(page->type);
    const uint32_t largest = UINT32_MAX >> (32 - page->bits);
    const uint32_t white = to_size == 4 ? largest : (1U << (8 * to_size)) - 1;
    size_t sample = 0, channel = 0;
    if (page->photometric == PHOTOMETRIC_PALETTE) {
        for (sample = 1; channel < 3; channel++)
            to[channel] = (uint8_t)(reader->palette[channel][get_value(from, size, 0)] >>
                                    reader->palette_shift);
    } else if (page->photometric == PHOTOMETRIC_SEPARATED && !page->keeps_inks) {
        const uint32_t paper = white - stretch(get_value(from, size, 3), largest, white);
        for (sample = 4; channel < 3; channel++) {
            const uint32_t light = white - stretch(get_value(from, size, channel), largest, white);
            set_value(to, to_size, channel, (light * paper + white / 2) / white);
        }
    } else if (page->photometric == PHOTOMETRIC_MINISWHITE) {
        set_value(to, to_size, channel++,
                  white - stretch(get_value(from, size, sample++), largest, white));
    }
    for (; sample < page->samples; sample++)
        set_value(to, to_size, channel++, stretch(get_value(from, size, sample), largest, white));
}

/* Signed and floating-point samples are numbers, whichever end the file calls white. */
static bool is_verbatim(const struct tiff_page *page)
{
    const fragma_type type = page->sample_type;
    if (type != FRAGMA_U8 && type != FRAGMA_U16 && type != FRAGMA_U32)
        return true;
    return page->bits == 8 * fragma_type_size(type) && page->photometric != PHOTOMETRIC_PALETTE &&
           (page->photometric != PHOTOMETRIC_SEPARATED || page->keeps_inks) &&
           page->photometric != PHOTOMETRIC_MINISWHITE;
}

static fragma_status deliver_rows(const struct reader *reader, int top, uint32_t height)
{
    const struct tiff_page *page = reader->page;
    const size_t from_pixel = page->samples * reader->value_bytes;
    const size_t to_pixel = (size_t)page->channels * fragma_type_size(page->type);
    const bool verbatim = is_verbatim(page);
    for (uint32_t y = 0; y < height; y++) {
        const uint8_t *from = reader->rows + y * reader->row_bytes;
        uint8_t *to = NULL;
        TRY(band_row(&reader->file->decoding->band, top + (int)y, &to));
        if (verbatim)
            memcpy(to, from, reader->row_bytes);
        for (size_t x = 0; !verbatim && x < page->width; x++)
            convert_pixel(reader, from + x * from_pixel, to + x * to_pixel);
    }
    return FRAGMA_OK;
}

static fragma_status read_blocks(const struct reader *reader, int image_top)
{
    const struct tiff_page *page = reader->page;
    const uint16_t planes = page->planar ? page->samples : 1;
    for (uint32_t top = 0; top < page->height; top += page->block_height) {
        const uint32_t height = MIN(page->block_height, page->height - top);
        for (uint16_t plane = 0; plane < planes; plane++)
            for (uint32_t left = 0; left < page->width; left += page->block_width) {
                TRY(decode_block(reader, left, top, height, plane));
                gather_block(reader, left, height, plane);
            }
        TRY(deliver_rows(reader, image_top + (int)top, height));
    }
    return FRAGMA_OK;
}

/* Its entries have 16 bits, but some programs write 8. */
static fragma_status find_palette(struct reader *reader)
{
    const uint16_t **palette = reader->palette;
    if (!TIFFGetField(reader->file->tiff, TIFFTAG_COLORMAP, &palette[0], &palette[1], &palette[2]))
        return FAIL_FORMAT("the TIFF file is damaged: it lacks its palette");
    for (size_t i = 0; i < (size_t)1 << reader->page->bits; i++)
        if ((palette[0][i] | palette[1][i] | palette[2][i]) > UINT8_MAX)
            reader->palette_shift = 8;
    return FRAGMA_OK;
}

static fragma_status read_samples(struct tiff_file *file, const struct tiff_page *page, int top)
{
    struct reader reader = {file, page, fragma_type_size(page->sample_type)};
    if (page->photometric == PHOTOMETRIC_PALETTE)
        TRY(find_palette(&reader));
    reader.row_bytes = (size_t)page->width * page->samples * reader.value_bytes;
    reader.block_stride =
        ((size_t)page->block_width * (page->planar ? 1U : page->samples) * page->bits + 7) / 8;
    const uint64_t stride =
        page->tiled ? TIFFTileRowSize64(file->tiff) : TIFFScanlineSize64(file->tiff);
    if (stride != reader.block_stride)
        return FAIL_FORMAT("TIFF with subsampled channels is not supported");
    if (page->has_checksums)
        reader.inflater = libdeflate_alloc_decompressor();
    reader.block = calloc(page->block_height, reader.block_stride);
    reader.rows = calloc(MIN(page->block_height, page->height), reader.row_bytes);
    const fragma_status status =
        reader.block && reader.rows && (reader.inflater || !page->has_checksums)
            ? read_blocks(&reader, top)
            : FAIL_MEMORY();
    libdeflate_free_decompressor(reader.inflater);
    free(reader.block);
    free(reader.rows);
    return status;
}

/* Asking for the page's own orientation leaves its rows as they are stored. */
static fragma_status read_rgba(struct tiff_file *file, const struct tiff_page *page, int top,
                               uint32_t *pixels)
{
    TRY(tiff_check(file, TIFFReadRGBAImageOriented(file->tiff, page->width, page->height, pixels,
                                                   page->orientation, 1)));
    for (uint32_t y = 0; y < page->height; y++) {
        uint8_t *to = NULL;
        TRY(band_row(&file->decoding->band, top + (int)y, &to));
        for (uint32_t x = 0; x < page->width; x++, pixels++) {
            *to++ = (uint8_t)TIFFGetR(*pixels);
            *to++ = (uint8_t)TIFFGetG(*pixels);
            *to++ = (uint8_t)TIFFGetB(*pixels);
        }
    }
    return FRAGMA_OK;
}

fragma_status tiff_read_page(struct tiff_file *file, const struct tiff_page *page, int top)
{
    TRY(tiff_check(file, true));
    uint32_t *pixels = NULL;
    if (page->through_rgba) {
        pixels = calloc((size_t)page->width * page->height, sizeof *pixels);
        if (!pixels)
            return FAIL_MEMORY();
    }
    file->in_pixels = true;
    const fragma_status status =
        pixels ? read_rgba(file, page, top, pixels) : read_samples(file, page, top);
    file->in_pixels = false;
    free(pixels);
    return status;
}
