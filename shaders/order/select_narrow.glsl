// Takes the last level of sums, and narrows a search to the bin that holds its rank.
#include <fragma/order/select_state.glsl>
#include <fragma/order/select_sum.glsl>

uniform usampler2D states;
uniform bool is_guess; // The range came from a sample, and the rank counts from the line's start.

out uvec4 state[3];
out uvec4 found; // As in select_short.glsl, once the search has finished.

void main()
{
    ivec2 first = fg_pos() * ivec2(3, 1);
    uvec4 ends = fg_at(states, first), progress = fg_at(states, first + ivec2(1, 0));
    uint earlier_flags = fg_at(states, first + ivec2(2, 0)).x, flags = 0u;
    total sum = add_block();
    range whole = range_of(FROM_WORDS(ends.xy), FROM_WORDS(ends.zw));
    Key next = lesser(FROM_WORDS(progress.zw), FROM_WORDS(sum.next));
    uvec2 rank = progress.xy, before = is_guess ? sum.below : uvec2(0u), end = before;
    bool is_lower = long_less(rank, before);
    uint bin = 0u;
    FG_UNROLL(i, 8, end = long_add(end, uvec2(sum.counts[i / 4][i % 4], sum.counts[2 + i / 4][i % 4]));
              bool passes = !long_less(rank, end); before = passes ? end : before; bin += uint(passes))
    range wanted = range_of_bin(whole, bin & 7u);
    if (is_lower) {
        wanted = range(KEY(0u), key_minus(whole.low, KEY(1u)), 0);
        before = uvec2(0u);
        flags = FORGETS;
    } else if (bin == 8u) {
        wanted = range(key_plus(whole.high, KEY(1u)), TOP_KEY, 0);
        next = TOP_KEY;
        flags = FORGETS;
    } else if (whole.low == whole.high) {
        flags = FINISHED | (long_less(long_add(rank, uvec2(1u, 0u)), end) ? REPEATS : 0u);
    }
    bool stays = (earlier_flags & FINISHED) != 0u;
    ends = stays ? ends : uvec4(WORDS(wanted.low), WORDS(wanted.high));
    progress = stays ? progress : uvec4(long_subtract(rank, before), WORDS(next));
    flags = stays ? earlier_flags : flags;
    state[0] = ends;
    state[1] = progress;
    state[2] = uvec4(flags);
    uvec2 after = (flags & REPEATS) != 0u ? ends.xy : progress.zw;
    found = uvec4(bits_of_key(FROM_WORDS(ends.xy)), bits_of_key(FROM_WORDS(after)));
}
