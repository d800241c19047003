// Copies the source pixel that two tables name, a column and a row.
#include <fragma/convert_types.glsl>

uniform SOURCE_SAMPLER source;
uniform usampler2D columns;
uniform usampler2D rows;
#pragma fragma border(columns, none)
#pragma fragma border(rows, none)
uniform float max_value;
out TARGET_VECTOR result;

void main()
{
    uint column = fg_at(columns, ivec2(0, fg_pos().x)).x;
    uint row = fg_at(rows, ivec2(0, fg_pos().y)).x;
    ivec2 from = ivec2(column, row);
    result = fg_at(source, from);
#if SOURCE != TARGET
    result = to_target(result);
#endif
#if TARGET == U8 || TARGET == U16
    result = min(result, max_value / TARGET_UNIT);
#endif
}
