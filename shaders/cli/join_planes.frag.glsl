// Gathers planes of one size into a picture. CHANNELS lists the result's values, out of the planes'
// values a, b, c and d.
#ifndef CHANNELS
#define RESULT vec3
#define CHANNELS a.x, b.x, c.x
#define PLANES 3
#endif

uniform sampler2D plane0, plane1, plane2, plane3;
#pragma fragma reach(plane0, 0)
#pragma fragma reach(plane1, 0)
#pragma fragma reach(plane2, 0)
#pragma fragma reach(plane3, 0)

uniform float stretch; // Takes a sample's largest value to 1.
out RESULT result;

void main()
{
    vec4 a = fg_at(plane0, fg_pos());
#if PLANES > 1
    vec4 b = fg_at(plane1, fg_pos());
#endif
#if PLANES > 2
    vec4 c = fg_at(plane2, fg_pos());
#endif
#if PLANES > 3
    vec4 d = fg_at(plane3, fg_pos());
#endif
    result = RESULT(CHANNELS);
    result *= stretch;
}
