#include "platform/gpus.h"

#include "os/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_SIZE = 256, MOST_NODES = 64, FIRST_RENDER_NODE = 128 };

#define NO_DRIVER "EGL has no driver for %s: install the GPU's own, or a newer Mesa"
#define NO_NVIDIA_DRIVER                                                                           \
    "EGL has no driver for %s: install NVIDIA's EGL library, or start the container with "         \
    "NVIDIA_DRIVER_CAPABILITIES=all"

static bool asks_for_software(void)
{
    const char *value = getenv("LIBGL_ALWAYS_SOFTWARE"); /* NOLINT(concurrency-mt-unsafe) */
    return value && *value && strchr("1tTyY", *value);
}

/* A container may be given any one of the host's nodes. */
static bool find_node(const char *folder, const char *name, int first, char *path)
{
    for (int number = first; number < first + MOST_NODES; number++) {
        (void)snprintf(path, PATH_SIZE, "%s/%s%d", folder, name, number);
        if (os_exists(path))
            return true;
    }
    return false;
}

bool gpus_explain_unused(const char *folder, char *reason, size_t size)
{
    char path[PATH_SIZE];
    if (asks_for_software())
        return false;
    const bool is_nvidia = find_node(folder, "nvidia", 0, path);
    if (!is_nvidia && !find_node(folder, "dri/renderD", FIRST_RENDER_NODE, path))
        return false;
    (void)snprintf(reason, size,
                   os_denies_access(path) ? GPU_DENIED
                   : is_nvidia            ? NO_NVIDIA_DRIVER
                                          : NO_DRIVER,
                   path);
    return true;
}
