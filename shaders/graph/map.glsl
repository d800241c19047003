// An element-wise pass: a fragment computes LANES elements of each output. See pass.glsl.
//
// OUTPUTS(EACH)   has EACH(n, bits of the value, how they are stored, cells) for the output resultN
#include <fragma/graph/pass.glsl>

#define BYTES_AT(bits, i) fg_pack_u8(uvec4(bits[i].x, bits[i + 1].x, bits[i + 2].x, bits[i + 3].x))
#define SHORTS_AT(bits, i) fg_pack_u16(uvec2(bits[i].x, bits[i + 1].x))
#define WORD_AT(bits, i) bits[i].x
#define CELL(AT, bits, i, n) uvec4(AT(bits, i), AT(bits, i + n), AT(bits, i + 2 * n), AT(bits, i + 3 * n))
#define CHANNELS(bits) uvec4(bits[0].x, bits[1 % LANES].x, bits[2 % LANES].x, bits[3 % LANES].x)

// As cell k of a row of elements of so many bytes.
#define STORE_1(bits, k) CELL(BYTES_AT, bits, 16 * k, 4)
#define STORE_2(bits, k) CELL(SHORTS_AT, bits, 8 * k, 2)
#define STORE_4(bits, k) CELL(WORD_AT, bits, 4 * k, 1)
#define STORE_8(bits, k) uvec4(bits[2 * k], bits[2 * k + 1])
#define STORE_16(bits, k) uvec4(bits[k], 0u, 0u)

// As a pixel. A texture may have a fourth channel that the array has not.
#define PIXEL(T, value) T((value).xyz, LANES == 4 ? (value).w : T(1).w)
#define STORE_u8(bits, k) PIXEL(vec4, vec4(ivec4(CHANNELS(bits))) / 255.0)
#define STORE_u16(bits, k) PIXEL(vec4, vec4(ivec4(CHANNELS(bits))) / 65535.0)
#define STORE_f32(bits, k) PIXEL(vec4, uintBitsToFloat(CHANNELS(bits)))
#define STORE_i32(bits, k) PIXEL(ivec4, ivec4(CHANNELS(bits)))
#define STORE_u32(bits, k) PIXEL(uvec4, CHANNELS(bits))

#define DECLARE(n, value, STORE, cells) uvec2 bits##n[LANES];
#if ROLLED // Values move down a place, since an array that is indexed by a variable lives in memory.
#define KEEP(n, value, STORE, cells)                                                               \
    FG_UNROLL(i, LANES, bits##n[i] = bits##n[min(i + 1, LANES - 1)]) bits##n[LANES - 1] = value;
#else
#define KEEP(n, value, STORE, cells) bits##n[lane] = value;
#endif
#define WRITE(n, value, STORE, cells) FG_UNROLL(k, cells, result##n[k] = STORE(bits##n, k))

void main()
{
    start();
    begin_step(0);
    OUTPUTS(DECLARE)
    EACH_LANE(run_lane(lane); OUTPUTS(KEEP))
    OUTPUTS(WRITE)
    finish();
}
