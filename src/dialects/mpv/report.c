#include "dialects/mpv/report.h"

#include "base/text.h"

#include <stdlib.h>

enum { MOST_SINGLE_LINES = 4, MOST_LISTED = 12 };

static void add_reason(struct text *text, const struct mpv_request *request,
                       const struct mpv_pass *pass, struct mpv_fate fate)
{
    if (fate.outcome == MPV_WHEN_FALSE) {
        text_format(text, "WHEN is false with %s at %dx%d and OUTPUT at %dx%d (%.200s)",
                    fate.texture, fate.width, fate.height, request->target_width,
                    request->target_height, pass->when.text);
    } else if (fate.outcome == MPV_NO_TEXTURE) {
        text_format(text, "the texture %s does not exist", fate.texture);
    } else if (fate.outcome == MPV_UNREAD) {
        text_format(text, "no pass that runs reads the result, %s", fate.texture);
    } else {
        const char *separator = "this image has no ";
        for (int stage = 0; stage < MPV_STAGE_COUNT; stage++) {
            if (pass->stages >> stage & 1) {
                text_format(text, "%s%s", separator, mpv_stage_names[stage]);
                separator = " or ";
            }
        }
        text_add(text, " to hook");
    }
}

/* The passes after `first` that were skipped for the same kind of reason. */
static void add_others(struct text *text, const struct mpv_file *file, const struct mpv_fate *fates,
                       int first)
{
    int count = 0;
    for (int i = first + 1; i < file->pass_count; i++) {
        if (fates[i].outcome == fates[first].outcome && ++count <= MOST_LISTED)
            text_format(text, "%s%d", count == 1 ? "; likewise at line " : ", ",
                        file->passes[i].place.line);
    }
    if (count > MOST_LISTED)
        text_format(text, " and %d more", count - MOST_LISTED);
}

static fragma_status report_file(const struct mpv_request *request, const struct mpv_file *file,
                                 const struct mpv_fate *fates, fragma_log_callback log, void *user)
{
    int skipped = 0;
    for (int i = 0; i < file->pass_count; i++)
        skipped += fates[i].outcome != MPV_RAN;
    const bool briefly = skipped > MOST_SINGLE_LINES;
    bool told[MPV_RAN + 1] = {[MPV_RAN] = true};
    for (int i = 0; i < file->pass_count; i++) {
        const struct mpv_pass *pass = &file->passes[i];
        if (told[fates[i].outcome])
            continue;
        told[fates[i].outcome] = briefly;
        struct text text = {0};
        text_format(&text, "%s:%d: skipped ", file->path, pass->place.line);
        if (pass->label)
            text_format(&text, "\"%.100s\": ", pass->label);
        else
            text_format(&text, "pass %d: ", i + 1);
        add_reason(&text, request, pass, fates[i]);
        if (briefly)
            add_others(&text, file, fates, i);
        char *line = text_take(&text);
        if (!line)
            return FAIL_MEMORY();
        log(user, skipped == file->pass_count ? FRAGMA_LOG_WARNING : FRAGMA_LOG_NOTICE, line);
        free(line);
    }
    return FRAGMA_OK;
}

fragma_status mpv_report_skipped(const struct mpv_plan *plan, fragma_log_callback log, void *user)
{
    const struct mpv_fate *fates = plan->fates;
    for (int i = 0; i < plan->request->file_count; i++) {
        const struct mpv_file *file = &plan->request->files[i];
        TRY(report_file(plan->request, file, fates, log, user));
        fates += file->pass_count;
    }
    return FRAGMA_OK;
}
