// Between the stages of mpv user shaders: picks four LANES from up to four inputs, applies an
// EFFECT to the first three, and keeps a VALUE of them.
#include <fragma/color.glsl>

#define EFFECT_MATRIX 1
#define EFFECT_CLAMPED_MATRIX 2
#define EFFECT_TO_LINEAR 3
#define EFFECT_FROM_LINEAR 4
#define EFFECT_TO_SIGMOID 5
#define EFFECT_FROM_SIGMOID 6

uniform sampler2D first;
uniform sampler2D second;
uniform sampler2D third;
uniform sampler2D fourth;
uniform vec4 rows[3];
out VALUE result;

#define LANE(name, channel) fg_at(name, fg_pos())[channel]

// Linear light is a logistic curve of the sigmoid value, stretched to keep 0 and 1. The centre and
// slope are mpv's defaults.
const float centre = 0.75;
const float slope = 6.5;

vec3 logistic(vec3 value)
{
    return 1.0 / (1.0 + exp(slope * (centre - value)));
}

vec3 effect(vec3 colour)
{
#if EFFECT == EFFECT_CLAMPED_MATRIX || EFFECT == EFFECT_TO_SIGMOID
    colour = clamp(colour, 0.0, 1.0);
#endif
#if EFFECT == EFFECT_MATRIX || EFFECT == EFFECT_CLAMPED_MATRIX
    return vec4(colour, 1.0) * mat3x4(rows[0], rows[1], rows[2]);
#elif EFFECT == EFFECT_TO_LINEAR
    return fg_srgb_to_linear(colour);
#elif EFFECT == EFFECT_FROM_LINEAR
    return fg_linear_to_srgb(colour);
#elif EFFECT == EFFECT_TO_SIGMOID
    return centre - log(1.0 / mix(logistic(vec3(0.0)), logistic(vec3(1.0)), colour) - 1.0) / slope;
#elif EFFECT == EFFECT_FROM_SIGMOID
    return (logistic(colour) - logistic(vec3(0.0))) / (logistic(vec3(1.0)) - logistic(vec3(0.0)));
#else
    return colour;
#endif
}

void main()
{
    vec4 lanes = vec4(LANES);
    result = VALUE(vec4(effect(lanes.rgb), lanes.a));
}
