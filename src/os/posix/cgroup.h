/* The memory that Linux's control groups allow a process, as in a container. */
#ifndef OS_POSIX_CGROUP_H
#define OS_POSIX_CGROUP_H

#include <stdint.h>

/* The lowest limit of this process's group and the groups above it, in version 1 or 2, or
 * UINT64_MAX. `root` goes before every path: "", or a folder of stand-ins. */
uint64_t cgroup_memory_limit(const char *root);

#endif
