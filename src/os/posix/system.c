#define _GNU_SOURCE /* For MADV_HUGEPAGE. */
#include "os/system.h"

#include "os/posix/cgroup.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

double os_now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

void os_sleep_ms(int ms)
{
    nanosleep(&(struct timespec){ms / 1000, ms % 1000 * 1000000L}, NULL);
}

int os_core_count(void)
{
    const long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 0 ? (int)cores : 1;
}

long os_process_number(void)
{
    return getpid();
}

void os_describe(char *text, size_t size)
{
    struct utsname system = {.sysname = "POSIX"};
    (void)uname(&system);
    (void)snprintf(text, size, "%s %s on %s", system.sysname, system.release, system.machine);
}

uint64_t os_memory_bytes(void)
{
    const long pages = sysconf(_SC_PHYS_PAGES), size = sysconf(_SC_PAGESIZE);
    uint64_t bytes = pages > 0 && size > 0 ? (uint64_t)pages * (uint64_t)size : 0;
    struct rlimit addresses = {.rlim_cur = RLIM_INFINITY}, data = addresses;
    (void)getrlimit(RLIMIT_AS, &addresses);
    (void)getrlimit(RLIMIT_DATA, &data);
    const uint64_t limits[] = {cgroup_memory_limit(""), addresses.rlim_cur, data.rlim_cur};
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++)
        bytes = limits[i] < bytes ? limits[i] : bytes;
    return bytes;
}

void *os_allocate_aligned(size_t size)
{
    void *memory = NULL;
#ifdef MADV_HUGEPAGE
    /* First touching small pages takes longer than a pass over them. */
    const size_t huge_page = (size_t)2 << 20;
    if (size >= 2 * huge_page && posix_memalign(&memory, huge_page, size) == 0) {
        (void)madvise(memory, size - size % huge_page, MADV_HUGEPAGE);
        return memory;
    }
#endif
    return posix_memalign(&memory, 64, (size + 63) / 64 * 64) == 0 ? memory : NULL;
}

void os_free_aligned(void *memory)
{
    free(memory);
}

char *os_environment(const char *name)
{
    const char *value = getenv(name); /* NOLINT(concurrency-mt-unsafe) */
    return value ? strdup(value) : NULL;
}

bool os_registry_number(const char *key, const char *name, uint32_t *value)
{
    (void)key;
    (void)name;
    *value = 0;
    return false;
}

void *os_open_library(const char *name, bool loaded_only)
{
    return dlopen(name, RTLD_LAZY | RTLD_LOCAL | (loaded_only ? RTLD_NOLOAD : 0));
}

void os_close_library(void *library)
{
    dlclose(library);
}

os_function os_find_function(void *library, const char *name)
{
    /* ISO C has no cast from an object pointer to a function pointer. */
    void *address = dlsym(library, name);
    os_function function;
    memcpy(&function, &address, sizeof function);
    return function;
}

const char *os_library_error(void)
{
    const char *error = dlerror();
    return error ? error : "";
}
