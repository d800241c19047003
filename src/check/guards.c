/* Cases in which a driver would give wrong values without a word, unless fragma steps in. */
#include "check/trial.h"

enum { ROUNDS = 70000 };

static const struct shape few_words = {8, 1, 1, FRAGMA_U32};

static double iterated(int x, int y, int channel)
{
    (void)y;
    (void)channel;
    uint32_t state = (uint32_t)x;
    for (int i = 0; i < ROUNDS; i++)
        state = (state ^ state >> 9) * 1664525U + 1013904223U;
    return state;
}

/* A long loop gives the right answer, or an error. */
static fragma_status check_loops(struct trial *trial)
{
    fragma_kernel *kernel = trial_kernel(trial, "loop", NULL);
    fragma_array **result = trial_result(trial);
    TRY(fragma_kernel_set_ints(kernel, "rounds", 1, (int32_t[]){ROUNDS}));
    const fragma_status status =
        fragma_run(kernel, FRAGMA_DESC(run, .width = few_words.width, .height = 1), result);
    return status ? expect_refusal(trial, "a cut loop", status, FRAGMA_ERROR_LOOP_LIMIT)
                  : expect_array(trial, "a long loop", *result, few_words, iterated, 0);
}

static fragma_status probe_loops(struct trial *trial)
{
    fragma_kernel *kernel = trial_kernel(trial, "loop", NULL);
    TRY(fragma_kernel_set_ints(kernel, "rounds", 1, (int32_t[]){ROUNDS}));
    const fragma_status status = fragma_run(
        kernel, FRAGMA_DESC(run, .width = few_words.width, .height = 1), trial_result(trial));
    if (status != FRAGMA_ERROR_LOOP_LIMIT)
        return status;
    return trial_note(
        trial, "loops are cut short before %d rounds; fragma reports that as an error", ROUNDS);
}

static fragma_status check_reach(struct trial *trial)
{
    const struct shape shape = {LARGE_WIDTH, HEIGHT, 1, FRAGMA_F32};
    const fragma_input inputs[] = {{"state", trial_array(trial, shape, real_noise)}, {0}};
    const fragma_status status =
        fragma_run(trial_kernel(trial, "drift", "STRIDE=100"), FRAGMA_DESC(run, .inputs = inputs),
                   trial_result(trial));
    return expect_refusal(trial, "a read beyond the reach", status, FRAGMA_ERROR_SHADER);
}

static double with_a_nan(int x, int y, int channel)
{
    return x == 40 && y == 30 ? NAN : real_noise(x, y, channel);
}

static fragma_status check_finite(struct trial *trial)
{
    const struct shape shape = {WIDTH, HEIGHT, 1, FRAGMA_F32};
    const fragma_input inputs[] = {{"state", trial_array(trial, shape, with_a_nan)}, {0}};
    const fragma_status status =
        fragma_run(trial_kernel(trial, "drift", NULL),
                   FRAGMA_DESC(run, .inputs = inputs, .check_finite = 1), trial_result(trial));
    return expect_refusal(trial, "a NaN", status, FRAGMA_ERROR_NOT_FINITE);
}

static fragma_status check_overflow(struct trial *trial)
{
    const fragma_input inputs[] = {
        {"n", trial_array(trial, (struct shape){WIDTH, HEIGHT, 1, FRAGMA_U8}, noise)}, {0}};
    const fragma_status status =
        fragma_evaluate(trial->context, "n + 9223372036854775553",
                        FRAGMA_DESC(eval, .inputs = inputs), trial_result(trial));
    return expect_refusal(trial, "an overflow", status, FRAGMA_ERROR_OVERFLOW);
}

/* What the three functions of branches.glsl give. */
static double branched(int x, int y, int channel)
{
    (void)y;
    if (channel == 0)
        return x < 100 ? x * x + 1 : -1;
    return channel == 1 ? 6 - (x % 2 ? 0 : x / 2 % 4) : x % 4 == 2 ? x : 2;
}

static fragma_status check_branches(struct trial *trial)
{
    const struct shape shape = {104, 2, 3, FRAGMA_I32};
    fragma_array **result = trial_result(trial);
    TRY(fragma_run(trial_kernel(trial, "branches", NULL),
                   FRAGMA_DESC(run, .width = shape.width, .height = shape.height), result));
    return expect_array(trial, "a table, a continue and an indexed store", *result, shape, branched,
                        0);
}

const struct check_case guard_cases[] = {{"quirk-loops", probe_loops, IS_PROBE},
                                         {"guard-loops", check_loops, IN_EVERY_STYLE},
                                         {"guard-reach", check_reach, IN_PAGES | IN_EVERY_STYLE},
                                         {"guard-finite", check_finite},
                                         {"guard-overflow", check_overflow},
                                         {"guard-branches", check_branches},
                                         {0}};
