/* Finding devices, and creating, adopting and destroying contexts. */
#include "engine/data/array.h"

#include "base/cache.h"
#include "base/numbers.h"
#include "base/sized.h"
#include "base/status.h"
#include "base/text.h"
#include "engine/api/pass_style.h"
#include "engine/data/staging.h"
#include "engine/recording/record.h"
#include "os/system.h"
#include "platform/gpus.h"
#include "platform/headless.h"
#include "platform/watchdog.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_TEXTURE = 16, LEAST_MEMORY = 64 << 10, TILES_PER_WATCHDOG = 20 };

/* Short enough for a desktop to stay lively, and for cancelling to be prompt. */
static const double longest_default_tile_ms = 50;

static fragma_status check_desc(const fragma_context_desc *desc)
{
    if ((unsigned)desc->api > FRAGMA_API_GLES)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%d is not a fragma_api", (int)desc->api);
    if (desc->max_texture && desc->max_texture < LEAST_TEXTURE)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the texture limit must be at least %d, not %d",
                    LEAST_TEXTURE, desc->max_texture);
    if (desc->max_memory && desc->max_memory < LEAST_MEMORY)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the memory limit must be at least 64K, not %" PRIu64,
                    desc->max_memory);
    if (!(desc->tile_ms >= 0) || isinf(desc->tile_ms))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a tile cannot take %g ms", desc->tile_ms);
    return FRAGMA_OK;
}

static fragma_status allocate(const fragma_context_desc *given, fragma_context **context)
{
    fragma_context_desc desc;
    TRY(READ_DESC(desc, given));
    TRY(check_desc(&desc));
    fragma_context *made = *context = calloc(1, sizeof **context);
    if (!made)
        return FAIL_MEMORY();
    made->desc = desc;
    made->created_ms = os_now_ms();
    struct node *lists[] = {&made->arrays, &made->kernels,  &made->jobs,
                            &made->stores, &made->shaders,  &made->tables,
                            &made->pool,   &made->stagings, &made->submissions};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        list_start(lists[i]);
    return FRAGMA_OK;
}

/* Leaves room for the host's arrays, or for a GPU's other users. Where nothing is known the driver
 * will say when it runs out. */
static uint64_t usable_memory(const fragma_device_info *info)
{
    if (!info->memory_bytes)
        return UINT64_C(4) << 30;
    return info->memory_bytes / 4 * (info->kind == FRAGMA_DEVICE_SOFTWARE ? 1 : 3);
}

static void set_limits(fragma_context *context, const char *drm_node)
{
    const struct abilities *can = &context->device.can;
    const fragma_context_desc *desc = &context->desc;
    fragma_device_info *info = &context->info;
    watchdog_discover(
        &(struct watchdog_query){"/sys", drm_node, context->device.vendor, info->name}, info);
    context->tile_ms = longest_default_tile_ms;
    if (info->watchdog_ms > 0)
        context->tile_ms = fmin(context->tile_ms, info->watchdog_ms / TILES_PER_WATCHDOG);
    if (desc->tile_ms > 0)
        context->tile_ms = desc->tile_ms;

    const int side =
        desc->max_texture ? MIN(desc->max_texture, can->max_texture) : can->max_texture;
    context->memory_bounded = desc->max_memory != 0;
    context->limits = (struct page_limits){
        .max_texture_bytes = (UINT64_C(1) << 31) - (1 << 24), /* Drivers count them in an int. */
        .bytes = desc->max_memory ? desc->max_memory : usable_memory(info),
    };
    context_limit_textures(context, side);
}

static void close_device(fragma_context *context)
{
    device_close(&context->device);
    current_forget(&context->host);
    headless_destroy(context->headless);
    context->headless = NULL;
}

static fragma_status open_with(fragma_context *context, int index, bool es)
{
    context->device = (struct device){0};
    context->info = (fragma_device_info){.index = index};
    TRY(headless_create(index, es, &context->headless));
    fragma_status status = headless_enter(context->headless);
    if (!status) {
        status = device_open(&context->device, headless_loader(context->headless), &context->info);
        if (!status)
            status = device_check(&context->device);
        headless_leave(context->headless);
    }
    if (!status) {
        set_limits(context, headless_drm_node(context->headless));
        return FRAGMA_OK;
    }
    close_device(context);
    return FAIL(FRAGMA_ERROR_NO_DEVICE, "device %d: %s", index, fragma_last_error());
}

static fragma_status open_device(fragma_context *context, int index)
{
    const fragma_api api = context->desc.api;
    const fragma_status status = open_with(context, index, api == FRAGMA_API_GLES);
    return status && api == FRAGMA_API_AUTO ? open_with(context, index, true) : status;
}

static bool contains_ignoring_case(const char *text, const char *part)
{
    for (; *text; text++) {
        size_t i = 0;
        while (part[i] && tolower((unsigned char)text[i]) == tolower((unsigned char)part[i]))
            i++;
        if (!part[i])
            return true;
    }
    return false;
}

static bool is_wanted(const fragma_device_info *info, const char *name)
{
    if (!strcmp(name, "software"))
        return info->kind == FRAGMA_DEVICE_SOFTWARE;
    return contains_ignoring_case(info->name, name);
}

static fragma_status open_by_name(fragma_context *context, const char *name, int count)
{
    struct text names = {0};
    fragma_status status = FRAGMA_ERROR_NO_DEVICE;
    for (int i = 0; i < count && status; i++) {
        /* The software device comes last. */
        status = open_device(context, strcmp(name, "software") ? i : count - 1 - i);
        if (!status && !is_wanted(&context->info, name)) {
            text_format(&names, "%s%d: %s", names.length ? "; " : "", context->info.index,
                        context->info.name);
            close_device(context);
            status = FRAGMA_ERROR_NO_DEVICE;
        }
    }
    if (status && names.data)
        status = FAIL(FRAGMA_ERROR_NO_DEVICE, "no device is called \"%s\"; choose from %s", name,
                      names.data);
    free(names.data);
    return status;
}

/* GPUs come first. Passing one over makes the work much slower, so the user hears why. */
static fragma_status open_first(fragma_context *context, int count)
{
    char reason[512] = "";
    fragma_status status = open_device(context, 0);
    if (status)
        (void)snprintf(reason, sizeof reason, "%s", fragma_last_error());
    for (int index = 1; status && index < count; index++)
        status = open_device(context, index);
    TRY(status);
    const bool is_software = context->info.kind == FRAGMA_DEVICE_SOFTWARE;
    if (*reason || (is_software && gpus_explain_unused("/dev", reason, sizeof reason)))
        context_log(context, FRAGMA_LOG_NOTICE, "%s %s, since a GPU cannot be used: %s",
                    is_software ? "computing on the CPU with" : "computing on", context->info.name,
                    reason);
    return FRAGMA_OK;
}

static fragma_status open_by_index(fragma_context *context, long index, int count)
{
    if (index < 0 || index >= count)
        return FAIL(FRAGMA_ERROR_NO_DEVICE, "there is no device %ld; they count from 0 to %d",
                    index, count - 1);
    return open_device(context, (int)index);
}

static fragma_status open_chosen(fragma_context *context)
{
    const char *name = context->desc.device;
    context->desc.device = NULL;
    if (!name || !*name)
        name = getenv("FRAGMA_DEVICE"); /* NOLINT(concurrency-mt-unsafe) */
    int count;
    TRY(headless_device_count(&count));
    if (!name || !*name || !strcmp(name, "auto"))
        return open_first(context, count);
    char *end;
    const long index = strtol(name, &end, 10);
    /* A number as large as 4090 is part of a name. */
    return *end || index > 99 ? open_by_name(context, name, count)
                              : open_by_index(context, index, count);
}

static void choose_cache(fragma_context *context)
{
    struct device *device = &context->device;
    const char *given = context->desc.cache_folder;
    context->desc.cache_folder = NULL;
    char *folder = given ? string_copy(given) : os_environment("FRAGMA_CACHE_DIR");
    if (!folder || *folder)
        device->cache_folder = folder ? string_copy(folder) : cache_default_folder();
    device->can.gives_binaries &= folder || !device->can.caches_programs;
    free(folder);
}

static fragma_status keep_or_free(fragma_status status, fragma_context **context)
{
    if (status) {
        close_device(*context);
        free(*context);
        *context = NULL;
    }
    return status;
}

static fragma_status finish_opening(fragma_context **context)
{
    choose_cache(*context);
    return keep_or_free(pass_style_choose(*context), context);
}

fragma_status fragma_context_create(const fragma_context_desc *desc, fragma_context **context)
{
    REQUIRE(context);
    *context = NULL;
    TRY(allocate(desc, context));
    TRY(keep_or_free(open_chosen(*context), context));
    return finish_opening(context);
}

fragma_status fragma_context_adopt(const fragma_adopt_desc *adopt, const fragma_context_desc *desc,
                                   fragma_context **context)
{
    REQUIRE(context);
    *context = NULL;
    fragma_adopt_desc options;
    TRY(READ_DESC(options, adopt));
    REQUIRE(options.loader);
    TRY(allocate(desc, context));
    fragma_context *made = *context;
    made->adopted = true;
    made->skip_restore = options.skip_restore;
    made->info.index = -1;
    TRY(keep_or_free(device_open(&made->device, options.loader, &made->info), context));
    set_limits(made, NULL);
    current_find(&made->host);
    return finish_opening(context);
}

fragma_status fragma_device_count(int32_t *count)
{
    REQUIRE(count);
    *count = 0;
    return headless_device_count(count);
}

fragma_status fragma_device_get_info(int32_t index, fragma_api api, fragma_device_info *info)
{
    REQUIRE(info);
    int count;
    fragma_context *context;
    TRY(headless_device_count(&count));
    TRY(allocate(FRAGMA_DESC(context, .api = api), &context));
    TRY(keep_or_free(open_by_index(context, index, count), &context));
    const fragma_status status = fragma_context_get_info(context, info);
    fragma_context_destroy(context);
    return status;
}

/* Where the context cannot be entered, its GL objects go with it, and the rest is freed here. */
static void trim(fragma_context *context)
{
    tables_trim(context, true);
    shaders_trim(context, true);
    pool_trim(context, true);
    stagings_destroy(context, &context->stagings);
    submissions_trim(context);
    free(context->bounced_texels.bytes);
    free(context->bounced_rows.bytes);
    context->bounced_texels = context->bounced_rows = (struct bounce){0};
}

void fragma_context_trim(fragma_context *context)
{
    if (!context || context_enter(context))
        return;
    trim(context);
    context_leave(context);
}

void fragma_context_destroy(fragma_context *context)
{
    if (!context)
        return;
    const bool entered = !context_enter(context);
    FOR_EACH (fragma_job, job, &context->jobs)
        fragma_job_destroy(job);
    FOR_EACH (fragma_kernel, kernel, &context->kernels)
        fragma_kernel_destroy(kernel);
    FOR_EACH (fragma_array, array, &context->arrays)
        array_abandon(array);
    trim(context);
    if (entered) {
        device_delete_objects(&context->device);
        context_leave(context);
    }
    close_device(context);
    free(context);
}
