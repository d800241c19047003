// The bins of one channel of 32 pixels as bit planes: word p holds bit p of all 32 bin numbers, and the
// last word says which values count.
#include <fragma/histogram/find.glsl>

const int PLANES = 12;

out uvec4 planes[3];

// Exchanges the bits of `high` under the mask with those of `low` that lie `shift` further up.
#define SWAP_BITS(type, low, high, shift, mask)                                                    \
    {                                                                                              \
        type changes = (low >> shift ^ high) & mask;                                               \
        high ^= changes;                                                                           \
        low ^= changes << shift;                                                                   \
    }

uvec4 codes_of(int q)
{
    return uvec4(bins[q]) | counted_of(q) << (PLANES - 1);
}

// Eight words, with a pixel in each half, are four 8x8 matrices of bits to transpose.
void add_group(int remaining)
{
    uvec4 a = codes_of(0) | codes_of(2) << 16, b = codes_of(1) | codes_of(3) << 16;
    SWAP_BITS(uvec4, a, b, 4, 0x0f0f0f0fu)
    SWAP_BITS(uvec2, a.xy, a.zw, 2, 0x33333333u)
    SWAP_BITS(uvec2, b.xy, b.zw, 2, 0x33333333u)
    SWAP_BITS(uvec2, a.xz, a.yw, 1, 0x55555555u)
    SWAP_BITS(uvec2, b.xz, b.yw, 1, 0x55555555u)
    uint inside = (1u << clamp(remaining, 0, PIXELS)) - 1u;
    a.w &= 0x00ff00ffu | inside << 8 & 0xff00u | inside >> 8 << 24;
    planes[0] = planes[0] << 8 | a & 0x00ff00ffu;
    planes[1] = planes[1] << 8 | b & 0x00ff00ffu;
    planes[2] = planes[2] << 8 | a >> 8 & 0x00ff00ffu;
}

void main()
{
    read_band();
    const int GROUPS = 32 / PIXELS;
    int channel = fg_pos().x % CHANNELS, group = fg_pos().x / CHANNELS * GROUPS;
    int end = group + GROUPS + fg_zero, remaining = width - group * PIXELS;
    do {
        find_bins(group, fg_pos().y, channel);
        add_group(remaining);
        remaining -= PIXELS;
    } while (++group < end);
}
