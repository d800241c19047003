// The first pass of statistics: each fragment turns a series of one channel into records, which
// src/ops/reduce_records.h describes.
//
// KIND, BYTES     the array's type
// ELEMENT_BYTES   1, 2 or 4 where a fetch holds four elements of the series, or else 0
// SUM, COUNTS, SPREAD, LOWEST, HIGHEST   the records wanted. SPREAD needs the first two.
#include <fragma/reduce/series.glsl>

uniform usampler2D source;
#pragma fragma border(source, none)
uniform bool skip_nan;
uniform ivec2 index_steps; // What one column and one row add to a position's index.

#if SUM
out uvec4 sum_record;
#endif
#if COUNTS
out uvec4 counts_record;
#endif
#if SPREAD
out uvec4 spread_record;
#endif
#if LOWEST
out uvec4 lowest_record;
#endif
#if HIGHEST
out uvec4 highest_record;
#endif

const ivec2 TYPE = ivec2(KIND, BYTES);

// A lone sum does so little with each fetch that the loop itself would weigh.
const int UNROLL = COUNTS + LOWEST + HIGHEST == 0 ? 4 : 1;

uvec2 value_at(int index)
{
    ivec3 place = series_place(index, BYTES);
    return value_in_cell(fg_at(source, place.xy), place.z, TYPE);
}

// Words whose lowest bits hold values 4 * four to 4 * four + 3.
uvec4 four_at(int four)
{
    int group = (series_start.x >> 2) + four * weave;
    uvec4 cell = fg_at(source, ivec2(group >> (2 - ELEMENT_BYTES / 2), series_start.y));
#if ELEMENT_BYTES == 1
    cell = uvec4(value_in_cell(cell, group * 4, ivec2(UNSIGNED, 4)).y) >> uvec4(0u, 8u, 16u, 24u);
#elif ELEMENT_BYTES == 2
    cell = value_in_cell(cell, group * 8, ivec2(UNSIGNED, 8)).xxyy >> uvec4(0u, 16u, 0u, 16u);
#endif
    return ELEMENT_BYTES == BYTES ? cell : cell >> series_channel * BYTES * 8;
}

// What one look at every value finds.
int nans = 0, infs = 0, lowest_index = 0, highest_index = 0;
uvec2 lowest_key = LAST_KEY, highest_key = LAST_KEY;
ivec4 digit_sums = ivec4(0); // Of an integer's 16-bit digits.
uint term_bits = 0u;

void search(uvec2 key, int index, inout uvec2 best_key, inout int best_index)
{
    bool better = key_less(key, best_key, TYPE);
    best_key = better ? key : best_key;
    best_index = better ? index : best_index;
}

// Returns the value as a term of the quick sum.
float survey(uvec2 value, int index)
{
    bool nan = value_is_nan(value, TYPE);
    nans += int(nan);
    infs += int(beyond_finite(value, TYPE) == 0);
    search(search_key(value, TYPE, false, skip_nan), index, lowest_key, lowest_index);
    search(search_key(value, TYPE, true, skip_nan), index, highest_key, highest_index);
    digit_sums += ivec4(value.x & 0xffffu, value.x >> 16, value.y & 0xffffu,
                        KIND == SIGNED ? int(value.y) >> 16 : int(value.y >> 16));
    uint term = COUNTS == 1 && nan && skip_nan ? 0u : value.y;
    term_bits |= term;
    return uintBitsToFloat(term);
}

// The compiler drops whatever feeds no record.
void survey_all()
{
    int fours = ELEMENT_BYTES == 0 ? 0 : series_count / (4 * UNROLL) * UNROLL;
    for (int first = 0; first < fours; first += UNROLL) {
        for (int i = 0; i < UNROLL; i++) {
            uvec4 words = four_at(first + i);
            vec4 terms;
            for (int lane = 0; lane < 4; lane++)
                terms[lane] = survey(value_in_word(words[lane], TYPE), (first + i) * 4 + lane);
            fg_accumulate(quick_high, quick_low, terms);
        }
    }
    for (int index = fours * 4; index < series_count; index++)
        fg_accumulate(quick_high.x, quick_low.x, survey(value_at(index), index));
}

uvec4 integer_sum()
{
    ivec4 digits = BYTES == 8 ? digit_sums : ivec4(digit_sums.zw, 0, 0);
    digits.y += digits.x >> 16;
    digits.z += digits.y >> 16;
    digits.w += digits.z >> 16;
    return uvec4(fg_pack_i16(digits.xy), fg_pack_i16(digits.zw), digits.w >> 16, digits.w >> 31);
}

uvec4 float_sum()
{
    uvec4 sum;
    bool done = BYTES < 8 && quick_total(term_bits, sum);
    sum = done ? sum : REAL_ZERO;
    for (int index = done ? series_count : 0; index < series_count; index++) {
        uvec2 value = value_at(index);
        sum = real_add(sum, real_of_value(skip_nan && value_is_nan(value, TYPE) ? uvec2(0u) : value,
                                          TYPE));
    }
    return sum;
}

// A real as two floats, which are zero if it is tiny.
vec2 floats_of(uvec4 real)
{
    float scale = intBitsToFloat(clamp(int(real.z) + 63 + 127, 0, 254) << 23 | int(real.w << 31));
    vec2 digits = vec2(ivec2(real.y >> 8, (real.y & 0xffu) << 16 | real.x >> 16));
    return digits * vec2(1.0 / 8388608.0, 1.0 / 140737488355328.0) * scale;
}

// Each step is exact where the next one cancels. 32-bit integers go in two parts that floats hold.
float deviation(uvec2 value, vec2 mean)
{
    uint rest = KIND != FLOAT && BYTES == 4 ? value.y & 0xffu : 0u, most = value.y - rest;
    float number = KIND == FLOAT                  ? uintBitsToFloat(most)
                   : KIND == SIGNED || BYTES < 4 ? float(int(most))
                                                 : float(most);
    FG_PRECISE float difference = FG_KEEP(FG_KEEP(number - mean.x) + float(int(rest))) - mean.y;
    return value_is_nan(value, TYPE) ? 0.0 : difference;
}

bool quick_spread(vec2 mean, out uvec4 spread)
{
    float high = 0.0, low = 0.0;
    int fours = ELEMENT_BYTES == 0 ? 0 : series_count / 4;
    for (int four = 0; four < fours; four++) {
        uvec4 words = four_at(four);
        vec4 deviations;
        for (int lane = 0; lane < 4; lane++)
            deviations[lane] = deviation(value_in_word(words[lane], TYPE), mean);
        fg_accumulate(high, low, dot(deviations, deviations));
    }
    for (int index = fours * 4; index < series_count; index++) {
        float one = deviation(value_at(index), mean);
        fg_accumulate(high, low, one * one);
    }
    spread = real_of_float(high + low);
    // Squares underflow, and matter, only where all values are tiny.
    bool tiny = KIND == FLOAT && high < 1e-25 && abs(mean.x) < 1e-9 && term_bits << 1 != 0u;
    return real_is_finite(spread) && !tiny && fg_compensation_works();
}

// Reads the series again, from the cache, so that squares are taken about its own mean.
uvec4 spread_about(uvec4 mean)
{
    uvec4 spread;
    bool done = BYTES < 8 && quick_spread(floats_of(mean), spread);
    spread = done ? spread : REAL_ZERO;
    for (int index = done || !real_is_finite(mean) ? series_count : 0; index < series_count;
         index++) {
        uvec4 difference = real_subtract(real_of_value(value_at(index), TYPE), mean);
        difference = real_is_finite(difference) ? difference : REAL_ZERO;
        spread = real_add(spread, real_multiply(difference, difference));
    }
    return spread;
}

uvec4 extreme_at(int index)
{
    uvec2 parts = uvec2(series_start + series_step(index)), steps = uvec2(index_steps);
    return uvec4(value_at(index),
                 long_add(long_product(parts.y, steps.y), uvec2(parts.x * steps.x, 0u)));
}

void main()
{
    series_begin();
    survey_all();
    uint numbers = uint(series_count - nans);
#if SUM
    sum_record = KIND == FLOAT ? float_sum() : integer_sum();
#endif
#if COUNTS
    counts_record = uvec4(numbers, 0u, uint(infs), 0u);
#endif
#if SPREAD
    spread_record = spread_about(
        real_divide(real_of_sum(sum_record, TYPE), real_of_long(uvec2(max(numbers, 1u), 0u))));
#endif
#if LOWEST
    lowest_record = extreme_at(lowest_index);
#endif
#if HIGHEST
    highest_record = extreme_at(highest_index);
#endif
}
