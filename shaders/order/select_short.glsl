// The element of one rank in a row, and the one after it. On a sample of a longer line it gives
// instead a key a little below each rank, and in the next fragment one a little above.
#include <fragma/order/tally.glsl>

uniform usampler2D lines;
uniform usampler2D ranks; // Of i64, with a row for each line or one for all.
#pragma fragma border(lines, none)
uniform int row_length, first_rank;
uniform float sampled; // The share of the line that the row holds, or 0.

out uvec4 found;

// A rank lies within three standard deviations of its share of a random sample.
int rank_in_sample(uvec2 rank, bool above)
{
    float middle = (float(rank.y) * 4294967296.0 + float(rank.x)) * sampled;
    float margin = 2.0 + 3.0 * sqrt(max(middle * (1.0 - middle / float(row_length)), 0.0));
    return int(floor(above ? middle + margin : middle - margin));
}

tally tally_row(range wanted)
{
    tally sums = tally_begin();
    for (int left = row_length + fg_held_zero, x = 0; left > 0; left -= PER_CELL) {
        read_keys(fg_at(lines, ivec2(x++, fg_pos().y)), left);
        tally_keys(sums, wanted);
    }
    return sums;
}

// The key of a rank and the next one's.
uvec4 find_keys(uint rank)
{
    range wanted = range_of(KEY(0u), TOP_KEY);
    tally sums;
    uint before;
    do {
        sums = tally_row(wanted);
        uint bin = 0u;
        before = sums.below;
        FG_UNROLL(i, 8, before += count_of_bin(sums.counts, i); bin += uint(before <= rank))
        wanted = range_of_bin(wanted, bin);
        wanted = range_of(greater(wanted.low, sums.least), lesser(wanted.high, sums.most));
    } while (below_key(sums.least, sums.most));
    return uvec4(WORDS(sums.least), WORDS(rank + 1u < before ? sums.least : sums.next));
}

void main()
{
    bool samples = sampled > 0.0;
    int which = first_rank + (fg_pos().x >> int(samples));
    uvec4 pair = fg_at(ranks, ivec2(which >> 1, fg_pos().y));
    uvec2 given = (which & 1) != 0 ? pair.zw : pair.xy;
    int rank = samples ? rank_in_sample(given, (fg_pos().x & 1) != 0) : int(given.x);
    uvec4 both = find_keys(uint(clamp(rank, 0, row_length - 1)));
    uvec2 bound = rank < 0 ? uvec2(0u) : rank >= row_length ? WORDS(TOP_KEY) : both.xy;
    uvec4 values = uvec4(bits_of_key(FROM_WORDS(both.xy)), bits_of_key(FROM_WORDS(both.zw)));
    found = samples ? uvec4(bound, 0u, 0u) : values;
}
