/* A program of release 0.1, which later releases must run unchanged. It touches each kind of struct
 * that crosses the boundary, and exits with 0 if every answer is right. */
#include <fragma/fragma.h>
#include <fragma/io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect(condition, #condition)
#define CALL(call) expect((call) == FRAGMA_OK, #call)

static void expect(int condition, const char *text)
{
    if (!condition) {
        fprintf(stderr, "failed: %s (%s)\n", text, fragma_last_error());
        exit(EXIT_FAILURE);
    }
}

static int holds(fragma_array *array, float a, float b, float c, float d)
{
    const float wanted[4] = {a, b, c, d};
    float got[4];
    CALL(fragma_array_read(array, FRAGMA_DESC(transfer, .width = 4), got));
    for (int i = 0; i < 4; i++)
        if (!(got[i] > wanted[i] - 1e-3F && got[i] < wanted[i] + 1e-3F))
            return 0;
    return 1;
}

static void use_operations(fragma_array *ramp)
{
    /* The library must not write past the size that an old struct has. */
    struct {
        fragma_stats stats;
        uint64_t guard;
    } filled = {{.size = sizeof(fragma_stats)}, 77};
    CALL(fragma_reduce(ramp, NULL, &filled.stats));
    EXPECT(filled.stats.sum[0] > 199.99 && filled.stats.sum[0] < 200.01);
    EXPECT(filled.stats.argmax[0][0] == 3 && filled.guard == 77);

    fragma_array *sums, *bytes;
    CALL(fragma_scan(ramp, NULL, &sums));
    EXPECT(holds(sums, 0, 25, 100, 200));
    fragma_convert_report report = {.size = sizeof report};
    CALL(fragma_convert(ramp, FRAGMA_DESC(convert, .report = &report, .type = FRAGMA_U8), &bytes));
    EXPECT(report.clipped && !report.nan_lost);
}

static void use_kernel(fragma_context *context, fragma_array *ramp)
{
    const char *source = "uniform sampler2D a; uniform float gain; out float b;\n"
                         "void main() { b = fg_at(a, fg_pos()).r * gain + float(fg_step()); }";
    const float gain = 2;
    fragma_kernel *kernel;
    fragma_job *job;
    fragma_array *result;
    CALL(fragma_kernel_create(context, FRAGMA_DESC(kernel, .source = source), &kernel));
    CALL(fragma_kernel_set_floats(kernel, "gain", 1, &gain));
    CALL(fragma_job_create(context, &job));
    CALL(fragma_run(kernel,
                    FRAGMA_DESC(run, .job = job, .inputs = (fragma_input[]){{"a", ramp}, {0}},
                                .feedback = (fragma_feedback[]){{"a", "b"}, {0}}, .steps = 2),
                    &result));
    CALL(fragma_job_wait(job));
    EXPECT(holds(result, 1, 101, 301, 401));
}

int main(void)
{
    const float ends[] = {0, 100};
    fragma_context *context;
    fragma_array *pair, *ramp, *loaded;
    fragma_device_info device = {.size = sizeof device};
    CALL(fragma_context_create(FRAGMA_DESC(context, .max_texture = 64), &context));
    CALL(fragma_context_get_info(context, &device));
    EXPECT(strlen(device.name) > 0 && strlen(device.watchdog_source) > 0);
    CALL(fragma_array_create(context, FRAGMA_DESC(array, .width = 2, .data = ends), &pair));
    CALL(fragma_resize(
        pair, FRAGMA_DESC(resize, .width = 4, .height = 1, .filter = FRAGMA_FILTER_BILINEAR),
        &ramp));
    CALL(fragma_save(ramp, "ramp.data", FRAGMA_DESC(save, .format = FRAGMA_FORMAT_NPY)));
    CALL(fragma_load(context, "ramp.data", FRAGMA_DESC(load, .max_pixels = 100), &loaded));
    EXPECT(holds(loaded, 0, 25, 75, 100));
    use_operations(ramp);
    use_kernel(context, ramp);
    EXPECT(fragma_resize(ramp, FRAGMA_DESC(resize, .width = -1), &pair) == FRAGMA_ERROR_ARGUMENT);
    fragma_context_destroy(context);
    return EXIT_SUCCESS;
}
