// Adds two rows of records of counts, of which the second is read `shift` further on.
#include <fragma/wide.glsl>

uniform usampler2D a, b;
#pragma fragma border(a, zero)
#pragma fragma border(b, zero)
uniform int shift;

out uvec4 record;

void main()
{
    record = integer_add(fg_at(a, fg_pos()), fg_at(b, fg_pos() + ivec2(shift, 0)));
}
