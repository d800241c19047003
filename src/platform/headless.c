#include "platform/headless.h"

#include "base/numbers.h"
#include "base/status.h"
#include "platform/platform.h"

/* The system's own comes first. On Windows EGL is there only if it comes with the program. */
static const struct platform *const platforms[] = {
#ifdef _WIN32
    &wgl_platform,
#endif
    &egl_platform};

/* In reverse, so that the message which stays is that of the system's own platform. */
static fragma_status count_each(int counts[COUNT_OF(platforms)], int *total)
{
    fragma_status status = FRAGMA_OK;
    *total = 0;
    for (size_t i = COUNT_OF(platforms); i-- > 0;) {
        counts[i] = 0;
        status = platforms[i]->count_devices(&counts[i]);
        *total += counts[i];
    }
    return *total ? FRAGMA_OK : status;
}

fragma_status headless_device_count(int *count)
{
    int counts[COUNT_OF(platforms)];
    return count_each(counts, count);
}

fragma_status headless_create(int device, bool es, struct headless **context)
{
    int counts[COUNT_OF(platforms)], total, first = 0;
    *context = NULL;
    TRY(count_each(counts, &total));
    for (size_t i = 0; i < COUNT_OF(platforms) && device >= 0; first += counts[i++])
        if (device < first + counts[i])
            return platforms[i]->create(device - first, device, es, context);
    return FAIL(FRAGMA_ERROR_NO_DEVICE, "there is no device %d: the last one is %d", device,
                total - 1);
}

void headless_destroy(struct headless *context)
{
    if (context)
        context->platform->destroy(context);
}

fragma_status headless_enter(struct headless *context)
{
    return context->platform->enter(context);
}

void headless_leave(struct headless *context)
{
    context->platform->leave(context);
}

fragma_gl_loader headless_loader(const struct headless *context)
{
    return context->platform->load_function;
}

const char *headless_drm_node(const struct headless *context)
{
    return context->drm_node;
}
