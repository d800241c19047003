// Where in the source of warp.glsl an element of the target comes from.

// The step to the next index as a place, the side, and what is added to a given coordinate.
uniform ivec4 axes[AXES];
// The same for the target. A step is 0 unless an axis of the source takes that index as it is.
uniform ivec4 target_axes[TARGET_AXES];
uniform ivec2 size; // Of the target's store, in elements.

// Copies of the uniforms: see fg_held_zero.
ivec4 held_axes[AXES];
ivec2 held_size;

#if GIVEN
uniform usampler2D given0, given1, given2, given3, given4, given5, given6, given7;

void hold_map()
{
    FG_UNROLL(k, AXES, held_axes[k] = axes[k] + fg_held_zero)
    held_size = size + fg_held_zero;
}

// False for NaN.
bool split(uvec4 cell, int lane, int shift, out Coordinate at)
{
    const float farthest = 1073741824.0;
#if GIVEN == F64
    uvec2 bits = (lane & 1) != 0 ? cell.zw : cell.xy;
    bool known = (bits.y & 0x7fffffffu | uint(bits.x != 0u)) <= 0x7ff00000u;
    double value = known ? clamp(packDouble2x32(bits), -double(farthest), double(farthest)) : 0.0lf;
    double whole = floor(value);
#else
    uvec2 pair = (lane & 2) != 0 ? cell.zw : cell.xy;
    uint bits = (lane & 1) != 0 ? pair.y : pair.x;
    bool known = (bits & 0x7fffffffu) <= 0x7f800000u;
    float value = known ? clamp(uintBitsToFloat(bits), -farthest, farthest) : 0.0;
    float whole = floor(value);
#endif
    // Order 0 only asks which side of a half the fraction lies on, which no rounding may change.
    Real fraction = Real(value - whole);
    if (ORDER == 0 && value > whole)
        fraction = value > whole + 0.5 ? 0.75 : value == whole + 0.5 ? 0.5 : 0.25;
    at = Coordinate(int(whole) + shift, fraction);
    return known;
}

#define READ(k, given)                                                                             \
    known = split(fg_at(given, cell), own.x, held_axes[k].w, at[k]) && known;

bool locate(ivec2 own, out Coordinate at[AXES], out ivec2 place)
{
    ivec2 cell = ivec2(own.x >> (GIVEN == F64 ? 1 : 2), own.y);
    bool known = true;
    READ(0, given0)
#if AXES > 1
    READ(1, given1)
#endif
#if AXES > 2
    READ(2, given2)
#endif
#if AXES > 3
    READ(3, given3)
#endif
#if AXES > 4
    READ(4, given4)
#endif
#if AXES > 5
    READ(5, given5)
#endif
#if AXES > 6
    READ(6, given6)
#endif
#if AXES > 7
    READ(7, given7)
#endif
    place = ivec2(0);
    return known;
}

#else
// The rows of the matrix, each with its offset last. A term is a double, or else a whole part, 32 bits
// of fraction and the rest as a float. Floats alone would be a thousandth of a pixel out at 4K.
#define TERMS (TARGET_AXES + 1)
uniform uvec4 terms[AXES * TERMS];

ivec4 held_target_axes[TARGET_AXES];
uvec4 held_terms[AXES * TERMS];

void hold_map()
{
    FG_UNROLL(k, AXES, held_axes[k] = axes[k] + fg_held_zero)
    FG_UNROLL(j, TARGET_AXES, held_target_axes[j] = target_axes[j] + fg_held_zero)
    for (int i = 0; i < AXES * TERMS; i++)
        held_terms[i] = terms[i] + uint(fg_held_zero);
    held_size = size + fg_held_zero;
}

#if IN_DOUBLES
#define Sum double
#define first_term(term) packDouble2x32(term.xy)
Sum add_term(Sum sum, uvec4 term, int index) { return sum + packDouble2x32(term.xy) * double(index); }
Coordinate finish(Sum sum) { return Coordinate(int(floor(sum)), sum - floor(sum)); }
#else
#define Sum uvec2
// The fraction is rounded to 24 bits in the end, so that what should be whole or a half is.
Sum add(Sum sum, uint fraction) { return sum + uvec2(uint(sum.y + fraction < fraction), fraction); }
#define first_term(term) add(term.xy, 128u)

uint high_product(uint a, uint b)
{
    uint low = (a & 0xffffu) * (b & 0xffffu), one = (a >> 16) * (b & 0xffffu) + (low >> 16);
    uint other = (a & 0xffffu) * (b >> 16) + (one & 0xffffu);
    return (a >> 16) * (b >> 16) + (one >> 16) + (other >> 16);
}

Sum add_term(Sum sum, uvec4 term, int index)
{
    sum.x += term.x * uint(index) + high_product(term.y, uint(index));
    return add(add(sum, term.y * uint(index)), uint(int(uintBitsToFloat(term.z) * float(index))));
}

Coordinate finish(Sum sum) { return Coordinate(int(sum.x), float(int(sum.y >> 8)) / 16777216.0); }
#endif

// Takes the index of an axis off a place in the target.
int take_index(inout ivec2 own, int axis)
{
    int rest = axis < FIRST_IN_ROW ? own.y : own.x;
    if (axis == 0 || axis == FIRST_IN_ROW)
        return rest;
    ivec2 parts = fg_divide(rest, held_target_axes[axis].z);
    own = axis < FIRST_IN_ROW ? ivec2(own.x, parts.x) : ivec2(parts.x, own.y);
    return parts.y;
}

bool locate(ivec2 own, out Coordinate at[AXES], out ivec2 place)
{
    int indices[TARGET_AXES];
    place = ivec2(0);
    FG_UNROLL(j, TARGET_AXES, indices[TARGET_AXES - 1 - j] = take_index(own, TARGET_AXES - 1 - j))
#if MIXED != 255
    FG_UNROLL(j, TARGET_AXES, place += held_target_axes[j].xy * indices[j])
#endif
    for (int k = 0; k < AXES; k++) {
        Sum sum = first_term(held_terms[k * TERMS + TARGET_AXES]);
        FG_UNROLL(j, TARGET_AXES, if ((MIXED >> j & 1) != 0) sum = add_term(sum, held_terms[k * TERMS + j], indices[j]))
        at[k] = finish(sum);
    }
    return true;
}
#endif
