/* fragma devices: what there is to compute on. */
#include "cli/command.h"

static fragma_status print_device_json(const fragma_device_info *device, const char *kind)
{
    cJSON *line = cJSON_CreateObject();
    cJSON_AddItemToObject(line, "index", json_integer(device->index));
    cJSON_AddItemToObject(line, "name", json_text(device->name));
    cJSON_AddItemToObject(line, "kind", json_text(kind));
    cJSON_AddItemToObject(line, "gl_version", json_text(device->gl_version));
    cJSON_AddItemToObject(line, "max_texture", json_integer(device->max_texture));
    cJSON_AddItemToObject(line, "memory_bytes", json_unsigned(device->memory_bytes));
    cJSON_AddItemToObject(line, "watchdog_ms",
                          device->watchdog_ms > 0 ? json_number(device->watchdog_ms)
                                                  : cJSON_CreateNull());
    cJSON_AddItemToObject(line, "watchdog_source", json_text(device->watchdog_source));
    return print_json(line);
}

static fragma_status print_device(const fragma_device_info *device, bool json)
{
    const char *kind = device->kind == FRAGMA_DEVICE_SOFTWARE ? "software" : "gpu";
    if (json)
        return print_device_json(device, kind);
    TRY(print_line("%d: %s\n   kind         %s\n   GL version   %s\n   max texture  %d",
                   device->index, device->name, kind, device->gl_version, device->max_texture));
    TRY(device->memory_bytes
            ? print_line("   memory       %.1f GiB", (double)device->memory_bytes / (1 << 30))
            : print_line("   memory       unknown"));
    return device->watchdog_ms > 0 ? print_line("   watchdog     %g ms (%s)", device->watchdog_ms,
                                                device->watchdog_source)
                                   : print_line("   watchdog     none");
}

/* The one device that the options lead to. GLFW offers no other. */
static fragma_status print_chosen_device(struct session *session, bool json)
{
    fragma_context *context;
    fragma_device_info device = {.size = sizeof device};
    TRY(session_context(session, &context));
    TRY(fragma_context_get_info(context, &device));
    if (device.index < 0)
        device.index = 0;
    return print_device(&device, json);
}

static fragma_status run(struct session *session, const struct arguments *arguments)
{
    const struct shared_options *shared = &arguments->shared;
    int32_t count = 0, usable = 0;
    if (shared->device || shared->backend == BACKEND_GLFW || fragma_device_count(&count))
        return print_chosen_device(session, shared->json);
    for (int32_t index = 0; index < count; index++) {
        fragma_device_info device = {.size = sizeof device};
        if (fragma_device_get_info(index, (fragma_api)shared->api, &device)) {
            if (count > 1)
                print_notice("device %d is left out: %s", index, fragma_last_error());
            continue;
        }
        TRY(print_device(&device, shared->json));
        usable++;
    }
    return usable ? FRAGMA_OK : print_chosen_device(session, shared->json);
}

static const struct example examples[] = {
    {"List the devices", "fragma devices"},
    {"See which one is chosen when none is named", "fragma devices --device auto --json"},
    {0}};

const struct command devices_command = {
    .name = "devices",
    .summary = "List the GPUs and software renderers",
    .usage = "[--json] [OPTION]...",
    .description = "Prints each usable device with its limits and its watchdog: the time after "
                   "which the driver resets a device that is still busy with one submission. "
                   "Give a device's index, or part of its name, to --device. With --device, only "
                   "that one is printed.\n",
    .examples = examples,
    .traits = PRINTS_JSON,
    .run = run,
};
