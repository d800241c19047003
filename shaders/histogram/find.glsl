// Finds the bins of one channel of a group of pixels, within a band of up to 2048 bins.
#define HELD_CELLS 16
#include <fragma/lines/items.glsl>
#if READS_PIXELS
#include <fragma/wide.glsl>
#endif

uniform SAMPLER source;
uniform usampler2D thresholds; // The least key of each bin, with a row for each band.
uniform usampler2D bands;      // Rows of struct band.
uniform int band, width;

uint first_key, last_key;
int last_bin, first_stride, row;
float origin, scale, margin;

// The group of pixels at hand, and a bit for each that is too near an edge to trust the guess.
#define QUADS 4
const int PIXELS = 4 * QUADS;
uvec4 keys[QUADS];
ivec4 bins[QUADS];
uint doubts;

const int SIZE = SIZE_OF(TYPE);

// Four values of a group, as 32-bit integers or floats.
#if READS_PIXELS
uvec4 quad_of(int group, int y, int q, int channel)
{
    const ivec2 KIND = ivec2(IS_FLOAT(TYPE) ? FLOAT : UNSIGNED, SIZE);
    ivec2 place = ivec2(group * PIXELS + 4 * q, y);
    uvec4 bits;
    FG_UNROLL(k, 4, bits[k] = value_in_texel(fg_at(source, place + ivec2(k, 0)), channel, KIND).y)
    return bits;
}
#define FETCH_GROUP(group)
#define READ_QUAD(q) bits = quad_of(group, y, q, channel);
#else
#define CHANNEL_AT(q, c) QUAD_AT(SIZE, (4 * q * CHANNELS + c) * SIZE, CHANNELS * SIZE)
#define FETCH_GROUP(group) FETCH_ITEM(source, (16 * CELLS), CELLS, ivec2(group, y))
#define READ_QUAD(q)                                                                               \
    FG_UNROLL(c, CHANNELS, bits = c == 0 || c == channel ? CHANNEL_AT(q, c) : bits)                \
    bits = EXTEND(TYPE, bits);                                                                     \
    bits = TYPE == F16 ? widen_halves(bits) : bits;
#endif

void guess(int q, uvec4 bits)
{
#if IS_FLOAT(TYPE)
    keys[q] = bits ^ ORDERING_BITS(F32, bits);
    vec4 place = (uintBitsToFloat(bits) - origin) * scale;
#else
    keys[q] = bits ^ (IS_SIGNED(TYPE) ? 0x80000000u : 0u);
    uvec4 steps = keys[q] - first_key;
    vec4 place = ((SIZE < 4 ? vec4(ivec4(steps)) : vec4(steps)) - origin) * scale;
#endif
    bins[q] = BY_VALUE != 0 ? ivec4(bits & 0x7ffu) : clamp(ivec4(place - margin), 0, last_bin);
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
        uvec4 cell = fg_at(thresholds, ivec2(next >> 2, row));
        uvec2 pair = (next & 2) != 0 ? cell.zw : cell.xy;
        bin = key >= ((next & 1) != 0 ? pair.y : pair.x) ? next : bin;
        stride >>= 1;
    } while (stride > 0);
    FG_UNROLL(q, QUADS, bins[q] += bin - guessed & PLACE_OF(bit, q))
}

void read_band()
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
    row = band + fg_zero;
}

void find_bins(int group, int y, int channel)
{
    FETCH_GROUP(group)
    doubts = 0u;
    FG_UNROLL(q, QUADS, uvec4 bits; READ_QUAD(q) guess(q, bits))
#if !BY_VALUE
    do
        settle_doubt();
    while (doubts != 0u);
#endif
}

// 1 for each pixel that lies in the band.
uvec4 counted_of(int q)
{
#if BY_VALUE && TYPE == U8
    return uvec4(1u);
#else
    return uvec4(greaterThanEqual(keys[q], uvec4(first_key))) &
           uvec4(lessThanEqual(keys[q], uvec4(last_key)));
#endif
}
