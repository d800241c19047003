#include "support/workload.h"

#include "support/kernels.h"

#include <string.h>

struct run {
    fragma_status status;
    fragma_array *picture;
    fragma_job *job;
    void (*after)(void);
    struct outcome *outcome;
    fragma_array *results[16];
    size_t result_count;
    fragma_kernel *kernel;
    fragma_mpv *mpv;
};

/* Makes the call unless one has failed. */
#define CALL(run, call) note(run, (run)->status ? (run)->status : (call))

static void note(struct run *run, fragma_status status)
{
    run->status = status;
    if (run->after)
        run->after();
}

static void *claim(struct outcome *outcome, size_t size)
{
    void *place = outcome->bytes + outcome->size;
    outcome->size += (size + 7) / 8 * 8;
    assert_true(outcome->size <= sizeof outcome->bytes);
    return place;
}

static fragma_array **next_result(struct run *run)
{
    assert_true(run->result_count < COUNT_OF(run->results));
    return &run->results[run->result_count++];
}

const uint8_t *workload_picture(void)
{
    static uint8_t pixels[WORKLOAD_WIDTH * WORKLOAD_HEIGHT * 4];
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)random_bits(&seed);
    return pixels;
}

static void run_users_code(struct run *run)
{
    /* Its values leave 0 to 1, it filters, and it has the loop and the discard that guards need. */
    static const char kernel[] =
        "uniform sampler2D a; uniform int taps = 3; out vec4 o; out ivec2 p;\n"
        "#pragma fragma reach(a, 4)\n"
        "void main() { o = vec4(-1.0); p = fg_pos(); if (p.x == p.y) discard;\n"
        "  for (int i = 0; i < taps; i++) o += fg_at(a, p + i); }";
    static const char fold[] = "FG_RESULT map(FG_VALUE v, ivec2 p) { return v * float(p.x); }\n"
                               "FG_RESULT combine(FG_RESULT a, FG_RESULT b) { return max(a, b); }";
    static const fragma_mpv_shader hook[] = {{"hook.glsl",
                                              "//!HOOK MAIN\n//!BIND HOOKED\n"
                                              "vec4 hook() { return HOOKED_texOff(vec2(0.5)); }\n"},
                                             {0}};
    CALL(run, fragma_kernel_create(fragma_array_context(run->picture),
                                   FRAGMA_DESC(kernel, .source = kernel), &run->kernel));
    fragma_array **positions = next_result(run);
    CALL(run,
         fragma_run(run->kernel,
                    FRAGMA_DESC(run, .job = run->job, .inputs = INPUTS({"a", run->picture}),
                                .outputs = OUTPUTS({"p", positions, NULL}),
                                .feedback = FEEDBACK({"a", "o"}), .steps = 2, .check_finite = 1),
                    next_result(run)));
    CALL(run, fragma_fold(run->picture, FRAGMA_DESC(fold, .job = run->job, .source = fold),
                          next_result(run)));
    CALL(run, fragma_mpv_create(FRAGMA_DESC(mpv, .shaders = hook), &run->mpv));
    CALL(run,
         fragma_mpv_resize(run->mpv, run->picture, FRAGMA_DESC(resize, .job = run->job, .scale = 1),
                           NULL, next_result(run)));
}

static void run_built_ins(struct run *run)
{
    fragma_array *picture = run->picture, **blurred = next_result(run);
    fragma_job *job = run->job;
    fragma_stats *stats = claim(run->outcome, sizeof *stats);
    fragma_comparison *comparison = claim(run->outcome, sizeof *comparison);
    stats->size = sizeof *stats;
    comparison->size = sizeof *comparison;
    CALL(run,
         fragma_window(picture, FRAGMA_DESC(window, .job = job, .width = 3, .height = 2), blurred));
    CALL(run,
         fragma_resize(picture, FRAGMA_DESC(resize, .job = job, .width = 25), next_result(run)));
    CALL(run, fragma_convert(picture,
                             FRAGMA_DESC(convert, .job = job, .type = FRAGMA_F16, .channels = 3),
                             next_result(run)));
    CALL(run, fragma_reduce(picture, FRAGMA_DESC(reduce, .job = job), stats));
    CALL(run,
         fragma_dot_to_array(picture, *blurred, FRAGMA_DESC(dot, .job = job), next_result(run)));
    CALL(run, fragma_scan(picture, FRAGMA_DESC(scan, .job = job, .axis = FRAGMA_SCAN_X),
                          next_result(run)));
    CALL(run,
         fragma_histogram(picture, FRAGMA_DESC(histogram, .job = job), next_result(run), NULL));
    CALL(run, fragma_compare(picture, *blurred, FRAGMA_DESC(compare, .job = job, .skip_ssim = 1),
                             comparison, NULL));
}

/* Takes the picture as a frame of packed pairs. */
static void run_frames(struct run *run)
{
    CALL(run,
         fragma_planes_join(FRAGMA_DESC(planes, .layout = "yuyv422", .arrays = {run->picture},
                                        .width = 2 * WORKLOAD_WIDTH, .height = WORKLOAD_HEIGHT),
                            FRAGMA_DESC(join, .job = run->job), next_result(run)));
}

/* max(picture, axis=0) ^ picture[::-1]: a reduction, a view and a broadcast. */
static void run_graph(struct run *run)
{
    fragma_context *context = fragma_array_context(run->picture);
    fragma_node *nodes[4] = {0};
    CALL(run, fragma_node_from_array(run->picture, &nodes[0]));
    CALL(run, fragma_node_call(context, "max",
                               FRAGMA_CALL(FRAGMA_NODE(nodes[0]), FRAGMA_INTEGER(0)), &nodes[1]));
    CALL(run, fragma_node_call(context, "flipud", FRAGMA_CALL(FRAGMA_NODE(nodes[0])), &nodes[2]));
    CALL(run,
         fragma_node_call(context, "bitwise_xor",
                          FRAGMA_CALL(FRAGMA_NODE(nodes[1]), FRAGMA_NODE(nodes[2])), &nodes[3]));
    CALL(run, fragma_compute(context, &nodes[3], 1, FRAGMA_DESC(compute, .job = run->job),
                             next_result(run)));
    for (size_t i = 0; i < COUNT_OF(nodes); i++)
        fragma_node_destroy(nodes[i]);
}

fragma_status run_workload(fragma_array *picture, bool stepping, void (*after)(void),
                           struct outcome *outcome)
{
    struct run run = {.picture = picture, .after = after, .outcome = outcome};
    memset(outcome, 0, sizeof *outcome);
    if (stepping)
        CALL(&run, fragma_job_create(fragma_array_context(picture), &run.job));
    run_users_code(&run);
    run_built_ins(&run);
    run_frames(&run);
    run_graph(&run);
    for (size_t i = 0; i < run.result_count; i++) {
        fragma_array_info info = {.size = sizeof info};
        CALL(&run, fragma_array_get_info(run.results[i], &info));
        CALL(&run, fragma_array_read(run.results[i], FRAGMA_DESC(transfer, .job = run.job),
                                     claim(outcome, info.bytes)));
    }
    for (int done = !stepping; !done && !run.status;)
        CALL(&run, fragma_job_step(run.job, 1, &done));
    fragma_job_destroy(run.job);
    for (size_t i = 0; i < run.result_count; i++)
        fragma_array_destroy(run.results[i]);
    fragma_kernel_destroy(run.kernel);
    fragma_mpv_destroy(run.mpv);
    note(&run, run.status);
    return run.status;
}

void assert_outcomes_equal(const struct outcome *got, const struct outcome *wanted)
{
    assert_int_equal(got->size, wanted->size);
    for (size_t i = 0; i < got->size; i++)
        if (got->bytes[i] != wanted->bytes[i])
            fail_msg("the results differ first at byte %zu of %zu", i, got->size);
}
