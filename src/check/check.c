/* Runs the cases in each pass style, and reports them. */
#include "check/trial.h"

#include "base/sized.h"
#include "engine/api/pass_style.h"
#include "os/system.h"

#include <inttypes.h>
#include <stdio.h>

struct checker {
    fragma_context *context;
    fragma_check_desc desc;
    fragma_pass_style own_style;
    int32_t failed;
    char first_failure[1024];
};

static fragma_status report(struct checker *checker, fragma_check_result result)
{
    result.size = sizeof result;
    if (result.outcome == FRAGMA_CHECK_FAILED && !checker->failed++)
        (void)snprintf(checker->first_failure, sizeof checker->first_failure, "%s: %.900s",
                       result.name, result.detail);
    return checker->desc.report ? checker->desc.report(checker->desc.user, &result) : FRAGMA_OK;
}

static fragma_status note(struct checker *checker, const char *name, const char *format, ...)
    FRAGMA_PRINTF(3, 4);

static fragma_status note(struct checker *checker, const char *name, const char *format, ...)
{
    char detail[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    return report(checker, (fragma_check_result){
                               .name = name, .detail = detail, .outcome = FRAGMA_CHECK_NOTE});
}

static fragma_status describe_device(struct checker *checker)
{
    const fragma_context *context = checker->context;
    const fragma_device_info *info = &context->info;
    char system[256];
    os_describe(system, sizeof system);
    TRY(note(checker, "system", "fragma %s, %s", fragma_version(), system));
    TRY(note(checker, "device", "%s, by %s", info->name, context->device.vendor));
    TRY(note(checker, "driver", "%s%s", info->gl_version, context->adopted ? ", adopted" : ""));
    TRY(note(checker, "limits", "%d texels a side, %d draw buffers, %" PRIu64 " MiB, %s passes",
             info->max_texture, context->device.can.max_draw_buffers, info->memory_bytes >> 20,
             pass_style_name(checker->own_style)));
    return info->watchdog_ms > 0
               ? note(checker, "watchdog", "%g ms (%s)", info->watchdog_ms, info->watchdog_source)
               : note(checker, "watchdog", "none is known");
}

static fragma_status run_within_limits(const struct check_case *test, struct trial *trial)
{
    fragma_context *context = trial->context;
    const struct page_limits limits = context->limits;
    const double tile_ms = context->tile_ms;
    if (test->traits & IN_PAGES)
        context_limit_textures(context, MIN(limits.max_texture, PAGE_SIDE));
    if (test->traits & IN_TILES)
        context->tile_ms = 0.002;
    const fragma_status status = trial_end(trial, test->run(trial));
    context->limits = limits;
    context->tile_ms = tile_ms;
    return status;
}

/* Says which styles the passes really took, since a pass that a style cannot take is drawn. */
static void describe_work(const struct trial *trial, const fragma_counters *before, char *text,
                          size_t size)
{
    const fragma_counters *after = &trial->context->counters;
    const uint64_t counts[] = {after->passes_drawn - before->passes_drawn,
                               after->passes_in_place - before->passes_in_place,
                               after->passes_dispatched - before->passes_dispatched};
    static const char *const ways[] = {"drawn", "in place", "dispatched"};
    int length = snprintf(text, size, "%" PRIu64 " %s", trial->values,
                          trial->values == 1 ? "answer" : "answers");
    const char *lead = "; passes: ";
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        if (counts[i]) {
            length += snprintf(text + length, size - (size_t)length, "%s%" PRIu64 " %s", lead,
                               counts[i], ways[i]);
            lead = ", ";
        }
}

static fragma_status run_case(struct checker *checker, const struct check_case *test)
{
    fragma_context *context = checker->context;
    const bool is_own = context->pass_style == checker->own_style;
    char name[64], work[160];
    (void)snprintf(name, sizeof name, "%s%s%s", test->name, is_own ? "" : "/",
                   is_own ? "" : pass_style_name(context->pass_style));
    if (checker->desc.select && !checker->desc.select(checker->desc.user, name))
        return FRAGMA_OK;
    const fragma_counters before = context->counters;
    const double start_ms = os_now_ms();
    struct trial trial = {context};
    const fragma_status status = run_within_limits(test, &trial);
    fragma_check_result result = {.name = name, .duration_ms = os_now_ms() - start_ms};
    if (status == FRAGMA_ERROR_CANCELLED)
        return FAIL(status, "%s", trial.failure);
    if (status) {
        result.outcome = FRAGMA_CHECK_FAILED;
        result.detail = trial.failure;
    } else if (*trial.note) {
        result.outcome = test->traits & IS_PROBE ? FRAGMA_CHECK_NOTE : FRAGMA_CHECK_SKIPPED;
        result.detail = trial.note;
    } else if (test->traits & IS_PROBE) {
        return FRAGMA_OK;
    } else {
        describe_work(&trial, &before, work, sizeof work);
        result.detail = work;
    }
    return report(checker, result);
}

/* Runs the cases that have all of these traits. */
static fragma_status run_cases(struct checker *checker, unsigned traits)
{
    const struct check_case *const lists[] = {quirk_cases,  kernel_cases, picture_cases,
                                              number_cases, graph_cases,  guard_cases};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const struct check_case *test = lists[i]; test->name; test++)
            if ((test->traits & traits) == traits)
                TRY(run_case(checker, test));
    return FRAGMA_OK;
}

static fragma_status run_styles(struct checker *checker)
{
    fragma_context *context = checker->context;
    TRY(describe_device(checker));
    TRY(run_cases(checker, 0));
    for (fragma_pass_style style = FRAGMA_PASS_STYLE_FRAGMENT; style <= FRAGMA_PASS_STYLE_IN_PLACE;
         style++) {
        if (style == checker->own_style || !pass_style_is_offered(context, style))
            continue;
        fragma_context_trim(context);
        context->pass_style = style;
        TRY(run_cases(checker, IN_EVERY_STYLE));
    }
    return FRAGMA_OK;
}

fragma_status fragma_check_device(fragma_context *context, const fragma_check_desc *desc,
                                  int32_t *failed)
{
    if (failed)
        *failed = 0;
    REQUIRE(context);
    struct checker checker = {context, .own_style = context->pass_style};
    TRY(READ_DESC(checker.desc, desc));
    const fragma_status status = run_styles(&checker);
    context->pass_style = checker.own_style;
    fragma_context_trim(context);
    if (failed)
        *failed = checker.failed;
    if (!status && checker.failed)
        (void)fragma_fail(FRAGMA_ERROR_DRIVER, "%s", checker.first_failure);
    return status;
}
