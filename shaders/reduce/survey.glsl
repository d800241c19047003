// What one look at every value of a series finds. The compiler drops whatever feeds no record.
//
// COUNTS, SPREAD   as in first.glsl
#ifndef FG_REDUCE_SURVEY_GLSL
#define FG_REDUCE_SURVEY_GLSL

#include <fragma/reduce/quick.glsl>
#include <fragma/reduce/sweep.glsl>

#define SMALL_INTEGERS (KIND != FLOAT && BYTES <= 2)

uniform bool skip_nan;
bool skipping; // The same, for loops.

struct extreme {
    uvec2 key;
    int index;
};

struct survey {
    int nans, infs;
    extreme lowest, highest;
    quick_sum sum;                       // Of floats.
    ivec4 digit_sums;                    // Of an integer's 16-bit digits.
    uvec2 squares;                       // Of SMALL_INTEGERS.
    NUMBER distances, squared_distances; // From `origin`, with ROOMY.
};

survey surveys[LANES];
uvec2 first_number; // The first value that is not NaN.
NUMBER origin;      // The same.

void search(inout extreme best, uvec2 key, int index)
{
    bool better = key_less(key, best.key, TYPE);
    best = extreme(better ? key : best.key, better ? index : best.index);
}

// The value, or zero where it is skipped.
uvec2 term_of(uvec2 value)
{
    return value_is_nan(value, TYPE) && skipping && COUNTS == 1 ? uvec2(0u) : value;
}

void survey_add(inout survey found, uvec2 value, int index)
{
    found.nans += int(value_is_nan(value, TYPE));
    found.infs += int(beyond_finite(value, TYPE) == 0);
    search(found.lowest, search_key(value, TYPE, false, skipping), index);
    search(found.highest, search_key(value, TYPE, true, skipping), index);
#if KIND == FLOAT
    uvec2 term = term_of(value);
    quick_note(found.sum, magnitude_of(term));
    quick_add(found.sum, number_of_value(term, TYPE));
#elif SMALL_INTEGERS
    uint square = value.y * value.y;
    found.digit_sums.z += int(value.y);
    found.squares = BYTES == 1 ? found.squares + uvec2(square, 0u)
                               : long_add(found.squares, uvec2(square, 0u));
#else
    found.digit_sums += ivec4(value.x & 0xffffu, value.x >> 16, value.y & 0xffffu,
                              KIND == SIGNED ? int(value.y) >> 16 : int(value.y >> 16));
#endif
#if SPREAD && ROOMY && !SMALL_INTEGERS
    uvec2 counted = value_is_nan(value, TYPE) ? first_number : value;
    NUMBER distance = number_of_value(counted, TYPE) - origin;
    found.distances += distance;
    found.squared_distances += distance * distance;
#endif
}

#define SURVEY(value, index) survey_add(surveys[lane], value, index)

void survey_all()
{
    const extreme NONE = extreme(LAST_KEY, 0);
    skipping = int(skip_nan) != fg_held_zero;
    const survey EMPTY =
        survey(0, 0, NONE, NONE, QUICK_ZERO, ivec4(0), uvec2(0u), NUMBER(0), NUMBER(0));
    FG_UNROLL(lane, LANES, surveys[lane] = EMPTY)
#if SPREAD && ROOMY && !SMALL_INTEGERS
    for (int index = 0; index < series_count; index++) {
        first_number = value_at(index);
        if (!value_is_nan(first_number, TYPE))
            break;
    }
    origin = number_of_value(first_number, TYPE);
#endif
    SWEEP(SURVEY, quick_settle(surveys[lane].sum))
}

#if KIND == FLOAT
uvec4 sum_of(survey found)
{
    uvec4 sum = REAL_ZERO;
    bool done = false;
#if QUICK
    done = quick_total(found.sum, sum);
    sum = done ? sum : REAL_ZERO;
#endif
#if !ROOMY
    if (value_is_nan(uvec2(0, found.sum.largest), TYPE)) {
        sum.w = REAL_NAN;
        done = true;
    }
#endif
    for (int index = done ? series_count : 0; index < series_count; index++)
        sum = real_add(sum, real_of_value(term_of(value_at(index)), TYPE));
    return sum;
}
#else
uvec4 sum_of(survey found)
{
    ivec4 digits = BYTES == 8 ? found.digit_sums : ivec4(found.digit_sums.zw, 0, 0);
    digits.y += digits.x >> 16;
    digits.z += digits.y >> 16;
    digits.w += digits.z >> 16;
    return uvec4(fg_pack_i16(digits.xy), fg_pack_i16(digits.zw), digits.w >> 16, digits.w >> 31);
}
#endif

#endif
