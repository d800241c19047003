// What map.glsl and reduce.glsl share. They follow code that src/fuse/program.c has written, whose
// functions set global variables: begin_pass(), begin_fragment(), begin_step(step), compute(lane).
//
// LANES    the neighbouring elements that are computed together
// ROLLED   1 where compute() is too long to repeat
// VALID    whether the lane that was last computed lies inside the array
// FAULTS   1 where there is an output `report`, after all others
#include <fragma/unroll.glsl>

#if ROLLED
#define EACH_LANE(body) for (int lane = 0; lane < LANES; lane++) { body; }
#else
#define EACH_LANE(body) FG_UNROLL(lane, LANES, body)
#endif

uint pass_faults;

void fg_prepare()
{
    faults = 0u;
    begin_pass();
    pass_faults = faults;
}

void start()
{
    faults = pass_faults;
    begin_fragment();
}

// What lies past the end of a row may be anything.
void run_lane(int lane)
{
    uint before = faults;
    compute(lane);
    faults = VALID ? faults : before;
}

void finish()
{
#if FAULTS
    report = uvec4(faults);
#endif
}
