// A fragma_color_map_desc, applied to each pixel. src/ops/color/transform.c lays out the tables.
#include <fragma/convert_types.glsl>

uniform sampler2D source;
uniform usampler2D curves;
uniform usampler2D table;
uniform ivec2 points; // Of a curve, and along a side of the table.
uniform vec3 red, green, blue;

out vec4 result;

vec4 within_unit(vec4 values)
{
    return mix(clamp(values, 0.0, 1.0), vec4(0.0), fg_isnan(values));
}

#if INPUT_CURVES || OUTPUT_CURVES
vec3 apply_curves(vec3 color, bool outputs)
{
    vec3 place = sqrt(sqrt(within_unit(color.rgbb).rgb)) * float(points.x - 1);
    ivec3 below = min(ivec3(place), points.x - 1);
    vec4 r = uintBitsToFloat(fg_at(curves, ivec2(below.r, 0)));
    vec4 g = uintBitsToFloat(fg_at(curves, ivec2(below.g, 1)));
    vec4 b = uintBitsToFloat(fg_at(curves, ivec2(below.b, 2)));
    vec3 beyond = place - vec3(below);
    return outputs ? vec3(r.z, g.z, b.z) + beyond * vec3(r.w, g.w, b.w)
                   : vec3(r.x, g.x, b.x) + beyond * vec3(r.y, g.y, b.y);
}
#endif

#if TABLE
vec3 node(int slice, ivec3 at)
{
    ivec2 cell = ivec2(at.y * points.y + at.z, slice * points.y + at.x);
    return uintBitsToFloat(fg_at(table, cell).rgb);
}

// The tetrahedron's corners lie on the way across the cube that takes the longest steps first.
vec3 interpolate(int slice, ivec3 corner, vec3 way)
{
    bool xy = way.x >= way.y, yz = way.y >= way.z, xz = way.x >= way.z;
    ivec3 first = ivec3(xy && xz, !xy && yz, !xz && !yz);
    ivec3 second = ivec3(xy || xz, !xy || yz, !xz || !yz);
    float most = max(way.x, max(way.y, way.z)), least = min(way.x, min(way.y, way.z));
    float middle = way.x + way.y + way.z - most - least;
    return (1.0 - most) * node(slice, corner) + (most - middle) * node(slice, corner + first) +
           (middle - least) * node(slice, corner + second) + least * node(slice, corner + 1);
}

vec3 apply_table(vec4 color)
{
    vec4 place = within_unit(color) * float(points.y - 1);
    ivec4 corner = min(ivec4(place), points.y - 2);
    vec4 way = place - vec4(corner);
#if INPUTS == 4
    return mix(interpolate(corner.x, corner.yzw, way.yzw),
               interpolate(corner.x + 1, corner.yzw, way.yzw), way.x);
#else
    return interpolate(0, corner.xyz, way.xyz);
#endif
}
#endif

void main()
{
    vec4 pixel = fg_at(source, fg_pos());
    pixel = INPUTS == 1 ? pixel.rrrg : pixel;
    vec3 color = pixel.rgb;
#if ALPHA == PREMULTIPLIED
    color = pixel.a <= 0.0 ? vec3(0.0) : color / pixel.a;
#endif
#if INPUT_CURVES
    color = apply_curves(color, false);
#endif
#if TABLE
    color = apply_table(vec4(color, pixel.a));
#endif
#if MATRIX
    color = vec3(dot(red, color), dot(green, color), dot(blue, color));
#endif
#if OUTPUT_CURVES
    color = apply_curves(color, true);
#endif
#if ALPHA == PREMULTIPLIED
    color *= pixel.a;
#endif
    pixel = vec4(color, ALPHA != 0 ? pixel.a : 1.0);
    result = to_target(OUTPUTS == 1 ? pixel.raaa : pixel);
}
