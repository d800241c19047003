// Turns Y, Cb and Cr into R, G and B; or the reverse, where COLOUR says which of the picture's
// channels those are. Any alpha is kept.
#ifndef RESULT
#define RESULT vec3
#endif

uniform sampler2D picture;
#pragma fragma reach(picture, 0)

uniform vec3 black, span; // The codes of black, and the width of each channel's range.
uniform vec3 weights;     // Of red, green and blue in luma.
out RESULT result;

vec3 to_rgb(vec3 codes)
{
    if (any(fg_isnan(codes)) || any(fg_isinf(codes)))
        return codes;
    vec3 value = (codes - black) / span;
    vec2 red_blue = value.x + 2.0 * (1.0 - weights.rb) * value.zy;
    float green = (value.x - dot(weights.rb, red_blue)) / weights.g;
    return clamp(vec3(red_blue.x, green, red_blue.y), 0.0, 1.0);
}

vec3 to_codes(vec3 rgb)
{
    float luma = dot(weights, rgb);
    return black + span * vec3(luma, 0.5 * (rgb.br - luma) / (1.0 - weights.br));
}

void main()
{
    vec4 pixel = fg_at(picture, fg_pos());
#ifdef COLOUR
    result = RESULT(vec4(to_codes(clamp(pixel.COLOUR, 0.0, 1.0)), pixel.w));
#else
    result = RESULT(vec4(to_rgb(pixel.xyz), pixel.w));
#endif
}
