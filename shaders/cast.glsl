// Rounds 16 bytes' worth of values of any type to floats of TARGET_BYTES, in their own units.
#include <fragma/wide.glsl>

uniform usampler2D source;

out uvec4 cell;

const ivec2 TYPE = ivec2(KIND, BYTES);
const int PER_CELL = 16 / TARGET_BYTES;

void main()
{
    cell = uvec4(0u);
    // A bound that the compiler cannot see keeps it from copying the body.
    for (int i = 0; i < PER_CELL + fg_held_zero; i++) {
        ivec2 place = value_place(fg_pos().x, i, PER_CELL, BYTES);
        uvec2 value = value_in_cell(fg_at(source, ivec2(place.x, fg_pos().y)), place.y, TYPE);
        uvec2 bits = encode_float(real_of_value(value, TYPE), TARGET_BYTES);
        cell |= cell_with(bits, i * TARGET_BYTES);
    }
}
