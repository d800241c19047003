#include "engine/api/pass_style.h"

#include "base/cache.h"
#include "base/numbers.h"
#include "base/status.h"
#include "engine/op.h"
#include "os/system.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 1024, MOST_ROUNDS = 1024, TIMED_RUNS = 2 };

/* Fragment passes are the default, so compute shaders must win clearly. */
static const double least_gain = 1.5;

/* A run that takes this long is worth comparing. */
static const double long_enough_ms = 2;

static const char *const names[] = {[FRAGMA_PASS_STYLE_AUTO] = "auto",
                                    [FRAGMA_PASS_STYLE_FRAGMENT] = "fragment",
                                    [FRAGMA_PASS_STYLE_COMPUTE] = "compute",
                                    [FRAGMA_PASS_STYLE_IN_PLACE] = "in-place"};

const char *pass_style_name(fragma_pass_style style)
{
    return names[style];
}

bool pass_style_is_offered(const fragma_context *context, fragma_pass_style style)
{
    const struct abilities *can = &context->device.can;
    return style == FRAGMA_PASS_STYLE_COMPUTE
               ? can->max_images > 0
               : style != FRAGMA_PASS_STYLE_IN_PLACE || can->max_stored_texels > 0;
}

static bool find_name(const char *name, fragma_pass_style *style)
{
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!strcmp(name, names[i])) {
            *style = (fragma_pass_style)i;
            return true;
        }
    return false;
}

static fragma_status time_passes(fragma_context *context, int rounds, double *best_ms)
{
    *best_ms = INFINITY;
    for (int run = 0; run < TIMED_RUNS; run++) {
        const double start_ms = os_now_ms();
        struct op op;
        TRY(op_begin(&op, context, NULL));
        op_pass(&op, &(struct pass_desc){
                         .shader = op_shader(&op, "arithmetic.glsl", "%s", ""),
                         .outputs = {{op_scratch(&op, (struct shape){SIDE, SIDE, 4, FRAGMA_F32})}},
                         .uniforms = {UNIFORM_INTS("rounds", rounds)},
                         .work = rounds});
        TRY(op_end(&op));
        *best_ms = fmin(*best_ms, os_now_ms() - start_ms);
    }
    return FRAGMA_OK;
}

/* A data-centre GPU has few units that run fragments, and many that run compute shaders. */
static fragma_status measure(fragma_context *context, fragma_pass_style *style)
{
    double drawn_ms = 0, dispatched_ms = 0;
    int rounds = 1;
    context->pass_style = FRAGMA_PASS_STYLE_FRAGMENT;
    while (drawn_ms < long_enough_ms && rounds < MOST_ROUNDS)
        TRY(time_passes(context, rounds *= 4, &drawn_ms));
    context->pass_style = FRAGMA_PASS_STYLE_COMPUTE;
    TRY(time_passes(context, rounds, &dispatched_ms));
    *style = drawn_ms > least_gain * dispatched_ms ? FRAGMA_PASS_STYLE_COMPUTE
                                                   : FRAGMA_PASS_STYLE_FRAGMENT;
    return FRAGMA_OK;
}

static fragma_status measure_unseen(fragma_context *context, fragma_pass_style *style)
{
    const fragma_context_desc desc = context->desc;
    const struct page_limits limits = context->limits;
    context->desc = (fragma_context_desc){0};
    context->limits.max_texture = SIDE;
    context->limits.bytes = MAX(limits.bytes, 64 << 20);
    fragma_status status = context_enter(context);
    if (!status) {
        status = measure(context, style);
        fragma_context_trim(context);
        device_delete_objects(&context->device);
        context_leave(context);
    }
    context->desc = desc;
    context->limits = limits;
    context->counters = (fragma_counters){0};
    return status;
}

static fragma_pass_style find_fastest(fragma_context *context)
{
    const struct device *device = &context->device;
    fragma_pass_style style = FRAGMA_PASS_STYLE_FRAGMENT;
    if (device->can.software || !device->can.max_images)
        return device->can.max_stored_texels ? FRAGMA_PASS_STYLE_IN_PLACE : style;
    struct text key = {0}, kept = {0};
    text_format(&key, "pass style\n%s", device->identity);
    const char *folder = key.failed ? NULL : device->cache_folder;
    const bool known =
        folder && cache_load(folder, key.data, &kept) && find_name(kept.data, &style);
    if (!known && !measure_unseen(context, &style) && folder)
        cache_store(folder, key.data, names[style], strlen(names[style]));
    free(key.data);
    free(kept.data);
    return style;
}

fragma_status pass_style_choose(fragma_context *context)
{
    const char *name = getenv("FRAGMA_PASS_STYLE"); /* NOLINT(concurrency-mt-unsafe) */
    fragma_pass_style style = context->desc.pass_style;
    if ((unsigned)style >= COUNT_OF(names))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%d is not a fragma_pass_style", (int)style);
    if (!style && name && *name && !find_name(name, &style))
        return FAIL(FRAGMA_ERROR_ARGUMENT,
                    "FRAGMA_PASS_STYLE is \"%s\"; choose from fragment, compute, in-place and auto",
                    name);
    if (style == FRAGMA_PASS_STYLE_COMPUTE && !pass_style_is_offered(context, style))
        return FAIL(FRAGMA_ERROR_UNSUPPORTED,
                    "compute shaders need GL 4.3 or GLES 3.1, and %s has %s", context->info.name,
                    context->info.gl_version);
    if (style == FRAGMA_PASS_STYLE_IN_PLACE && !pass_style_is_offered(context, style))
        return FAIL(
            FRAGMA_ERROR_UNSUPPORTED,
            "storing in place needs a software driver with GL 4.3 and pinned memory, and %s "
            "has %s",
            context->info.name, context->info.gl_version);
    context->style_is_forced = style != FRAGMA_PASS_STYLE_AUTO;
    context->pass_style = style ? style : find_fastest(context);
    context_log(context, FRAGMA_LOG_DEBUG, "the pass style is %s", names[context->pass_style]);
    return FRAGMA_OK;
}
