// Copies an array. Wants SAMPLER and VECTOR.

uniform SAMPLER source;
#pragma fragma border(source, none)

out VECTOR result;

void main()
{
    result = fg_at(source, fg_pos());
}
