// What the host of a gl-transition declares.
#define FG_Y_UP

uniform sampler2D fg_from;
uniform sampler2D fg_to;
#pragma fragma filter(fg_from, linear)
#pragma fragma filter(fg_to, linear)
uniform float progress;
float ratio = float(fg_size().x) / float(fg_size().y);

vec4 getFromColor(vec2 fg_uv)
{
    return textureLod(fg_from, fg_uv, 0.0);
}

vec4 getToColor(vec2 fg_uv)
{
    return textureLod(fg_to, fg_uv, 0.0);
}

vec4 transition(vec2);

void main()
{
    gl_FragColor = transition(gl_FragCoord.xy / vec2(fg_size()));
}
