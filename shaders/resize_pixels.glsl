// One stage of a resize along one axis, a pixel per fragment. src/plan/resize_table.h describes the
// weights.
#include <fragma/resize_light.glsl>

uniform SOURCE_SAMPLER source;
uniform usampler2D weights;
#pragma fragma border(weights, none)
uniform int across; // 1 along x, 0 along y.
uniform int steps;
uniform float max_value;
out TARGET_VECTOR result;

void main()
{
    ivec2 position = fg_pos();
    int row = across != 0 ? position.x : position.y;
    int first = int(fg_at(weights, ivec2(0, row)).x);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < steps; i++) {
        ivec2 from = across != 0 ? ivec2(first + i, position.y) : ivec2(position.x, first + i);
        vec4 samples = vec4(fg_at(source, from));
#if ENTERS
        samples = enter_light(samples);
#endif
        sum += weigh(vec4(uintBitsToFloat(fg_at(weights, ivec2(i + 1, row)).x)), samples);
    }
#if LEAVES
    sum = leave_light(sum);
#endif
    result = to_target(sum);
#if TARGET == U8 || TARGET == U16
    result = min(result, max_value / TARGET_UNIT);
#endif
}
