/* The machine: its clock, memory, settings and shared libraries. Each header of this folder is
 * implemented once in posix/ and once in windows/. Strings are UTF-8 on both. */
#ifndef OS_SYSTEM_H
#define OS_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
#ifdef _WIN32
    OS_IS_WINDOWS = true,
#else
    OS_IS_WINDOWS = false,
#endif
#ifdef __APPLE__
    OS_IS_APPLE = true
#else
    OS_IS_APPLE = false
#endif
};

/* Milliseconds on a clock that never goes back. */
double os_now_ms(void);
void os_sleep_ms(int ms);

int os_core_count(void);
long os_process_number(void);

/* The system's name, release and processor, for a bug report. */
void os_describe(char *text, size_t size);

/* The host's physical memory, or less where this process is allowed less. 0 where it is unknown. */
uint64_t os_memory_bytes(void);

/* Memory aligned to 64 bytes, for os_free_aligned(). Not cleared. */
void *os_allocate_aligned(size_t size);
void os_free_aligned(void *memory);

/* A variable of the environment that may hold a path, for the caller to free. NULL if unset. */
char *os_environment(const char *name);

/* A DWORD under HKEY_LOCAL_MACHINE. False where it is absent, and on other systems than Windows. */
bool os_registry_number(const char *key, const char *name, uint32_t *value);

typedef void (*os_function)(void);

/* A shared library, or NULL. With `loaded_only`, just one that the process has loaded already. */
void *os_open_library(const char *name, bool loaded_only);
void os_close_library(void *library);
os_function os_find_function(void *library, const char *name);

/* Why this thread's last library or function was not found. */
const char *os_library_error(void);

#endif
