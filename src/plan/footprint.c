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

static struct range bring_inside(struct range range, int size, fragma_border border)
{
    range.high = MAX(range.high, range.low + 1);
    if (border == FRAGMA_BORDER_WRAP)
        return wrap(range, size);
    return border == FRAGMA_BORDER_MIRROR ? mirror(range, size) : clamp(range, size);
}

static struct range span_range(const struct span *span, struct rect fragments, int size)
{
    if (span->follows == FOLLOWS_NOTHING)
        return (struct range){0, size};
    const double first = span->follows == FOLLOWS_X ? fragments.x : fragments.y;
    const double count = span->follows == FOLLOWS_X ? fragments.width : fragments.height;
    return (struct range){(int64_t)floor(first * span->scale - span->before),
                          (int64_t)ceil((first + count) * span->scale + span->after)};
}

struct rect footprint_window(const struct footprint *footprint, struct rect fragments, int width,
                             int height, fragma_border border)
{
    struct range x = span_range(&footprint->x, fragments, width);
    struct range y = span_range(&footprint->y, fragments, height);
    if (footprint->window) {
        const struct cells cells = footprint->window(footprint->data, fragments);
        x = (struct range){cells.left, cells.right};
        y = (struct range){cells.top, cells.bottom};
    }
    x = bring_inside(x, width, border);
    y = bring_inside(y, height, border);
    return (struct rect){(int)x.low, (int)y.low, (int)(x.high - x.low), (int)(y.high - y.low)};
}
