// Counts a chunk of 128 cells against the ranges of SEARCHES searches. A mask has a bit for each cell
// that held a key of some range, and the next round reads only those. So all rounds together cost
// little more than the first.
#include <fragma/order/select_state.glsl>
#include <fragma/order/tally.glsl>

uniform usampler2D lines;
uniform usampler2D states;
uniform usampler2D masks;
#pragma fragma border(lines, none)
uniform ivec2 line_size; // Its elements across, and its rows.
uniform int chunk_shift; // The logarithm of a chunk's width.
uniform int line_chunks; // Down one line.

out uvec4 records[2 * SEARCHES]; // The counts, and then the next key and the count below.
out uvec4 mask;

range ranges[SEARCHES];
tally tallies[SEARCHES];
bool goes_on[SEARCHES];

// Gives the cells to read.
uvec4 read_states(int line)
{
    uint any_flags = 0u;
    FG_UNROLL(s, SEARCHES, uvec4 ends = fg_at(states, ivec2(3 * s, line));
              any_flags |= fg_at(states, ivec2(3 * s + 2, line)).x;
              ranges[s] = range_of(FROM_WORDS(ends.xy), FROM_WORDS(ends.zw));
              goes_on[s] = ends.xy != ends.zw; tallies[s] = tally_begin())
    return fg_at(masks, fg_pos()) | 0u - (any_flags & FORGETS);
}

void main()
{
    ivec2 place = fg_divide(fg_pos().y, line_chunks), size = line_size + fg_held_zero;
    int shift = chunk_shift + fg_held_zero, last_cell = (size.x - 1) / PER_CELL;
    ivec2 corner = ivec2(fg_pos().x << shift, place.y << 7 - shift);
    uvec4 left = read_states(place.x), kept = uvec4(0u);
    while (left != uvec4(0u)) {
        int word = left.x != 0u ? 0 : left.y != 0u ? 1 : left.z != 0u ? 2 : 3;
        uvec4 bit = left & 0u - left & 0u - uvec4(equal(ivec4(0, 1, 2, 3), ivec4(word)));
        int number = 32 * word + (floatBitsToInt(float(int(bit.x | bit.y | bit.z | bit.w))) >> 23 & 0xff) - 127;
        ivec2 at = corner + ivec2(number & (1 << shift) - 1, number >> shift);
        ivec2 inside = min(at, ivec2(last_cell, size.y - 1));
        read_keys(fg_at(lines, inside + ivec2(0, place.x * size.y)),
                  at == inside ? size.x - at.x * PER_CELL : 0);
        bool matters = false;
        FG_UNROLL(s, SEARCHES, bool seen = tally_keys(tallies[s], ranges[s]);
                  matters = any(bvec2(matters, all(bvec2(seen, goes_on[s])))))
        kept |= matters ? bit : uvec4(0u);
        left ^= bit;
    }
    FG_UNROLL(s, SEARCHES, records[2 * s] = tallies[s].counts;
              records[2 * s + 1] = uvec4(WORDS(tallies[s].next), tallies[s].below, 0u))
    mask = kept;
}
