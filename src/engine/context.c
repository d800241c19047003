#include "engine/context.h"

#include "base/numbers.h"
#include "base/sized.h"
#include "base/status.h"
#include "platform/headless.h"

#include <stdio.h>

static void drop_errors(struct device *device)
{
    for (int i = 0; i < 8; i++) {
        const GLenum error = device->gl.GetError();
        device->lost |= error == GL_CONTEXT_LOST;
        if (error == GL_NO_ERROR)
            return;
    }
}

static fragma_status enter_hosts(fragma_context *context)
{
    struct device *device = &context->device;
    if (!current_may_be_same(&context->host))
        return FAIL(FRAGMA_ERROR_NO_DEVICE,
                    "the GL context that was adopted is not current on this thread");
    drop_errors(device); /* The host's own. */
    /* A lost context may answer no more than a missing one. */
    if (!device_answers(device)) {
        if (!context->host.context && !device_is_lost(device))
            return FAIL(FRAGMA_ERROR_NO_DEVICE, "no GL context is current on this thread");
        device->lost = true;
    }
    state_begin(&device->state, !context->skip_restore && !device->lost);
    return FRAGMA_OK;
}

fragma_status context_enter(fragma_context *context)
{
    if (!context->depth && context->adopted)
        TRY(enter_hosts(context));
    else if (!context->depth && !context->headless)
        return FAIL(FRAGMA_ERROR_DEVICE_LOST, "the device was reset, and did not come back");
    else if (!context->depth)
        TRY(headless_enter(context->headless));
    context->depth++;
    return FRAGMA_OK;
}

void context_leave(fragma_context *context)
{
    struct device *device = &context->device;
    if (--context->depth)
        return;
    if (context->adopted) {
        state_end(&device->state);
        drop_errors(device);
    } else if (context->headless) {
        headless_leave(context->headless);
    }
}

void context_limit_textures(fragma_context *context, int side)
{
    const struct abilities *can = &context->device.can;
    const uint64_t area = (uint64_t)side * (uint64_t)side;
    context->limits.max_texture = side;
    context->limits.max_buffer_texels = MIN((uint64_t)can->max_buffer_texels, area);
    context->limits.max_stored_texels = MIN((uint64_t)can->max_stored_texels, area);
}

void context_vlog(const fragma_context *context, fragma_log_level level, const char *format,
                  va_list arguments)
{
    char line[1024];
    if (context->desc.log && vsnprintf(line, sizeof line, format, arguments) >= 0)
        context->desc.log(context->desc.user, level, line);
}

void context_log(const fragma_context *context, fragma_log_level level, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    context_vlog(context, level, format, arguments);
    va_end(arguments);
}

void context_trace(const fragma_context *context, const char *kind, const char *name,
                   double start_ms, double duration_ms)
{
    const fragma_event event = {sizeof event, kind, name, start_ms - context->created_ms,
                                duration_ms};
    if (context->desc.trace)
        context->desc.trace(context->desc.user, &event);
}

fragma_status fragma_context_get_info(const fragma_context *context, fragma_device_info *info)
{
    REQUIRE(context);
    REQUIRE(info);
    return WRITE_SIZED(info, context->info);
}

fragma_status fragma_context_get_counters(const fragma_context *context, fragma_counters *counters)
{
    REQUIRE(context);
    REQUIRE(counters);
    fragma_counters now = context->counters;
    now.tile_ms = context->tile_ms;
    now.max_memory = context->limits.bytes;
    now.max_texture = (uint64_t)context->limits.max_texture;
    return WRITE_SIZED(counters, now);
}
