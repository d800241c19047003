// Paints the result of difference.glsl over a dim copy of the first array.
#include <fragma/compare/values.glsl>

uniform usampler2D differences;
uniform sampler2D largest; // One value: the largest finite difference.
uniform float per_peak;

out vec3 color;

void main()
{
    vec4 difference = uintBitsToFloat(fg_at(differences, fg_pos()));
    Value value = a_at(fg_pos());
    vec3 shown = (value.high + value.low).rgb;
    float level = (CHANNELS >= 3 ? dot(shown, vec3(0.3, 0.6, 0.1)) : shown.r) * per_peak;
    if (difference.z == 0.0)
        color = vec3(fg_isnan(level) ? 0.0 : 0.3 * clamp(level, 0.0, 1.0));
    else if (fg_isnan(difference.x) || fg_isinf(difference.x))
        color = vec3(0.0, 1.0, 1.0);
    else
        color = vec3(1.0, min(difference.x / fg_at(largest, ivec2(0)).x, 1.0), 0.0);
}
