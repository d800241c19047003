// Four floats for each pixel: the largest difference of a channel, the length of all of them as a
// vector, 1 if it is beyond the tolerance, and the first again if that is finite.
#include <fragma/compare/values.glsl>

uniform float tolerance;

out uvec4 result;

const uint INFINITE = 0x7f800000u, NOT_A_NUMBER = 0x7fc00000u, LEAST_NORMAL = 0x00800000u;

// The bits of a distance, which order as distances do, with NaN on top.
uint distance_bits(float x, float y, float difference)
{
    uint x_size = floatBitsToUint(x) & 0x7fffffffu, y_size = floatBitsToUint(y) & 0x7fffffffu;
    uint size = floatBitsToUint(difference) & 0x7fffffffu;
    if (max(x_size, y_size) > INFINITE)
        return NOT_A_NUMBER;
    if (BOTH_FLOAT == 0)
        return size;
    // Drivers flush a denormal difference, which must not pass for none.
    bool same = floatBitsToUint(x) == floatBitsToUint(y) || (x_size | y_size) == 0u;
    return same ? 0u : max(size, LEAST_NORMAL);
}

void main()
{
    Value x = a_at(fg_pos()), y = b_at(fg_pos());
    vec4 difference = subtract(x, y);
    uvec4 sizes = uvec4(0u);
    FG_UNROLL(c, CHANNELS, sizes[c] = distance_bits(x.high[c], y.high[c], difference[c]))
    uint most = max(max(sizes.x, sizes.y), max(sizes.z, sizes.w));
    float largest = uintBitsToFloat(most);
    bool finite = most < INFINITE;

    // A power of two keeps the squares in range.
    const float FAR = 1180591620717411303424.0;
    float gain = largest > 1e15 ? 1.0 / FAR : largest < 1e-15 ? FAR : 1.0;
    float norm = length(uintBitsToFloat(sizes) * gain) / gain;
    result = uvec4(most, finite && CHANNELS > 1 ? floatBitsToUint(norm) : most,
                   floatBitsToUint(float(most > floatBitsToUint(tolerance))), finite ? most : 0u);
}
