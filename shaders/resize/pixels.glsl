// One stage of a resize along one axis, a pixel per fragment. src/plan/resize_table.h describes the
// weights.
#include <fragma/resize/light.glsl>

uniform SOURCE_SAMPLER source;
uniform usampler2D weights;
#pragma fragma border(weights, none)
uniform int across; // 1 along x, 0 along y.
uniform ivec2 corner; // Of the source, in the positions that the weights speak of.
uniform int steps;
uniform float max_value;
out TARGET_VECTOR result;

vec4 tap(ivec2 position, float weight)
{
    vec4 samples = vec4(fg_at(source, position));
#if ENTERS
    samples = enter_light(samples);
#endif
    return weigh(vec4(weight), samples);
}

void main()
{
    ivec2 along = ivec2(across, 1 - across);
    int row = across != 0 ? fg_pos().x : fg_pos().y;
    ivec2 from = fg_pos() * along.yx + int(fg_at(weights, ivec2(0, row)).x) * along - corner;
    vec4 sum = vec4(0.0);
    int cell = 0, cells = steps / 4;
    do {
        vec4 four = uintBitsToFloat(fg_at(weights, ivec2(++cell, row)));
        sum += tap(from, four.x) + tap(from + along, four.y) + tap(from + 2 * along, four.z) +
               tap(from + 3 * along, four.w);
        from += 4 * along;
    } while (cell < cells);
#if LEAVES
    sum = leave_light(sum);
#endif
    result = to_target(sum);
#if TARGET == U8 || TARGET == U16
    result = min(result, max_value / TARGET_UNIT);
#endif
}
