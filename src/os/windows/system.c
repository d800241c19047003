#include "os/system.h"

#include "os/windows/wide.h"

#include <malloc.h>
#include <stdlib.h>

double os_now_ms(void)
{
    LARGE_INTEGER now, frequency;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    return (double)now.QuadPart * 1e3 / (double)frequency.QuadPart;
}

void os_sleep_ms(int ms)
{
    Sleep((DWORD)ms);
}

int os_core_count(void)
{
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return (int)system.dwNumberOfProcessors;
}

long os_process_number(void)
{
    return (long)GetCurrentProcessId();
}

/* GetVersionEx() gives the version that the program's manifest knows of. */
void os_describe(char *text, size_t size)
{
    HMODULE kernel = GetModuleHandleW(L"ntdll.dll");
    LONG(WINAPI * get_version)
    (OSVERSIONINFOW *) =
        (LONG(WINAPI *)(OSVERSIONINFOW *))os_find_function(kernel, "RtlGetVersion");
    const char *(*get_wine)(void) =
        (const char *(*)(void))os_find_function(kernel, "wine_get_version");
    OSVERSIONINFOW version = {.dwOSVersionInfoSize = sizeof version};
    if (get_version)
        get_version(&version);
    (void)snprintf(text, size, "Windows %lu.%lu.%lu%s%s", version.dwMajorVersion,
                   version.dwMinorVersion, version.dwBuildNumber, get_wine ? " in Wine " : "",
                   get_wine ? get_wine() : "");
}

uint64_t os_memory_bytes(void)
{
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    if (!GlobalMemoryStatusEx(&status))
        return 0;
    return status.ullTotalPhys < status.ullTotalVirtual ? status.ullTotalPhys
                                                        : status.ullTotalVirtual;
}

void *os_allocate_aligned(size_t size)
{
    return _aligned_malloc((size + 63) / 64 * 64, 64);
}

void os_free_aligned(void *memory)
{
    _aligned_free(memory);
}

char *os_environment(const char *name)
{
    wchar_t *wide_name = wide_text(name);
    const DWORD count = wide_name ? GetEnvironmentVariableW(wide_name, NULL, 0) : 0;
    wchar_t *wide = count ? calloc(count, sizeof *wide) : NULL;
    if (wide)
        GetEnvironmentVariableW(wide_name, wide, count);
    char *value = wide ? narrow_text(wide) : NULL;
    free(wide);
    free(wide_name);
    return value;
}

bool os_registry_number(const char *key, const char *name, uint32_t *value)
{
    DWORD size = sizeof *value;
    return RegGetValueA(HKEY_LOCAL_MACHINE, key, name, RRF_RT_REG_DWORD, NULL, value, &size) ==
           ERROR_SUCCESS;
}

/* Looks beside the program and in the system's folder, but never in the current one. */
void *os_open_library(const char *name, bool loaded_only)
{
    HMODULE module = NULL;
    if (loaded_only)
        GetModuleHandleExA(0, name, &module);
    else
        module = LoadLibraryExA(name, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    return module;
}

void os_close_library(void *library)
{
    FreeLibrary(library);
}

os_function os_find_function(void *library, const char *name)
{
    return (os_function)GetProcAddress(library, name);
}

const char *os_library_error(void)
{
    return GetLastError() == ERROR_PROC_NOT_FOUND ? "it lacks a function"
                                                  : "its DLL is not beside the program";
}
