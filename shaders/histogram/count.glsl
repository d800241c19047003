// Counts 8 * CELLS neighbouring bins of one channel, as u16, over a chunk of the bit planes from
// bins.glsl. An AND of planes marks the pixels of one bin, 32 at a time.
//
// Along x lie groups of bins, then channels, then chunks on the planes' short axis. Along y lie
// chunks on the long one.
#include <fragma/unroll.glsl>

uniform usampler2D planes;
uniform int groups, channels;
uniform ivec2 chunk;   // Batches of 32 pixels across, and rows down.
uniform ivec2 batches; // The same for the whole.
uniform bool long_is_x;

out uvec4 counts[CELLS];

// GL 3.3 has no bitCount, and on llvmpipe this is as fast.
uvec4 count_bits(uvec4 bits)
{
    bits -= bits >> 1 & 0x55555555u;
    bits = (bits & 0x33333333u) + (bits >> 2 & 0x33333333u);
    return (bits + (bits >> 4) & 0x0f0f0f0fu) * 0x01010101u >> 24;
}

uint plane[12];

// The pixels whose bin has the same bit p as this one.
uint agree(int p, int bin)
{
    return (bin >> p & 1) != 0 ? plane[p] : ~plane[p];
}

uint agree_on_cell(int bin)
{
    return agree(3, bin) & agree(4, bin) & (CELLS == 8 ? agree(5, bin) : ~0u);
}

// Parts the pixels of four pairs of bins by the lowest plane.
uvec4 count_pairs(uvec4 pixels)
{
    return count_bits(pixels & ~plane[0]) | count_bits(pixels & plane[0]) << 16;
}

void keep_cell(int index, uvec4 cell)
{
    FG_UNROLL(k, 4, plane[4 * index + k] = cell[k])
}

void main()
{
    int first_bin = fg_pos().x % groups * (8 * CELLS), channel = fg_pos().x / groups % channels;
    ivec2 corner = ivec2(fg_pos().x / (groups * channels), fg_pos().y);
    corner = (long_is_x ? corner.yx : corner) * chunk;
    ivec2 extent = min(chunk, batches - corner), at = ivec2(0);

    uvec4 sums[CELLS];
    FG_UNROLL(c, CELLS, sums[c] = uvec4(0u))
    do {
        ivec2 place = ivec2(((corner.x + at.x) * channels + channel) * 3, corner.y + at.y);
        FG_UNROLL(c, 3, keep_cell(c, fg_at(planes, place + ivec2(c, 0))))
        uint chosen = plane[11] & (CELLS == 4 ? agree(5, first_bin) : ~0u);
        FG_UNROLL(p, 5, chosen &= agree(6 + p, first_bin))
        uvec4 four;
        FG_UNROLL(k, 4, four[k] = chosen & agree(1, 2 * k) & agree(2, 2 * k))
        FG_UNROLL(c, CELLS, sums[c] += count_pairs(four & agree_on_cell(8 * c)))
        at = at.x + 1 < extent.x ? ivec2(at.x + 1, at.y) : ivec2(0, at.y + 1);
    } while (at.y < extent.y);
    FG_UNROLL(c, CELLS, counts[c] = sums[c])
}
