// For two keys, how many of a sorted table's come before each. Slabs come in the table's order, so
// the last one that starts before a key has its answer.
#include <fragma/wide.glsl>

uniform usampler2D table;
uniform usampler2D so_far;
uniform usampler2D keys;
#pragma fragma border(table, none)
uniform ivec4 slab;
uniform int row_length;
uniform int right; // 1 where equal keys come before.

out uvec4 counts;

bool is_before(ivec2 place, uvec2 key, bool ties)
{
    uvec4 cell = fg_at(table, ivec2(place.x >> 1, place.y));
    uvec2 own = (place.x & 1) != 0 ? cell.zw : cell.xy;
    bool less = long_less_signed(own, key);
    return own == key ? ties : less;
}

uvec2 count_up_to(ivec2 place)
{
    return long_add(long_product(uint(place.y), uint(row_length)), uvec2(place.x + 1, 0));
}

void main()
{
    uvec4 pair = fg_at(keys, fg_pos()), earlier = fg_at(so_far, fg_pos());
    bool ties = right + fg_held_zero != 0;
    ivec2 start = ivec2(2 * slab.x, slab.y), one = start, other = start;
    ivec2 left = ivec2(min(2 * slab.z, row_length - start.x), slab.w);
    // Finds the row, and then the column.
    while (left != ivec2(1)) {
        ivec2 stride = left.y > 1 ? ivec2(0, left.y >> 1) : ivec2(left.x >> 1, 0);
        one += stride * int(is_before(one + stride, pair.xy, ties));
        other += stride * int(is_before(other + stride, pair.zw, ties));
        left -= stride;
    }
    uvec4 found = uvec4(count_up_to(one), count_up_to(other));
    counts = uvec4(is_before(start, pair.xy, ties) ? found.xy : earlier.xy,
                   is_before(start, pair.zw, ties) ? found.zw : earlier.zw);
}
