#include "plan/resize_size.h"

#include "base/numbers.h"
#include "base/sized.h"
#include "base/status.h"

#include <math.h>

/* Checks one side of the source rectangle, and fills in the default of its length. */
static fragma_status source_side(const char *name, int inputs, double start, double *length)
{
    if (*length == 0)
        *length = inputs - start;
    const double end = start + *length;
    if (!(*length > 0 && start < inputs && end > 0))
        return FAIL(
            FRAGMA_ERROR_ARGUMENT,
            "the source rectangle, from %g to %g in %s, holds none of the input's %d pixels", start,
            end, name, inputs);
    return FRAGMA_OK;
}

/* The last chroma sample of a frame that shrinks to an odd size overhangs by part of itself. */
static fragma_status check_overhang(const char *name, int inputs, double start, double length,
                                    double outputs)
{
    const double most = MAX(MAX_OVERHANG, MIN(length / outputs, 4.0 * inputs)),
                 end = start + length;
    if (isfinite(end) && start >= -most && end <= inputs + most)
        return FRAGMA_OK;
    return FAIL(FRAGMA_ERROR_ARGUMENT,
                "the source rectangle, from %g to %g in %s, reaches more than %g pixels beyond "
                "the input's %d",
                start, end, name, most, inputs);
}

static fragma_status source_size(struct shape input, const fragma_resize_desc *desc, double *width,
                                 double *height)
{
    *width = desc->source_width;
    *height = desc->source_height;
    TRY(source_side("x", input.width, desc->source_x, width));
    return source_side("y", input.height, desc->source_y, height);
}

static fragma_status check_request(const fragma_resize_desc *desc)
{
    if (desc->width < 0 || desc->height < 0)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "cannot resize to %dx%d: a side is negative",
                    desc->width, desc->height);
    if (!(desc->scale >= 0))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the scale must be above 0, not %g", desc->scale);
    if (desc->scale > 0 && (desc->width || desc->height))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a resize takes a size or a scale, not both");
    if (desc->scale == 0 && !desc->width && !desc->height)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a resize needs a width, a height or a scale");
    return FRAGMA_OK;
}

fragma_status resize_size(struct shape input, const fragma_resize_desc *desc, struct shape *result)
{
    double source_width, source_height;
    TRY(check_request(desc));
    TRY(source_size(input, desc, &source_width, &source_height));

    double width = desc->width, height = desc->height;
    const bool fits = desc->fit && desc->width && desc->height;
    const bool width_binds = width * source_height <= height * source_width;
    if (desc->scale > 0) {
        width = source_width * desc->scale;
        height = source_height * desc->scale;
    } else if (!desc->height || (fits && width_binds)) {
        height = width * source_height / source_width;
    } else if (!desc->width || fits) {
        width = height * source_width / source_height;
    }
    width = MAX(round(width), 1);
    height = MAX(round(height), 1);
    if (width > INT32_MAX || height > INT32_MAX)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a result of %.10gx%.10g pixels is too large", width,
                    height);
    TRY(check_overhang("x", input.width, desc->source_x, source_width, width));
    TRY(check_overhang("y", input.height, desc->source_y, source_height, height));
    result->width = (int)width;
    result->height = (int)height;
    return FRAGMA_OK;
}

fragma_status resize_axes(struct shape input, struct shape result, const fragma_resize_desc *desc,
                          struct axis *across, struct axis *down)
{
    if (desc->filter && !fragma_filter_name(desc->filter))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%d is not a fragma_filter", (int)desc->filter);
    double width, height;
    TRY(source_size(input, desc, &width, &height));
    *across = axis_create(input.width, result.width, desc->source_x, width, desc->filter);
    *down = axis_create(input.height, result.height, desc->source_y, height, desc->filter);
    return FRAGMA_OK;
}

fragma_status fragma_resize_get_size(int32_t input_width, int32_t input_height,
                                     const fragma_resize_desc *desc, int32_t *width,
                                     int32_t *height)
{
    REQUIRE(width);
    REQUIRE(height);
    fragma_resize_desc wanted;
    TRY(READ_DESC(wanted, desc));
    struct shape shape = {input_width, input_height, 1, FRAGMA_U8};
    TRY(shape_check(shape));
    TRY(resize_size(shape, &wanted, &shape));
    *width = shape.width;
    *height = shape.height;
    return FRAGMA_OK;
}
