// Makes one plane of a video frame from a picture of its size. CHANNELS lists the result's values,
// out of `pixel`.
#ifndef CHANNELS
#define RESULT vec2
#define CHANNELS pixel.y, pixel.z
#endif

uniform sampler2D picture;
#pragma fragma reach(picture, 0)

uniform float stretch; // Takes a sample's largest value to 1.
uniform float neutral; // The chroma of grey.
out RESULT result;

void main()
{
    vec4 pixel = fg_at(picture, fg_pos());
    result = RESULT(CHANNELS);
    if (stretch > 1.0)
        result = min(result, 1.0) / stretch;
}
