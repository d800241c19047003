// The end of every shader.

bool fg_start()
{
    fg_locate();
    fg_hold_inputs();
    fg_hold_outputs();
    fg_clear_variables();
    return true;
}

void main()
{
    fg_start();
    fg_prepare_shader();
#if FG_RUNS
    for (int fg_lanes = fg_run.y + fg_held_zero; fg_positions_left > 0; fg_positions_left -= fg_lanes) {
        fg_discarded = false;
        fg_clear_variables();
        fg_run_shader();
        fg_write_outputs();
        fg_position.x += fg_lanes;
        fg_own_gl_FragCoord.x = float(fg_position.x) + 0.5;
    }
#else
    fg_run_shader();
    fg_write_outputs();
#endif
    fg_finish();
}
