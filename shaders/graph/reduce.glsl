// The first pass of sibling reductions: a fragment takes STEPS steps of LANES elements, and writes
// their partial results. See pass.glsl.
//
// SERIES             1 where the lanes are reduced together, or LANES where each has its own result
// QUICK              1 where every reduction has a run
// MERGES             1 where the values are partial results themselves
// REDUCTIONS(EACH)   has EACH(n, reducer, run, value, second operand)
// PARTS(EACH)        has EACH(n, part, output)
#include <fragma/graph/pass.glsl>

#if MERGES
#define ONE(reducer, value, second) partial(value, uvec4(second))
#else
#define ONE(reducer, value, second) reducer##_one(value, second)
#endif

#define DECLARE(n, reducer, run, value, second) partial results##n[SERIES], result##n;
#define BEGIN(n, reducer, run, value, second)                                                      \
    run runs##n[SERIES];                                                                           \
    FG_UNROLL(i, SERIES, run_begin(runs##n[i]))
#define ADD(n, reducer, run, value, second)                                                        \
    run_add(runs##n[SERIES > 1 ? lane : 0], value, second, SERIES > 1 || VALID);
#define END(n, reducer, run, value, second)                                                        \
    FG_UNROLL(i, SERIES, failures += int(!run_end(runs##n[i], results##n[i])))
#define CLEAR(n, reducer, run, value, second) result##n = reducer##_none();
#define MERGE(n, reducer, run, value, second)                                                      \
    if (VALID)                                                                                     \
        result##n = reducer##_merge(result##n, ONE(reducer, value, second));
// Results move down a place, since an array that is indexed by a variable would live in memory.
#define PUSH(n, reducer, run, value, second)                                                       \
    FG_UNROLL(i, SERIES, results##n[i] = results##n[min(i + 1, SERIES - 1)])                       \
    results##n[SERIES - 1] = result##n;
#define WRITE(n, part, target) FG_UNROLL(i, SERIES, target[i] = results##n[i].part)

void main()
{
    start();
    REDUCTIONS(DECLARE)
    int failures = 1 - QUICK;
#if QUICK
    REDUCTIONS(BEGIN)
    for (int turn = 0; turn < STEPS; turn++) {
        begin_step(turn);
        EACH_LANE(run_lane(lane); REDUCTIONS(ADD))
    }
    REDUCTIONS(END)
#endif
    REDUCTIONS(CLEAR)
    for (int lane = failures > 0 ? 0 : LANES; lane < LANES; lane++) {
#if SERIES > 1
        REDUCTIONS(CLEAR)
#endif
        for (int turn = 0; turn < STEPS; turn++) {
            begin_step(turn);
            run_lane(lane);
            REDUCTIONS(MERGE)
        }
        REDUCTIONS(PUSH)
    }
    PARTS(WRITE)
    finish();
}
