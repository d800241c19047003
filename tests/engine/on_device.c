/* Reductions, scans and histograms from pixels to pixels: few passes, and no host between them. */
#include "engine/op.h"
#include "reference/toolbox.h"
#include "support/host.h"
#include "support/kernels.h"
#include "support/samples.h"

#include <math.h>
#include <stdlib.h>

static struct host host;

struct format {
    fragma_type type;
    int channels;
    GLenum internal, layout, word;
};

static const struct format rgba8 = {FRAGMA_U8, 4, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
                           rgba16f = {FRAGMA_F16, 4, GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT},
                           rgba32f = {FRAGMA_F32, 4, GL_RGBA32F, GL_RGBA, GL_FLOAT},
                           rgba32ui = {FRAGMA_U32, 4, GL_RGBA32UI, GL_RGBA_INTEGER,
                                       GL_UNSIGNED_INT},
                           r32f = {FRAGMA_F32, 1, GL_R32F, GL_RED, GL_FLOAT},
                           r16f = {FRAGMA_F16, 1, GL_R16F, GL_RED, GL_HALF_FLOAT};

static int adopt_host(void **state)
{
    host_open(&host, PROFILE_CORE);
    fragma_context *context;
    assert_ok(fragma_context_adopt(FRAGMA_DESC(adopt, .loader = host.loader), NULL, &context));
    *state = context;
    return 0;
}

static int leave_host(void **state)
{
    fragma_context_destroy(*state);
    host_close(&host);
    return 0;
}

static fragma_array *make_texture(fragma_context *context, struct format format, int width,
                                  int height, const void *texels)
{
    const GLuint name = host_make_texture(&host, format.internal, width, height, format.layout,
                                          format.word, texels);
    fragma_array *array;
    assert_ok(fragma_array_wrap_texture(
        context, FRAGMA_DESC(texture, name, width, height, format.channels, format.type), &array));
    return array;
}

static fragma_job *make_job(fragma_context *context)
{
    fragma_job *job;
    assert_ok(fragma_job_create(context, &job));
    return job;
}

/* Submits a job that has so many passes, and reads back only the bytes that its checks need. */
static void finish(fragma_context *context, fragma_job *job, int passes, uint64_t checked_bytes)
{
    struct op op;
    assert_ok(op_begin(&op, context, job));
    assert_int_equal(op_pass_count(&op), passes);
    assert_ok(op_end(&op));
    const uint64_t before = counters_of(context).downloaded_bytes;
    assert_ok(fragma_job_submit(job));
    assert_ok(fragma_job_wait(job));
    assert_int_equal(counters_of(context).downloaded_bytes - before, checked_bytes);
    fragma_job_destroy(job);
}

static void assert_values(fragma_array *array, const double *wanted, int count, double share)
{
    double *got = read_values(array);
    for (int i = 0; i < count; i++)
        assert_near(got[i], wanted[i], share * fabs(wanted[i]));
    free(got);
}

static void statistic_of(const struct sample *sample, fragma_statistic statistic, double result[4])
{
    const size_t channels = (size_t)sample->shape.channels;
    const double share =
        statistic == FRAGMA_STAT_MEAN ? (double)channels / (double)sample->count : 1;
    for (size_t i = 0; i < sample->count; i++) {
        double *own = &result[i % channels];
        const double value = sample->values[i] * share;
        *own = i < channels                   ? value
               : statistic == FRAGMA_STAT_MAX ? fmax(*own, value)
                                              : *own + value;
    }
}

static void a_small_texture_is_reduced_in_two_passes(void **state)
{
    const struct {
        struct format from, to;
        fragma_statistic statistic;
        double share;
    } cases[] = {{rgba16f, rgba32f, FRAGMA_STAT_MEAN, 1e-7},
                 {rgba16f, rgba16f, FRAGMA_STAT_MAX, 0},
                 {rgba8, rgba32ui, FRAGMA_STAT_SUM, 0},
                 {rgba8, rgba8, FRAGMA_STAT_MAX, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct sample sample =
            sample_random(&(uint64_t){i}, (struct shape){32, 32, 4, cases[i].from.type});
        fragma_array *into = make_texture(*state, cases[i].to, 1, 1, NULL);
        fragma_job *job = make_job(*state);
        assert_ok(fragma_reduce_to_array(
            make_texture(*state, cases[i].from, 32, 32, sample.data),
            FRAGMA_DESC(reduce, .job = job, .statistics = cases[i].statistic, .into = into), NULL));
        finish(*state, job, 2, 0);
        double wanted[4] = {0};
        statistic_of(&sample, cases[i].statistic, wanted);
        assert_values(into, wanted, 4, cases[i].share);
        sample_free(&sample);
    }
}

static void dots_folds_and_scans_write_textures(void **state)
{
    static float values[32 * 32];
    static double sums[32 * 32];
    double squares = 0;
    for (int i = 0; i < 32 * 32; i++) {
        values[i] = (float)(i % 3);
        sums[i] = (i ? sums[i - 1] : 0) + i % 3;
        squares += i % 3 * (i % 3);
    }
    fragma_array *input = make_texture(*state, r32f, 32, 32, values);
    fragma_array *one = make_texture(*state, r16f, 1, 1, NULL);
    fragma_job *job = make_job(*state);
    assert_ok(fragma_dot_to_array(input, input, FRAGMA_DESC(dot, .job = job, .into = one), NULL));
    finish(*state, job, 2, 0);
    assert_values(one, &squares, 1, 0);

    const char *source = "float map(float value, ivec2 position) { return value; }\n"
                         "float combine(float a, float b) { return a + b; }\n";
    job = make_job(*state);
    assert_ok(
        fragma_fold(input, FRAGMA_DESC(fold, .job = job, .into = one, .source = source), NULL));
    finish(*state, job, 2, 0);
    assert_values(one, &sums[32 * 32 - 1], 1, 0);

    fragma_array *all = make_texture(*state, r16f, 32, 32, NULL);
    const uint64_t before = counters_of(*state).downloaded_bytes;
    assert_ok(fragma_scan(input, FRAGMA_DESC(scan, .into = all), NULL));
    assert_int_equal(counters_of(*state).downloaded_bytes, before);
    assert_values(all, sums, 32 * 32, 0);
}

static void check_counts(const struct sample *sample, fragma_array *counts, const double *edges,
                         int bins)
{
    double *wanted = reference_histogram(sample->values, sample->shape, edges, bins);
    assert_values(counts, wanted, bins * sample->shape.channels, 0);
    free(wanted);
}

static void histograms_stay_on_the_device(void **state)
{
    enum { BINS = 64 };
    struct sample sample = sample_random(&(uint64_t){1}, (struct shape){45, 20, 4, FRAGMA_F16});
    sample_set(&sample, 7, -32);
    sample_set(&sample, 8, 96);
    double edges[BINS + 1];
    for (int edge = 0; edge <= BINS; edge++)
        edges[edge] = 2 * edge - 32;
    fragma_array *input = make_texture(*state, rgba16f, 45, 20, sample.data);

    fragma_array *into = make_texture(*state, rgba32ui, BINS, 1, NULL);
    fragma_job *job = make_job(*state);
    assert_ok(fragma_histogram(
        input,
        FRAGMA_DESC(histogram, .job = job, .into = into, .bins = BINS, .low = -32, .high = 96),
        NULL, NULL));
    finish(*state, job, 4, 0);
    check_counts(&sample, into, edges, BINS);

    /* The check of the range reads two records for each channel, and nothing comes back up. */
    const uint64_t uploaded = counters_of(*state).uploaded_bytes;
    into = make_texture(*state, rgba32f, BINS, 1, NULL);
    job = make_job(*state);
    assert_ok(fragma_histogram(
        input, FRAGMA_DESC(histogram, .job = job, .into = into, .bins = BINS), NULL, NULL));
    finish(*state, job, 10, UINT64_C(2) * 4 * 16);
    assert_int_equal(counters_of(*state).uploaded_bytes, uploaded);
    check_counts(&sample, into, edges, BINS);
    sample_free(&sample);
}

static void what_a_texture_cannot_hold_is_an_error(void **state)
{
    fragma_array *zeros = make_texture(*state, rgba8, 16, 16, (uint8_t[16 * 16 * 4]){0});
    assert_fails(
        fragma_histogram(zeros,
                         FRAGMA_DESC(histogram, .into = make_texture(*state, rgba8, 256, 1, NULL)),
                         NULL, NULL),
        FRAGMA_ERROR_OVERFLOW, "u8 cannot hold 4");

    /* The check of a scan is no step in the middle either, so its job can be submitted. */
    const uint32_t halves[8] = {1U << 31, 0, 0, 0, 1U << 31};
    fragma_job *job = make_job(*state);
    assert_ok(fragma_scan(
        make_texture(*state, rgba32ui, 2, 1, halves),
        FRAGMA_DESC(scan, .job = job, .into = make_texture(*state, rgba32ui, 2, 1, NULL)), NULL));
    assert_ok(fragma_job_submit(job));
    assert_fails(fragma_job_wait(job), FRAGMA_ERROR_OVERFLOW, "overflow u32");
    fragma_job_destroy(job);
}

/* The sample as a kernel leaves it. */
static fragma_array *through_kernel(fragma_context *context, const struct sample *sample)
{
    fragma_array *result;
    assert_ok(fragma_run(
        make_copy_kernel(context, sample->shape),
        FRAGMA_DESC(run, .inputs = INPUTS({"a", sample_array(context, sample, false)})), &result));
    return result;
}

static void check_after_kernel(fragma_context *context, struct shape shape, int reduce_passes)
{
    struct sample sample = sample_random(&(uint64_t){2}, shape);
    fragma_array *input = through_kernel(context, &sample), *result, *edges;
    fragma_job *job = make_job(context);
    assert_ok(fragma_reduce_to_array(input, FRAGMA_DESC(reduce, .job = job, .type = FRAGMA_F64),
                                     &result));
    if (reduce_passes)
        finish(context, job, reduce_passes, 0);
    else
        assert_ok(fragma_job_wait(job));
    double wanted[4] = {0};
    statistic_of(&sample, FRAGMA_STAT_SUM, wanted);
    assert_values(result, wanted, shape.channels, 1e-9);

    assert_ok(fragma_histogram(input, FRAGMA_DESC(histogram, .bins = 20, .low = -9, .high = 2e4),
                               &result, &edges));
    double *limits = read_values(edges);
    check_counts(&sample, result, limits, 20);
    free(limits);
    sample_free(&sample);
}

static void a_gpu_reads_what_a_kernel_wrote_as_pixels(void **state)
{
    (void)state;
    assert_int_equal(setenv("FRAGMA_TEST_AS_GPU", "1", 1), 0);
    fragma_context *whole = open_own_context(NULL);
    fragma_context *small = open_own_context(FRAGMA_DESC(context, .max_texture = 32));
    check_after_kernel(whole, (struct shape){301, 20, 3, FRAGMA_I16}, 2);
    if (is_exhaustive())
        check_after_kernel(whole, (struct shape){13000, 21, 1, FRAGMA_F32}, 3);
    check_after_kernel(small, (struct shape){25, 40, 3, FRAGMA_I16}, 0);
    close_context(small);
    close_context(whole);
}

int main(void)
{
    const struct CMUnitTest in_host[] = {
        cmocka_unit_test(a_small_texture_is_reduced_in_two_passes),
        cmocka_unit_test(dots_folds_and_scans_write_textures),
        cmocka_unit_test(histograms_stay_on_the_device),
        cmocka_unit_test(what_a_texture_cannot_hold_is_an_error),
    };
    const struct CMUnitTest as_gpu[] = {
        cmocka_unit_test(a_gpu_reads_what_a_kernel_wrote_as_pixels)};
    return cmocka_run_group_tests(in_host, adopt_host, leave_host) +
           cmocka_run_group_tests(as_gpu, NULL, NULL);
}
