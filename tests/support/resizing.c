#include "support/resizing.h"

#include "ops/resize.h"
#include "reference/resize.h"

#include <math.h>
#include <stdlib.h>

struct bounds {
    double low, high, tolerance;
};

/* Half a level of an integer's tolerance is for rounding. */
static struct bounds bounds_of(fragma_type type)
{
    switch (type) {
    case FRAGMA_U8:
        return (struct bounds){0, 255, 0.6};
    case FRAGMA_U16:
        return (struct bounds){0, 65535, 1};
    case FRAGMA_I16:
        return (struct bounds){-32768, 32767, 1};
    case FRAGMA_U32:
        return (struct bounds){0, UINT32_MAX, 2e-6 * UINT32_MAX};
    default:
        return (struct bounds){0, 1, type == FRAGMA_F16 ? 5.1e-4 : 2e-5};
    }
}

static size_t count_values(struct kind kind, int width, int height)
{
    return (size_t)width * (size_t)height * (size_t)kind.channels;
}

/* The last channel of the same pixel. */
static size_t alpha_index(struct kind kind, size_t index)
{
    return (index / (size_t)kind.channels + 1) * (size_t)kind.channels - 1;
}

double *resize_noise(uint64_t *seed, struct kind kind, int width, int height)
{
    const struct bounds bounds = bounds_of(kind.type);
    double *values = calloc(count_values(kind, width, height), sizeof *values);
    assert_non_null(values);
    for (size_t i = count_values(kind, width, height); i-- > 0;) {
        double unit = fmin(fmax(random_unit(seed) * 3 - 1, 0), 1);
        if (kind.alpha == FRAGMA_ALPHA_PREMULTIPLIED && i != alpha_index(kind, i))
            unit *= values[alpha_index(kind, i)] / bounds.high;
        uint64_t stored;
        value_set(&stored, kind.type, 0, bounds.low + unit * (bounds.high - bounds.low));
        values[i] = value_get(&stored, kind.type, 0);
    }
    return values;
}

static fragma_array *resize_as_gpu(fragma_array *array, const fragma_resize_desc *desc)
{
    struct op op;
    assert_ok(op_begin(&op, fragma_array_context(array), NULL));
    op.limits.software = false;
    struct shape shape = array_shape(array);
    shape.width = desc->width;
    shape.height = desc->height;
    fragma_array *result = NULL;
    struct store *source = op_input(&op, array);
    op_resize(&op, source, op_result(&op, shape, array_alpha(array), NULL, &result),
              array_alpha(array), desc);
    assert_ok(op_end(&op));
    return result;
}

double *resize_values(fragma_context *context, struct kind kind, int width, int height,
                      const double *values, const fragma_resize_desc *desc)
{
    const struct shape shape = {width, height, kind.channels, kind.type};
    void *bytes = malloc(shape_bytes(shape));
    assert_non_null(bytes);
    for (size_t i = 0; i < count_values(kind, width, height); i++)
        value_set(bytes, kind.type, i, values[i]);
    fragma_array *array = make_array(context, shape, bytes), *result = NULL;
    free(bytes);
    assert_ok(fragma_array_set_alpha(array, kind.alpha));
    if (kind.as_gpu)
        result = resize_as_gpu(array, desc);
    else
        assert_ok(fragma_resize(array, desc, &result));
    assert_int_equal(array_alpha(result), kind.alpha);
    double *got = read_values(result);
    fragma_array_destroy(array);
    fragma_array_destroy(result);
    return got;
}

/* Dividing by an alpha near zero magnifies any error without bound. Colour is held to the full
 * tolerance wherever a u8 pixel shows at all, and in finer types from an alpha of 1/20. */
static bool is_hidden(struct kind kind, const double *wanted, size_t index)
{
    const double least = kind.type == FRAGMA_U8 ? 0.5 : bounds_of(kind.type).high / 20;
    return kind.alpha && index != alpha_index(kind, index) &&
           wanted[alpha_index(kind, index)] < least;
}

static bool is_close(fragma_type type, double got, double wanted)
{
    const struct bounds bounds = bounds_of(type);
    if (!type_is_float(type))
        return fabs(got - CLAMP(wanted, bounds.low, bounds.high)) <= bounds.tolerance;
    if (!isfinite(wanted))
        return isnan(wanted) ? isnan(got) : got == wanted;
    return fabs(got - wanted) <= bounds.tolerance * fmax(fabs(wanted), 1);
}

void check_resize(fragma_context *context, struct kind kind, int width, int height,
                  const double *values, const fragma_resize_desc *desc)
{
    const struct shape shape = {width, height, kind.channels, kind.type};
    double *got = resize_values(context, kind, width, height, values, desc);
    double *wanted = reference_resize(values, shape, kind.alpha, desc);
    for (size_t i = 0; i < count_values(kind, desc->width, desc->height); i++)
        if (!is_close(kind.type, got[i], wanted[i]) && !is_hidden(kind, wanted, i))
            fail_msg("%s to %dx%d, filter %d, alpha %d, linear %d: value %zu is %.9g, not %.9g",
                     shape_name(shape).text, desc->width, desc->height, desc->filter, kind.alpha,
                     kind.linear, i, got[i], wanted[i]);
    free(got);
    free(wanted);
}
