// The values that a texture would give for elements of each type, from their bits. What lies above
// those bits is ignored.

// Keeps the compiler from merging a conversion with the shader's own arithmetic, which would round
// otherwise than a texture does.
vec4 fg_sealed(vec4 fg_value)
{
    return intBitsToFloat(floatBitsToInt(fg_value) ^ fg_held_zero);
}

vec4 fg_decode_f32(uvec4 fg_bits) { return uintBitsToFloat(fg_bits); }
ivec4 fg_decode_i32(uvec4 fg_bits) { return ivec4(fg_bits); }
uvec4 fg_decode_u32(uvec4 fg_bits) { return fg_bits; }
ivec4 fg_decode_i16(uvec4 fg_bits) { return ivec4(fg_bits << 16) >> 16; }
ivec4 fg_decode_i8(uvec4 fg_bits) { return ivec4(fg_bits << 24) >> 24; }
vec4 fg_decode_u16(uvec4 fg_bits) { return fg_sealed(vec4(ivec4(fg_bits & 0xffffu)) * (1.0 / 65535.0)); }
vec4 fg_decode_u8(uvec4 fg_bits) { return fg_sealed(vec4(ivec4(fg_bits & 0xffu)) * (1.0 / 255.0)); }

vec4 fg_decode_f16(uvec4 fg_bits)
{
    uvec4 fg_size = fg_bits & 0x7fffu;
    vec4 fg_small = vec4(ivec4(fg_size)) * (1.0 / 16777216.0);
    uvec4 fg_large = (fg_size << 13) + 0x38000000u * (1u + uvec4(greaterThanEqual(fg_size, uvec4(0x7c00u))));
    vec4 fg_value = mix(uintBitsToFloat(fg_large), fg_small, lessThan(fg_size, uvec4(0x400u)));
    return uintBitsToFloat(floatBitsToUint(fg_value) | (fg_bits & 0x8000u) << 16);
}
