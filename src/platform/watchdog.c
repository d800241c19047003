#include "platform/watchdog.h"

#include "base/numbers.h"
#include "os/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WINDOWS_KEY "System\\CurrentControlSet\\Control\\GraphicsDrivers"

enum { WINDOWS_DEFAULT_MS = 2000, MOST_CARDS = 64, PATH_SIZE = 1024 };

/* A sysfs file whose first number is a timeout. A negative number turns it off. */
struct setting {
    const char *path; /* Under the card's folder, or under sysfs if it starts with a slash. */
    double units_per_ms;
    bool zero_is_default; /* Otherwise zero turns it off. */
};

struct driver {
    const char *name;     /* How the kernel driver's name starts. */
    const char *marks[4]; /* Words of GL_VENDOR or GL_RENDERER that suggest it. */
    double default_ms;
    struct setting settings[2];
};

/* Where no card settles it, the first driver whose mark is found wins. */
static const struct driver drivers[] = {
    /* Windows' own watchdog, seen from WSL. The renderer also names the GPU's maker. */
    {.name = "d3d12", .marks = {"D3D12"}, .default_ms = WINDOWS_DEFAULT_MS},
    {.name = "nouveau", .marks = {"nouveau", "NVK"}, .default_ms = 10000},
    /* A context switch times out before the 7 s watchdog does. */
    {.name = "nvidia", .marks = {"NVIDIA"}, .default_ms = 4000},
    /* Older kernels allow 10 s, but distributions backport: the shorter default is the safe one. */
    {.name = "amdgpu",
     .marks = {"AMD", "Radeon", "ATI "},
     .default_ms = 2000,
     .settings = {{"/module/amdgpu/parameters/lockup_timeout", 1, true}}},
    {.name = "i915",
     .marks = {"Intel"},
     .default_ms = 640,
     .settings = {{"engine/rcs0/preempt_timeout_ms", 1, false},
                  {"engine/rcs0/heartbeat_interval_ms", 1, false}}},
    {.name = "xe",
     .marks = {"Intel"},
     .default_ms = 640,
     .settings = {{"device/tile0/gt0/engines/rcs/preempt_timeout_us", 1000, false},
                  {"device/tile0/gt0/engines/rcs/job_timeout_ms", 1, false}}},
    {.name = "panfrost", .marks = {"Panfrost"}, .default_ms = 500},
    {.name = "v3d", .marks = {"V3D"}, .default_ms = 500},
    {.name = "msm", .marks = {"freedreno", "Adreno"}, .default_ms = 500},
    /* Recent Mesa gives only the chip, such as "NV137". */
    {.name = "nouveau", .marks = {"NV"}, .default_ms = 10000},
};

static void set_limit(fragma_device_info *info, double ms, const char *kind, const char *place)
{
    info->watchdog_ms = ms;
    (void)snprintf(info->watchdog_source, sizeof info->watchdog_source, "%s%.240s", kind, place);
}

/* The start of a file, terminated. */
static bool read_start(const char *path, char *text, size_t size)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    text[fread(text, 1, size - 1, file)] = '\0';
    (void)fclose(file);
    return true;
}

/* The known driver of a node such as "card0", or NULL. */
static const struct driver *driver_of_card(const char *sysfs, const char *card)
{
    char path[PATH_SIZE], text[512];
    (void)snprintf(path, sizeof path, "%s/class/drm/%s/device/uevent", sysfs, card);
    const char *line = read_start(path, text, sizeof text) ? strstr(text, "DRIVER=") : NULL;
    for (size_t i = 0; line && i < COUNT_OF(drivers); i++)
        if (strncmp(line + strlen("DRIVER="), drivers[i].name, strlen(drivers[i].name)) == 0)
            return &drivers[i];
    return NULL;
}

static bool is_suggested(const struct watchdog_query *query, const struct driver *driver)
{
    for (const char *const *mark = driver->marks; *mark; mark++)
        if ((query->vendor && strstr(query->vendor, *mark)) ||
            (query->renderer && strstr(query->renderer, *mark)))
            return true;
    return false;
}

/* Zero stands for no limit. */
static bool is_shorter(double ms, double than_ms)
{
    return ms > 0 && (than_ms == 0 || ms < than_ms);
}

/* The shortest of the driver's settings, or else its default. `card` may be NULL. */
static void read_limit(const char *sysfs, const struct driver *driver, const char *card,
                       fragma_device_info *info)
{
    set_limit(info, driver->default_ms, "default: ", driver->name);
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(driver->settings) && driver->settings[i].path; i++) {
        const struct setting *setting = &driver->settings[i];
        char path[PATH_SIZE] = "", text[64], *end;
        if (setting->path[0] == '/')
            (void)snprintf(path, sizeof path, "%s%s", sysfs, setting->path);
        else if (card)
            (void)snprintf(path, sizeof path, "%s/class/drm/%s/%s", sysfs, card, setting->path);
        if (!read_start(path, text, sizeof text))
            continue;
        const long value = strtol(text, &end, 10);
        if (end == text || (value == 0 && setting->zero_is_default))
            continue;
        const double ms = (double)MAX(value, 0) / setting->units_per_ms;
        if (!found || is_shorter(ms, info->watchdog_ms))
            set_limit(info, ms, "system: ", path);
        found = true;
    }
}

/* Without a node, any card whose driver fits GL's names may be the one: the strictest counts. */
static bool search_cards(const struct watchdog_query *query, fragma_device_info *info)
{
    bool found = false;
    for (int i = 0; i < MOST_CARDS; i++) {
        char card[16];
        (void)snprintf(card, sizeof card, "card%d", i);
        const struct driver *driver = driver_of_card(query->sysfs, card);
        if (!driver || !is_suggested(query, driver))
            continue;
        fragma_device_info candidate = *info;
        read_limit(query->sysfs, driver, card, &candidate);
        if (!found || is_shorter(candidate.watchdog_ms, info->watchdog_ms))
            *info = candidate;
        found = true;
    }
    return found;
}

static void from_sysfs(const struct watchdog_query *query, fragma_device_info *info)
{
    const char *slash = query->drm_node ? strrchr(query->drm_node, '/') : NULL;
    const struct driver *driver = slash ? driver_of_card(query->sysfs, slash + 1) : NULL;
    if (driver) {
        read_limit(query->sysfs, driver, slash + 1, info);
    } else if (!search_cards(query, info)) {
        for (size_t i = 0; !driver && i < COUNT_OF(drivers); i++)
            driver = is_suggested(query, &drivers[i]) ? &drivers[i] : NULL;
        if (driver)
            read_limit(query->sysfs, driver, NULL, info);
    }
}

void watchdog_from_registry(watchdog_registry registry, fragma_device_info *info)
{
    uint32_t value;
    if (registry(WINDOWS_KEY, "TdrLevel", &value) && value == 0)
        set_limit(info, 0, "system: ", "HKLM\\" WINDOWS_KEY "\\TdrLevel");
    else if (registry(WINDOWS_KEY, "TdrDelay", &value) && value > 0)
        set_limit(info, value * 1e3, "system: ", "HKLM\\" WINDOWS_KEY "\\TdrDelay");
    else
        set_limit(info, WINDOWS_DEFAULT_MS, "default: ", "windows");
}

void watchdog_discover(const struct watchdog_query *query, fragma_device_info *info)
{
    set_limit(info, 0, "none", "");
    /* On Windows the limit is the system's, and not a driver's. */
    if (OS_IS_WINDOWS)
        watchdog_from_registry(os_registry_number, info);
    else if (!OS_IS_APPLE && info->kind != FRAGMA_DEVICE_SOFTWARE)
        from_sysfs(query, info);
}
