#include "engine/context.h"

#include "base/sized.h"
#include "base/status.h"
#include "platform/headless.h"

#include <stdio.h>

fragma_status context_enter(fragma_context *context)
{
    struct device *device = &context->device;
    if (!context->depth && context->adopted) {
        if (!device_is_current(device))
            return FAIL(FRAGMA_ERROR_NO_DEVICE, "no GL context is current on this thread");
        for (int i = 0; i < 8 && device->gl.GetError() != GL_NO_ERROR; i++)
            continue; /* The host's own. */
        if (!context->skip_restore)
            state_save(device, &context->saved);
        state_neutralize(device);
    } else if (!context->depth) {
        if (!context->headless)
            return FAIL(FRAGMA_ERROR_DEVICE_LOST, "the device was reset, and did not come back");
        TRY(headless_enter(context->headless));
    }
    context->depth++;
    return FRAGMA_OK;
}

void context_leave(fragma_context *context)
{
    struct device *device = &context->device;
    if (--context->depth)
        return;
    if (context->adopted) {
        if (!context->skip_restore)
            state_restore(device, &context->saved);
        for (int i = 0; i < 8 && device->gl.GetError() != GL_NO_ERROR; i++)
            continue;
    } else if (context->headless) {
        headless_leave(context->headless);
    }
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
