// Goes after every shader: which texel of the tile an invocation has, in each pass style.
// src/gl/dispatch.c has the other side of it.
//
// A pass that scatters declares `void fg_store_0(ivec2 cell, uvec4 value);` for its first output, and
// so on, and stores the cells of its own block. Those outside the array are dropped.

#if FG_IN_PLACE || FG_COMPUTE
uniform ivec4 fg_tile;
// The positions in a run; the fragments that take turns along a row; the rows of the rectangle that is
// drawn; and for a probe, its points.
uniform ivec4 fg_run;

ivec2 fg_texel = ivec2(0);
bool fg_spare = false; // It lies past the tile's end, and stores nothing.

#if FG_GUARD_LOOPS || FG_GUARD_REACH
layout(std430, binding = 0) buffer fg_fault_buffer
{
    uint fg_fault_flags[];
};
uniform int fg_fault_flag;
#endif

// A Fibonacci lattice over the tile.
ivec2 fg_probed_texel(int fg_number)
{
    vec2 fg_unit = vec2(float(uint(fg_number) * 0x9E3779B9u >> 8) / 16777216.0,
                        (float(fg_number) + 0.5) / float(fg_run.w));
    fg_spare = fg_number >= fg_run.w;
    return ivec2((fg_tile.z > fg_tile.w ? fg_unit.yx : fg_unit) * vec2(fg_tile.zw));
}
#endif

#if FG_WORK_GROUPS
// Here the tile counts work groups, with their layers one below the other, and fg_run has the numbers
// of all groups.
#define FG_UNFORESEEN_FALSE (gl_WorkGroupID.z == 1u + gl_WorkGroupID.y)

uniform ivec2 fg_group_block; // What one group writes of the output.

ivec2 fg_own_texel()
{
    ivec2 fg_group = fg_tile.xy + ivec2(gl_WorkGroupID.xy);
    fg_own_gl_NumWorkGroups = uvec3(fg_run.xyz);
    fg_own_gl_WorkGroupID = uvec3(fg_group.x, fg_divide(fg_group.y, fg_run.y).yx);
    fg_own_gl_GlobalInvocationID = fg_own_gl_WorkGroupID * gl_WorkGroupSize + gl_LocalInvocationID;
    return ivec2(fg_own_gl_GlobalInvocationID.xy);
}

void fg_put_texel(ivec2 fg_p, vec4 fg_value);

void fg_put(ivec2 fg_p, vec4 fg_value)
{
#if FG_GUARD_REACH // A page runs only the groups whose blocks it meets.
    fg_faulty = fg_faulty ||
                (fg_inside(fg_p, fg_target_size) &&
                 !fg_inside(fg_p - ivec2(fg_own_gl_WorkGroupID.xy) * fg_group_block, fg_group_block));
#endif
    if (fg_inside(fg_p - fg_target.xy, fg_target.zw))
        fg_put_texel(fg_p - fg_target.xy, fg_value);
}
#elif FG_COMPUTE
layout(local_size_x = 32, local_size_y = 4) in;

#define FG_UNFORESEEN_FALSE (gl_GlobalInvocationID.z == 1u + gl_GlobalInvocationID.y)

ivec2 fg_own_texel()
{
    ivec2 fg_p = ivec2(gl_GlobalInvocationID.xy);
    fg_spare = !fg_inside(fg_p, fg_tile.zw);
    if (fg_run.w > 0)
        fg_p = fg_probed_texel(fg_p.y == 0 ? fg_p.x : fg_run.w);
    fg_texel = fg_tile.xy + fg_clamp(fg_p, fg_tile.zw + int(fg_tile.z == 0));
    return fg_texel;
}
#elif FG_IN_PLACE
#define FG_UNFORESEEN_FALSE (gl_FragCoord.x == 0.25)

int fg_positions_left = 0;

ivec2 fg_own_texel()
{
    // Fragments that are shaded together have neighbouring numbers.
    ivec2 fg_p = ivec2(gl_FragCoord.xy);
    int fg_number = ((fg_p.x >> 2) * fg_run.z + fg_p.y) * 4 + (fg_p.x & 3);
    int fg_span = fg_run.x * fg_run.y;
    int fg_groups = fg_divide(fg_tile.z - 1, fg_span).x + 1;
    ivec2 fg_row = fg_divide(fg_number, fg_groups * fg_run.y + int(fg_groups == 0));
    int fg_lane = fg_row.y & (fg_run.y - 1);
    fg_p = ivec2((fg_row.y - fg_lane) * fg_run.x + fg_lane, fg_row.x);
    fg_spare = !fg_inside(fg_p, fg_tile.zw);
    if (fg_run.w > 0)
        fg_p = fg_probed_texel(fg_number);
    fg_positions_left = fg_spare ? 0 : fg_tile.z - fg_p.x < fg_span ? fg_tile.z - fg_p.x : fg_span;
    return fg_tile.xy + fg_clamp(fg_p, fg_tile.zw + int(fg_tile.z == 0));
}
#else
#define FG_UNFORESEEN_FALSE (gl_FragCoord.x == 0.25)

ivec2 fg_own_texel()
{
    return ivec2(gl_FragCoord.xy);
}
#endif
