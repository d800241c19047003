// Goes before a shader that computes one part of a larger whole. The engine counts within the part,
// and the shader within the whole. FG_PART_WRAPS is 1 if the part may run past the whole's far edge.

uniform ivec4 fg_part; // Where it starts, and the size of the whole.

ivec4 fg_held_part = ivec4(0);
ivec2 fg_whole_position = ivec2(0);

void fg_follow_position()
{
    fg_whole_position = fg_position + fg_held_part.xy;
#if FG_PART_WRAPS
    fg_whole_position -= fg_held_part.zw & ((fg_held_part.zw - 1 - fg_whole_position) >> 31);
#endif
}

ivec2 fg_whole_pos() { return fg_whole_position; }
ivec2 fg_whole_size() { return fg_held_part.zw; }
ivec3 fg_whole_pos3() { return ivec3(fg_whole_position, fg_slice); }
ivec3 fg_whole_size3() { return ivec3(fg_held_part.zw, fg_held_depth); }

vec4 fg_whole_coordinate()
{
    return vec4(fg_own_gl_FragCoord.xy / vec2(fg_held_part.zw), 0.0, 1.0);
}

#define fg_pos fg_whole_pos
#define fg_size fg_whole_size
#define fg_pos3 fg_whole_pos3
#define fg_size3 fg_whole_size3
#define fg_coordinate fg_whole_coordinate

fg_placement fg_as_whole(fg_placement part)
{
    part.fg_extent = fg_held_part.zw;
    return part;
}

bool fg_is_within(ivec2 offset, int reach)
{
    return all(lessThanEqual(abs(offset), ivec2(reach)));
}

// From this position to where a read lands. Near reads are left to the part's own border rule where
// that gives the same, so that the compiler still sees a constant.
ivec2 fg_offset_to(ivec2 place, int reach, bool wraps, bool mirrors)
{
    ivec2 size = fg_held_part.zw, offset = place - fg_whole_position;
    ivec2 ruled = wraps ? fg_wrap(offset + size / 2, size) - size / 2
                        : (mirrors ? fg_mirror(place, size) : fg_clamp(place, size)) - fg_whole_position;
    int is_plain = int(wraps || FG_PART_WRAPS == 0) & int(fg_is_within(offset, reach));
    return offset * is_plain + ruled * (1 - is_plain);
}
