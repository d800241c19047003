#include "plan/footprint.h"

#include "base/numbers.h"

#include <math.h>

struct range {
    int64_t low, high;
};

static struct range wrap(struct range range, int64_t size)
{
    const int64_t length = range.high - range.low, low = (range.low % size + size) % size;
    return length >= size || low + length > INT32_MAX ? (struct range){0, size}
                                                      : (struct range){low, low + length};
}

static struct range clamp(struct range range, int64_t size)
{
    return (struct range){CLAMP(range.low, 0, size - 1), CLAMP(range.high, 1, size)};
}

static struct range mirror(struct range range, int64_t size)
{
    const struct range inside = clamp(range, size);
    return clamp(
        (struct range){MIN(inside.low, 2 * size - range.high), MAX(inside.high, -range.low)}, size);
}

static struct range span_range(const struct span *span, struct rect fragments, int size,
                               fragma_border border)
{
    if (span->follows == FOLLOWS_NOTHING)
        return (struct range){0, size};
    const double first = span->follows == FOLLOWS_X ? fragments.x : fragments.y;
    const double count = span->follows == FOLLOWS_X ? fragments.width : fragments.height;
    struct range range = {(int64_t)floor(first * span->scale - span->before),
                          (int64_t)ceil((first + count) * span->scale + span->after)};
    range.high = MAX(range.high, range.low + 1);
    if (border == FRAGMA_BORDER_WRAP)
        return wrap(range, size);
    return border == FRAGMA_BORDER_MIRROR ? mirror(range, size) : clamp(range, size);
}

struct rect footprint_window(const struct footprint *footprint, struct rect fragments, int width,
                             int height, fragma_border border)
{
    const struct range x = span_range(&footprint->x, fragments, width, border);
    const struct range y = span_range(&footprint->y, fragments, height, border);
    return (struct rect){(int)x.low, (int)y.low, (int)(x.high - x.low), (int)(y.high - y.low)};
}
