// Four floats for each pixel: the largest difference of a channel, the root of the mean of their
// squares, 1 if the first is beyond the tolerance, and the first again if it is finite. For types
// whose values a float holds.
#include <fragma/compare/values.glsl>

uniform uint tolerance; // The bits of a float, since a denormal uniform might be flushed.

out uvec4 result;

const uint INFINITE = 0x7f800000u, NOT_A_NUMBER = 0x7fc00000u;

// Drivers flush denormals, so small numbers are worked on at 2^90 times their size.
const uint LIFT = 90u << 23, SMALL = 64u << 23;
const float LIFTED_UNIT = 1.0 / 576460752303423488.0; // The least denormal, lifted.

float lift(uint bits)
{
    uint size = bits & 0x7fffffffu, denormal = floatBitsToUint(float(int(size)) * LIFTED_UNIT);
    return uintBitsToFloat(size < 0x800000u ? denormal | bits - size : bits + LIFT);
}

uint lower(float size)
{
    uint bits = floatBitsToUint(size);
    return bits < LIFT + 0x800000u ? uint(int(size * (1.0 / LIFTED_UNIT) + 0.25)) : bits - LIFT;
}

// The bits of a distance, which order as distances do, with NaN on top.
uint distance_bits(uint x, uint y)
{
    uint larger = max(x & 0x7fffffffu, y & 0x7fffffffu);
    uint plain = floatBitsToUint(uintBitsToFloat(x) - uintBitsToFloat(y)) & 0x7fffffffu;
    uint size = larger < SMALL ? lower(abs(lift(x) - lift(y))) : plain;
    return larger > INFINITE ? NOT_A_NUMBER : x == y ? 0u : size;
}

// An addition would flush a float that has no low part.
uvec4 bits_of(Value value)
{
    return floatBitsToUint(mix(value.high, value.high + value.low, notEqual(value.low, vec4(0.0))));
}

// A power of two keeps the squares in range.
uint root_mean_square(uvec4 sizes, uint most)
{
    const float FAR = 1180591620717411303424.0;
    vec4 lifted = vec4(lift(sizes.x), lift(sizes.y), lift(sizes.z), lift(sizes.w));
    bool small = most < SMALL;
    float gain = small ? 1.0 : most > 176u << 23 ? 1.0 / FAR : most < 78u << 23 ? FAR : 1.0;
    vec4 scaled = (small ? lifted : uintBitsToFloat(sizes)) * gain;
    float root = FG_OPAQUE(length(scaled) * inversesqrt(float(CHANNELS))) / gain;
    return small ? lower(root) : floatBitsToUint(root);
}

void main()
{
    uvec4 x = bits_of(a_at(fg_pos())), y = bits_of(b_at(fg_pos())), sizes = uvec4(0u);
    FG_UNROLL(c, CHANNELS, sizes[c] = distance_bits(x[c], y[c]))
    uint most = max(max(sizes.x, sizes.y), max(sizes.z, sizes.w));
    bool finite = most < INFINITE;
    uint root = root_mean_square(sizes, most);
    result = uvec4(most, finite && CHANNELS > 1 ? root : most,
                   floatBitsToUint(float(most > tolerance)), finite ? most : 0u);
}
