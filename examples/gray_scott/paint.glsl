// Colours v, from deep blue through teal to cream.
uniform sampler2D state;
#pragma fragma reach(state, 0)

out vec3 color;

void main()
{
    float v = fg_at(state, fg_pos()).y;
    color = mix(vec3(0.04, 0.09, 0.2), vec3(0.1, 0.6, 0.62), smoothstep(0.05, 0.2, v));
    color = mix(color, vec3(1.0, 0.95, 0.8), smoothstep(0.2, 0.36, v));
}
