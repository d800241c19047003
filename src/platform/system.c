#include "platform/system.h"

#include <string.h>

#ifdef _WIN32

#include <windows.h>

static BOOL CALLBACK call_function(INIT_ONCE *once, void *function, void **unused)
{
    (void)once;
    (void)unused;
    (*(void (**)(void))function)();
    return TRUE;
}

void system_once(system_once_flag *flag, void (*function)(void))
{
    _Static_assert(sizeof *flag == sizeof(INIT_ONCE), "an INIT_ONCE is one pointer");
    InitOnceExecuteOnce((INIT_ONCE *)flag, call_function, &function, NULL);
}

void *system_open_library(const char *name, bool loaded_only)
{
    HMODULE module = NULL;
    if (loaded_only)
        GetModuleHandleExA(0, name, &module);
    else
        module = LoadLibraryExA(name, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    return module;
}

void system_close_library(void *library)
{
    FreeLibrary(library);
}

fragma_gl_function system_find_function(void *library, const char *name)
{
    return (fragma_gl_function)GetProcAddress(library, name);
}

bool system_has_file(const char *path)
{
    (void)path;
    return false;
}

bool system_denies_access(const char *path)
{
    (void)path;
    return false;
}

bool system_registry_number(const char *key, const char *name, uint32_t *value)
{
    DWORD size = sizeof *value;
    return RegGetValueA(HKEY_LOCAL_MACHINE, key, name, RRF_RT_REG_DWORD, NULL, value, &size) ==
           ERROR_SUCCESS;
}

#else

#include <dlfcn.h>
#include <errno.h>
#include <unistd.h>

void system_once(system_once_flag *flag, void (*function)(void))
{
    pthread_once(flag, function);
}

void *system_open_library(const char *name, bool loaded_only)
{
    return dlopen(name, RTLD_LAZY | RTLD_LOCAL | (loaded_only ? RTLD_NOLOAD : 0));
}

void system_close_library(void *library)
{
    dlclose(library);
}

fragma_gl_function system_find_function(void *library, const char *name)
{
    /* ISO C has no cast from an object pointer to a function pointer. */
    void *address = dlsym(library, name);
    fragma_gl_function function;
    memcpy(&function, &address, sizeof function);
    return function;
}

bool system_has_file(const char *path)
{
    return access(path, F_OK) == 0;
}

bool system_denies_access(const char *path)
{
    return access(path, R_OK | W_OK) != 0 && errno == EACCES;
}

bool system_registry_number(const char *key, const char *name, uint32_t *value)
{
    (void)key;
    (void)name;
    *value = 0;
    return false;
}

#endif
