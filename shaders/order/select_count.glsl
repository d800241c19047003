// Counts a chunk of 256 cells against the ranges of SEARCHES searches. A mask has a bit for each cell
// that held a key of some range, and the next round reads only those. So later rounds cost little.
// Neighbouring fragments take turns along a row, so that their fetches lie side by side.
#include <fragma/order/select_state.glsl>
#include <fragma/order/tally.glsl>

uniform usampler2D lines;
uniform usampler2D states;
uniform usampler2D masks;
#pragma fragma border(lines, none)
uniform ivec2 line_size; // Its elements across, and its rows.
uniform ivec2 shifts;    // The logarithms of a chunk's width, and of the fragments that take turns.
uniform int line_chunks; // Down one line.

out uvec4 records[2 * SEARCHES]; // The counts, and then the next key and the count below.
out uvec4 mask[2];

range ranges[SEARCHES];
tally tallies[SEARCHES];
bool goes_on[SEARCHES];

// Gives whether the masks hold.
bool read_states(int line)
{
    uint any_flags = 0u;
    FG_UNROLL(s, SEARCHES, uvec4 ends = fg_at(states, ivec2(3 * s, line));
              any_flags |= fg_at(states, ivec2(3 * s + 2, line)).x;
              ranges[s] = range_of(FROM_WORDS(ends.xy), FROM_WORDS(ends.zw));
              goes_on[s] = ends.xy != ends.zw; tallies[s] = tally_begin())
    return (any_flags & FORGETS) == 0u;
}

// The lowest set bit alone, and its place.
uvec4 lowest_bit(uvec4 bits, out int place)
{
    int word = bits.x != 0u ? 0 : bits.y != 0u ? 1 : bits.z != 0u ? 2 : 3;
    uvec4 bit = bits & 0u - bits & 0u - uvec4(equal(ivec4(0, 1, 2, 3), ivec4(word)));
    float power = float(int(bit.x | bit.y | bit.z | bit.w));
    place = 32 * word + (floatBitsToInt(power) >> 23 & 0xff) - 127;
    return bit;
}

// Gives whether the next round needs the cell.
bool count_cell(ivec2 at, ivec2 size, int top)
{
    ivec2 inside = clamp(at, ivec2(0), ivec2(uint(size.x - 1) / uint(PER_CELL), size.y - 1));
    read_keys(fg_at(lines, inside + ivec2(0, top)), at == inside ? size.x - at.x * PER_CELL : 0);
    bool matters = false;
    FG_UNROLL(s, SEARCHES, bool seen = tally_keys(tallies[s], ranges[s]);
              matters = any(bvec2(matters, all(bvec2(seen, goes_on[s])))))
    return matters;
}

void main()
{
    ivec2 place = fg_divide(fg_pos().y, line_chunks), size = line_size + fg_held_zero;
    int across = shifts.x + fg_held_zero, turns = shifts.y + fg_held_zero;
    int turn = fg_pos().x & (1 << turns) - 1;
    ivec2 corner = ivec2((fg_pos().x - turn << across) + turn, place.y << 8 - across);
    uint unknown = read_states(place.x) ? 0u : 0xffffffffu;
    uvec4 first = fg_at(masks, fg_pos() * ivec2(2, 1)) | unknown, first_kept = uvec4(0u);
    uvec4 second = fg_at(masks, fg_pos() * ivec2(2, 1) + ivec2(1, 0)) | unknown, second_kept = first_kept;
    while ((first | second) != uvec4(0u)) {
        uint in_first = first != uvec4(0u) ? 0xffffffffu : 0u;
        int number;
        uvec4 bit = lowest_bit(first | second & ~in_first, number);
        number += 128 & ~int(in_first);
        first ^= bit & in_first;
        second ^= bit & ~in_first;
        ivec2 at = corner + ivec2((number & (1 << across) - 1) << turns, number >> across);
        bit = count_cell(at, size, place.x * size.y) ? bit : uvec4(0u);
        first_kept |= bit & in_first;
        second_kept |= bit & ~in_first;
    }
    FG_UNROLL(s, SEARCHES, records[2 * s] = tallies[s].counts;
              records[2 * s + 1] = uvec4(WORDS(tallies[s].next), tallies[s].below, 0u))
    mask[0] = first_kept;
    mask[1] = second_kept;
}
