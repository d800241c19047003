/* The operating-system calls behind device discovery. */
#ifndef PLATFORM_SYSTEM_H
#define PLATFORM_SYSTEM_H

#include <fragma/gl.h>

#include <stdbool.h>

enum {
#ifdef _WIN32
    SYSTEM_IS_WINDOWS = true,
#else
    SYSTEM_IS_WINDOWS = false,
#endif
#ifdef __APPLE__
    SYSTEM_IS_APPLE = true
#else
    SYSTEM_IS_APPLE = false
#endif
};

#ifdef _WIN32
typedef void *system_once_flag;
#define SYSTEM_ONCE_INITIALIZER NULL
#else
#include <pthread.h>
typedef pthread_once_t system_once_flag;
#define SYSTEM_ONCE_INITIALIZER PTHREAD_ONCE_INIT
#endif

void system_once(system_once_flag *flag, void (*function)(void));

/* A shared library, or NULL. With `loaded_only`, just one that the process has loaded already. */
void *system_open_library(const char *name, bool loaded_only);
void system_close_library(void *library);
fragma_gl_function system_find_function(void *library, const char *name);

/* For the nodes of devices. False on Windows, which has none. */
bool system_has_file(const char *path);

/* Whether the file exists and this process may not read and write it. */
bool system_denies_access(const char *path);

/* A DWORD under HKEY_LOCAL_MACHINE. False where it is absent, and on other systems than Windows. */
bool system_registry_number(const char *key, const char *name, uint32_t *value);

#endif
