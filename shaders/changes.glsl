// Whether any value of a block has changed by more than the tolerance: 1 or 0. Wants the SAMPLER of
// both inputs, and the TYPE of their values. A cell is a pixel, or four words of a row.
// With FLAGS it only gathers such answers from `after`.
#include <fragma/types.glsl>

uniform SAMPLER before, after;
#pragma fragma border(before, none)
#pragma fragma border(after, none)
uniform ivec2 block;
uniform uint tolerance;  // The bits of a float, or an integer.
uniform int last_values; // In the last cell of a row.
uniform ivec2 forced;    // If x is 1, step y counts as a change.

out uint changed;

uvec4 bits_of(vec4 values) { return floatBitsToUint(values); }
uvec4 bits_of(ivec4 values) { return uvec4(values); }
uvec4 bits_of(uvec4 values) { return values; }

uvec4 differences(uvec4 a, uvec4 b, uint limit)
{
#if TYPE == F32
    // By bits, since drivers take liberties with NaN. An infinity that stays has not changed.
    uvec4 larger = max(a & 0x7FFFFFFFu, b & 0x7FFFFFFFu);
    uvec4 gap = floatBitsToUint(uintBitsToFloat(a) - uintBitsToFloat(b)) & 0x7FFFFFFFu;
    return uvec4(greaterThan(larger, uvec4(0x7F800000u))) |
           (uvec4(notEqual(a, b)) & uvec4(greaterThan(gap, uvec4(limit))));
#else
    uint bias = TYPE == I32 ? 0x80000000u : 0u;
    return uvec4(greaterThan(max(a ^ bias, b ^ bias) - min(a ^ bias, b ^ bias), uvec4(limit)));
#endif
}

void main()
{
    ivec2 extent = fg_extent(after), first = fg_pos() * block;
    ivec2 end = first + min(block, extent - first);
    int last = extent.x + fg_held_zero;
    uint limit = tolerance + uint(fg_held_zero);
    uvec4 found = uvec4(0u), in_last = uvec4(lessThan(ivec4(0, 1, 2, 3), ivec4(last_values)));
    for (int y = first.y; y < end.y; y++)
        for (int x = first.x; x < end.x; x++) {
#if FLAGS
            found.x |= fg_at(after, ivec2(x, y)).x;
#else
            found |= (in_last | uint(x + 1 < last)) &
                     differences(bits_of(fg_at(before, ivec2(x, y))),
                                 bits_of(fg_at(after, ivec2(x, y))), limit);
#endif
        }
    changed = found.x | found.y | found.z | found.w | uint(ivec2(1, fg_step()) == forced);
}
