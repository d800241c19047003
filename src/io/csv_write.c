/* Writing tables, with the fewest digits that read back exactly. */
#include "io/codec.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_CELL = 40 };

union value {
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    int8_t i8;
    int16_t i16;
    int32_t i32;
    int64_t i64;
    float f32;
    double f64;
};

static double widen_half(unsigned bits)
{
    const int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    double magnitude = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    if (exponent == 31)
        magnitude = fraction ? NAN : INFINITY;
    return bits >> 15 ? -magnitude : magnitude;
}

/* The host's locale may have a decimal comma, or a sign of several bytes. */
static int with_decimal_point(char *text)
{
    char *point = text + strspn(text, "-0123456789einf+");
    if (*point) {
        const char *fraction = point + strcspn(point, "0123456789");
        *point = '.';
        memmove(point + 1, fraction, strlen(fraction) + 1);
    }
    return (int)strlen(text);
}

static int print_real(char *text, double value, bool single)
{
    if (isnan(value))
        return snprintf(text, LONGEST_CELL, "nan");
    for (int digits = single ? FLT_DIG : DBL_DIG;; digits++) {
        (void)snprintf(text, LONGEST_CELL, "%.*g", digits, value);
        const double back = strtod(text, NULL);
        if (digits == DBL_DECIMAL_DIG || (single ? (float)back : back) == value)
            return with_decimal_point(text);
    }
}

static int print_value(char *text, union value value, fragma_type type)
{
    switch (type) {
    case FRAGMA_F16:
        return print_real(text, widen_half(value.u16), true);
    case FRAGMA_F32:
        return print_real(text, value.f32, true);
    case FRAGMA_F64:
        return print_real(text, value.f64, false);
    case FRAGMA_U8:
        return snprintf(text, LONGEST_CELL, "%d", value.u8);
    case FRAGMA_U16:
        return snprintf(text, LONGEST_CELL, "%d", value.u16);
    case FRAGMA_U32:
        return snprintf(text, LONGEST_CELL, "%" PRIu32, value.u32);
    case FRAGMA_U64:
        return snprintf(text, LONGEST_CELL, "%" PRIu64, value.u64);
    case FRAGMA_I8:
        return snprintf(text, LONGEST_CELL, "%d", value.i8);
    case FRAGMA_I16:
        return snprintf(text, LONGEST_CELL, "%d", value.i16);
    case FRAGMA_I32:
        return snprintf(text, LONGEST_CELL, "%" PRId32, value.i32);
    default:
        return snprintf(text, LONGEST_CELL, "%" PRId64, value.i64);
    }
}

static fragma_status write_rows(const struct encoding *encoding)
{
    const fragma_image *image = encoding->image;
    const char delimiter = encoding->options.format == FRAGMA_FORMAT_TSV ? '\t' : ',';
    const size_t size = fragma_type_size(image->shape.type), row = image_row_bytes(image);
    for (int y = 0; y < image->shape.height; y++)
        for (size_t at = 0; at < row; at += size) {
            union value value = {.u64 = 0};
            memcpy(&value, image_row(image, y) + at, size);
            char text[LONGEST_CELL];
            const size_t length = (size_t)print_value(text, value, image->shape.type);
            text[length] = (char)(at + size < row ? delimiter : '\n');
            TRY(fragma_sink_write(encoding->sink, text, length + 1));
        }
    return FRAGMA_OK;
}

fragma_status encode_csv(const struct encoding *encoding)
{
    const int channels = encoding->image->shape.channels;
    if (channels > 1)
        notify(&encoding->notices, "a table has no channels, so each pixel takes %d columns",
               channels);
    return write_rows(encoding);
}
