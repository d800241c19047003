/* Cases for users' own shaders, and for the ways in which their work is cut up. */
#include "check/trial.h"

static const struct shape one_float = {WIDTH, HEIGHT, 1, FRAGMA_F32};

static double wide_noise(int x, int y, int channel)
{
    return noise(x, y, channel) * 256 + noise(y, x, channel);
}

static double word_noise(int x, int y, int channel)
{
    return wide_noise(x, y, channel) * 65536 + wide_noise(x + 1, y, channel);
}

static double signed_noise(int x, int y, int channel)
{
    return word_noise(x, y, channel) - 0x1p31;
}

static fragma_status run_on(fragma_kernel *kernel, fragma_array *input, fragma_array **result)
{
    return fragma_run(kernel, FRAGMA_DESC(run, .inputs = (fragma_input[]){{NULL, input}, {0}}),
                      result);
}

/* Each kind of texture goes to the device, through a shader and back. */
static fragma_status check_formats(struct trial *trial)
{
    static const struct {
        struct shape shape;
        formula values;
    } formats[] = {{{WIDTH, HEIGHT, 3, FRAGMA_U8}, noise},
                   {{WIDTH, HEIGHT, 2, FRAGMA_U16}, wide_noise},
                   {{WIDTH, HEIGHT, 4, FRAGMA_F16}, real_noise},
                   {{WIDTH, HEIGHT, 3, FRAGMA_F32}, real_noise}};
    fragma_kernel *kernel = trial_kernel(trial, "copy", NULL);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const struct shape shape = formats[i].shape;
        const fragma_input inputs[] = {{NULL, trial_array(trial, shape, formats[i].values)}, {0}};
        fragma_array *copy = trial_array(trial, shape, NULL);
        TRY(fragma_run(kernel, FRAGMA_DESC(run, .inputs = inputs, .into = copy), NULL));
        TRY(expect_array(trial, "a copy", copy, shape, formats[i].values, 0));
    }
    return FRAGMA_OK;
}

static double position(int x, int y, int channel)
{
    return channel == 0 ? x + 0.5 : channel == 1 ? y + 0.5 : 1.5 * x - 2 * y;
}

static double hashed(int x, int y, int channel)
{
    const uint32_t word = (uint32_t)word_noise(x, y, channel);
    return word * 2654435761U ^ word >> 7;
}

static double halved(int x, int y, int channel)
{
    return floor(signed_noise(x, y, channel) / 2);
}

static fragma_status check_outputs(struct trial *trial)
{
    const struct shape words = {WIDTH, HEIGHT, 1, FRAGMA_U32},
                       whole = {WIDTH, HEIGHT, 2, FRAGMA_I32};
    fragma_kernel *kernel = trial_kernel(trial, "outputs", NULL);
    const fragma_input inputs[] = {{"words", trial_array(trial, words, word_noise)},
                                   {"whole", trial_array(trial, whole, signed_noise)},
                                   {0}};
    const fragma_output outputs[] = {{"position", trial_result(trial)},
                                     {"hashed", trial_result(trial)},
                                     {"halved", trial_result(trial)},
                                     {0}};
    TRY(fragma_kernel_set_floats(kernel, "slope", 2, (float[]){1.5F, -2}));
    TRY(fragma_run(kernel, FRAGMA_DESC(run, .inputs = inputs, .outputs = outputs), NULL));
    TRY(expect_array(trial, "positions", *outputs[0].result,
                     (struct shape){WIDTH, HEIGHT, 3, FRAGMA_F32}, position, 0));
    TRY(expect_array(trial, "unsigned arithmetic", *outputs[1].result, words, hashed, 0));
    return expect_array(trial, "signed arithmetic", *outputs[2].result, whole, halved, 0);
}

/* The channels are the borders: clamp, wrap, mirror and zero. */
static double beyond_borders(int x, int y, int channel)
{
    x -= 3;
    y += 2;
    if (x >= 0 && y < HEIGHT)
        return real_noise(x, y, 0);
    if (channel == 0)
        return real_noise(MAX(x, 0), MIN(y, HEIGHT - 1), 0);
    if (channel == 1)
        return real_noise((x + WIDTH) % WIDTH, y % HEIGHT, 0);
    return channel == 2 ? real_noise(x < 0 ? -1 - x : x, y < HEIGHT ? y : 2 * HEIGHT - 1 - y, 0)
                        : 0;
}

static fragma_status check_borders(struct trial *trial)
{
    fragma_array *array = trial_array(trial, one_float, real_noise), **result = trial_result(trial);
    const fragma_input inputs[] = {
        {"clamped", array}, {"wrapped", array}, {"mirrored", array}, {"zeroed", array}, {0}};
    TRY(fragma_run(trial_kernel(trial, "borders", NULL), FRAGMA_DESC(run, .inputs = inputs),
                   result));
    return expect_array(trial, "reads outside", *result,
                        (struct shape){WIDTH, HEIGHT, 4, FRAGMA_F32}, beyond_borders, 0);
}

static double between(int x, int y, int channel)
{
    return 0.75 * real_noise(x, y, channel) + 0.25 * real_noise(MIN(x + 1, WIDTH - 1), y, channel);
}

static fragma_status check_filtering(struct trial *trial)
{
    fragma_array **result = trial_result(trial);
    TRY(run_on(trial_kernel(trial, "sample", NULL), trial_array(trial, one_float, real_noise),
               result));
    /* A coordinate is a float, which errs by 1e-5 of an element here. */
    return expect_array(trial, "linear filtering", *result, one_float, between, 2e-4);
}

static double second_level(int x, int y, int channel)
{
    double sum = 0;
    for (int i = 0; i < 16; i++)
        sum += real_noise(x / 4 * 4 + i % 4, y / 4 * 4 + i / 4, channel);
    return sum / 16;
}

static fragma_status check_mipmaps(struct trial *trial)
{
    const struct shape shape = {16, 16, 1, FRAGMA_F32};
    fragma_array **result = trial_result(trial);
    TRY(run_on(trial_kernel(trial, "sample", "LEVEL=2"), trial_array(trial, shape, real_noise),
               result));
    return expect_array(trial, "level 2", *result, shape, second_level, 1e-5);
}

static double kept(int x, int y, int channel)
{
    return fmax(real_noise(x, y, channel), 0);
}

static fragma_status check_discard(struct trial *trial)
{
    const struct shape shape = {WIDTH, HEIGHT, 1, FRAGMA_F32};
    const fragma_input inputs[] = {{NULL, trial_array(trial, shape, real_noise)}, {0}};
    fragma_array *result = trial_array(trial, shape, noise);
    TRY(fragma_run(trial_kernel(trial, "copy", "DISCARDS"),
                   FRAGMA_DESC(run, .inputs = inputs, .into = result), NULL));
    return expect_array(trial, "a discard", result, shape, kept, 0);
}

enum { STEPS = 5 };

/* Each step moves the picture by (1, -1), and adds its own number. */
static double drifted(int x, int y, int channel)
{
    return real_noise(MAX(x - STEPS, 0), MIN(y + STEPS, HEIGHT - 1), channel) +
           0.5 * STEPS * (STEPS - 1);
}

static fragma_status drift(struct trial *trial, fragma_job *job, fragma_array **result)
{
    const fragma_input inputs[] = {{"state", trial_array(trial, one_float, real_noise)}, {0}};
    const fragma_feedback feedback[] = {{"state"}, {0}};
    return fragma_run(
        trial_kernel(trial, "drift", NULL),
        FRAGMA_DESC(run, .job = job, .inputs = inputs, .feedback = feedback, .steps = STEPS),
        result);
}

static fragma_status check_feedback(struct trial *trial)
{
    fragma_array **result = trial_result(trial);
    TRY(drift(trial, NULL, result));
    return expect_array(trial, "the last step", *result, one_float, drifted, 0);
}

static fragma_status drift_in_job(struct trial *trial, bool submits)
{
    fragma_array **result = trial_result(trial);
    fragma_job *job;
    TRY(fragma_job_create(trial->context, &job));
    fragma_status status = drift(trial, job, result);
    for (int i = 0; submits && i < 3 && !status; i++)
        status = fragma_job_submit(job);
    for (int done = 0; !done && !status;)
        status = fragma_job_step(job, 1, &done);
    if (!status)
        status = expect_array(trial, "the job's result", *result, one_float, drifted, 0);
    fragma_job_destroy(job);
    return status;
}

static fragma_status check_stepping(struct trial *trial)
{
    return drift_in_job(trial, false);
}

static fragma_status check_submitting(struct trial *trial)
{
    const fragma_status status = drift_in_job(trial, true);
    /* Under a low limit the work is paged, which needs the host. */
    return status == FRAGMA_ERROR_UNSUPPORTED ? trial_note(trial, "%s", fragma_last_error())
                                              : status;
}

static double doubled(int x, int y, int channel)
{
    return 2 * real_noise(x, y, channel) + x;
}

static fragma_status check_expression(struct trial *trial)
{
    const fragma_input inputs[] = {{"a", trial_array(trial, one_float, real_noise)}, {0}};
    fragma_array **result = trial_result(trial);
    fragma_kernel *kernel;
    TRY(fragma_kernel_create_from_expression(
        trial->context,
        FRAGMA_DESC(kernel_expression, .expression = "2.0 * a + float(fg_pos().x)",
                    .inputs = inputs),
        &kernel));
    const fragma_status status = fragma_run(kernel, FRAGMA_DESC(run, .inputs = inputs), result);
    fragma_kernel_destroy(kernel);
    return status ? status : expect_array(trial, "the value", *result, one_float, doubled, 0);
}

static fragma_status count_failures(void *user, const fragma_test_case *test)
{
    *(uint64_t *)user += test->failures;
    return test->status ? FAIL(test->status, "%s", test->message) : FRAGMA_OK;
}

static fragma_status check_shader_tests(struct trial *trial)
{
    uint64_t failures = 0;
    TRY(fragma_test(trial->context,
                    FRAGMA_DESC(test, .path = "<fragma/check/expectations.glsl>",
                                .report = count_failures, .user = &failures),
                    NULL));
    return expect_number(trial, "the count of failed expectations", (double)failures, 1, 0);
}

const struct check_case kernel_cases[] = {{"run-formats", check_formats},
                                          {"run-outputs", check_outputs, IN_EVERY_STYLE},
                                          {"run-borders", check_borders},
                                          {"run-filtering", check_filtering},
                                          {"run-mipmaps", check_mipmaps},
                                          {"run-discard", check_discard, IN_EVERY_STYLE},
                                          {"run-feedback", check_feedback, IN_EVERY_STYLE},
                                          {"run-expression", check_expression},
                                          {"run-tiles", check_feedback, IN_TILES | IN_EVERY_STYLE},
                                          {"run-pages", check_feedback, IN_PAGES | IN_EVERY_STYLE},
                                          {"job-step", check_stepping},
                                          {"job-submit", check_submitting},
                                          {"test", check_shader_tests},
                                          {0}};
