/* Tables with whole numbers that a double cannot hold, such as identifiers and nanoseconds. */
#include "io/csv.h"

#include <math.h>

static double value_at(const fragma_image *image, int x, int y)
{
    double value = 0;
    memcpy(&value, image_row(image, y) + (size_t)x * sizeof value, sizeof value);
    return value;
}

/* A long integer's double may have been rounded up to the first value that its type lacks. */
static fragma_type choose_type(const fragma_image *image, const struct long_integer *exact,
                               size_t count)
{
    bool is_signed = true, is_unsigned = true;
    const struct long_integer *next = exact, *end = exact + count;
    for (int y = 0; y < image->shape.height; y++)
        for (int x = 0; x < image->shape.width; x++) {
            const double value = value_at(image, x, y);
            const bool is_long = next < end && next->column == (size_t)x && next->row == (size_t)y;
            if (value != floor(value) || (!is_long && value >= 0x1p64))
                return FRAGMA_F64;
            is_signed &=
                is_long ? next++->magnitude <= INT64_MAX : value >= -0x1p63 && value < 0x1p63;
            is_unsigned &= value >= 0;
        }
    return is_signed ? FRAGMA_I64 : is_unsigned ? FRAGMA_U64 : FRAGMA_F64;
}

bool csv_restore_integers(fragma_image *image, const struct long_integer *exact, size_t count)
{
    const struct long_integer *next = exact, *end = exact + count;
    image->shape.type = choose_type(image, exact, count);
    for (int y = 0; y < image->shape.height && image->shape.type != FRAGMA_F64; y++)
        for (int x = 0; x < image->shape.width; x++) {
            const double value = value_at(image, x, y);
            const bool is_long = next < end && next->column == (size_t)x && next->row == (size_t)y;
            const uint64_t magnitude = is_long ? next++->magnitude : (uint64_t)fabs(value);
            const uint64_t bits = value < 0 ? 0 - magnitude : magnitude;
            memcpy(image_row(image, y) + (size_t)x * sizeof bits, &bits, sizeof bits);
        }
    return image->shape.type != FRAGMA_F64;
}
