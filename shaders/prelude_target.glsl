// Goes after every shader: where this fragment lies, and the guards of src/glsl/assemble.h.
// Code here and in the files for inputs follows the user's, whose names may hide built-in functions,
// so it leaves those to the functions of prelude.glsl.

void fg_locate()
{
    ivec2 texel = fg_own_texel();
#if FG_TARGET_FOLDED
    int index = (texel.y << fg_fold_shift) + texel.x;
    int last = fg_target.z * fg_target.w - 1;
    texel = fg_fold_shift == 0 ? texel : fg_divide(index < last ? index : last, fg_target.z).yx;
#endif
#if FG_TARGET_WINDOWED
    texel += fg_target.xy;
#endif
#if FG_ELEMENTS
    fg_first = texel.x *= FG_ELEMENTS;
#endif
#if FG_TARGET_VOLUME
    ivec2 place = fg_divide(texel.y, fg_target_size.y);
    fg_slice = place.x;
    texel.y = place.y;
#endif
    fg_position = texel;
#if FG_IS_PART
    // Only some border rules need the uniform, and a kernel takes no value for one that seems unused.
    fg_position.y += fg_part.w & fg_zero;
    fg_held_part = fg_part + fg_zero;
    fg_follow_position();
#endif
    fg_own_gl_FragCoord = vec4(vec2(fg_pos()) + 0.5, 0.5, 1.0);
    // Some drivers compile a shader again with the values of its uniforms, as lavapipe does.
    fg_held_zero = fg_zero + int(FG_UNFORESEEN_FALSE);
    fg_held_size = fg_target_size + fg_zero;
    fg_held_depth = fg_target_depth + fg_zero;
    fg_held_step = fg_step_number + fg_zero;
}

// True, which under the guard no optimiser can tell.
bool fg_goes_on()
{
    return FG_GUARD_LOOPS == 0 || fg_held_zero == 0;
}

void fg_finish()
{
#if FG_GUARD_LOOPS
    // llvmpipe gives all loops of a shader one budget. Once that is spent, each runs only once.
    int rounds = 0, two = 2 + fg_held_zero;
    while (rounds < two)
        rounds++;
    fg_faulty = fg_faulty || rounds != two;
#endif
#if (FG_GUARD_LOOPS || FG_GUARD_REACH) && (FG_IN_PLACE || FG_COMPUTE)
    if (fg_faulty && !fg_spare)
        fg_fault_flags[fg_fault_flag] = 1u;
#elif FG_GUARD_LOOPS || FG_GUARD_REACH
    if (fg_faulty != fg_keeps_faults)
        discard;
#endif
}

#if FG_SHADERTOY
void fg_toy_main()
{
    mainImage(fg_toy_color, fg_own_gl_FragCoord.xy);
}
#endif
