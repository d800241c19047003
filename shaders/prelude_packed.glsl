// The elements of an input whose cells are 16 bytes of a row, in a widened shader. Follows
// prelude_load.glsl. An element has FG_CHANNELS values of FG_SIZE bytes, which FG_DECODE converts.
// 1 << FG_UNIT_SHIFT elements are the fewest that fill whole cells.

// Takes any position, and clamps it.
FG_VALUE FG_LOAD(ivec2 fg_p, bool fg_wanted)
{
    const int fg_unit = 1 << FG_UNIT_SHIFT, fg_bytes = FG_SIZE * FG_CHANNELS;
    fg_p = fg_unless_near(fg_p, fg_clamp(fg_p, FG_HELD.fg_extent), FG_NEAR);
    // For a read near the position this distance is a constant. The compiler then sees that
    // neighbours lie in one cell, and fetches it once.
    int fg_from = FG_ELEMENTS % fg_unit == 0 ? fg_first : 0;
    int fg_distance = fg_p.x - fg_from;
    int fg_offset = (fg_distance & (fg_unit - 1)) * fg_bytes;
    fg_p.x = ((fg_from >> FG_UNIT_SHIFT) + (fg_distance >> FG_UNIT_SHIFT)) * (fg_unit * fg_bytes / 16);

    bool fg_was_faulty = fg_faulty;
    uvec4 fg_low = FG_CELL(fg_within_row(fg_p, fg_offset, FG_HELD.fg_grid), true), fg_high = fg_low;
#if FG_CHANNELS == 3
    fg_high = FG_CELL(fg_within_row(fg_p, fg_offset + fg_bytes - 1, FG_HELD.fg_grid), true);
#endif
    fg_faulty = fg_was_faulty || (fg_faulty && fg_wanted);

    FG_VALUE fg_value = FG_DECODE(fg_take_bits(fg_low, fg_high, fg_offset & 15, FG_SIZE, FG_CHANNELS));
    FG_VALUE fg_missing = FG_VALUE(0, 0, 0, 1);
#if FG_CHANNELS == 1
    fg_value.yzw = fg_missing.yzw;
#elif FG_CHANNELS == 2
    fg_value.zw = fg_missing.zw;
#elif FG_CHANNELS == 3
    fg_value.w = fg_missing.w;
#endif
    return fg_wanted && FG_HELD.fg_present ? fg_value : FG_VALUE(0);
}
