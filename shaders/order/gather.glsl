// A cell of elements, each from its own row and column of a table. Those outside the slab keep what
// they had.
//
// ELEMENT_BYTES, PER_CELL   the bytes of an element, and the elements of a cell
#define DOUBLES 0
#include <fragma/graph/values.glsl>
#include <fragma/unroll.glsl>

uniform usampler2D table;
uniform usampler2D so_far;
uniform usampler2D rows;
uniform usampler2D columns;
#pragma fragma border(table, none)
uniform ivec4 slab;
uniform ivec2 size; // Of the table, in elements.

out uvec4 result;

// Sets element i of the result.
void take(int i)
{
    int place = fg_pos().x * PER_CELL + i;
    ivec2 from = ivec2(place >> 2, fg_pos().y);
    ivec2 at = ivec2(word_of(fg_at(columns, from), place & 3), word_of(fg_at(rows, from), place & 3));
    at = fg_clamp(at, size);
    ivec2 cell = ivec2(uint(at.x) / uint(PER_CELL), at.y);
    bool held = fg_inside(cell - slab.xy, slab.zw);
    uvec4 words = fg_at(table, held ? cell : slab.xy);
    int within = at.x & (PER_CELL - 1);
#if ELEMENT_BYTES == 8
    uvec2 value = element_u64(words, within);
    uvec4 mask = cell_with(uvec2(0xffffffffu), i * ELEMENT_BYTES);
#else
    const uint BITS = 0xffffffffu >> (32 - 8 * ELEMENT_BYTES);
    uvec2 value = uvec2(word_of(words, within * ELEMENT_BYTES >> 2) >> (within * ELEMENT_BYTES & 3) * 8 & BITS, 0u);
    uvec4 mask = cell_with(uvec2(BITS, 0u), i * ELEMENT_BYTES);
#endif
    uvec4 changed = result & ~mask | cell_with(value, i * ELEMENT_BYTES);
    result = held ? changed : result;
}

void main()
{
    result = fg_at(so_far, fg_pos());
    FG_UNROLL(i, PER_CELL, take(i))
}
