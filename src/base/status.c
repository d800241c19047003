#include "base/status.h"

#include "base/numbers.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define QUOTE(value) #value
#define VERSION_TEXT(major, minor, patch) QUOTE(major) "." QUOTE(minor) "." QUOTE(patch)

static _Thread_local char last_error[4096];

const char *fragma_version(void)
{
    return VERSION_TEXT(FRAGMA_VERSION_MAJOR, FRAGMA_VERSION_MINOR, FRAGMA_VERSION_PATCH);
}

const char *fragma_status_name(fragma_status status)
{
    static const char *const names[] = {
        [FRAGMA_OK] = "ok",
        [FRAGMA_ERROR_ARGUMENT] = "bad argument",
        [FRAGMA_ERROR_FILE] = "file error",
        [FRAGMA_ERROR_FORMAT] = "bad file content",
        [FRAGMA_ERROR_SHADER] = "shader error",
        [FRAGMA_ERROR_NOT_FINITE] = "not finite",
        [FRAGMA_ERROR_OVERFLOW] = "overflow",
        [FRAGMA_ERROR_NOT_READY] = "not ready",
        [FRAGMA_ERROR_NO_DEVICE] = "no device",
        [FRAGMA_ERROR_UNSUPPORTED] = "unsupported by the device",
        [FRAGMA_ERROR_MEMORY] = "out of memory",
        [FRAGMA_ERROR_DEVICE_LOST] = "device lost",
        [FRAGMA_ERROR_LOOP_LIMIT] = "loop limit",
        [FRAGMA_ERROR_DRIVER] = "driver error",
        [FRAGMA_ERROR_CANCELLED] = "cancelled",
    };
    return (size_t)status < COUNT_OF(names) ? names[status] : "unknown status";
}

const char *fragma_last_error(void)
{
    return last_error;
}

fragma_status fragma_fail(fragma_status status, const char *format, ...)
{
    /* Formatted apart, since an argument may be the last message itself. */
    char message[sizeof last_error] = "";
    va_list arguments;
    va_start(arguments, format);
    if (format)
        (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(last_error, message, strlen(message) + 1);
    return status;
}
