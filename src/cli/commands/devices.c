/* fragma devices: what there is to compute on. */
#include "cli/command.h"

#include <math.h>
#include <string.h>

struct settings {
    bool check;
    const char *filter;
};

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

struct checker {
    const struct arguments *arguments;
    int counts[FRAGMA_CHECK_NOTE + 1];
    bool selected;
};

static int select_check(void *user, const char *name)
{
    struct checker *checker = user;
    const struct settings *settings = checker->arguments->settings;
    const bool selects = !settings->filter || strstr(name, settings->filter);
    checker->selected |= selects;
    return selects;
}

static fragma_status print_check(void *user, const fragma_check_result *result)
{
    static const char *const outcomes[] = {"passed", "failed", "skipped", "note"};
    static const char *const marks[] = {"ok", "FAIL", "skip", "note"};
    struct checker *checker = user;
    checker->counts[result->outcome]++;
    if (!checker->arguments->shared.json)
        return print_line("%-4s  %-26s  %s", marks[result->outcome], result->name, result->detail);
    cJSON *line = cJSON_CreateObject();
    cJSON_AddItemToObject(line, "check", json_text(result->name));
    cJSON_AddBoolToObject(line, "passed", result->outcome != FRAGMA_CHECK_FAILED);
    cJSON_AddItemToObject(line, "detail", json_text(result->detail));
    cJSON_AddItemToObject(line, "outcome", json_text(outcomes[result->outcome]));
    cJSON_AddItemToObject(line, "seconds", json_number(round(result->duration_ms) / 1e3));
    return print_json(line);
}

static fragma_status check_device(struct session *session, const struct arguments *arguments)
{
    const struct settings *settings = arguments->settings;
    struct checker checker = {arguments};
    const int *counts = checker.counts;
    const double start_ms = os_now_ms();
    fragma_context *context;
    int32_t failed;
    TRY(session_context(session, &context));
    TRY(fragma_check_device(
        context,
        FRAGMA_DESC(check, .select = select_check, .report = print_check, .user = &checker),
        &failed));
    if (failed)
        session_mismatch(session);
    if (!checker.selected)
        return FAIL_USAGE("no check has '%s' in its name", settings->filter);
    if (arguments->shared.json)
        return FRAGMA_OK;
    return print_line("%d passed, %d failed, %d skipped in %.1f s", counts[FRAGMA_CHECK_PASSED],
                      failed, counts[FRAGMA_CHECK_SKIPPED], (os_now_ms() - start_ms) / 1e3);
}

static fragma_status run(struct session *session, const struct arguments *arguments)
{
    const struct shared_options *shared = &arguments->shared;
    const struct settings *settings = arguments->settings;
    if (settings->check)
        return check_device(session, arguments);
    if (settings->filter)
        return FAIL_USAGE("--filter chooses among the checks of --check");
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

static const struct option options[] = {
    {"check", 0, NULL, "Test the chosen device on cases with known answers",
     OPTION_FLAG(struct settings, check)},
    {"filter", 0, "TEXT", "Run only the checks that have this in their names",
     OPTION_TEXT(struct settings, filter)},
    {0}};

static const struct example examples[] = {
    {"List the devices", "fragma devices"},
    {"Test that the driver computes correctly", "fragma devices --check"},
    {"See which one is chosen when none is named", "fragma devices --device auto --json"},
    {0}};

const struct command devices_command = {
    .name = "devices",
    .summary = "List the GPUs and software renderers, or test one",
    .usage = "[--check] [--json] [OPTION]...",
    .description = "Prints each usable device with its limits and its watchdog: the time after "
                   "which the driver resets a device that is still busy with one submission. "
                   "Give a device's index, or part of its name, to --device. With --device, only "
                   "that one is printed.\n"
                   "--check tries every operation, pass style and guard, and exits with 1 if an "
                   "answer is wrong. Its output is what a bug report needs.\n",
    .options = options,
    .settings_size = sizeof(struct settings),
    .examples = examples,
    .traits = PRINTS_JSON,
    .run = run,
};
