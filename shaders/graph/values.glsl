// The values of a fused pass, and their ways in and out of arrays. src/fuse/program.h lists which
// GLSL type holds which values.
//
// DOUBLES   1 where the driver has them. Otherwise an f64 can only be moved, converted or reduced.
#ifndef FG_GRAPH_VALUES_GLSL
#define FG_GRAPH_VALUES_GLSL

#include <fragma/wide.glsl>

#define Long ivec2
#define Ulong uvec2
#define Real uvec4

#if DOUBLES
#define Double double
Double double_of_bits(uvec2 bits) { return packDouble2x32(bits); }
uvec2 bits_of_double(Double x) { return unpackDouble2x32(x); }
#else
#define Double uvec3 // Not a uvec2, so that overloads tell it from a Ulong.
Double double_of_bits(uvec2 bits) { return uvec3(bits, 0u); }
uvec2 bits_of_double(Double x) { return x.xy; }
#endif

uvec2 size_of(Long x)
{
    uvec2 negated = long_negate(uvec2(x));
    return x.y < 0 ? negated : uvec2(x);
}

Long with_sign(uvec2 size, bool negative)
{
    uvec2 negated = long_negate(size);
    return Long(negative ? negated : size);
}

// Conversions. Integers keep their low bits, and floats are cut towards zero.

int to_int(bool x) { return int(x); }
int to_int(Long x) { return x.x; }
int to_int(Ulong x) { return int(x.x); }
int to_int(float x) { return int(x); }

Long to_long(bool x) { return Long(int(x), 0); }
Long to_long(int x) { return Long(x, x >> 31); }
Long to_long(Ulong x) { return Long(x); }

Real to_real(Ulong x) { return real_of_long(x); }
Real to_real(Long x) { return real_make(size_of(x), 0, uint(x.y < 0)); }
Real to_real(int x) { return to_real(to_long(x)); }
Real to_real(float x) { return real_of_float(x); }
Real to_real(Double x) { return real_of_f64(bits_of_double(x)); }

Long to_long(Real x)
{
    return with_sign(long_right(x.xy, max(-int(x.z), 0)), (x.w & REAL_NEGATIVE) != 0u);
}
Long to_long(float x) { return to_long(to_real(x)); }
Long to_long(Double x) { return to_long(to_real(x)); }

bool to_bool(int x) { return x != 0; }
bool to_bool(Long x) { return x != Long(0); }
bool to_bool(Ulong x) { return x != Ulong(0u); }
bool to_bool(float x) { return FG_MAGNITUDE(x) != 0; }
bool to_bool(Double x) { return magnitude_of(bits_of_double(x)) != 0; }

float to_float(bool x) { return float(x); }
float to_float(int x) { return float(x); }
float to_float(Real x) { return uintBitsToFloat(encode_float(x, 4).x); }

// The bits that do not fit a word leave a trace in its last one, so that it rounds as the whole.
float to_float(Ulong x)
{
    int shift = (highest_bit(x.y) + 1) * int(x.y != 0u);
    uint word = long_right(x, shift).x | uint(long_left(x, 64 - shift) != uvec2(0u));
    return float(word) * intBitsToFloat((127 + shift) << 23);
}

float to_float(Long x)
{
    float size = to_float(size_of(x));
    return x.y < 0 ? -size : size;
}

Double to_double(Real x) { return double_of_bits(f64_of_real(x)); }

#if DOUBLES
int to_int(Double x) { return int(x); }
float to_float(Double x) { return float(x); }
Double to_double(int x) { return double(x); }
Double to_double(float x) { return double(x); }
Double to_double(Ulong x) { return double(x.y) * 4294967296.0 + double(x.x); }

Double to_double(Long x)
{
    precise double sum = double(x.y) * 4294967296.0 + double(uint(x.x));
    return sum;
}
#else
int to_int(Double x) { return to_long(x).x; }
float to_float(Double x) { return to_float(to_real(x)); }
Double to_double(int x) { return to_double(to_real(x)); }
Double to_double(float x) { return to_double(to_real(x)); }
Double to_double(Ulong x) { return to_double(to_real(x)); }
Double to_double(Long x) { return to_double(to_real(x)); }
#endif
Double to_double(bool x) { return double_of_bits(uvec2(0u, x ? 0x3ff00000u : 0u)); }

float to_half(float x) { return fg_half_to_float(fg_float_to_half(x)); }
float to_half(Real x) { return fg_half_to_float(encode_float(x, 2).x); }
float to_half(Double x) { return to_half(to_real(x)); }

int wrap_u8(int x) { return x & 0xff; }
int wrap_u16(int x) { return x & 0xffff; }
int wrap_i8(int x) { return x << 24 >> 24; }
int wrap_i16(int x) { return x << 16 >> 16; }
int wrap_i32(int x) { return x; }
Long wrap_u32(Long x) { return Long(x.x, 0); }

// Element i of a cell of words.

uint word_of(uvec4 cell, int i)
{
    uvec2 pair = (i & 2) != 0 ? cell.zw : cell.xy;
    return (i & 1) != 0 ? pair.y : pair.x;
}

int element_u8(uvec4 cell, int i) { return wrap_u8(int(word_of(cell, i >> 2) >> (i & 3) * 8)); }
int element_u16(uvec4 cell, int i) { return wrap_u16(int(word_of(cell, i >> 1) >> (i & 1) * 16)); }
int element_i8(uvec4 cell, int i) { return wrap_i8(element_u8(cell, i)); }
int element_i16(uvec4 cell, int i) { return wrap_i16(element_u16(cell, i)); }
int element_i32(uvec4 cell, int i) { return int(word_of(cell, i)); }
bool element_bool(uvec4 cell, int i) { return element_u8(cell, i) != 0; }
Long element_u32(uvec4 cell, int i) { return Long(int(word_of(cell, i)), 0); }
Ulong element_u64(uvec4 cell, int i) { return i != 0 ? cell.zw : cell.xy; }
Long element_i64(uvec4 cell, int i) { return Long(element_u64(cell, i)); }
float element_f16(uvec4 cell, int i) { return fg_half_to_float(uint(element_u16(cell, i))); }
float element_f32(uvec4 cell, int i) { return uintBitsToFloat(word_of(cell, i)); }
Double element_f64(uvec4 cell, int i) { return double_of_bits(element_u64(cell, i)); }

// A pixel as a cell with a word for each channel, in the array's own units.

uvec4 channels_u8(vec4 pixel) { return uvec4(ivec4(pixel * 255.0 + 0.5)); }
uvec4 channels_u16(vec4 pixel) { return uvec4(ivec4(pixel * 65535.0 + 0.5)); }
uvec4 channels_of(vec4 pixel) { return floatBitsToUint(pixel); }
uvec4 channels_of(ivec4 pixel) { return uvec4(pixel); }
uvec4 channels_of(uvec4 pixel) { return pixel; }

// A value as memory holds it, in the lowest bits.

uvec2 bits_of(bool x) { return uvec2(uint(x), 0u); }
uvec2 bits_of(int x) { return uvec2(to_long(x)); }
uvec2 bits_of(Long x) { return uvec2(x); }
uvec2 bits_of(Ulong x) { return x; }
uvec2 bits_of(float x) { return uvec2(floatBitsToUint(x), 0u); }
uvec2 bits_of(Double x) { return bits_of_double(x); }
uvec2 bits_of_half(float x) { return uvec2(fg_float_to_half(x), 0u); }

#endif
