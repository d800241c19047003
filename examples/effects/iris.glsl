// A gl-transition: the second picture opens as a circle.
uniform vec2 center;    // = vec2(0.5, 0.5)
uniform float softness; // = 0.03

vec4 transition(vec2 uv)
{
    vec2 shape = vec2(ratio, 1.0);
    float farthest = length(max(center, 1.0 - center) * shape);
    float edge = progress * (farthest + softness);
    float outside = smoothstep(edge - softness, edge, length((uv - center) * shape));
    return mix(getToColor(uv), getFromColor(uv), outside);
}
