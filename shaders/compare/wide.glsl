// What difference.glsl gives, as four doubles, for types whose values a float does not hold.
//
// A_TYPE, B_TYPE         as in <fragma/wide.glsl>
// A_DIVISOR, B_DIVISOR   what 1 is in the array's own units
#include <fragma/wide.glsl>

uniform usampler2D a, b;
uniform uvec2 tolerance; // A finite double.

out uvec4 result[2];

const uvec2 ONE = uvec2(0u, 0x3ff00000u);

uvec4 number_in(uvec4 cell, int offset, ivec2 type, int divisor)
{
    uvec4 number = real_of_value(value_in_cell(cell, offset, type), type);
    if (divisor > 1)
        number = real_of_f64(f64_of_real(real_divide(number, real_of_long(uvec2(divisor, 0)))));
    return number;
}

uvec4 distance_in(int channel)
{
    ivec2 in_a = value_place(fg_pos().x, channel, CHANNELS, A_TYPE.y);
    ivec2 in_b = value_place(fg_pos().x, channel, CHANNELS, B_TYPE.y);
    uvec4 x = number_in(fg_at(a, ivec2(in_a.x, fg_pos().y)), in_a.y, A_TYPE, A_DIVISOR);
    uvec4 y = number_in(fg_at(b, ivec2(in_b.x, fg_pos().y)), in_b.y, B_TYPE, B_DIVISOR);
    uvec4 difference = real_add(x, real_negate(y), true);
    bool nan = (x.w & REAL_NAN) == REAL_NAN || (y.w & REAL_NAN) == REAL_NAN;
    uint flags = nan ? REAL_NAN : ((x.w ^ y.w) & REAL_NAN) != 0u ? REAL_PLUS_INFINITY : 0u;
    return uvec4(real_is_finite(x) ? difference.xyz : REAL_ZERO.xyz, flags);
}

// To the precision of a float.
uvec4 root_mean(uvec4 squares)
{
    int exponent = int(squares.z) + 32;
    float mean = float(squares.y) * (float(1 + (exponent & 1)) / float(CHANNELS));
    uvec4 root = real_of_float(sqrt(mean));
    root.z += uint(exponent >> 1);
    return root;
}

void main()
{
    uvec2 most = uvec2(0u);
    uvec4 squares = REAL_ZERO;
    bool beyond = false;
    // A bound that the compiler cannot see keeps it from copying the body.
    for (int channel = 0; channel < CHANNELS + (CHANNELS > 1 ? fg_held_zero : 0); channel++) {
        uvec4 size = distance_in(channel);
        uvec2 rounded = f64_of_real(size);
        most = long_less(most, rounded) ? rounded : most;
        squares = real_add(squares, real_multiply(size, size));
        // A difference of integers may have more digits than a double.
        bool larger = real_is_smaller(real_of_f64(tolerance), size);
        beyond = beyond || larger && A_TYPE.x != FLOAT && B_TYPE.x != FLOAT;
    }
    beyond = any(bvec2(beyond, long_less(tolerance, most)));
    bool finite = beyond_finite(most, F64_TYPE) < 0;
    uvec2 root = f64_of_real(root_mean(squares));
    result[0] = uvec4(most, finite && CHANNELS > 1 ? root : most);
    result[1] = uvec4(beyond ? ONE : uvec2(0u), finite ? most : uvec2(0u));
}
