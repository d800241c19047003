// What surrounds the body of a pass from an mpv user shader. src/dialects/mpv/generate.c invokes
// the macros in capitals, and rewrite.c renames calls of GLSL's own functions to the others.
#include <fragma/color.glsl>

uniform int frame;
uniform float random;
uniform vec2 input_size;
uniform vec2 target_size;
uniform vec2 tex_offset;
uniform float fg_mpv_time;

// Where the picture lies in the hooked texture, for OFFSET ALIGN: a corner and a size, from 0 to 1.
uniform vec4 fg_mpv_shift;

// This comes before the body, whose macros could otherwise change it.
#define FG_MPV_MAIN(type) \
    out type fg_mpv_result; \
    vec4 hook(); \
    void main() { fg_mpv_result = type(hook()); }

#define FG_MPV_COMPUTE(across, down) \
    layout(local_size_x = across, local_size_y = down) in; \
    struct fg_mpv_image { int fg_nothing; }; \
    const fg_mpv_image out_image = fg_mpv_image(0); \
    void fg_imageStore(fg_mpv_image image, ivec2 pixel, vec4 value) { fg_put(pixel, value); } \
    ivec2 fg_imageSize(fg_mpv_image image) { return fg_size(); } \
    void hook(); \
    void main() { hook(); }

// An ordinary pass that binds a buffer or a STORAGE texture.
#define FG_MPV_EACH_PIXEL(side) \
    layout(local_size_x = side, local_size_y = side) in; \
    vec4 hook(); \
    void main() { if (fg_inside(fg_pos(), fg_size())) fg_put(fg_pos(), hook()); }

// From a pixel of the result to a position in a texture.
vec2 fg_mpv_unshifted(vec2 pixel)
{
    return (pixel + 0.5) / vec2(fg_size());
}

vec2 fg_mpv_shifted(vec2 pixel)
{
    return fg_mpv_shift.xy + fg_mpv_shift.zw * fg_mpv_unshifted(pixel);
}

// In these, n is the number of an input.
#define FG_MPV_TEXTURE(n, map) \
    uniform sampler2D fg_mpv_raw_##n; \
    uniform vec2 fg_mpv_size_##n; \
    vec2 fg_mpv_map_##n(vec2 pixel) { return map(pixel); } \
    vec2 fg_mpv_position_##n() { return map(vec2(fg_pos())); }

#define FG_MPV_SAMPLE(n, offset) \
    fg_sample(fg_mpv_raw_##n, fg_mpv_position_##n() + offset / fg_mpv_size_##n)

#define FG_MPV_UNALIGNED(n, map) \
    FG_MPV_TEXTURE(n, map) \
    vec4 fg_mpv_beside_##n(vec2 offset) { return FG_MPV_SAMPLE(n, offset); }

// In a texture of the result's size, a whole offset lands on a pixel's centre, where one fetch does
// for four. Offsets are nearly always constants, so the compiler makes the choice.
// The pixel itself is fetched by an initializer, which runs before those of the body. Side by side,
// these fetches wait for memory together, which halves llvmpipe's time for a layer of many inputs.
#define FG_MPV_ALIGNED(n, map) \
    FG_MPV_TEXTURE(n, map) \
    vec4 fg_mpv_own_##n = fg_at(fg_mpv_raw_##n, fg_pos()); \
    vec4 fg_mpv_beside_##n(vec2 offset) \
    { \
        return offset == vec2(0.0)       ? fg_mpv_own_##n \
               : offset == floor(offset) ? fg_at(fg_mpv_raw_##n, fg_pos() + ivec2(offset)) \
                                         : FG_MPV_SAMPLE(n, offset); \
    }

#define fg_mpv_moved(name, place, offset) (vec2(place) + vec2(offset) / vec2(fg_extent(name)))

// Shaders gather at a pixel's centre, which is the border between two sets of four. GPUs round
// positions to 1/256 of a pixel and so take the later set; llvmpipe does not, and takes either.
#define fg_mpv_gather(name, place, offset, channel) \
    fg_gather(name, fg_mpv_moved(name, place, vec2(offset) + 1.0 / 512.0), channel)

// GLSL's functions on NAME_raw, by their number of arguments. There is only one level.
#define fg_mpv_textureGrad_4(name, place, across, down) fg_sample(name, vec2(place))
#define fg_mpv_textureOffset_3(name, place, by) fg_sample(name, fg_mpv_moved(name, place, by))
#define fg_mpv_textureLodOffset_4(name, place, level, by) fg_mpv_textureOffset_3(name, place, by)
#define fg_mpv_texelFetch_3(name, pixel, level) fg_at(name, pixel)
#define fg_mpv_texelFetchOffset_4(name, pixel, level, by) fg_at(name, (pixel) + (by))
#define fg_mpv_textureGather_2(name, place) fg_mpv_gather(name, place, 0, 0)
#define fg_mpv_textureGather_3(name, place, channel) fg_mpv_gather(name, place, 0, channel)
#define fg_mpv_textureGatherOffset_3(name, place, by) fg_mpv_gather(name, place, by, 0)
#define fg_mpv_textureGatherOffset_4(name, place, by, channel) \
    fg_mpv_gather(name, place, by, channel)

// The borders of a table.
ivec3 fg_mpv_clamp(ivec3 texel, ivec3 size)
{
    return clamp(texel, ivec3(0), size - 1);
}

ivec3 fg_mpv_repeat(ivec3 texel, ivec3 size)
{
    // The remainder of a negative number is undefined.
    return (texel + (abs(texel) / size + 1) * size) % size;
}

ivec3 fg_mpv_mirror(ivec3 texel, ivec3 size)
{
    ivec3 inside = fg_mpv_repeat(texel, 2 * size);
    return min(inside, 2 * size - 1 - inside);
}

// A table's coordinates as three.
#define fg_mpv_widen_1(type, place) type(place, 0, 0)
#define fg_mpv_widen_2(type, place) type(place, 0)
#define fg_mpv_widen_3(type, place) type(place)
#define fg_mpv_float_1 float
#define fg_mpv_float_2 vec2
#define fg_mpv_float_3 vec3
#define fg_mpv_int_1 int
#define fg_mpv_int_2 ivec2
#define fg_mpv_int_3 ivec3

// A table of one to three dimensions, with its slices one below the other in an ordinary input.
#define FG_MPV_TABLE(n, rank, extent, border, interpolates) \
    uniform sampler2D fg_mpv_raw_##n; \
    vec4 fg_mpv_texel_##n(ivec3 texel) \
    { \
        ivec3 inside = border(texel, extent); \
        return fg_at(fg_mpv_raw_##n, ivec2(inside.x, inside.y + inside.z * extent.y)); \
    } \
    vec4 fg_mpv_fetch_##n(fg_mpv_int_##rank texel) \
    { \
        return fg_mpv_texel_##n(fg_mpv_widen_##rank(ivec3, texel)); \
    } \
    fg_mpv_int_##rank fg_mpv_extent_##n() { return fg_mpv_int_##rank(extent); } \
    vec4 fg_mpv_sample_##n(fg_mpv_float_##rank place) \
    { \
        vec3 scaled = fg_mpv_widen_##rank(vec3, place) * vec3(extent); \
        if (!interpolates) \
            return fg_mpv_texel_##n(ivec3(floor(scaled))); \
        vec3 first = floor(scaled - 0.5); \
        vec4 sum = vec4(0.0); \
        for (int corner = 0; corner < 1 << rank; corner++) { \
            ivec3 far = ivec3(corner, corner >> 1, corner >> 2) & 1; \
            vec3 weight = 1.0 - abs(first + vec3(far) + 0.5 - scaled); \
            sum += weight.x * (rank > 1 ? weight.y : 1.0) * (rank > 2 ? weight.z : 1.0) * \
                   fg_mpv_texel_##n(ivec3(first) + far); \
        } \
        return sum; \
    }

#define fg_mpv_table_texture_2(n, place) fg_mpv_sample_##n(place)
#define fg_mpv_table_textureLod_3(n, place, level) fg_mpv_sample_##n(place)
#define fg_mpv_table_texelFetch_3(n, texel, level) fg_mpv_fetch_##n(texel)
#define fg_mpv_table_textureSize_2(n, level) fg_mpv_extent_##n()
