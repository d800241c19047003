// Gathers the planes of a video frame into one picture. CHANNELS lists the result's values, out of
// the planes' values a, b, c and d. Chroma is in the second and third planes, and is repeated.
#ifndef CHANNELS
#define RESULT vec3
#define CHANNELS a.x, b.x, c.x
#define PLANES 3
#define CHROMA_X 2
#define CHROMA_Y 2
#endif

uniform sampler2D plane0, plane1, plane2, plane3;
#pragma fragma reach(plane0, 0)
#if CHROMA_X * CHROMA_Y == 1
#pragma fragma reach(plane1, 0)
#pragma fragma reach(plane2, 0)
#endif
#pragma fragma reach(plane3, 0)

uniform float stretch; // Takes a sample's largest value to 1.
out RESULT result;

void main()
{
    ivec2 chroma = fg_pos() / ivec2(CHROMA_X, CHROMA_Y);
    vec4 a = fg_at(plane0, fg_pos());
#if PLANES > 1
    vec4 b = fg_at(plane1, chroma);
#endif
#if PLANES > 2
    vec4 c = fg_at(plane2, chroma);
#endif
#if PLANES > 3
    vec4 d = fg_at(plane3, fg_pos());
#endif
    result = RESULT(CHANNELS) * stretch;
}
