// The end of every shader.

bool fg_start()
{
    fg_locate();
    fg_hold_inputs();
    fg_hold_outputs();
    fg_clear_variables();
    return true;
}

void fg_run_at(int fg_x)
{
    fg_position.x = fg_x;
#if FG_IS_PART
    fg_follow_position();
#endif
    fg_own_gl_FragCoord.x = float(fg_pos().x) + 0.5;
    // What lies past the end of a row must raise no fault.
    fg_discarded = FG_ELEMENTS > 1 && FG_GUARD_REACH == 1 && fg_x >= fg_held_size.x;
    fg_clear_variables();
    fg_run_shader();
}

#if FG_ELEMENTS
void fg_run_element(int fg_number)
{
    fg_element = fg_number;
    fg_run_at(fg_first + fg_number);
}
#endif

void main()
{
    fg_start();
    fg_prepare_shader();
#if FG_RUNS
    for (int fg_lanes = fg_run.y + fg_held_zero; fg_positions_left > 0; fg_positions_left -= fg_lanes) {
#if FG_ELEMENTS
        fg_run_group();
        fg_first += fg_lanes * FG_ELEMENTS;
#else
        fg_run_at(fg_position.x);
        fg_write_outputs();
        fg_position.x += fg_lanes;
#endif
    }
#else
    fg_run_shader();
    fg_write_outputs();
#endif
    fg_finish();
}
