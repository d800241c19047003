// Merges blocks of partial results. The rows come in groups, and no block spans two of those.
//
// NONE, MERGE   the reducer's functions
// PARTS         1 or 2
#include <fragma/graph/reducers.glsl>

uniform usampler2D firsts;
uniform usampler2D seconds;
uniform ivec2 block;
uniform ivec2 group;     // Its columns and rows.
uniform int group_blocks; // Down one group.

out uvec4 first;
#if PARTS == 2
out uvec4 second;
#endif

// Of src/fuse/faults.c, which has no other use for a reducer.
partial faults_none() { return partial_of(uvec4(0u)); }
partial faults_merge(partial a, partial b) { return partial_of(a.first | b.first); }

void main()
{
    ivec2 place = fg_divide(fg_pos().y, group_blocks);
    ivec2 corner = ivec2(fg_pos().x, place.y) * block, size = clamp(group - corner, ivec2(0), block);
    corner.y += place.x * group.y;
    partial result = NONE();
    ivec2 at = ivec2(0);
    for (int left = size.x * size.y; left > 0; left--) {
#if PARTS == 2
        result = MERGE(result, partial(fg_at(firsts, corner + at), fg_at(seconds, corner + at)));
#else
        result = MERGE(result, partial_of(fg_at(firsts, corner + at)));
#endif
        at = at.x + 1 < size.x ? at + ivec2(1, 0) : ivec2(0, at.y + 1);
    }
    first = result.first;
#if PARTS == 2
    second = result.second;
#endif
}
