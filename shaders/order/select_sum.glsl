// Adds up a block of the records of one search. Those of select_count.glsl have two cells. A sum has
// four: the counts as they have them, with the next 32 bits of each in two more cells.
#include <fragma/order/ranges.glsl>

uniform usampler2D records;
uniform int searches, record_cells;
uniform ivec2 block;
uniform ivec2 line_size;  // In records.
uniform int line_blocks; // Down one line.

struct total {
    uvec4 counts[4]; // The low words of eight, and then the high words.
    uvec2 next, below;
};

void add_words(inout uvec4 low, inout uvec4 high, uvec4 shorts, uvec4 rest)
{
    uvec4 added = shorts | rest << 16;
    low += added;
    high += (rest >> 16) + uvec4(lessThan(low, added));
}

total add_block()
{
    ivec2 column = fg_divide(fg_pos().x, searches), row = fg_divide(fg_pos().y, line_blocks);
    ivec2 corner = ivec2(column.x, row.y) * block, size = clamp(line_size - corner, ivec2(0), block);
    int cells = record_cells + fg_held_zero, pitch = cells * searches;
    corner = ivec2(corner.x * pitch + column.y * cells, corner.y + row.x * line_size.y);
    total sum;
    FG_UNROLL(i, 4, sum.counts[i] = uvec4(0u))
    sum.next = uvec2(0xffffffffu);
    sum.below = uvec2(0u);
    ivec2 at = ivec2(0);
    uint long_form = cells == 4 ? 0xffffffffu : 0u;
    for (int left = size.x * size.y; left > 0; left--) {
        ivec2 first = corner + ivec2(at.x * pitch, at.y);
        uvec4 shorts = fg_at(records, first), others = fg_at(records, first + ivec2(1, 0));
        add_words(sum.counts[0], sum.counts[2], shorts & 0xffffu,
                  fg_at(records, first + ivec2(cells - 2, 0)) & long_form);
        add_words(sum.counts[1], sum.counts[3], shorts >> 16,
                  fg_at(records, first + ivec2(cells - 1, 0)) & long_form);
        sum.next = long_less(others.xy, sum.next) ? others.xy : sum.next;
        sum.below = long_add(sum.below, others.zw);
        at = at.x + 1 < size.x ? at + ivec2(1, 0) : ivec2(0, at.y + 1);
    }
    return sum;
}
