// One level of a reduction's tree: each fragment merges a block of records.
#include <fragma/reduce/block.glsl>

#pragma fragma border(records, none)
uniform ivec2 fan;

out uvec4 merged;

#ifdef MERGE_SPREADS
uniform usampler2D sums;
uniform usampler2D counts;
#pragma fragma border(sums, none)
#pragma fragma border(counts, none)

// Each part adds its own spread, and that of its mean about the mean of all.
uvec4 merge()
{
    uvec4 sum = NO_SUM;
    uvec2 numbers = uvec2(0u);
    FOR_EACH_PLACE {
        sum = add_sums(sum, fg_at(sums, place));
        numbers = long_add(numbers, fg_at(counts, place).xy);
    }
    uvec4 mean = real_mean(sum, numbers, SUM_TYPE), spread = REAL_ZERO;
    FOR_EACH_PLACE {
        uvec2 weight = fg_at(counts, place).xy;
        uvec4 distance = real_subtract(real_mean(fg_at(sums, place), weight, SUM_TYPE), mean);
        uvec4 between = real_multiply(real_multiply(distance, distance), real_of_long(weight));
        spread = real_add(spread, real_add(fg_at(records, place), between));
    }
    return spread;
}
#endif

void main()
{
    ivec2 column = fg_divide(fg_pos().x, channels);
    block_begin(ivec2(column.x, fg_pos().y) * fan, fan, column.y);
    merged = merge();
}
