// Counts one channel of a chunk in up to 256 bins, as u16, where passes store in place. The result is
// laid out as that of count.glsl. A CPU keeps an array in memory, so a value costs one increment.
#include <fragma/histogram/find.glsl>

uniform ivec2 chunk;  // Groups of pixels across, and rows down.
uniform ivec2 groups; // The same for the whole.
uniform bool long_is_x;

out uvec4 unused;

void fg_store_0(ivec2 cell, uvec4 value);

// Two to a word. A longer array takes far longer to compile.
uint counts[128];

void add_pixel(int bin, bool counted)
{
    counts[bin >> 1 & 127] += uint(counted) << (bin & 1) * 16;
}

void main()
{
    read_band();
    ivec2 column = fg_divide(fg_pos().x, CHANNELS), corner = ivec2(column.x, fg_pos().y);
    corner = min((long_is_x ? corner.yx : corner) * chunk, groups - 1);
    ivec2 end = corner + min(chunk, groups - corner), at = corner;
    int pixels = width + fg_zero;
    do {
        find_bins(at.x, at.y, column.y);
        int remaining = pixels - at.x * PIXELS;
        FG_UNROLL(q, QUADS, uvec4 counted = counted_of(q) & uvec4(lessThan(ivec4(0, 1, 2, 3) + 4 * q, ivec4(remaining)));
                  FG_UNROLL(k, 4, add_pixel(bins[q][k], counted[k] != 0u)))
        at = at.x + 1 < end.x ? ivec2(at.x + 1, at.y) : ivec2(corner.x, at.y + 1);
    } while (at.y < end.y);
    // A bound that the compiler cannot see keeps it from copying the body.
    for (int i = 0; i < 32 + fg_held_zero; i++)
        fg_store_0(fg_pos() * ivec2(32, 1) + ivec2(i, 0),
                   uvec4(counts[4 * i & 127], counts[4 * i + 1 & 127], counts[4 * i + 2 & 127], counts[4 * i + 3 & 127]));
}
