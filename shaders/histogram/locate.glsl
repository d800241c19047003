// The bins of eight 64-bit values of a KIND within one band, as u16. 65535 stands for none.
#include <fragma/wide.glsl>

uniform usampler2D source;
uniform usampler2D edges; // Reals.
uniform int first, bins;
uniform bool holds_end; // The band's upper edge is the last of all.

out uvec4 located;

const ivec2 TYPE = ivec2(KIND, 8);

uvec4 low, high, span;

// Tries a guess, then its neighbour, and then halves what is left.
uint bin_of(uvec4 number)
{
    bool under = real_less(number, low), over = real_less(high, number);
    bool on_end = !real_less(number, high) && !holds_end;
    bool inside = !any(bvec4(!real_is_finite(number), under, over, on_end));
    int below = 0, above = inside ? bins : 0;
    int probe = int(min(real_ratio(real_subtract(number, low), span), 1.0) * float(bins));
    for (bool guessed = true; above - below > 1; guessed = false) {
        probe = clamp(probe, below + 1, above - 1);
        bool less = real_less(number, fg_at(edges, ivec2(first + probe, 0)));
        above = less ? probe : above;
        below = less ? below : probe;
        probe = guessed ? probe + 1 - 2 * int(less) : below + above >> 1;
    }
    return inside ? uint(below) : 0xffffu;
}

void main()
{
    low = fg_at(edges, ivec2(first, 0));
    high = fg_at(edges, ivec2(first + bins, 0));
    span = real_subtract(high, low);
    located = uvec4(0u);
    // A bound that the compiler cannot see keeps it from copying the body.
    for (int i = 0; i < 8 + fg_held_zero; i++) {
        uvec4 cell = fg_at(source, ivec2(4 * fg_pos().x + (i >> 1), fg_pos().y));
        uint bin = bin_of(real_of_value(value_in_cell(cell, 8 * i, TYPE), TYPE));
        located |= cell_with(uvec2(bin, 0u), 2 * i);
    }
}
