// merge() merges a block of records of one kind and channel.
// src/ops/reduce_records.h describes them.
//
// One of MERGE_SUMS, MERGE_SPREADS and MERGE_EXTREMES is defined. Counts merge as sums do.
// SUM_KIND   FLOAT where sums are reals
#include <fragma/reduce/value.glsl>

uniform usampler2D records;
uniform ivec2 extent; // In records of one channel.
uniform int channels;
uniform ivec2 type;
uniform bool highest, skip_nan;

const ivec2 SUM_TYPE = ivec2(SUM_KIND, 8);

ivec2 first, end;
int stride;

// In row order.
#define FOR_EACH_PLACE                                                                             \
    for (ivec2 place = first; place.y < end.y;                                                     \
         place = place.x + stride < end.x ? place + ivec2(stride, 0) : ivec2(first.x, place.y + 1))

const uvec4 NO_SUM = SUM_KIND == FLOAT ? REAL_ZERO : uvec4(0u);

uvec4 add_sums(uvec4 a, uvec4 b)
{
    return SUM_KIND == FLOAT ? real_add(a, b) : integer_add(a, b);
}

#ifdef MERGE_SUMS
uvec4 merge()
{
    uvec4 sum = NO_SUM;
    FOR_EACH_PLACE
        sum = add_sums(sum, fg_at(records, place));
    return sum;
}
#endif

#ifdef MERGE_EXTREMES
uvec4 merge()
{
    uvec4 best = uvec4(0xffffffffu);
    uvec2 best_key = LAST_KEY;
    ivec4 held = ivec4(type, highest, skip_nan) + fg_held_zero;
    FOR_EACH_PLACE {
        uvec4 record = fg_at(records, place);
        uvec2 key = search_key(record.xy, held.xy, held.z != 0, held.w != 0);
        bool tie = !key_less(best_key, key, held.xy);
        if (key_less(key, best_key, held.xy) || (tie && long_less(record.zw, best.zw))) {
            best = record;
            best_key = key;
        }
    }
    return best;
}
#endif

// Chooses the block of up to `fan` records from `start` on.
void block_begin(ivec2 start, ivec2 fan, int channel)
{
    first = ivec2(start.x * channels + channel, start.y);
    end = (start + min(fan, extent - start)) * ivec2(channels, 1);
    stride = channels + fg_held_zero;
}
