// Reads values of any type from rows of 16-byte cells. An item is `stride` bytes of a row: a
// multiple of 16 up to 128, or else 24 at most. Values are handled in quads, four at a time, since
// the time to compile grows with the number of calls; the compiler drops those that go unused.
#include <fragma/types.glsl>
#include <fragma/unroll.glsl>
#include <fragma/words.glsl>

#define HAS_ONE_BYTE(type) (type == U8 || type == I8)
#define HAS_TWO_BYTES(type) (type == U16 || type == I16 || type == F16)
#define HAS_EIGHT_BYTES(type) (type >= F64)
#define SIZE_OF(type) (HAS_ONE_BYTE(type) ? 1 : HAS_TWO_BYTES(type) ? 2 : type < F64 ? 4 : 8)
#define SPARE_BITS(type) (HAS_ONE_BYTE(type) ? 24 : HAS_TWO_BYTES(type) ? 16 : 0)
#define IS_FLOAT(type) (type == F16 || type == F32)
#define IS_SIGNED(type) (type == I8 || type == I16 || type == I32 || type == I64)

// What was last fetched, from its first byte on. A quad may run past its end.
#ifndef HELD_CELLS
#define HELD_CELLS 8
#endif
uvec4 cells[HELD_CELLS + 2];

// Moves an item that starts `offset` bytes into its first cell to the front.
void align_item(int stride, int offset)
{
    if ((offset & 8) != 0) {
        cells[0] = uvec4(cells[0].zw, cells[1].xy);
        cells[1].xy = cells[1].zw;
    }
    if (stride % 8 != 0 && (offset & 4) != 0)
        cells[0] = uvec4(cells[0].yzw, cells[1].x);
    uint shift = uint(offset & 3) * 8u;
    if (stride <= 2)
        cells[0].x >>= shift;
    else if (stride % 4 != 0)
        cells[0].xy = cells[0].xy >> shift | cells[0].yz << 1 << (31u - shift);
}

// Fetches item p.x of row p.y, which touches `count` cells at most. Bytes would overflow an int.
#define FETCH_ITEM(name, stride, count, p)                                                         \
    {                                                                                              \
        ivec2 place = p;                                                                           \
        ivec2 cell = ivec2((place.x >> 4) * stride + ((place.x & 15) * stride >> 4), place.y);     \
        FG_UNROLL(c, count, cells[c] = fg_at(name, cell + ivec2(c, 0)))                            \
        if (stride % 16 != 0)                                                                      \
            align_item(stride, place.x * stride & 15);                                             \
    }

// Four values of `size` bytes, up to 4, that lie `step` bytes apart. Each is at the top of its
// word, above bits that mean nothing.
#define TOP_AT(size, offset)                                                                       \
    (cells[(offset) / 16][(offset) / 4 & 3] << 8 * (4 - size - (offset) % 4))
#define QUAD_AT(size, offset, step)                                                                \
    uvec4(TOP_AT(size, offset), TOP_AT(size, offset + step), TOP_AT(size, offset + 2 * step),      \
          TOP_AT(size, offset + 3 * step))

// Such values moved down, and integers widened after their sign.
#define EXTEND(type, bits)                                                                         \
    (IS_SIGNED(type) ? uvec4(ivec4(bits) >> SPARE_BITS(type)) : (bits) >> SPARE_BITS(type))

// What to flip in such values so that they compare, unsigned, as the numbers do.
#define ORDERING_BITS(type, bits)                                                                  \
    ((IS_FLOAT(type) ? uvec4(ivec4(bits) >> 31) : uvec4(0u)) |                                     \
     (IS_FLOAT(type) || IS_SIGNED(type) ? 0x80000000u : 0u))

// The bits of the same numbers as f32.
uvec4 widen_halves(uvec4 bits)
{
    return floatBitsToUint(vec4(fg_half_to_float(bits.x), fg_half_to_float(bits.y),
                                fg_half_to_float(bits.z), fg_half_to_float(bits.w)));
}
