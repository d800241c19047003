// One frame of `fragma view`: a part of an array above a status bar. Row 0 is the top.
// SAMPLER is the sampler type that suits the array.
uniform SAMPLER values;
uniform sampler2D label;
uniform vec2 origin; // The array position at the frame's top left corner.
uniform vec2 pitch;  // Elements per pixel.
uniform vec2 range;  // The values that show as black and white.
uniform int channels;
uniform int alpha; // A fragma_alpha.
uniform bool linear;
uniform int label_scale;
uniform vec3 bar_colour;
out vec4 colour;

#include <fragma/color.glsl>

const vec3 BACKGROUND = vec3(0.125);
const vec3 NAN_COLOUR = vec3(1.0, 0.0, 1.0);
const vec3 INFINITY_COLOUR = vec3(0.0, 1.0, 1.0);

vec3 shade(vec4 value, vec3 behind)
{
    float opacity = alpha == 0 ? 1.0 : clamp(channels == 2 ? value.g : value.a, 0.0, 1.0);
    bool grey = channels == 1 || (channels == 2 && alpha != 0);
    vec3 shown = grey ? value.rrr : value.rgb;
    if (alpha == 2 && opacity > 0.0)
        shown /= opacity;
    shown = clamp((shown - range.x) / (range.y - range.x), 0.0, 1.0);
    if (channels == 2 && !grey)
        shown.b = 0.0;
    return mix(behind, linear ? fg_linear_to_srgb(shown) : shown, opacity);
}

// Averages every element under the pixel, so that a single NaN shows at any zoom.
vec3 picture(ivec2 pixel)
{
    vec2 start = origin + vec2(pixel) * pitch + 0.5 * min(pitch, 1.0);
    vec2 next = origin + vec2(pixel + 1) * pitch + 0.5;
    vec2 extent = vec2(fg_extent(values));
    vec2 stop = mix(floor(start) + 1.0, floor(next), greaterThan(pitch, vec2(1.0)));
    ivec2 first = ivec2(clamp(floor(start), vec2(0.0), extent));
    ivec2 count = ivec2(clamp(stop, vec2(0.0), extent)) - first;
    if (count.x <= 0 || count.y <= 0)
        return BACKGROUND;

    vec3 squares = vec3(((pixel.x ^ pixel.y) & 8) == 0 ? 0.4 : 0.6);
    vec3 sum = vec3(0.0);
    bool nan = false, infinite = false;
    for (int y = 0; y < count.y; y++) {
        for (int x = 0; x < count.x; x++) {
            vec4 value = vec4(fg_at(values, first + ivec2(x, y)));
            nan = nan || any(fg_isnan(value));
            infinite = infinite || any(fg_isinf(value));
            sum += shade(value, squares);
        }
    }
    return nan ? NAN_COLOUR : infinite ? INFINITY_COLOUR : sum / float(count.x * count.y);
}

void main()
{
    ivec2 pixel = fg_pos();
    int bar_top = fg_size().y - fg_extent(label).y * label_scale;
    if (pixel.y < bar_top) {
        colour = vec4(picture(pixel), 1.0);
    } else {
        float ink = fg_at(label, (pixel - ivec2(0, bar_top)) / label_scale).r;
        colour = vec4(mix(bar_colour, vec3(0.9), ink), 1.0);
    }
}
