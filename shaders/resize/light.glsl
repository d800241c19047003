// The space in which a resize filters: premultiplied if ALPHA is set, and in linear light if LINEAR
// is. Both directions take four samples of a row that start with a whole pixel.
#include <fragma/color.glsl>
#include <fragma/convert_types.glsl>

#if ALPHA_CHANNEL == 1
#define ALPHAS(samples) (samples).ggaa
const bvec4 is_alpha = bvec4(false, true, false, true);
#else
#define ALPHAS(samples) (samples).aaaa
const bvec4 is_alpha = bvec4(false, false, false, ALPHA != 0);
#endif

vec4 premultiply(vec4 samples)
{
    return mix(samples * ALPHAS(samples), samples, is_alpha);
}

vec4 unpremultiply(vec4 samples)
{
    vec4 alphas = ALPHAS(samples);
    return mix(mix(samples / alphas, vec4(0.0), lessThanEqual(alphas, vec4(0.0))), samples, is_alpha);
}

vec4 enter_light(vec4 samples)
{
#if ALPHA == PREMULTIPLIED
    samples = unpremultiply(samples);
#endif
#if LINEAR
    vec4 decoded = vec4(fg_srgb_to_linear(samples.rgb), fg_srgb_to_linear(samples.a));
    samples = mix(decoded, samples, is_alpha);
#endif
#if ALPHA
    samples = premultiply(samples);
#endif
    return samples;
}

vec4 leave_light(vec4 samples)
{
#if ALPHA
    samples = unpremultiply(samples);
#endif
#if LINEAR
    vec4 encoded = vec4(fg_linear_to_srgb(samples.rgb), fg_linear_to_srgb(samples.a));
    samples = mix(encoded, samples, is_alpha);
#endif
#if ALPHA == PREMULTIPLIED
    samples = premultiply(samples);
#endif
    return samples;
}

// A product in which a weight of zero hides even NaN and infinity.
vec4 weigh(vec4 weights, vec4 samples)
{
    return mix(weights * samples, vec4(0.0), equal(weights, vec4(0.0)));
}
