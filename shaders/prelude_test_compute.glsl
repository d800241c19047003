// Goes before the tests of a compute shader. Each fg_dispatch() ends a phase of its test. One
// invocation runs a phase, the host dispatches main() as it was asked to, and the next phase goes on
// from what this buffer has kept.

uniform int fg_test_phase; // Negative while main() runs.

layout(std430, binding = 1) buffer fg_test_block
{
    uvec4 fg_kept_report[2];
    ivec4 fg_wanted_groups; // The last is 1 if there is a dispatch, and -1 after a misplaced expectation.
};

void fg_dispatch(ivec3 groups) { fg_wanted_groups = ivec4(groups, 1); }
void fg_dispatch(uvec3 groups) { fg_dispatch(ivec3(groups)); }
void fg_dispatch(int x) { fg_dispatch(ivec3(x, 1, 1)); }
void fg_dispatch(uint x) { fg_dispatch(ivec3(x, 1, 1)); }
void fg_dispatch(int x, int y) { fg_dispatch(ivec3(x, y, 1)); }
void fg_dispatch(uint x, uint y) { fg_dispatch(ivec3(x, y, 1)); }
void fg_dispatch(int x, int y, int z) { fg_dispatch(ivec3(x, y, z)); }
void fg_dispatch(uint x, uint y, uint z) { fg_dispatch(ivec3(x, y, z)); }

void fg_resume_test()
{
    fg_report[0] = fg_kept_report[0];
    fg_report[1] = fg_kept_report[1];
    fg_wanted_groups = ivec4(0);
}

void fg_suspend_test()
{
    fg_kept_report[0] = fg_report[0];
    fg_kept_report[1] = fg_report[1];
}

void fg_end_main()
{
    if (fg_report[0].x > 0u)
        fg_wanted_groups.w = -1;
}
