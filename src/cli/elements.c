#include "cli/elements.h"

#include "cli/json.h"

#include <cli_shaders.h>
#include <fragma/reduce.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

union element {
    uint8_t u8[4];
    uint16_t u16[4];
    uint32_t u32[4];
    uint64_t u64[4];
    int8_t i8[4];
    int16_t i16[4];
    int32_t i32[4];
    int64_t i64[4];
    float f32[4];
    double f64[4];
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

/* printf() would show the sign of a NaN. */
static void append_real(char **text, int digits, double value)
{
    append_text(text, " %.*g", digits, isnan(value) ? fabs(value) : value);
}

static void append_channel(char **text, const union element *element, fragma_type type, int i)
{
    switch (type) {
    case FRAGMA_F16:
        append_real(text, 4, from_half(element->u16[i]));
        break;
    case FRAGMA_F32:
        append_real(text, 7, element->f32[i]);
        break;
    case FRAGMA_F64:
        append_text(text, " %s", number_text(element->f64[i]).text);
        break;
    case FRAGMA_U64:
        append_text(text, " %" PRIu64, element->u64[i]);
        break;
    default:
        append_text(text, " %" PRId64,
                    type == FRAGMA_U8    ? element->u8[i]
                    : type == FRAGMA_U16 ? element->u16[i]
                    : type == FRAGMA_U32 ? element->u32[i]
                    : type == FRAGMA_I8  ? element->i8[i]
                    : type == FRAGMA_I16 ? element->i16[i]
                    : type == FRAGMA_I32 ? element->i32[i]
                                         : element->i64[i]);
    }
}

fragma_status append_element(char **text, fragma_array *array, int32_t x, int32_t y)
{
    fragma_array_info info = {.size = sizeof info};
    union element element;
    TRY(fragma_array_get_info(array, &info));
    TRY(fragma_array_read(array, FRAGMA_DESC(transfer, .x = x, .y = y, .width = 1, .height = 1),
                          &element));
    for (int i = 0; i < info.channels; i++)
        append_channel(text, &element, info.type, i);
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
