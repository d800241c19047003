// Turns Y, Cb and Cr into R, G and B, and keeps any alpha.
#ifndef RESULT
#define RESULT vec3
#endif

uniform sampler2D picture;
#pragma fragma reach(picture, 0)

uniform vec3 black, span; // The codes of black, and the width of each channel's range.
uniform vec2 weights;     // Of red and blue in luma.
out RESULT result;

void main()
{
    vec4 pixel = fg_at(picture, fg_pos());
    vec3 value = (pixel.xyz - black) / span;
    vec2 red_blue = value.x + 2.0 * (1.0 - weights) * value.zy;
    float green = (value.x - dot(weights, red_blue)) / (1.0 - weights.x - weights.y);
    result = RESULT(vec4(clamp(vec3(red_blue.x, green, red_blue.y), 0.0, 1.0), pixel.w));
}
