// Picks four lanes from up to four inputs, applies an EFFECT to the first three, and writes up to
// four outputs. LANES lie on the outputs' grid, and RESAMPLED_LANES on one that is STEP times
// coarser or finer; each lane is 0 in one of the two lists. src/ops/color/mix.h has the rest.
#include <fragma/color.glsl>
#include <fragma/unroll.glsl>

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
uniform float alpha_gain;
uniform float largest;
uniform float levels;
uniform vec2 site;

out TYPE_0 first_result;
#if OUTPUTS > 1
out TYPE_1 second_result;
#endif
#if OUTPUTS > 2
out TYPE_2 third_result;
#endif
#if OUTPUTS > 3
out TYPE_3 fourth_result;
#endif

#define LANE(name, channel) fg_at(name, at)[channel]

#define RESAMPLING_INTERPOLATE 1
#define RESAMPLING_REPEAT 2
#define RESAMPLING_DECIMATE 3
#define RESAMPLING_AVERAGE 4

vec4 bounded(vec4 lanes)
{
#if EFFECT == EFFECT_CLAMPED_MATRIX || EFFECT == EFFECT_TO_SIGMOID
    lanes.rgb = clamp(lanes.rgb, 0.0, 1.0);
#endif
    return lanes;
}

#if RESAMPLING
const ivec2 steps = ivec2(STEP_X, STEP_Y);

vec4 tap(ivec2 at)
{
    return bounded(vec4(RESAMPLED_LANES));
}

vec4 resampled(ivec2 at)
{
#if RESAMPLING == RESAMPLING_REPEAT
    return tap(ivec2(uvec2(at) / uvec2(steps)));
#else
    // The first tap, how far the centre lies past it, and the radius of the filter.
#if RESAMPLING == RESAMPLING_INTERPOLATE
    vec2 centre = (vec2(at & (steps - 1)) - site) / vec2(steps);
    ivec2 start = ivec2(uvec2(at) / uvec2(steps)) + ivec2(floor(centre));
    centre -= floor(centre);
    const vec2 radius = vec2(1.0);
#elif RESAMPLING == RESAMPLING_DECIMATE
    ivec2 start = at * steps + ivec2(site) - (steps - 1);
    vec2 centre = fract(site) + vec2(steps - 1);
    const vec2 radius = vec2(steps);
#else
    ivec2 start = at * steps;
    const vec2 radius = vec2(steps);
#endif
#if RESAMPLING == RESAMPLING_AVERAGE
#define WEIGHT(axis, index) 1.0
#else
#define WEIGHT(axis, index) (1.0 - abs(float(index) - centre.axis) / radius.axis)
#endif
    vec4 sum = vec4(0.0);
    FG_UNROLL(i, TAPS, {
        const int x = i % TAPS_X;
        const int y = i / TAPS_X;
        sum += WEIGHT(x, x) * WEIGHT(y, y) * tap(start + ivec2(x, y));
    })
    return sum / (radius.x * radius.y);
#endif
}
#endif

// Linear light is a logistic curve of the sigmoid value, stretched to keep 0 and 1. The centre and
// slope are mpv's defaults.
const float midpoint = 0.75;
const float slope = 6.5;

vec3 logistic(vec3 value)
{
    return 1.0 / (1.0 + exp(slope * (midpoint - value)));
}

vec3 effect(vec3 colour)
{
#if EFFECT == EFFECT_MATRIX || EFFECT == EFFECT_CLAMPED_MATRIX
    return vec4(colour, 1.0) * mat3x4(rows[0], rows[1], rows[2]);
#elif EFFECT == EFFECT_TO_LINEAR
    return fg_srgb_to_linear(colour);
#elif EFFECT == EFFECT_FROM_LINEAR
    return fg_linear_to_srgb(colour);
#elif EFFECT == EFFECT_TO_SIGMOID
    vec3 stretched = mix(logistic(vec3(0.0)), logistic(vec3(1.0)), colour);
    return midpoint - log(1.0 / stretched - 1.0) / slope;
#elif EFFECT == EFFECT_FROM_SIGMOID
    return (logistic(colour) - logistic(vec3(0.0))) / (logistic(vec3(1.0)) - logistic(vec3(0.0)));
#else
    return colour;
#endif
}

void main()
{
    ivec2 at = fg_pos();
    vec4 lanes = bounded(vec4(LANES));
#if RESAMPLING
    lanes += resampled(at);
#endif
    vec4 value = vec4(effect(lanes.rgb), lanes.a);
#if SCALES_ALPHA
    value.a *= alpha_gain;
#endif
#if CLAMPS
    value = clamp(value, 0.0, largest);
#endif
#if ROUNDS
    value = floor(value * levels + 0.5) / levels;
#endif
#if KEEPS_NAN
    value = any(fg_isnan(lanes.rgb)) || any(fg_isinf(lanes.rgb)) ? lanes : vec4(value.rgb, lanes.a);
#endif
    first_result = TYPE_0(VALUE_0);
#if OUTPUTS > 1
    second_result = TYPE_1(VALUE_1);
#endif
#if OUTPUTS > 2
    third_result = TYPE_2(VALUE_2);
#endif
#if OUTPUTS > 3
    fourth_result = TYPE_3(VALUE_3);
#endif
}
