/* GPUs that the system has, whether or not EGL offers them. */
#ifndef PLATFORM_GPUS_H
#define PLATFORM_GPUS_H

#include <stdbool.h>
#include <stddef.h>

/* A format for the path of a GPU's node. */
#define GPU_DENIED "no permission to open %s: join the group that owns it, usually 'render'"

/* For a process that EGL has given only a software renderer: whether a GPU has a node in `folder`,
 * which is "/dev" or a stand-in, and if so why it cannot be used. False also where the environment
 * asks Mesa for software. */
bool gpus_explain_unused(const char *folder, char *reason, size_t size);

#endif
