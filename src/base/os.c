#define _GNU_SOURCE /* For MADV_HUGEPAGE. */
#include "base/os.h"

#include "base/cgroup.h"
#include "base/numbers.h"
#include "base/text.h"

#include <stdlib.h>

#ifdef _WIN32

#include <malloc.h>
#include <windows.h>

double os_now_ms(void)
{
    LARGE_INTEGER now, frequency;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    return (double)now.QuadPart * 1e3 / (double)frequency.QuadPart;
}

uint64_t os_memory_bytes(void)
{
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    return GlobalMemoryStatusEx(&status) ? status.ullTotalPhys : 0;
}

void *os_allocate_aligned(size_t size)
{
    return _aligned_malloc(round_up(size, 64), 64);
}

void os_free_aligned(void *memory)
{
    _aligned_free(memory);
}

FILE *os_temporary_file(void)
{
    return tmpfile();
}

bool os_seek(FILE *file, uint64_t offset)
{
    return _fseeki64(file, (int64_t)offset, SEEK_SET) == 0;
}

void os_sleep_ms(int ms)
{
    Sleep((DWORD)ms);
}

void os_make_folder(const char *path)
{
    CreateDirectoryA(path, NULL);
}

#else

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

double os_now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

uint64_t os_memory_bytes(void)
{
    const long pages = sysconf(_SC_PHYS_PAGES), size = sysconf(_SC_PAGESIZE);
    const uint64_t physical = pages > 0 && size > 0 ? (uint64_t)pages * (uint64_t)size : 0;
    const uint64_t allowed = cgroup_memory_limit("");
    struct rlimit addresses = {.rlim_cur = RLIM_INFINITY}, data = addresses;
    (void)getrlimit(RLIMIT_AS, &addresses);
    (void)getrlimit(RLIMIT_DATA, &data);
    return MIN(MIN(physical, allowed), (uint64_t)MIN(addresses.rlim_cur, data.rlim_cur));
}

void *os_allocate_aligned(size_t size)
{
#ifdef MADV_HUGEPAGE
    /* First touching small pages takes longer than a pass over them. */
    const size_t huge_page = (size_t)2 << 20;
    void *memory = NULL;
    if (size >= 2 * huge_page && posix_memalign(&memory, huge_page, size) == 0) {
        (void)madvise(memory, size - size % huge_page, MADV_HUGEPAGE);
        return memory;
    }
#endif
    return aligned_alloc(64, round_up(size, 64));
}

void os_free_aligned(void *memory)
{
    free(memory);
}

/* Unlike tmpfile(), this follows TMPDIR: /tmp is often memory, which defeats the purpose. */
FILE *os_temporary_file(void)
{
    const char *folder = getenv("TMPDIR");
    struct text path = {0};
    text_format(&path, "%s/fragma-XXXXXX", folder && *folder ? folder : "/tmp");
    const int descriptor = path.failed ? -1 : mkstemp(path.data);
    FILE *file = NULL;
    if (descriptor >= 0) {
        unlink(path.data);
        file = fdopen(descriptor, "w+b");
        if (!file)
            close(descriptor);
    }
    free(path.data);
    return file;
}

bool os_seek(FILE *file, uint64_t offset)
{
    return fseeko(file, (off_t)offset, SEEK_SET) == 0;
}

void os_sleep_ms(int ms)
{
    nanosleep(&(struct timespec){ms / 1000, ms % 1000 * 1000000L}, NULL);
}

void os_make_folder(const char *path)
{
    (void)mkdir(path, 0700);
}

#endif
