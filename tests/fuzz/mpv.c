/* Takes any bytes as an mpv user shader through all that needs no GL: parsing, a parameter,
 * planning for an image and for video, the report, and the text of every pass. */
#include "fuzz/support/fuzz.h"

#include "dialects/mpv/generate.h"
#include "dialects/mpv/report.h"

#include <stdlib.h>
#include <string.h>

static void require(bool condition)
{
    if (!condition)
        abort();
}

static bool succeeded(fragma_status status)
{
    require(status == FRAGMA_OK ||
            (status == FRAGMA_ERROR_SHADER && strncmp(fragma_last_error(), "fuzz.glsl:", 10) == 0));
    return status == FRAGMA_OK;
}

static void check_line(void *user, fragma_log_level level, const char *line)
{
    (void)user;
    (void)level;
    require(strstr(line, "skipped") && !strchr(line, '\n'));
}

static void plan_and_generate(const struct mpv_request *request)
{
    struct mpv_plan plan;
    if (succeeded(mpv_plan_create(&plan, request))) {
        require(plan.results[0]->grid.width == request->target_width);
        require(plan.results[0]->channels == request->channels[0]);
        require(mpv_report_skipped(&plan, check_line, NULL) == FRAGMA_OK);
        for (int i = 0; i < plan.graph.count; i++) {
            struct text text = {0};
            if (plan.graph.steps[i].kind == MPV_STEP_HOOK)
                (void)succeeded(mpv_generate(&plan.graph.steps[i], 16, &text));
            free(text.data);
        }
    }
    mpv_plan_free(&plan);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct mpv_file file;
    if (succeeded(mpv_file_parse(&file, "fuzz.glsl", (const char *)data, size))) {
        (void)mpv_set_param(&file, 1, "fuzz/gain=2");
        struct mpv_request request = {.files = &file,
                                      .file_count = 1,
                                      .channels = {1 + (int)(size % 4)},
                                      .transparent = size % 2,
                                      .width = 7,
                                      .height = 5,
                                      .target_width = 15,
                                      .target_height = 10,
                                      .part = {0, 0, 1, 1},
                                      .linear = size % 3 == 0,
                                      .bits = 10};
        plan_and_generate(&request);
        request.planar = request.padded = true;
        request.transparent = false;
        request.frame.chroma_shift_x = 1;
        for (int i = 0; i < MPV_PLANE_COUNT; i++)
            request.channels[i] = 1;
        plan_and_generate(&request);
    }
    mpv_file_free(&file);
    return 0;
}
