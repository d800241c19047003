// The same values in rows of another length, of which one is a multiple of the other. Wants SAMPLER,
// VECTOR, and the channels of the source and the result as FROM and TO.

uniform SAMPLER source;
#pragma fragma border(source, none)
uniform int splits; // Rows of the result in one of the source, or else 1.
uniform int joins;  // The other way round.

out VECTOR result;

void main()
{
    ivec2 row = fg_divide(fg_pos().y, splits);
    int first = (row.y * fg_size().x + fg_pos().x) * TO;
    result = VECTOR(0, 0, 0, 1);
    for (int channel = 0; channel < TO; channel++) {
        ivec2 place = fg_divide(first + channel, fg_extent(source).x * FROM);
        result[channel] = fg_at(source, ivec2(place.y / FROM, row.x * joins + place.x))[place.y % FROM];
    }
}
