#include <fragma/words.glsl>

uint word()
{
    return fg_opaque(0x80ff017fu);
}

void test_the_first_value_is_in_the_low_bits()
{
    fg_expect(fg_unpack_u8(word()), uvec4(127, 1, 255, 128));
    fg_expect(fg_unpack_i8(word()), ivec4(127, 1, -1, -128));
    fg_expect(fg_unpack_u16(word()), uvec2(383, 33023));
    fg_expect(fg_unpack_i16(word()), ivec2(383, -32513));
}

void test_packing_undoes_unpacking()
{
    fg_expect(fg_pack_i8(fg_unpack_i8(word())), word());
    fg_expect(fg_pack_i16(fg_unpack_i16(word())), word());
    fg_expect(fg_pack_unorm8(fg_unpack_unorm8(word())), word());
    fg_expect(fg_pack_unorm16(fg_unpack_unorm16(word())), word());
}

void test_packing_rounds_and_saturates()
{
    fg_expect(fg_unpack_u8(fg_pack_unorm8(fg_opaque(vec4(-1, 0.5, 2, 0.2)))),
              uvec4(0, 128, 255, 51));
    fg_expect(fg_pack_f16(fg_opaque(vec2(65519.0, 65520.0))), 0x7c007bffu);
    fg_expect(fg_pack_f16(fg_opaque(vec2(1e-30, -1e30))), 0xfc000000u);
}

void test_nan_and_infinity_are_told_apart()
{
    vec4 special = fg_opaque(vec4(uintBitsToFloat(uvec2(0x7fc00000u, 0xff800000u)), 3e38, 0.0));
    fg_expect(fg_isnan(special), bvec4(true, false, false, false));
    fg_expect(fg_isinf(special), bvec4(false, true, false, false));
}
