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

// The set bits of three words. A full adder leaves two to count, and their sums merge as soon as
// there is room. GL 3.3 has no bitCount, and on llvmpipe this is as fast.
uvec4 count_bits(uvec4 a, uvec4 b, uvec4 c)
{
    uvec4 ones = a ^ b ^ c, twos = a & b | (a ^ b) & c;
    ones -= ones >> 1 & 0x55555555u;
    twos -= twos >> 1 & 0x55555555u;
    uvec4 nibbles = (ones & 0x33333333u) + (ones >> 2 & 0x33333333u) +
                    ((twos & 0x33333333u) + (twos >> 2 & 0x33333333u) << 1);
    return ((nibbles & 0x0f0f0f0fu) + (nibbles >> 4 & 0x0f0f0f0fu)) * 0x01010101u >> 24;
}

uint plane[12];

// The pixels whose bin has the same bit p as this one.
#define AGREE(p, bin) (plane[p] ^ uint((bin) >> (p) & 1) - 1u)

// For each of three batches: the pixels that agree with the even and the odd bins of a cell on the
// lowest three planes, and those that agree with each cell on the others.
uvec4 evens[3], odds[3];
uint in_cell[3 * CELLS];

#define READ_BATCH(b, place, wanted)                                                               \
    {                                                                                              \
        FG_UNROLL(c, 3, uvec4 cell = fg_at(planes, place + ivec2(c, 0));                           \
                  FG_UNROLL(k, 4, plane[4 * c + k] = cell[k]))                                     \
        uint chosen = (wanted ? plane[11] : 0u) & (CELLS == 4 ? AGREE(5, first_bin) : ~0u);        \
        FG_UNROLL(p, 5, chosen &= AGREE(6 + p, first_bin))                                         \
        uvec4 pairs;                                                                               \
        FG_UNROLL(k, 4, pairs[k] = chosen & AGREE(1, 2 * k) & AGREE(2, 2 * k))                     \
        evens[b] = pairs & ~plane[0];                                                              \
        odds[b] = pairs & plane[0];                                                                \
        FG_UNROLL(c, CELLS, in_cell[b * CELLS + c] = AGREE(3, 8 * c) & AGREE(4, 8 * c) &           \
                                                     (CELLS == 8 ? AGREE(5, 8 * c) : ~0u))         \
    }

#define COUNT(pixels, c)                                                                           \
    count_bits(pixels[0] & in_cell[c], pixels[1] & in_cell[CELLS + c],                             \
               pixels[2] & in_cell[2 * CELLS + c])

void main()
{
    int first_bin = fg_pos().x % groups * (8 * CELLS), channel = fg_pos().x / groups % channels;
    ivec2 corner = ivec2(fg_pos().x / (groups * channels), fg_pos().y);
    corner = (long_is_x ? corner.yx : corner) * chunk;
    ivec2 extent = clamp(batches - corner, ivec2(1), chunk), at = ivec2(0);
    ivec2 origin = ivec2((corner.x * channels + channel) * 3, corner.y);
    int pitch = 3 * channels;

    uvec4 sums[CELLS];
    FG_UNROLL(c, CELLS, sums[c] = uvec4(0u))
    do {
        FG_UNROLL(b, 3,
            READ_BATCH(b, origin + ivec2(at.x * pitch, min(at.y, extent.y - 1)), at.y < extent.y)
            at = at.x + 1 < extent.x ? ivec2(at.x + 1, at.y) : ivec2(0, at.y + 1))
        FG_UNROLL(c, CELLS, sums[c] += COUNT(evens, c) | COUNT(odds, c) << 16)
    } while (at.y < extent.y);
    FG_UNROLL(c, CELLS, counts[c] = sums[c])
}
