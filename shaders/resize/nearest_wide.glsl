// As resize/nearest.glsl, for 64-bit values, of which a fragment copies two.
#include <fragma/wide.glsl>

uniform usampler2D source;
uniform usampler2D columns;
uniform usampler2D rows;

out uvec4 result;

// The index of a value in its row may need all 32 bits.
uvec2 value_for(uint index, int row)
{
    int column = int(fg_at(columns, ivec2(0, index / uint(CHANNELS))).x);
    ivec2 place = value_place(column, int(index % uint(CHANNELS)), CHANNELS, 8);
    return value_in_cell(fg_at(source, ivec2(place.x, row)), place.y, F64_TYPE);
}

void main()
{
    int row = int(fg_at(rows, ivec2(0, fg_pos().y)).x);
    uint first = 2u * uint(fg_pos().x);
    result = uvec4(value_for(first, row), value_for(first + 1u, row));
}
