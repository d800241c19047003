#include "graph/types.h"

#include "base/numbers.h"

#include <math.h>
#include <string.h>

static const fragma_type integers[] = {FRAGMA_U8,  FRAGMA_I8,  FRAGMA_U16, FRAGMA_I16,
                                       FRAGMA_U32, FRAGMA_I32, FRAGMA_I64, FRAGMA_U64};

bool type_is_integer(fragma_type type)
{
    return fragma_type_size(type) && !type_is_float(type) && type != FRAGMA_BOOL;
}

void type_bounds(fragma_type type, double *low, double *high)
{
    const double size = type_is_integer(type) ? ldexp(1, type_magnitude_bits(type)) : 2;
    *low = type_is_signed_integer(type) ? -size : 0;
    *high = size - 1;
}

fragma_type type_real_for(fragma_type type)
{
    const size_t size = fragma_type_size(type);
    return type_is_float(type) ? type
           : size == 1         ? FRAGMA_F16
           : size == 2         ? FRAGMA_F32
                               : FRAGMA_F64;
}

static fragma_type larger(fragma_type a, fragma_type b)
{
    return fragma_type_size(a) < fragma_type_size(b) ? b : a;
}

fragma_type type_promote(fragma_type a, fragma_type b)
{
    if (a == FRAGMA_BOOL || b == FRAGMA_BOOL)
        return a == FRAGMA_BOOL ? b : a;
    if (type_is_float(a) || type_is_float(b))
        return larger(type_real_for(a), type_real_for(b));
    if (type_is_signed_integer(a) == type_is_signed_integer(b))
        return larger(a, b);
    if (a == FRAGMA_U64 || b == FRAGMA_U64)
        return FRAGMA_F64;
    double low[2], high[2];
    type_bounds(a, &low[0], &high[0]);
    type_bounds(b, &low[1], &high[1]);
    return type_holding(fmin(low[0], low[1]), fmax(high[0], high[1]));
}

fragma_type type_holding(double low, double high)
{
    for (size_t i = 0; i < COUNT_OF(integers); i++) {
        double least, most;
        type_bounds(integers[i], &least, &most);
        if (low >= least && high <= most)
            return integers[i];
    }
    return FRAGMA_I64;
}

fragma_type type_named(const char *name)
{
    static const char *const long_names[] = {
        [FRAGMA_U8] = "uint8",    [FRAGMA_U16] = "uint16", [FRAGMA_F16] = "float16",
        [FRAGMA_F32] = "float32", [FRAGMA_I32] = "int32",  [FRAGMA_U32] = "uint32",
        [FRAGMA_I8] = "int8",     [FRAGMA_I16] = "int16",  [FRAGMA_F64] = "float64",
        [FRAGMA_I64] = "int64",   [FRAGMA_U64] = "uint64", [FRAGMA_BOOL] = "bool"};
    for (fragma_type type = FRAGMA_U8; type <= FRAGMA_BOOL; type++)
        if (!strcmp(name, fragma_type_name(type)) || !strcmp(name, long_names[type]))
            return type;
    return FRAGMA_TYPE_DEFAULT;
}
