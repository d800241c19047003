// Where one input is stored. Goes after the shader, once for each input, with the macros that
// src/glsl/assemble.c sets. FG_BORDER is a fragma_border.
#define FG_BORDER_WRAP 2
#define FG_BORDER_MIRROR 3
#define FG_BORDER_ZERO 4

#undef FG_PLAIN
#define FG_PLAIN (!FG_WINDOWED && !FG_FOLDED && !FG_PADDED && !FG_VOLUME)

#if !FG_DECLARED
uniform highp FG_SAMPLER FG_INPUT;
#endif
uniform ivec4 FG_WINDOW;
uniform ivec2 FG_GRID;
uniform int FG_PITCH;
uniform int FG_SHIFT;
uniform int FG_ALPHA;

fg_placement FG_HELD;

#if FG_VOLUME
// Later reads are of this slice, under the border rule.
void FG_TURN(int fg_z)
{
    ivec2 fg_p = ivec2(fg_z), fg_depth = ivec2(FG_HELD.fg_depth);
#if FG_BORDER == FG_BORDER_WRAP
    fg_z = fg_wrap(fg_p, fg_depth).x;
#elif FG_BORDER == FG_BORDER_MIRROR
    fg_z = fg_mirror(fg_p, fg_depth).x;
#else
    fg_z = fg_clamp(fg_p, fg_depth).x;
#endif
    FG_HELD.fg_top = fg_z * FG_HELD.fg_extent.y;
    FG_HELD.fg_present = FG_BORDER != FG_BORDER_ZERO || fg_z == fg_p.x;
}
#endif

void FG_HOLD()
{
    FG_HELD = fg_placement(FG_WINDOW + fg_zero, FG_EXTENT + fg_zero, FG_GRID + fg_zero,
                           FG_PITCH + fg_zero, FG_SHIFT + fg_zero, FG_ALPHA + fg_zero, vec2(0.0),
                           FG_EXTENT3.z + fg_zero, 0, true);
#if FG_PLAIN
    FG_HELD.fg_extent = textureSize(FG_INPUT, 0); // Far cheaper on llvmpipe than a uniform.
#elif FG_BLOCK_X * FG_BLOCK_Y > 1
    FG_HELD.fg_texel = 1.0 / vec2(textureSize(FG_INPUT, 0).xy);
#endif
#if FG_VOLUME
    FG_TURN(fg_slice);
#endif
}

// The cell at a position inside the grid, or zero if it is not `wanted`.
FG_STORED FG_CELL(ivec2 fg_p, bool fg_wanted)
{
#if FG_VOLUME
    fg_p.y += FG_HELD.fg_top;
    fg_wanted = fg_wanted && FG_HELD.fg_present;
#endif
#if FG_WINDOWED
    fg_p -= FG_HELD.fg_window.xy;
#if FG_BORDER == FG_BORDER_WRAP
    fg_p += (fg_p >> 31) & FG_HELD.fg_grid;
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
    FG_STORED fg_value = texelFetch(FG_INPUT, fg_index);
#elif FG_BLOCK_X * FG_BLOCK_Y > 1
    // In texelFetch llvmpipe looks up the level for each lane, which doubles the instructions.
    int fg_layer = int(fg_within.y * fg_block.x + fg_within.x);
    FG_STORED fg_value =
        textureLod(FG_INPUT, vec3((vec2(fg_p) + 0.5) * FG_HELD.fg_texel, fg_layer), 0.0);
#else
    FG_STORED fg_value = texelFetch(FG_INPUT, fg_p, 0);
#endif
    return fg_wanted ? fg_value : FG_STORED(0);
}
