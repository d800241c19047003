// Goes before a shader whose fragments call main() for groups of FG_ELEMENTS neighbours in a row.
// Follows prelude_decode.glsl.

int fg_first = 0;   // Where the group starts.
int fg_element = 0; // Which of it is being computed.

// A read within the group needs no border rule across. `near` is an `enum nearness` of
// src/glsl/assemble.h.
ivec2 fg_unless_near(ivec2 asked, ivec2 ruled, int near)
{
    int count = (near >> 1) * FG_ELEMENTS + (near & 1) * (fg_element + 1);
    bool is_near = uint(asked.x - fg_first) < uint(count);
    return ivec2(floatBitsToInt(mix(intBitsToFloat(ruled.x), intBitsToFloat(asked.x), is_near)), ruled.y);
}

// The cell that lies so many bytes further on. The last group of a row may run past its end.
ivec2 fg_within_row(ivec2 cell, int bytes, ivec2 grid)
{
    return ivec2(min(cell.x + (bytes >> 4), grid.x - 1), cell.y);
}

// The channels of the element that starts at byte `start` of the cell `low`, each in the low bits.
// mix() chooses without a branch, which would take far longer to compile.
uvec4 fg_take_bits(uvec4 low, uvec4 high, int start, int size, int channels)
{
    bool straddles = channels == 3;
    ivec4 skipped = ivec4(0, 1, 2, 3) * size + (start & (12 * int(straddles) + 3 * int(size * channels % 4 != 0)));
    ivec4 word = (skipped >> 2) + int(!straddles) * (start >> 2);
    bvec4 odd = bvec4(word & 1), upper = bvec4(word & 2), beyond = bvec4(word & 4 * int(straddles));
    vec4 a = uintBitsToFloat(low), b = uintBitsToFloat(high);
    // No element reaches past the second word of the next cell.
    vec4 words = mix(mix(mix(a.xxxx, a.yyyy, odd), mix(a.zzzz, a.wwww, odd), upper),
                     mix(b.xxxx, b.yyyy, odd), beyond);
    return floatBitsToUint(words) >> (8 * (skipped & 3));
}

uvec4 fg_to_levels(vec4 value, float top)
{
    return uvec4(ivec4(roundEven(clamp(fg_sealed(value), 0.0, 1.0) * top)));
}

uvec4 fg_encode_f32(vec4 value) { return floatBitsToUint(value); }
uvec4 fg_encode_i32(ivec4 value) { return uvec4(value); }
uvec4 fg_encode_u32(uvec4 value) { return value; }
uvec4 fg_encode_u16(vec4 value) { return fg_to_levels(value, 65535.0); }
uvec4 fg_encode_u8(vec4 value) { return fg_to_levels(value, 255.0); }

void fg_run_element(int element);
