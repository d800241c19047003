/* Samples a quarter of the way to the next element, or with LEVEL at that mip level. */
uniform sampler2D source;
#ifndef LEVEL
#pragma fragma filter(source, linear)
#pragma fragma reach(source, 2)
#endif
out float found;

void main()
{
#ifdef LEVEL
    found = texelFetch(source, fg_pos() >> LEVEL, LEVEL).x;
#else
    vec2 quarter = vec2(0.25, 0.0);
    found = texture(source, (gl_FragCoord.xy + quarter) / vec2(fg_size())).x;
#endif
}
