// What the passes of a reduction share about values and their sums.
#ifndef FG_REDUCE_VALUE_GLSL
#define FG_REDUCE_VALUE_GLSL

#include <fragma/wide.glsl>

const uvec2 LAST_KEY = uvec2(0xffffffffu, 0x7fffffffu);

// NaN wins every search, or loses it when skipped.
uvec2 search_key(uvec2 value, ivec2 type, bool highest, bool skip_nan)
{
    uvec2 key = key_of(value, type) ^ 0u - uint(highest);
    uvec2 nan_key = skip_nan ? LAST_KEY : ~LAST_KEY;
    return value_is_nan(value, type) ? nan_key : key;
}

// Integer arrays keep their sums as integers, and the others as reals.
uvec4 real_of_sum(uvec4 record, ivec2 type)
{
    return type.x == FLOAT ? record : real_of_integer(record);
}

// A count of zero stands for one.
uvec4 real_mean(uvec4 sum_record, uvec2 count, ivec2 type)
{
    count.x |= uint(count == uvec2(0u));
    return real_divide(real_of_sum(sum_record, type), real_of_long(count));
}

#endif
