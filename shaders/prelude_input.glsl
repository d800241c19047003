// The prelude's own accessors of one input. Follows prelude_load.glsl. FG_LOAD gives the element at
// a position inside the array: it is FG_CELL, or else the function of prelude_packed.glsl.

#undef FG_RULED
#if FG_CHANNELS
#define FG_RULED(rule) fg_unless_near(fg_p, rule(fg_p, FG_HELD.fg_extent), FG_NEAR)
#else
#define FG_RULED(rule) rule(fg_p, FG_HELD.fg_extent)
#endif

FG_VALUE FG_BOUNDED(ivec2 fg_p)
{
#if FG_BORDER == FG_BORDER_WRAP
    return FG_LOAD(FG_RULED(fg_wrap), true);
#elif FG_BORDER == FG_BORDER_MIRROR
    return FG_LOAD(FG_RULED(fg_mirror), true);
#elif FG_BORDER == FG_BORDER_ZERO
    return FG_LOAD(fg_p, fg_inside(fg_p, FG_HELD.fg_extent));
#elif FG_CHANNELS
    return FG_LOAD(fg_p, true);
#else
    return FG_LOAD(fg_clamp(fg_p, FG_HELD.fg_extent), true);
#endif
}

#if FG_PART_REACH >= 0
// The input is one part, and from here on its accessors count within the whole.
FG_VALUE FG_OF_WHOLE(ivec2 fg_p, bool fg_wanted)
{
    ivec2 fg_offset = fg_offset_to(fg_p, FG_PART_REACH, FG_BORDER == FG_BORDER_WRAP,
                                   FG_BORDER == FG_BORDER_MIRROR);
    fg_wanted = fg_wanted && (FG_BORDER != FG_BORDER_ZERO || fg_inside(fg_p, fg_size()));
#if FG_GUARD_REACH
    fg_faulty = fg_faulty || (fg_wanted && !fg_is_within(fg_offset, FG_PART_REACH) && !fg_discarded);
#endif
    bool fg_was_faulty = fg_faulty;
    FG_VALUE fg_value = FG_BOUNDED(fg_position + fg_offset);
    fg_faulty = fg_was_faulty || (fg_faulty && fg_wanted);
    return fg_wanted ? fg_value : FG_VALUE(0);
}

#undef FG_BOUNDED
#undef FG_LOAD
#undef FG_HELD
#undef FG_PLAIN
#define FG_BOUNDED(p) FG_OF_WHOLE(p, true)
#define FG_LOAD FG_OF_WHOLE
#define FG_HELD fg_as_whole(FG_OWN)
#define FG_PLAIN 0
#endif

FG_VALUE FG_AT(ivec2 fg_p)
{
#if FG_UNCHECKED
    return FG_LOAD(fg_p, true);
#else
    return FG_BOUNDED(fg_p);
#endif
}

FG_VALUE FG_AT(ivec3 fg_p)
{
#if FG_VOLUME
    FG_TURN(fg_p.z);
    FG_VALUE fg_value = FG_AT(fg_p.xy);
    FG_TURN(fg_slice);
    return fg_value;
#else
    return FG_AT(FG_BORDER == FG_BORDER_ZERO && fg_p.z != 0 ? ivec2(-1) : fg_p.xy);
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
