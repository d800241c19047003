// Paints the result of difference.glsl or wide.glsl over a dim copy of the first array.
#include <fragma/compare/values.glsl>
#include <fragma/wide.glsl>

uniform usampler2D differences;
uniform usampler2D largest; // One double: the largest finite difference.
uniform float per_peak;

out vec3 color;

const ivec2 TYPE = ivec2(FLOAT, DIFFERENCE_BYTES);

uvec2 figure(int channel)
{
    ivec2 place = value_place(fg_pos().x, channel, 4, TYPE.y);
    return value_in_cell(fg_at(differences, ivec2(place.x, fg_pos().y)), place.y, TYPE);
}

void main()
{
    Value value = a_at(fg_pos());
    vec3 shown = (value.high + value.low).rgb;
    float level = (CHANNELS >= 3 ? dot(shown, vec3(0.3, 0.6, 0.1)) : shown.r) * per_peak;
    uvec2 difference = figure(0);
    uvec4 most = real_of_f64(fg_at(largest, ivec2(0)).xy);
    float share = real_ratio(real_of_value(difference, TYPE), most);
    if (figure(2).y == 0u)
        color = vec3(fg_isnan(level) ? 0.0 : 0.3 * clamp(level, 0.0, 1.0));
    else if (beyond_finite(difference, TYPE) >= 0)
        color = vec3(0.0, 1.0, 1.0);
    else
        color = vec3(1.0, min(share, 1.0), 0.0);
}
