// GLSL's functions that can name a mip level, for one input. Follows prelude_input.glsl. FG_LEVELS
// is an `enum levels` of src/glsl/description.h, and FG_TOP is the last level.
#define FG_LEVELS_GUARDED 1
#define FG_LEVELS_NAMED 2
#define FG_LEVELS_ALL 3

#undef FG_NEEDS_LEVEL
#if FG_LEVELS == FG_LEVELS_GUARDED && FG_GUARD_REACH
#define FG_NEEDS_LEVEL(needs) fg_faulty = fg_faulty || ((needs) && !fg_discarded)
#else
#define FG_NEEDS_LEVEL(needs)
#endif

#undef FG_PLACE
#if FG_Y_UP
#define FG_PLACE(p) vec2((p).x, 1.0 - (p).y)
#else
#define FG_PLACE(p) (p)
#endif

ivec2 FG_MEASURE(int fg_level)
{
#if FG_LEVELS
    return fg_level_size(FG_HELD.fg_extent, fg_level);
#else
    return FG_HELD.fg_extent;
#endif
}

// texelFetch, which gives zero outside the array, as in WebGL. A missing alpha is still 1.
FG_VALUE FG_FETCH(ivec2 fg_p, int fg_level)
{
    FG_NEEDS_LEVEL(fg_level > 0);
#if FG_Y_UP
    fg_p.y = FG_MEASURE(fg_level).y - 1 - fg_p.y;
#endif
#if FG_LEVELS >= FG_LEVELS_NAMED
    bool fg_wanted = uint(fg_level) <= uint(FG_TOP) && fg_inside(fg_p, FG_MEASURE(fg_level));
    FG_VALUE fg_value = texelFetch(FG_INPUT, fg_p, fg_wanted ? fg_level : 0);
    return fg_wanted ? fg_value : FG_VALUE(0, 0, 0, FG_HELD.fg_alpha);
#elif FG_UNCHECKED || FG_PLAIN && FG_DRIVER_BOUNDS
    return FG_LOAD(fg_p, true);
#else
    bool fg_wanted = fg_inside(fg_p, FG_HELD.fg_extent);
    FG_VALUE fg_value = FG_LOAD(fg_p, fg_wanted);
    return fg_wanted ? fg_value : FG_VALUE(0, 0, 0, FG_HELD.fg_alpha);
#endif
}

FG_VALUE FG_FETCH(ivec2 fg_p, int fg_level, ivec2 fg_offset)
{
    return FG_FETCH(fg_p + fg_offset, fg_level);
}

#if FG_SAMPLED
FG_VALUE FG_LOD(vec2 fg_p, float fg_level)
{
    FG_NEEDS_LEVEL(fg_level > (FG_LINEAR == 1 ? 0.0 : 0.5));
#if FG_LEVELS < FG_LEVELS_NAMED
    return FG_SAMPLE(FG_PLACE(fg_p));
#elif FG_BY_HAND
    return fg_level > 0.0 ? textureLod(FG_INPUT, FG_PLACE(fg_p), fg_level)
                          : FG_SAMPLE(FG_PLACE(fg_p));
#else
    return textureLod(FG_INPUT, FG_PLACE(fg_p), fg_level);
#endif
}

// An offset counts texels of each level that is read. GLSL's own functions want a constant one.
FG_VALUE FG_LOD(vec2 fg_p, float fg_level, ivec2 fg_offset)
{
#if FG_LEVELS < FG_LEVELS_NAMED
    return FG_LOD(fg_p + vec2(fg_offset) / vec2(FG_HELD.fg_extent), fg_level);
#else
    float fg_weight;
    int fg_low = fg_split_level(fg_level, FG_TOP, FG_LINEAR == 1, fg_weight);
    FG_VALUE fg_value = FG_LOD(fg_p + vec2(fg_offset) / vec2(FG_MEASURE(fg_low)), float(fg_low));
#if FG_LINEAR
    vec2 fg_next = fg_p + vec2(fg_offset) / vec2(FG_MEASURE(fg_low + 1));
    fg_value = fg_blend(fg_value, FG_LOD(fg_next, float(fg_low + 1)), fg_weight);
#endif
    return fg_value;
#endif
}

FG_VALUE FG_TEXTURE(vec2 fg_p, vec2 fg_across, vec2 fg_down)
{
#if FG_LEVELS >= FG_LEVELS_NAMED
    return textureGrad(FG_INPUT, FG_PLACE(fg_p), fg_across, fg_down);
#else
    // The margin is for the rounding in a gradient of one texel.
    return FG_LOD(fg_p, fg_level_of(fg_across, fg_down, FG_HELD.fg_extent) - 1.0 / 256.0);
#endif
}

FG_VALUE FG_TEXTURE(vec2 fg_p, float fg_bias)
{
#if FG_LEVELS >= FG_LEVELS_NAMED
    return texture(FG_INPUT, FG_PLACE(fg_p), fg_bias);
#else
    return FG_LOD(fg_p, fg_bias);
#endif
}

FG_VALUE FG_TEXTURE(vec2 fg_p)
{
#if FG_LEVELS == FG_LEVELS_ALL
    return texture(FG_INPUT, FG_PLACE(fg_p));
#else
    return FG_SAMPLE(FG_PLACE(fg_p));
#endif
}

FG_VALUE FG_TEXTURE(vec2 fg_p, ivec2 fg_offset, float fg_bias)
{
#if FG_LEVELS >= FG_LEVELS_NAMED
    fg_bias += fg_level_of(dFdx(fg_p), dFdy(fg_p), FG_HELD.fg_extent);
#endif
    return FG_LOD(fg_p, fg_bias, fg_offset);
}

FG_VALUE FG_TEXTURE(vec2 fg_p, ivec2 fg_offset)
{
#if FG_LEVELS == FG_LEVELS_ALL
    return FG_TEXTURE(fg_p, fg_offset, 0.0);
#else
    return FG_TEXTURE(fg_p + vec2(fg_offset) / vec2(FG_HELD.fg_extent));
#endif
}
#endif
