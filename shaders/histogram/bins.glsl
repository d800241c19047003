// Finds the bins of one channel of 32 pixels, within a band of up to 2048 bins. The result is bit
// planes: word p holds bit p of all 32 bin numbers, and the last word says which values count.
#include <fragma/lines/items.glsl>

const int PLANES = 12;

uniform usampler2D source;
uniform usampler2D thresholds; // The least key of each bin, with a row for each band.
uniform usampler2D bands;      // Rows of struct band.
uniform int band, width;

out uvec4 planes[3];

uint first_key, last_key;
int last_bin, first_stride;
float origin, scale, margin;

// The group of pixels at hand, and a bit for each that is too near an edge to trust the guess.
const int PIXELS = 4 * QUADS;
uvec4 keys[QUADS];
ivec4 bins[QUADS];
uint doubts;

#define CHANNEL_AT(q, c) QUAD_AT(TYPE, 4 * q * CHANNELS + c, CHANNELS, 0)

void guess(int q, uvec4 bits)
{
#if IS_FLOAT(TYPE)
    bits = TYPE == F16 ? widen_halves(bits) : bits;
    keys[q] = bits ^ ORDERING_BITS(F32, bits);
    vec4 place = (uintBitsToFloat(bits) - origin) * scale;
#else
    keys[q] = EXTEND(TYPE, bits) ^ (IS_SIGNED(TYPE) ? 0x80000000u : 0u);
    vec4 place = (vec4(keys[q] - first_key) - origin) * scale;
#endif
    bins[q] = BY_VALUE != 0 ? ivec4(bits) : clamp(ivec4(place - margin), 0, last_bin);
    uvec4 doubt = uvec4(notEqual(bins[q], clamp(ivec4(place + margin), 0, last_bin)));
    doubts |= (doubt.x | doubt.y << 1 | doubt.z << 2 | doubt.w << 3) << 4 * q;
}

// All ones in the place of the pixel that a bit stands for.
#define PLACE_OF(bit, q) -ivec4(uvec4(bit) >> (uvec4(0, 1, 2, 3) + uint(4 * q)) & 1u)

// Looks up the first pixel in doubt. A fetch costs more than all else that is done for a pixel, and
// llvmpipe pays for one whether a branch is taken or not.
void settle_doubt()
{
    uint bit = doubts & 0u - doubts;
    doubts -= bit;
    ivec4 some_keys = ivec4(0), some_bins = ivec4(0);
    FG_UNROLL(q, QUADS, some_keys |= ivec4(keys[q]) & PLACE_OF(bit, q))
    FG_UNROLL(q, QUADS, some_bins |= bins[q] & PLACE_OF(bit, q))
    uint key = uint(some_keys.x | some_keys.y | some_keys.z | some_keys.w);
    int guessed = some_bins.x | some_bins.y | some_bins.z | some_bins.w;
    int bin = guessed, stride = first_stride;
    do {
        int next = min(bin + stride, last_bin);
        bin = key >= fg_at(thresholds, ivec2(next, band)).x ? next : bin;
        stride >>= 1;
    } while (stride > 0);
    FG_UNROLL(q, QUADS, bins[q] += bin - guessed & PLACE_OF(bit, q))
}

// Order does not matter to a count, so the pixels go in two at a time, one to each half of a word.
void add_quad(int q, int remaining)
{
    uvec4 counts = uvec4(lessThan(ivec4(0, 1, 2, 3), ivec4(remaining - 4 * q))) &
                   uvec4(greaterThanEqual(keys[q], uvec4(first_key))) &
                   uvec4(lessThanEqual(keys[q], uvec4(last_key)));
    uvec4 codes = uvec4(bins[q]) | counts << (PLANES - 1);
    uvec2 pairs = codes.xz | codes.yw << 16;
    FG_UNROLL(c, 3, uvec4 shifts = uvec4(0, 1, 2, 3) + uint(4 * c);
              planes[c] = planes[c] << 2 | pairs.xxxx >> shifts & 0x10001u |
                          (pairs.yyyy >> shifts & 0x10001u) << 1)
}

void main()
{
    uvec4 limits = fg_at(bands, ivec2(0, band));
    vec4 line = uintBitsToFloat(fg_at(bands, ivec2(1, band)));
    first_key = limits.x;
    last_key = limits.y;
    last_bin = int(limits.z);
    first_stride = int(limits.w);
    origin = line.x;
    scale = line.y;
    margin = line.z;

    const int GROUPS = 32 / PIXELS;
    int channel = fg_pos().x % CHANNELS, group = fg_pos().x / CHANNELS * GROUPS;
    int end = group + GROUPS + fg_zero;
    do {
        FETCH_ITEM(source, (16 * CELLS), CELLS, ivec2(group, fg_pos().y))
        doubts = 0u;
        FG_UNROLL(q, QUADS, uvec4 bits;
                  FG_UNROLL(c, CHANNELS, bits = c == 0 || c == channel ? CHANNEL_AT(q, c) : bits)
                  guess(q, bits))
#if !BY_VALUE
        do
            settle_doubt();
        while (doubts != 0u);
#endif
        FG_UNROLL(q, QUADS, add_quad(q, width - group * PIXELS))
    } while (++group < end);
}
