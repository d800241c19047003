// The accessors of one input, for one way of storing it. Goes after the shader, once for each
// input, with the macros that src/glsl/assemble.c sets. FG_BORDER is a fragma_border.
#define FG_BORDER_WRAP 2
#define FG_BORDER_MIRROR 3
#define FG_BORDER_ZERO 4

#undef FG_PLAIN
#define FG_PLAIN (!FG_WINDOWED && !FG_FOLDED && !FG_PADDED)

#if !FG_DECLARED
uniform highp FG_SAMPLER FG_INPUT;
#endif
uniform ivec4 FG_WINDOW;
uniform int FG_PITCH;
uniform int FG_SHIFT;
uniform int FG_ALPHA;

fg_placement FG_HELD;

void FG_HOLD()
{
    FG_HELD = fg_placement(FG_WINDOW + fg_zero, FG_EXTENT + fg_zero, FG_PITCH + fg_zero,
                           FG_SHIFT + fg_zero, FG_ALPHA + fg_zero, vec2(0.0));
#if FG_PLAIN
    FG_HELD.fg_extent = textureSize(FG_INPUT, 0); // Far cheaper on llvmpipe than a uniform.
#elif FG_BLOCK_X * FG_BLOCK_Y > 1
    FG_HELD.fg_texel = 1.0 / vec2(textureSize(FG_INPUT, 0).xy);
#endif
}

// The value at a position inside the array, or zero if it is not `wanted`.
FG_VALUE FG_LOAD(ivec2 fg_p, bool fg_wanted)
{
#if FG_WINDOWED
    fg_p -= FG_HELD.fg_window.xy;
#if FG_BORDER == FG_BORDER_WRAP
    fg_p += (fg_p >> 31) & FG_HELD.fg_extent;
#endif
#if FG_GUARD_REACH
    bool fg_held = fg_inside(fg_p, FG_HELD.fg_window.zw);
    fg_faulty = fg_faulty || (fg_wanted && !fg_held && !fg_discarded);
    fg_wanted = fg_wanted && fg_held;
#endif
#endif
#if FG_BUFFER // Outside a 2-D texture only the value is undefined, and that is dropped.
    fg_p = fg_wanted ? fg_p : ivec2(0);
#endif
#if FG_BLOCK_X * FG_BLOCK_Y > 1
    const uvec2 fg_block = uvec2(FG_BLOCK_X, FG_BLOCK_Y);
    uvec2 fg_within = uvec2(fg_p) % fg_block;
    fg_p = ivec2(uvec2(fg_p) / fg_block);
#endif
#if FG_BUFFER || FG_FOLDED
    int fg_index = fg_p.y * FG_HELD.fg_pitch + fg_p.x;
    fg_p = ivec2(fg_index & ((1 << FG_HELD.fg_shift) - 1), fg_index >> FG_HELD.fg_shift);
#endif
#if FG_BUFFER
    FG_VALUE fg_value = texelFetch(FG_INPUT, fg_index);
#elif FG_BLOCK_X * FG_BLOCK_Y > 1
    // In texelFetch llvmpipe looks up the level for each lane, which doubles the instructions.
    int fg_layer = int(fg_within.y * fg_block.x + fg_within.x);
    FG_VALUE fg_value =
        textureLod(FG_INPUT, vec3((vec2(fg_p) + 0.5) * FG_HELD.fg_texel, fg_layer), 0.0);
#else
    FG_VALUE fg_value = texelFetch(FG_INPUT, fg_p, 0);
#endif
    return fg_wanted ? fg_value : FG_VALUE(0);
}

FG_VALUE FG_BOUNDED(ivec2 fg_p)
{
#if FG_BORDER == FG_BORDER_WRAP
    return FG_LOAD(fg_wrap(fg_p, FG_HELD.fg_extent), true);
#elif FG_BORDER == FG_BORDER_MIRROR
    return FG_LOAD(fg_mirror(fg_p, FG_HELD.fg_extent), true);
#elif FG_BORDER == FG_BORDER_ZERO
    return FG_LOAD(fg_p, fg_inside(fg_p, FG_HELD.fg_extent));
#else
    return FG_LOAD(fg_clamp(fg_p, FG_HELD.fg_extent), true);
#endif
}

FG_VALUE FG_AT(ivec2 fg_p)
{
#if FG_UNCHECKED
    return FG_LOAD(fg_p, true);
#else
    return FG_BOUNDED(fg_p);
#endif
}

FG_VALUE FG_AT(int fg_x)
{
    return FG_AT(ivec2(fg_x, 0));
}

#if FG_SAMPLED
FG_VALUE FG_SAMPLE(vec2 fg_p)
{
#if !FG_BY_HAND
    return textureLod(FG_INPUT, fg_p, 0.0);
#elif FG_LINEAR
    vec2 fg_weights;
    ivec4 fg_box = fg_corners(fg_p, FG_HELD.fg_extent, fg_weights);
    return fg_blend(fg_blend(FG_BOUNDED(fg_box.xy), FG_BOUNDED(fg_box.zy), fg_weights.x),
                    fg_blend(FG_BOUNDED(fg_box.xw), FG_BOUNDED(fg_box.zw), fg_weights.x),
                    fg_weights.y);
#else
    return FG_BOUNDED(fg_cell(fg_p, FG_HELD.fg_extent));
#endif
}

FG_VALUE FG_GATHER(vec2 fg_p, int fg_channel)
{
#if FG_HAS_GATHER && !FG_BY_HAND
    // textureGather wants a constant channel.
    return fg_channel == 0   ? textureGather(FG_INPUT, fg_p, 0)
           : fg_channel == 1 ? textureGather(FG_INPUT, fg_p, 1)
           : fg_channel == 2 ? textureGather(FG_INPUT, fg_p, 2)
                             : textureGather(FG_INPUT, fg_p, 3);
#else
    vec2 fg_weights;
    ivec2 fg_low = fg_corners(fg_p, FG_HELD.fg_extent, fg_weights).xy;
    return FG_VALUE(FG_BOUNDED(fg_low + ivec2(0, 1))[fg_channel],
                    FG_BOUNDED(fg_low + ivec2(1, 1))[fg_channel],
                    FG_BOUNDED(fg_low + ivec2(1, 0))[fg_channel], FG_BOUNDED(fg_low)[fg_channel]);
#endif
}

FG_VALUE FG_GATHER(vec2 fg_p)
{
    return FG_GATHER(fg_p, 0);
}
#endif
