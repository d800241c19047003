/* fragma in a renderer's frame loop, on a GPU whose fences come two frames late. */
#include "support/gpu_model.h"
#include "support/host.h"
#include "support/intercept.h"
#include "support/kernels.h"

#include "bloom/post.h"
#include "os/system.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 32, PIXELS = SIDE * SIDE, FRAMES = 12 };

static struct host host;
static struct gpu_model *gpu;
static struct interception *driver;

static fragma_context *open_renderer(const fragma_context_desc *desc, bool skip_restore)
{
    fragma_context *context;
    fragma_context_desc drawn = desc ? *desc : (fragma_context_desc){.size = sizeof drawn};
    drawn.pass_style = FRAGMA_PASS_STYLE_FRAGMENT; /* Draws are what is counted. */
    host_open(&host, PROFILE_CORE);
    assert_ok(fragma_context_adopt(
        FRAGMA_DESC(adopt, .loader = host.loader, .skip_restore = skip_restore), &drawn, &context));
    gpu = model_gpu(context);
    gpu->paced = true;
    driver = intercept(context);
    return context;
}

static void close_renderer(fragma_context *context)
{
    const bool lost = interception_is_lost();
    fragma_context_destroy(context);
    if (!lost)
        assert_int_equal(driver->objects, 0);
    host_close(&host);
}

static GLuint make_texture(GLenum format, int width, int height)
{
    return host_make_texture(&host, format, width, height, GL_RGB, GL_FLOAT, NULL);
}

static fragma_array *wrap(fragma_context *context, GLuint texture)
{
    fragma_array *array;
    assert_ok(fragma_array_wrap_texture(context, FRAGMA_DESC(texture, texture), &array));
    return array;
}

static void attach(GLuint texture)
{
    static GLuint framebuffer;
    host.gl.DeleteFramebuffers(host.gl.IsFramebuffer(framebuffer) ? 1 : 0, &framebuffer);
    host.gl.GenFramebuffers(1, &framebuffer);
    host.gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    host.gl.FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
}

static void fill(GLuint texture, float value)
{
    attach(texture);
    host.gl.Disable(GL_SCISSOR_TEST);
    host.gl.ClearBufferfv(GL_COLOR, 0, (GLfloat[]){value, value, value, value});
}

/* What the host's next command sees. */
static float red_at(GLuint texture, int x, int y)
{
    float red;
    attach(texture);
    host.gl.ReadPixels(x, y, 1, 1, GL_RED, GL_FLOAT, &red);
    return red;
}

/* The post-processing of a grey scene with one bright square, of a pixel of the bloom, at its
 * centre.
 */
static double bloomed(double grey, double lamp, double key)
{
    const double mean = ((PIXELS - 16) * log(grey + 0.001) + 16 * log(lamp + 0.001)) / PIXELS;
    const double gain = key / exp(mean), weight = (0.875 * 70 + 0.125 * 56) / 256;
    const double light = lamp * gain + (lamp * gain - 1) * weight * weight;
    return sqrt(light / (1 + light));
}

static void check_post_processing(bool skip_restore, long most_calls)
{
    fragma_context *context = open_renderer(NULL, skip_restore);
    const GLuint scene = make_texture(GL_R11F_G11F_B10F, SIDE, SIDE);
    const GLuint screen = make_texture(GL_RGBA8, SIDE, SIDE);
    struct post post = {0};
    assert_ok(post_record(&post, context, scene, screen, SIDE, SIDE));
    for (int frame = 0; frame < FRAMES; frame++, gpu->frame++) {
        const float grey = 0.125F * (float)(1 + frame % 3), key = 0.1F + 0.02F * (float)frame;
        fill(scene, grey);
        host.gl.Enable(GL_SCISSOR_TEST);
        host.gl.Scissor(16, 16, 4, 4);
        host.gl.ClearBufferfv(GL_COLOR, 0, (GLfloat[]){4, 4, 4, 1});
        const struct interception before = *driver;
        assert_ok(post_submit(&post, key));
        assert_near(red_at(screen, 17, 17), bloomed(grey, 4, key), 0.6 / 255);
        if (frame)
            assert_int_equal(driver->created, before.created);
        /* Two frames after the first, what compiled its programs retires. */
        if (frame && frame != GPU_LATENCY)
            assert_in_range(driver->calls - before.calls, 1, most_calls);
    }
    assert_int_equal(gpu->waits, 0);
    close_renderer(context);
}

static void a_frames_post_processing_is_there_at_once_and_costs_few_calls(void **state)
{
    (void)state;
    check_post_processing(false, 300);
    check_post_processing(true, 120);
}

static const char doubler[] = "uniform sampler2D a; uniform float k = 2.0; out vec4 o;\n"
                              "void main() { o = k * fg_at(a, fg_pos()); }";

static fragma_job *make_job(fragma_context *context)
{
    fragma_job *job;
    assert_ok(fragma_job_create(context, &job));
    return job;
}

static fragma_array *add_run(fragma_job *job, fragma_kernel *kernel, fragma_array *input,
                             fragma_array *into)
{
    fragma_array *result;
    assert_ok(fragma_run(kernel,
                         FRAGMA_DESC(run, .job = job, .into = into, .inputs = INPUTS({"a", input})),
                         &result));
    return result;
}

static fragma_job_info info_of(const fragma_job *job)
{
    fragma_job_info info = {.size = sizeof info};
    assert_ok(fragma_job_get_info(job, &info));
    return info;
}

static void a_4k_readback_arrives_within_four_frames_while_its_source_is_written(void **state)
{
    (void)state;
    enum { WIDTH = 3840, HEIGHT = 2160, BYTES = WIDTH * HEIGHT * 4 };
    fragma_context *context = open_renderer(NULL, false);
    const GLuint texture = make_texture(GL_RGBA8, WIDTH, HEIGHT);
    fragma_array *picture = wrap(context, texture);
    uint8_t *pixels = calloc(BYTES, 1);
    for (int submits = 0; submits < 2; submits++) {
        fragma_job *job = make_job(context);
        assert_ok(fragma_array_read(picture, FRAGMA_DESC(transfer, .job = job), pixels));
        fill(texture, submits ? 0.4F : 0.2F);
        if (submits)
            assert_ok(fragma_job_submit(job));
        int done = 0, frames = 0;
        for (; !done; frames++, gpu->frame++) {
            assert_ok(fragma_job_step(job, 0, &done));
            fill(texture, 1);
        }
        assert_in_range(frames, 1, 4);
        assert_int_equal(pixels[0], submits ? 102 : 51);
        assert_memory_equal(pixels, pixels + 1, BYTES - 1);
        fragma_job_destroy(job);
    }
    assert_int_equal(gpu->waits, 0);
    free(pixels);
    close_renderer(context);
}

static void a_pending_read_does_not_block_a_write(void **state)
{
    (void)state;
    fragma_context *context = open_renderer(NULL, false);
    const GLuint source = make_texture(GL_RGBA32F, 1, 1), target = make_texture(GL_RGBA32F, 1, 1);
    fragma_array *from = wrap(context, source), *to = wrap(context, target);
    fragma_job *writer = make_job(context), *reader = make_job(context);
    float read[4];
    fill(source, 1);
    fill(target, 7);
    assert_ok(fragma_array_read(to, FRAGMA_DESC(transfer, .job = reader), read));
    add_run(writer, make_kernel(context, doubler), from, to);
    for (int frame = 0; frame < 2; frame++) {
        fill(source, (float)(1 + frame));
        assert_ok(fragma_job_submit(writer));
        assert_ok(fragma_job_wait(reader));
        assert_near(read[0], frame ? 2 : 7, 0);
        assert_near(red_at(target, 0, 0), 2 + 2 * frame, 0);
        reader = make_job(context);
        assert_ok(fragma_array_read(to, FRAGMA_DESC(transfer, .job = reader), read));
    }
    close_renderer(context);
}

static void statistics_and_borrowed_memory_flow_through_rings(void **state)
{
    (void)state;
    fragma_context *context = open_renderer(NULL, false);
    static float in[PIXELS][4], out[PIXELS][4];
    fragma_array *arrays[2];
    for (int i = 0; i < 2; i++)
        assert_ok(fragma_array_create(context,
                                      FRAGMA_DESC(array, SIDE, SIDE, 4, .data = i ? out : in,
                                                  .storage = FRAGMA_STORAGE_BORROW),
                                      &arrays[i]));
    fragma_job *job = make_job(context);
    fragma_stats stats = {.size = sizeof stats};
    add_run(job, make_kernel(context, doubler), arrays[0], arrays[1]);
    assert_ok(fragma_reduce(
        arrays[0], FRAGMA_DESC(reduce, .job = job, .statistics = FRAGMA_STAT_SUM), &stats));
    long created = 0;
    for (int frame = 1; frame <= FRAMES; frame++, gpu->frame++) {
        in[5][1] = (float)frame;
        assert_ok(fragma_job_submit(job));
        const uint64_t finished = info_of(job).finished;
        assert_int_equal(finished, MAX(frame - GPU_LATENCY, 0));
        assert_near(out[5][1], 2 * (double)finished, 0);
        assert_near(stats.sum[1], (double)finished, 0);
        created = frame == FRAMES / 2 ? driver->created : created;
    }
    assert_int_equal(driver->created, created);
    assert_int_equal(gpu->waits, 0);
    assert_ok(fragma_job_wait(job));
    assert_near(out[5][1], 2 * FRAMES, 0);
    close_renderer(context);
}

static void a_result_keeps_its_texture_however_it_was_made(void **state)
{
    (void)state;
    fragma_context *context = open_renderer(NULL, false);
    const GLuint source = make_texture(GL_RGBA32F, SIDE, SIDE);
    fragma_array *input = wrap(context, source), *results[3];
    fragma_kernel *kernel = make_kernel(context, doubler);
    fragma_job *job = make_job(context);
    results[0] = add_run(job, kernel, input, NULL);
    assert_ok(fragma_run(kernel,
                         FRAGMA_DESC(run, .job = job, .inputs = INPUTS({"a", input}),
                                     .feedback = FEEDBACK({"a", NULL}), .steps = 2),
                         &results[1]));
    assert_ok(fragma_window(results[1], FRAGMA_DESC(window, .job = job, .width = 3, .height = 3),
                            &results[2]));
    uint32_t textures[3];
    assert_fails(fragma_array_get_texture(results[0], textures), FRAGMA_ERROR_NOT_READY, "job");
    for (int frame = 1; frame <= 4; frame++, gpu->frame++) {
        fill(source, (float)frame);
        assert_ok(fragma_job_submit(job));
        for (int i = 0; i < 3; i++) {
            if (frame == 1)
                assert_ok(fragma_array_get_texture(results[i], &textures[i]));
            assert_near(red_at(textures[i], 3, 4), (i ? 4 : 2) * frame, 1e-5);
        }
    }
    fragma_job_destroy(job);
    assert_int_equal(gpu->waits, 0);
    assert_near(red_at(textures[2], 3, 4), 16, 1e-5);
    close_renderer(context);
}

static void tiles_are_flushed_apart_at_the_pace_of_earlier_frames(void **state)
{
    (void)state;
    fragma_context *context = open_renderer(FRAGMA_DESC(context, .tile_ms = 5), false);
    fragma_array *input = wrap(context, make_texture(GL_RGBA32F, 512, 512));
    fragma_job *job = make_job(context);
    add_run(job, make_kernel(context, doubler), input, NULL);
    long tiles[2] = {0};
    for (int slow = 0; slow < 2; slow++) {
        gpu->slowness = slow ? 100 : 0.001;
        for (int frame = 0; frame < FRAMES; frame++, gpu->frame++) {
            const long draws = driver->draws, flushes = gpu->flushes;
            assert_ok(fragma_job_submit(job));
            tiles[slow] = driver->draws - draws;
            assert_in_range(gpu->flushes - flushes, tiles[slow] - 1, tiles[slow]);
            if (slow && tiles[slow] > tiles[0])
                break;
            os_sleep_ms(slow ? 10 : 0);
        }
    }
    assert_true(tiles[1] > tiles[0]);
    assert_int_equal(gpu->waits, 0);
    close_renderer(context);
}

static void a_prepared_job_compiles_and_creates_nothing(void **state)
{
    (void)state;
    fragma_context *context = open_renderer(NULL, false);
    int ready = 0;
    while (!ready)
        assert_ok(
            fragma_kernel_precompile(context, FRAGMA_DESC(kernel, .source = doubler), &ready));
    fragma_kernel *kernel;
    assert_ok(fragma_kernel_create(context, FRAGMA_DESC(kernel, .source = doubler), &kernel));
    assert_int_equal(counters_of(context).programs_compiled, 1);
    assert_fails(fragma_kernel_precompile(context, FRAGMA_DESC(kernel, .source = "?"), &ready),
                 FRAGMA_ERROR_SHADER, "");

    const GLuint scene = make_texture(GL_R11F_G11F_B10F, SIDE, SIDE);
    const GLuint screen = make_texture(GL_RGBA8, SIDE, SIDE);
    struct post post = {0};
    fill(scene, 1);
    fill(screen, 1);
    assert_ok(post_record(&post, context, scene, screen, SIDE, SIDE));
    for (ready = 0; !ready; gpu->frame++)
        assert_ok(fragma_job_prepare(post.job, &ready));
    assert_near(red_at(screen, 0, 0), 1, 0);
    const fragma_counters before = counters_of(context);
    assert_ok(post_submit(&post, 0.25F));
    assert_near(red_at(screen, 0, 0), sqrt(0.2), 0.6 / 255);
    assert_int_equal(counters_of(context).programs_compiled, before.programs_compiled);
    assert_int_equal(counters_of(context).textures, before.textures);
    assert_int_equal(gpu->waits, 0);
    close_renderer(context);
}

static void a_reset_is_told_by_a_later_call_though_the_context_answers_nothing(void **state)
{
    (void)state;
    fragma_context *context = open_renderer(NULL, false);
    fragma_array *input = wrap(context, make_texture(GL_RGBA32F, SIDE, SIDE));
    fragma_job *job = make_job(context);
    fragma_array *result = add_run(job, make_kernel(context, doubler), input, NULL);
    assert_ok(fragma_job_submit(job));
    driver->fault = FAULT_QUIET_RESET;
    driver->fault_call = driver->calls + 1;
    assert_fails(fragma_job_submit(job), FRAGMA_ERROR_DEVICE_LOST, "reset");
    assert_fails(fragma_job_wait(job), FRAGMA_ERROR_DEVICE_LOST, "reset");
    uint32_t texture;
    assert_fails(fragma_array_get_texture(result, &texture), FRAGMA_ERROR_DEVICE_LOST, "job");
    close_renderer(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frames_post_processing_is_there_at_once_and_costs_few_calls),
        cmocka_unit_test(a_4k_readback_arrives_within_four_frames_while_its_source_is_written),
        cmocka_unit_test(a_pending_read_does_not_block_a_write),
        cmocka_unit_test(statistics_and_borrowed_memory_flow_through_rings),
        cmocka_unit_test(a_result_keeps_its_texture_however_it_was_made),
        cmocka_unit_test(tiles_are_flushed_apart_at_the_pace_of_earlier_frames),
        cmocka_unit_test(a_prepared_job_compiles_and_creates_nothing),
        cmocka_unit_test(a_reset_is_told_by_a_later_call_though_the_context_answers_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
