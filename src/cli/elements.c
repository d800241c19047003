#include "cli/elements.h"

#include <cli_shaders.h>
#include <fragma/reduce.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

union element {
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

double type_unit(fragma_type type)
{
    return type == FRAGMA_U8 ? UINT8_MAX : type == FRAGMA_U16 ? UINT16_MAX : 1;
}

const char *type_prefix_in_glsl(fragma_type type)
{
    if (type == FRAGMA_I8 || type == FRAGMA_I16 || type == FRAGMA_I32)
        return "i";
    return type == FRAGMA_U32 ? "u" : "";
}

static double from_half(uint16_t bits)
{
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const double finite = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    return copysign(exponent < 31 ? finite : fraction ? NAN : INFINITY, bits >> 15 ? -1 : 1);
}

struct number_text element_text(const void *values, fragma_type type, size_t index)
{
    union element element;
    memcpy(&element, (const char *)values + index * fragma_type_size(type), fragma_type_size(type));
    if (type == FRAGMA_F16 || type == FRAGMA_F32 || type == FRAGMA_F64)
        return number_text(type == FRAGMA_F16   ? from_half(element.u16)
                           : type == FRAGMA_F32 ? element.f32
                                                : element.f64);
    struct number_text number;
    if (type == FRAGMA_U64)
        (void)snprintf(number.text, sizeof number.text, "%" PRIu64, element.u64);
    else
        (void)snprintf(number.text, sizeof number.text, "%" PRId64,
                       type == FRAGMA_U8 || type == FRAGMA_BOOL ? element.u8
                       : type == FRAGMA_U16                     ? element.u16
                       : type == FRAGMA_U32                     ? element.u32
                       : type == FRAGMA_I8                      ? element.i8
                       : type == FRAGMA_I16                     ? element.i16
                       : type == FRAGMA_I32                     ? element.i32
                                                                : element.i64);
    return number;
}

fragma_status append_element(char **text, fragma_array *array, int32_t x, int32_t y)
{
    fragma_array_info info = {.size = sizeof info};
    union element channels[4];
    TRY(fragma_array_get_info(array, &info));
    TRY(fragma_array_read(array, FRAGMA_DESC(transfer, .x = x, .y = y, .width = 1, .height = 1),
                          channels));
    for (size_t i = 0; i < (size_t)info.channels; i++) {
        const struct number_text number = element_text(channels, info.type, i);
        if (info.type == FRAGMA_F16 || info.type == FRAGMA_F32)
            append_text(text, " %.*g", info.type == FRAGMA_F16 ? 4 : 7, strtod(number.text, NULL));
        else
            append_text(text, " %s", number.text);
    }
    return FRAGMA_OK;
}

static fragma_status find_extremes(fragma_array *array, int channels, double *least,
                                   double *greatest)
{
    fragma_stats stats = {.size = sizeof stats};
    TRY(fragma_reduce(
        array, FRAGMA_DESC(reduce, .statistics = FRAGMA_STAT_MIN | FRAGMA_STAT_MAX, .skip_nan = 1),
        &stats));
    *least = *greatest = NAN;
    for (int i = 0; i < channels; i++) {
        *least = fmin(*least, stats.min[i]);
        *greatest = fmax(*greatest, stats.max[i]);
    }
    return FRAGMA_OK;
}

/* A fold costs more than a reduction, so it is kept for arrays that hold an infinity. */
static fragma_status find_finite_extremes(fragma_array *array, int channels, double *least,
                                          double *greatest)
{
    char count[32];
    snprintf(count, sizeof count, "COLOURS=%d", channels);
    fragma_array *folded;
    float extremes[2];
    TRY(fragma_fold(array,
                    FRAGMA_DESC(fold, .path = "finite_range.glsl", .source = finite_range_glsl,
                                .defines = (const char *[]){count, NULL}, .type = FRAGMA_F32,
                                .channels = 2),
                    &folded));
    const fragma_status status = fragma_array_read(folded, NULL, extremes);
    fragma_array_destroy(folded);
    TRY(status);
    *least = extremes[0];
    *greatest = extremes[1];
    return FRAGMA_OK;
}

fragma_status measure_range(fragma_array *array, double *low, double *high)
{
    fragma_array_info info = {.size = sizeof info};
    TRY(fragma_array_get_info(array, &info));
    const int colours = info.channels - (info.alpha || info.channels == 4);
    double least, greatest;
    TRY(find_extremes(array, colours, &least, &greatest));
    if (isinf(least) || isinf(greatest))
        TRY(find_finite_extremes(array, colours, &least, &greatest));
    if (least < greatest) {
        *low = least;
        *high = greatest;
    }
    return FRAGMA_OK;
}
