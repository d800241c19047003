// Interpolates a cell of results in each of ROWS rows. A place is an element of a row and a row.
//
// READING        whether the source is whole or a slab, or only the places are wanted
// SOURCE         its type
// GIVEN          the type of the coordinates, or 0 for an affine map
// AXES           those that are interpolated
// TARGET_AXES    the rank of the target, of which the axes from FIRST_IN_ROW on lie within a row
// MIXED          a bit for each of those that the map takes in
#include <fragma/types.glsl>
#include <fragma/unroll.glsl>

#define WHOLE 0
#define SLABS 1
#define MEASURES 2

#define WIDE (SOURCE >= F64)
#define IN_DOUBLES (WIDE && ORDER > 0)
#if WIDE
#define LANES 2
#else
#define LANES 4
#endif
#if IN_DOUBLES
#define Real double
#define Reals dvec4
#define real_of(bits) packDouble2x32(bits)
#define bits_of(x) unpackDouble2x32(x)
#else
#define Real float
#define Reals vec4
#define real_of(bits) uintBitsToFloat((bits).x)
#define bits_of(x) uvec2(floatBitsToUint(x), 0u)
#endif
#include <fragma/filter/warp_axis.glsl>
#include <fragma/filter/warp_coordinates.glsl>

uniform usampler2D source, so_far;
#pragma fragma border(source, none)
uniform ivec4 slab;
uniform uvec2 outside;

#if READING == MEASURES
out uvec4 rows, columns; // The least and the greatest. A cell counts as four columns.
ivec2 least, greatest;
#else
out uvec4 result[ROWS];
#endif

uvec2 held_outside;
ivec4 held_slab;

// An element as a word or two, with narrow integers extended. False where the slab lacks it.
bool load(ivec2 place, out uvec2 bits)
{
    const int shift = WIDE ? 1 : SOURCE == U8 || SOURCE == I8 ? 4 : SOURCE == U16 || SOURCE == I16 ? 3 : 2;
    ivec2 at = ivec2(place.x >> shift, place.y);
    bool held = READING == WHOLE || fg_inside(at - held_slab.xy, held_slab.zw);
#if READING == MEASURES
    least = min(least, at);
    greatest = max(greatest, at);
    bits = uvec2(0u);
#else
    uvec4 cell = fg_at(source, held ? at : held_slab.xy);
    bits = (place.x & 1 << (shift - 1)) != 0 ? cell.zw : cell.xy;
#endif
#if !WIDE
    const int width = 128 >> shift;
    uint word = (place.x & 1 << (shift - 2)) != 0 ? bits.y : bits.x;
    word <<= 32 - width - (place.x * width & 31);
    bits = uvec2(SOURCE == I8 || SOURCE == I16 ? uint(int(word) >> (32 - width)) : word >> (32 - width), 0u);
#endif
    return held;
}

Real sample_at(ivec2 place, int beyond)
{
    uvec2 bits;
    bool held = load(place, bits);
    Real value = SOURCE == F32 || SOURCE == F64 ? real_of(bits) : Real(int(bits.x));
    value = MODE == GRID_CONSTANT && beyond != 0 ? real_of(held_outside) : value;
    return held ? value : Real(0);
}

#if ORDER == 3
#define TAPS 4
#else
#define TAPS 2
#endif

Taps taps[AXES];

#define PLACE(axis, tap) held_axes[axis].xy * taps[axis].indices[tap]
#define ADD_TAPS(axis, take)                                                                       \
    Real sum = Real(0);                                                                            \
    FG_UNROLL(i, TAPS, sum += taps[axis].weights[i] *                                              \
                              take(place + PLACE(axis, i), beyond | taps[axis].beyond[i]))         \
    return sum

Real sample_line(ivec2 place, int beyond) { ADD_TAPS(AXES - 1, sample_at); }
#if AXES > 1
Real sample_plane(ivec2 place, int beyond) { ADD_TAPS(AXES - 2, sample_line); }
#endif

// Axes before the last two share a loop, whose counter has a digit for each.
Real sample_all(ivec2 place)
{
#if AXES == 1
    return sample_line(place, 0);
#elif AXES == 2
    return sample_plane(place, 0);
#else
    const int digit = TAPS / 2;
    Real sum = Real(0);
    for (int number = 0; number < (1 << digit * (AXES - 2)) + fg_held_zero; number++) {
        ivec2 start = place;
        int beyond = 0;
        Real weight = Real(1);
        FG_UNROLL(k, AXES, int tap = number >> digit * k & TAPS - 1;
                  if (k < AXES - 2) { start += PLACE(k, tap); beyond |= taps[k].beyond[tap]; weight *= taps[k].weights[tap]; })
        sum += weight * sample_plane(start, beyond);
    }
    return sum;
#endif
}

// `earlier` is what the slabs before this one gave.
uvec2 interpolate(ivec2 own, uvec2 earlier)
{
    Coordinate at[AXES];
    ivec2 place;
    bool lost = !locate(own, at, place);
    FG_UNROLL(k, AXES, taps[k] = taps_at(at[k], held_axes[k].z);
              lost = lost || MODE == CONSTANT && lies_outside(at[k], held_axes[k].z))
#if ORDER == 0
    FG_UNROLL(k, AXES, place += PLACE(k, 0); lost = lost || MODE == GRID_CONSTANT && taps[k].beyond.x != 0)
    uvec2 bits;
    bool held = load(place, bits);
    bits = held ? bits : earlier;
#else
    Real sum = sample_all(place);
    uvec2 bits = bits_of(READING == SLABS ? sum + real_of(earlier) : sum);
#endif
    return lost ? held_outside : bits;
}

// Elements enter at the end of the cell, and leave at its start.
uvec4 advance(uvec4 cell, int lane, int row)
{
    uvec2 bits = interpolate(min(ivec2(fg_pos().x * LANES + lane, row), held_size - 1), cell.xy);
    return WIDE ? uvec4(cell.zw, bits) : uvec4(cell.yzw, bits.x);
}

uvec4 cell_of_row(int row)
{
    uvec4 cell = uvec4(0u);
#if READING == SLABS
    cell = fg_at(so_far, fg_pos());
#endif
#if ROWS > 1
    FG_UNROLL(lane, LANES, cell = advance(cell, lane, row))
#else
    for (int lane = 0; lane < LANES + fg_held_zero; lane++)
        cell = advance(cell, lane, row);
#endif
    return cell;
}

void main()
{
    hold_map();
    held_outside = outside + uint(fg_held_zero);
    held_slab = slab + fg_held_zero;
#if READING == MEASURES
    least = ivec2(0x7fffffff);
    greatest = ivec2(0);
    cell_of_row(fg_pos().y);
    rows = uvec2(least.y, greatest.y).xyxy;
    columns = uvec2(least.x, greatest.x).xyxy * 4u;
#else
    FG_UNROLL(row, ROWS, result[row] = cell_of_row(fg_pos().y * ROWS + row))
#endif
}
