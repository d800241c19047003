// Makes one plane of a video frame from a picture. CHANNELS lists the result's values, out of
// `mean`: that of the pixels which share the sample.
#ifndef CHANNELS
#define RESULT vec2
#define CHANNELS mean.y, mean.z
#define SHARED_X 2
#define SHARED_Y 2
#endif

uniform sampler2D picture;
#if SHARED_X * SHARED_Y == 1
#pragma fragma reach(picture, 0)
#endif

uniform float stretch; // Takes a sample's largest value to 1.
uniform float neutral; // The chroma of grey.
out RESULT result;

void main()
{
    vec4 mean = vec4(0.0);
    for (int y = 0; y < SHARED_Y; y++)
        for (int x = 0; x < SHARED_X; x++)
            mean += fg_at(picture, fg_pos() * ivec2(SHARED_X, SHARED_Y) + ivec2(x, y));
    mean /= float(SHARED_X * SHARED_Y);
    result = RESULT(CHANNELS);
    if (stretch > 1.0)
        result = min(result, 1.0) / stretch;
}
