// Numbers as a picture. NaN is magenta and infinities are cyan, as in the viewer.
// SAMPLER is the sampler type that suits the array.
uniform SAMPLER values;
#pragma fragma reach(values, 0)

uniform vec2 range; // The values that show as black and white.
uniform bool grey, linear;
out vec3 picture;

#include <fragma/color.glsl>

void main()
{
    vec4 value = vec4(fg_at(values, fg_pos()));
    picture = clamp(((grey ? value.rrr : value.rgb) - range.x) / (range.y - range.x), 0.0, 1.0);
    picture = linear ? fg_linear_to_srgb(picture) : picture;
    picture = any(fg_isinf(value)) ? vec3(0.0, 1.0, 1.0) : picture;
    picture = any(fg_isnan(value)) ? vec3(1.0, 0.0, 1.0) : picture;
}
