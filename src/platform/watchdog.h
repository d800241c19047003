/* How long a submission may run before the driver resets the device. */
#ifndef PLATFORM_WATCHDOG_H
#define PLATFORM_WATCHDOG_H

#include <fragma/context.h>

#include <stdbool.h>

struct watchdog_query {
    const char *sysfs;    /* "/sys", or a stand-in. */
    const char *drm_node; /* NULL where unknown, as in an adopted context. */
    const char *vendor;   /* GL_VENDOR */
    const char *renderer; /* GL_RENDERER */
};

/* Sets `watchdog_ms` and `watchdog_source` for a device whose `kind` is set. */
void watchdog_discover(const struct watchdog_query *query, fragma_device_info *info);

/* Reads a number under HKEY_LOCAL_MACHINE. False where it is absent. */
typedef bool (*watchdog_registry)(const char *key, const char *name, uint32_t *value);

/* What watchdog_discover() does for a GPU on Windows. */
void watchdog_from_registry(watchdog_registry registry, fragma_device_info *info);

#endif
