/* Netpbm's P1 to P6, and PFM, which has the same kind of header. */
#include "base/numbers.h"
#include "io/codec.h"

#include <stdio.h>
#include <stdlib.h>

struct header {
    int kind; /* The character after the P. */
    struct shape shape;
    uint32_t maxval;
};

/* Skips white space and comments. */
static void skip_filler(struct bytes *text)
{
    for (bool comment = false; text->size; *text = bytes_from(*text, 1)) {
        const int next = text->data[0];
        comment = next == '#' || (comment && next != '\n' && next != '\r');
        if (!comment && !is_white_space(next))
            return;
    }
}

/* Numbers beyond 32 bits come back as UINT32_MAX. */
static fragma_status read_number(struct bytes *text, size_t most_digits, uint32_t *number)
{
    skip_filler(text);
    if (!text->size)
        return FAIL_FORMAT("the file is truncated");
    uint64_t value = 0;
    size_t length = 0;
    for (; length < MIN(text->size, most_digits) && is_decimal_digit(text->data[length]); length++)
        value = MIN(value * 10 + (uint64_t)(text->data[length] - '0'), UINT32_MAX);
    if (!length)
        return FAIL_FORMAT("the file is damaged: the byte 0x%02x stands where a number should",
                           text->data[0]);
    *text = bytes_from(*text, length);
    *number = (uint32_t)value;
    return FRAGMA_OK;
}

/* The look at what follows keeps out a table whose first column is called P1. */
static bool has_magic(struct bytes start, const char *kinds)
{
    if (start.size < 3 || start.data[0] != 'P' || !start.data[1] || !strchr(kinds, start.data[1]))
        return false;
    struct bytes rest = bytes_from(start, 2);
    skip_filler(&rest);
    return rest.size < start.size - 2 && (!rest.size || is_decimal_digit(rest.data[0]));
}

bool recognise_pnm(struct bytes start)
{
    return has_magic(start, "123456");
}

bool recognise_pfm(struct bytes start)
{
    return has_magic(start, "Ff");
}

static fragma_status read_size(const struct decoding *decoding, struct bytes *text,
                               struct header *header)
{
    header->kind = decoding->file.data[1];
    *text = bytes_from(decoding->file, 2);
    uint32_t width = 0, height = 0;
    TRY(read_number(text, SIZE_MAX, &width));
    TRY(read_number(text, SIZE_MAX, &height));
    TRY(decoding_check_size(decoding, width, height, false));
    const int channels = strchr("36F", header->kind) ? 3 : 1;
    header->shape = (struct shape){(int)width, (int)height, channels, FRAGMA_U8};
    return shape_check(header->shape);
}

/* One white space character ends the header, or CRLF where the length shows it. */
static fragma_status find_raster(struct bytes *text, uint64_t size)
{
    if (text->size && text->data[0] == '#')
        *text = bytes_from(*text, bytes_find(*text, LITERAL("\n")));
    if (text->size && !is_white_space(text->data[0]))
        return FAIL_FORMAT("the header is damaged: it does not end in white space");
    const bool crlf = bytes_start_with(*text, LITERAL("\r\n")) && text->size >= size + 2;
    *text = bytes_from(*text, crlf ? 2 : 1);
    return text->size < size ? FAIL_FORMAT("the file is truncated") : FRAGMA_OK;
}

/* Reads sample `index` of a row. Plain text is consumed, and a binary row is only looked at. */
static fragma_status read_sample(const struct header *header, struct bytes *text, size_t index,
                                 uint32_t *sample)
{
    if (header->kind <= '3')
        TRY(read_number(text, header->kind == '1' ? 1 : SIZE_MAX, sample));
    else if (header->kind == '4')
        *sample = ((unsigned)text->data[index / 8] >> (7 - index % 8)) & 1U;
    else if (header->maxval > 255)
        *sample = (uint32_t)text->data[2 * index] << 8 | text->data[2 * index + 1];
    else
        *sample = text->data[index];
    if (*sample > header->maxval)
        return FAIL_FORMAT("the sample %u is over the maximum value %u", *sample, header->maxval);
    return FRAGMA_OK;
}

/* Stretches samples to the type's whole range. In a bitmap, 1 is black. */
static fragma_status read_row(const struct header *header, struct bytes *text, void *row)
{
    const size_t count = (size_t)header->shape.width * (size_t)header->shape.channels;
    const uint32_t white = header->shape.type == FRAGMA_U8 ? UINT8_MAX : UINT16_MAX;
    if (header->kind >= '5' && header->maxval == white) {
        memcpy(row, text->data, (size_t)shape_row_bytes(header->shape));
        if (white == UINT16_MAX && !host_is_big_endian())
            bytes_swap(row, 2 * count, 2);
        return FRAGMA_OK;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t sample = 0;
        TRY(read_sample(header, text, i, &sample));
        sample ^= header->kind == '1' || header->kind == '4';
        const uint32_t level = (sample * white + header->maxval / 2) / header->maxval;
        if (white == UINT8_MAX)
            ((uint8_t *)row)[i] = (uint8_t)level;
        else
            ((uint16_t *)row)[i] = (uint16_t)level;
    }
    return FRAGMA_OK;
}

fragma_status decode_pnm(struct decoding *decoding)
{
    struct bytes text;
    struct header header = {.maxval = 1};
    TRY(read_size(decoding, &text, &header));
    const uint64_t samples = shape_bytes(header.shape);
    if (header.kind != '1' && header.kind != '4')
        TRY(read_number(&text, SIZE_MAX, &header.maxval));
    if (header.maxval < 1 || header.maxval > UINT16_MAX)
        return FAIL_FORMAT("the maximum value %u is not from 1 to 65535", header.maxval);
    if (header.maxval > UINT8_MAX)
        header.shape.type = FRAGMA_U16;
    const bool plain = header.kind <= '3';
    const uint64_t row = header.kind == '4' ? (uint64_t)divide_up(header.shape.width, 8)
                                            : shape_row_bytes(header.shape);
    TRY(find_raster(&text, plain ? samples : row * (uint64_t)header.shape.height));
    TRY(decoding_allocate_bands(decoding, header.shape, 0));
    for (int y = 0; y < header.shape.height; y++) {
        uint8_t *samples_row = NULL;
        TRY(band_row(&decoding->band, y, &samples_row));
        TRY(read_row(&header, &text, samples_row));
        text = bytes_from(text, plain ? 0 : (size_t)row);
    }
    skip_filler(&text);
    if (recognise_pnm(text))
        notify(&decoding->notices, MORE_IMAGES_NOTICE);
    return FRAGMA_OK;
}

/* Of the scale only the sign matters: negative is little-endian. */
static fragma_status read_byte_order(struct bytes *text, bool *big_endian)
{
    skip_filler(text);
    size_t length = 0;
    bool nonzero = false;
    for (;
         length < text->size && text->data[length] && strchr("+-.0123456789eE", text->data[length]);
         length++)
        nonzero |= text->data[length] >= '1' && text->data[length] <= '9';
    if (!nonzero)
        return FAIL_FORMAT("the PFM header is truncated or damaged: it has no valid scale");
    *big_endian = text->data[0] != '-';
    *text = bytes_from(*text, length);
    return FRAGMA_OK;
}

fragma_status decode_pfm(struct decoding *decoding)
{
    struct bytes text;
    struct header header = {0};
    bool big_endian = false;
    TRY(read_size(decoding, &text, &header));
    TRY(read_byte_order(&text, &big_endian));
    header.shape.type = FRAGMA_F32;
    TRY(find_raster(&text, shape_bytes(header.shape)));
    TRY(decoding_allocate_bands(decoding, header.shape, 0));
    const size_t size = image_row_bytes(decoding->image);
    for (int y = header.shape.height - 1; y >= 0; y--, text = bytes_from(text, size)) {
        uint8_t *row = NULL;
        TRY(band_row(&decoding->band, y, &row));
        memcpy(row, text.data, size);
        if (big_endian != host_is_big_endian())
            bytes_swap(row, size, sizeof(float));
    }
    return FRAGMA_OK;
}

static fragma_status write_header(const struct encoding *encoding, const char *kinds,
                                  const char *range)
{
    const struct shape shape = encoding->image->shape;
    char text[48];
    const int length = snprintf(text, sizeof text, "P%c\n%d %d\n%s\n", kinds[shape.channels > 1],
                                shape.width, shape.height, range);
    return fragma_sink_write(encoding->sink, text, (size_t)length);
}

fragma_status encode_pnm(const struct encoding *encoding)
{
    const fragma_image *image = encoding->image;
    const size_t size = image_row_bytes(image);
    uint8_t *row = malloc(size);
    if (!row)
        return FAIL_MEMORY();
    fragma_status status =
        write_header(encoding, "56", image->shape.type == FRAGMA_U8 ? "255" : "65535");
    for (int y = 0; y < image->shape.height && !status; y++) {
        memcpy(row, image_row(image, y), size);
        if (!host_is_big_endian())
            bytes_swap(row, size, fragma_type_size(image->shape.type));
        status = fragma_sink_write(encoding->sink, row, size);
    }
    free(row);
    return status;
}

fragma_status encode_pfm(const struct encoding *encoding)
{
    const fragma_image *image = encoding->image;
    TRY(write_header(encoding, "fF", host_is_big_endian() ? "1.0" : "-1.0"));
    for (int y = image->shape.height - 1; y >= 0; y--)
        TRY(fragma_sink_write(encoding->sink, image_row(image, y), image_row_bytes(image)));
    return FRAGMA_OK;
}
