// What bins.glsl needs of each band, where the range is that of the values and so is known only on
// the device. src/plan/bins.h describes it, and plans a range that is given.
//
// KIND         of the values, which have 32 bits at most
// THRESHOLDS   1 for four thresholds, and 0 for a struct band
#include <fragma/wide.glsl>

uniform usampler2D edges; // Reals.
uniform int count, band_size;

uvec4 edge_at(int bin)
{
    return fg_at(edges, ivec2(fg_pos().y * band_size + bin, 0));
}

uvec4 ceiling(uvec4 edge)
{
    return real_negate(real_floor(real_negate(edge)));
}

// The least key of a value at or above an edge. It has a high word where there is no such value.
uvec2 key_at(uvec4 edge)
{
#if KIND == FLOAT
    uint bits = encode_float(edge, 4).x;
    bool missed = real_less(real_of_value(uvec2(0u, bits), ivec2(FLOAT, 4)), edge);
    bits |= bits == 0u && !missed ? 0x80000000u : 0u;
    return uvec2((bits ^ (uint(int(bits) >> 31) | 0x80000000u)) + uint(missed), 0u);
#else
    bool fits;
    uvec2 value = encode_integer(ceiling(edge), ivec2(SIGNED, 8), fits);
    return long_add(value, uvec2(KIND == SIGNED ? 0x80000000u : 0u, 0u));
#endif
}

#if THRESHOLDS

out uvec4 thresholds;

void main()
{
    thresholds = uvec4(0u);
    for (int i = 0; i < 4 + fg_held_zero; i++)
        thresholds = uvec4(thresholds.yzw, key_at(edge_at(4 * fg_pos().x + i)).x);
}

#else

out uvec4 band[2];

uint first_key;
float origin, scale;

float rounded(uvec4 real)
{
    return uintBitsToFloat(encode_float(real, 4).x);
}

// As bins.glsl guesses. It never falls as the key rises, so the keys beside edges bound its error.
float guess(uint key)
{
    float number = uintBitsToFloat(key ^ (uint(int(~key) >> 31) | 0x80000000u));
    return ((KIND == FLOAT ? number : float(key - first_key)) - origin) * scale;
}

void main()
{
    int left = count - fg_pos().y * band_size, bins = clamp(left, 1, band_size), last_bin = 0;
    uvec4 low = edge_at(0), high = edge_at(bins);
    uvec2 start = key_at(low), end = key_at(high);
    bool open = left <= band_size || end.y != 0u;
    bool empty = start.y != 0u || !open && end.x <= start.x;
    uint last_key = !open ? end.x - 1u : KIND == FLOAT ? 0xff7fffffu : 0xffffffffu;
    first_key = start.x;

    // The other shader may round its guess otherwise. An integer on an edge is moved clear of that.
    float span = rounded(real_subtract(high, low)), slack = float(bins) / 2097152.0, margin = 0.0;
    scale = float(bins) / span;
    origin = KIND == FLOAT ? rounded(low)
                           : rounded(real_subtract(low, ceiling(low))) - 2.0 * slack / scale;
    for (int bin = 1; bin < bins; bin++) {
        uvec2 key = key_at(edge_at(bin));
        float short_of = float(bin) - guess(key.x);
        float past = guess(key.x - uint(key.x > first_key)) - float(bin);
        bool reached = key.y == 0u && key.x <= last_key;
        last_bin = reached ? bin : last_bin;
        margin = reached ? max(margin, max(short_of, past) + slack) : margin;
    }

    bool guesses = span > 1e-25 && span < 1e30 && abs(rounded(low)) < 1e36 && margin < float(bins);
    vec3 line = guesses ? vec3(origin, scale, margin) : vec3(0.0, 0.0, bins);
    int stride = 1 << highest_bit(uint(min(int(ceil(2.001 * line.z)), bins)));
    band[0] = uvec4(empty ? uvec2(1u, 0u) : uvec2(first_key, last_key), last_bin, stride);
    band[1] = uvec4(floatBitsToUint(line), 0u);
}

#endif
