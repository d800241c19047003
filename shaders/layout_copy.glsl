// Copies an array. Wants SAMPLER and VECTOR. With SAMPLES it avoids texelFetch, which decodes an
// sRGB texture whatever the sampler says.

uniform SAMPLER source;
#pragma fragma border(source, none)

out VECTOR result;

void main()
{
#ifdef SAMPLES
    result = fg_sample(source, fg_coordinate().xy);
#else
    result = fg_at(source, fg_pos());
#endif
}
