// Merges a block of records of one kind and channel. src/ops/reduce_records.h describes them.
#include <fragma/reduce/value.glsl>

uniform usampler2D records;
uniform usampler2D sums; // These two go with SPREAD.
uniform usampler2D counts;

const int SUM = 0, COUNTS = 1, SPREAD = 2, LOWEST = 3, HIGHEST = 4;
uniform int kind;
uniform ivec2 type;
uniform bool skip_nan;
uniform ivec2 extent; // In records of one channel.
uniform ivec2 fan;
uniform int channels;

out uvec4 merged;

ivec2 first, block;

ivec2 place(int index)
{
    int row = index / block.x;
    return first + ivec2((index - row * block.x) * channels, row);
}

uvec4 add_sums(uvec4 a, uvec4 b, bool real)
{
    return real ? real_add(a, b) : integer_add(a, b);
}

uvec4 merge_sums(int count)
{
    bool real = kind == SUM && type.x == FLOAT;
    uvec4 sum = real ? REAL_ZERO : uvec4(0u);
    for (int i = 0; i < count; i++)
        sum = add_sums(sum, fg_at(records, place(i)), real);
    return sum;
}

uvec4 merge_extremes(int count)
{
    uvec4 best = uvec4(0xffffffffu);
    uvec2 best_key = LAST_KEY;
    for (int i = 0; i < count; i++) {
        uvec4 record = fg_at(records, place(i));
        uvec2 key = search_key(record.xy, type, kind == HIGHEST, skip_nan);
        bool tie = !key_less(best_key, key, type);
        if (key_less(key, best_key, type) || (tie && long_less(record.zw, best.zw))) {
            best = record;
            best_key = key;
        }
    }
    return best;
}

uvec4 mean_of(uvec4 sum, uvec2 count)
{
    uvec4 real = real_of_sum(sum, type);
    return real_divide(real, real_of_long(count == uvec2(0u) ? uvec2(1u, 0u) : count));
}

// Each part adds its own spread, and that of its mean about the mean of all.
uvec4 merge_spreads(int count)
{
    uvec4 sum = type.x == FLOAT ? REAL_ZERO : uvec4(0u);
    uvec2 numbers = uvec2(0u);
    for (int i = 0; i < count; i++) {
        sum = add_sums(sum, fg_at(sums, place(i)), type.x == FLOAT);
        numbers = long_add(numbers, fg_at(counts, place(i)).xy);
    }
    uvec4 mean = mean_of(sum, numbers), spread = REAL_ZERO;
    for (int i = 0; i < count; i++) {
        uvec2 weight = fg_at(counts, place(i)).xy;
        uvec4 distance = real_subtract(mean_of(fg_at(sums, place(i)), weight), mean);
        uvec4 between = real_multiply(real_multiply(distance, distance), real_of_long(weight));
        spread = real_add(spread, real_add(fg_at(records, place(i)), between));
    }
    return spread;
}

void main()
{
    int column = fg_pos().x / channels, channel = fg_pos().x - column * channels;
    ivec2 start = ivec2(column, fg_pos().y) * fan;
    first = ivec2(start.x * channels + channel, start.y);
    block = min(fan, extent - start);
    int count = block.x * block.y;
    if (kind == SPREAD)
        merged = merge_spreads(count);
    else if (kind >= LOWEST)
        merged = merge_extremes(count);
    else
        merged = merge_sums(count);
}
