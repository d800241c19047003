/* Radiance HDR. Each row is either run-length encoded, a channel at a time, or plain. */
#include "base/numbers.h"
#include "io/codec.h"
#include "io/csv.h"

#include <math.h>
#include <stdlib.h>

enum { LONGEST_RUN = 127, RUN = 128, NARROWEST_ENCODED = 8, WIDEST_ENCODED = 32767 };
enum { EXPONENT_BIAS = 136 };

/* Reads a line such as "-Y 480 +X 640", whose axes say in which order the pixels come. */
static fragma_status read_resolution(struct bytes line, uint64_t sides[2], int *orientation)
{
    static const char *const orders[] = {"-Y+X", "-Y-X", "+Y-X", "+Y+X",
                                         "+X-Y", "-X-Y", "-X+Y", "+X+Y"};
    char text[64] = "", order[5] = "";
    memcpy(text, line.data, MIN(line.size, sizeof text - 1));
    char *at = text;
    for (size_t i = 0; i < 2; i++) {
        at += strspn(at, " ");
        if (strlen(at) < 2)
            break;
        memcpy(order + 2 * i, at, 2);
        sides[i] = strtoull(at + 2, &at, 10);
    }
    for (size_t i = 0; i < COUNT_OF(orders); i++)
        if (strcmp(order, orders[i]) == 0) {
            *orientation = (int)i + 1;
            return FRAGMA_OK;
        }
    return FAIL_FORMAT("the HDR file is damaged: it has no valid size line");
}

/* The line gives x and y of red, green, blue and white. */
static void read_primaries(struct bytes header, struct colour_tags *tags)
{
    const struct bytes name = LITERAL("\nPRIMARIES=");
    struct bytes text = bytes_from(header, bytes_find(header, name) + name.size);
    struct chromaticities stated = {0};
    for (int i = 0; i < 8; i++) {
        while (text.size && is_white_space(text.data[0]))
            text = bytes_from(text, 1);
        struct bytes word = {text.data, 0};
        while (word.size < text.size && !is_white_space(word.data[word.size]))
            word.size++;
        const struct cell number = csv_parse_cell(word);
        if (number.kind != CELL_NUMBER || !(fabs(number.value) < 2))
            return;
        stated.xy[(i / 2 + 1) % 4][i % 2] = number.value;
        text = bytes_from(text, word.size);
    }
    tags->chromaticities = stated;
}

static fragma_status unpack_runs(struct bytes *data, size_t width, uint8_t *channel)
{
    for (size_t x = 0, count = 0; x < width; x += count) {
        count = bytes_number(*data, 0, 1);
        const bool repeats = count > RUN;
        count -= repeats ? RUN : 0;
        const size_t size = 1 + (repeats ? 1 : count);
        if (data->size < size)
            return FAIL_TRUNCATED("HDR");
        if (count > width - x)
            return FAIL_FORMAT("the HDR file is damaged: a run goes past the end of its row");
        for (size_t i = 0; i < count; i++)
            channel[4 * (x + i)] = data->data[repeats ? 1 : 1 + i];
        *data = bytes_from(*data, size);
    }
    return FRAGMA_OK;
}

/* Before 1991 a run was marked by the pixel 1, 1, 1. Only a file that is too short to be plain can
 * mean it so. `rows` counts this one and those after it. */
static fragma_status check_no_old_runs(struct bytes data, size_t width, size_t rows)
{
    for (size_t x = 0; x < width && data.size / 4 / width < rows; x++)
        if (bytes_start_with(bytes_from(data, 4 * x), LITERAL("\1\1\1")))
            return FAIL_FORMAT("HDR with old-style run-length encoding (RLE) is not supported");
    return FRAGMA_OK;
}

static fragma_status read_row(struct bytes *data, size_t width, size_t rows, uint8_t *pixels)
{
    if (width >= NARROWEST_ENCODED && width <= WIDEST_ENCODED && data->size >= 4 &&
        bytes_start_with(*data, LITERAL("\2\2")) && data->data[2] < RUN) {
        if (((size_t)data->data[2] << 8 | data->data[3]) != width)
            return FAIL_FORMAT("the HDR file is damaged: a row has another width than the picture");
        *data = bytes_from(*data, 4);
        for (size_t channel = 0; channel < 4; channel++)
            TRY(unpack_runs(data, width, pixels + channel));
        return FRAGMA_OK;
    }
    TRY(check_no_old_runs(*data, width, rows));
    if (data->size / 4 < width)
        return FAIL_TRUNCATED("HDR");
    memcpy(pixels, data->data, 4 * width);
    *data = bytes_from(*data, 4 * width);
    return FRAGMA_OK;
}

/* A row is unpacked into the start of its own place, and widened from its end. */
static fragma_status read_pixels(struct decoding *decoding, struct bytes data, struct shape shape)
{
    float scales[256] = {0};
    for (int exponent = 1; exponent < 256; exponent++)
        scales[exponent] = ldexpf(1, exponent - EXPONENT_BIAS);
    TRY(decoding_allocate_bands(decoding, shape, 0));
    for (int y = 0; y < shape.height; y++) {
        uint8_t *row = NULL;
        TRY(band_row(&decoding->band, y, &row));
        TRY(read_row(&data, (size_t)shape.width, (size_t)(shape.height - y), row));
        for (size_t x = (size_t)shape.width; x--;) {
            const uint8_t *stored = row + 4 * x;
            const float scale = scales[stored[3]];
            const float light[] = {(float)stored[0] * scale, (float)stored[1] * scale,
                                   (float)stored[2] * scale};
            memcpy(row + x * sizeof light, light, sizeof light);
        }
    }
    return FRAGMA_OK;
}

fragma_status decode_hdr(struct decoding *decoding)
{
    const struct bytes file = decoding->file;
    const struct bytes header = {file.data, bytes_find(file, LITERAL("\n\n"))};
    const struct bytes body = bytes_from(file, header.size + 2);
    const struct bytes line = {body.data, bytes_find(body, LITERAL("\n"))};
    const struct bytes data = bytes_from(body, line.size + 1);
    if (line.size == body.size)
        return FAIL_TRUNCATED("HDR");
    if (bytes_find(header, LITERAL("FORMAT=32-bit_rle_xyze")) < header.size)
        return FAIL_FORMAT("HDR in XYZ colour (XYZE) is not supported");
    uint64_t sides[2] = {0};
    TRY(read_resolution(line, sides, &decoding->orientation));
    TRY(decoding_check_size(decoding, sides[1], sides[0], true));
    if (data.size < sides[0] * sides[1] / LONGEST_RUN * 8) {
        TRY(check_no_old_runs(data, MAX(data.size / 4, 1), SIZE_MAX));
        return FAIL_TRUNCATED("HDR");
    }
    read_primaries(header, &decoding->metadata->tags);
    return read_pixels(decoding, data, (struct shape){(int)sides[1], (int)sides[0], 3, FRAGMA_F32});
}
