// Goes before a shader that samples an input at normalised coordinates.

// The element that a coordinate lies in.
ivec2 fg_cell(vec2 coordinate, ivec2 extent)
{
    return ivec2(floor(coordinate * vec2(extent)));
}

// The corners of the elements that linear filtering mixes, and the weights of the second. Within
// rounding error of an element's centre only that element is read, which keeps within a reach.
ivec4 fg_corners(vec2 coordinate, ivec2 extent, out vec2 weights)
{
    vec2 place = coordinate * vec2(extent) - 0.5;
    vec2 centre = floor(place + 0.5);
    place = mix(place, centre, lessThanEqual(abs(place - centre), vec2(extent) * 2.4e-7));
    weights = place - floor(place);
    return ivec4(floor(place), ceil(place));
}

vec4 fg_blend(vec4 first, vec4 second, float weight)
{
    return weight > 0.0 ? mix(first, second, weight) : first;
}

// The mip level that gradients ask for.
float fg_level_of(vec2 across, vec2 down, ivec2 extent)
{
    return log2(max(max(length(across * vec2(extent)), length(down * vec2(extent))), 1e-30));
}

// The first level that a filter reads, and the weight of the next.
int fg_split_level(float level, int top, bool blends, out float weight)
{
    level = clamp(level, 0.0, float(top));
    weight = fract(level);
    return int(blends ? floor(level) : ceil(level - 0.5));
}
