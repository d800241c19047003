/* Conventions, statuses and handles.
 *
 * Errors. A call that can fail returns a status and leaves a message for fragma_last_error().
 * Any such call may return FRAGMA_ERROR_ARGUMENT or FRAGMA_ERROR_MEMORY. One that uses the device
 * may also return the "device errors": FRAGMA_ERROR_UNSUPPORTED, FRAGMA_ERROR_DEVICE_LOST,
 * FRAGMA_ERROR_DRIVER and FRAGMA_ERROR_CANCELLED. After a failure, returned handles are NULL.
 *
 * Ownership. A context owns its arrays, kernels and jobs, and destroys those that remain. Pointers
 * passed in are used only during the call, unless its comment says otherwise.
 *
 * Threads. A context and its children serve any one thread at a time. Contexts are independent.
 *
 * Descriptors. Options are structs that start with their own size and grow only at the end. Zero
 * is each field's default, and NULL stands for all defaults. FRAGMA_DESC fills in the size. Structs
 * that the library fills in also start with a size, which the caller sets. A field named `reserved`
 * must be 0.
 */
#ifndef FRAGMA_BASE_H
#define FRAGMA_BASE_H

#include <stddef.h>
#include <stdint.h>

#define FRAGMA_VERSION_MAJOR 0
#define FRAGMA_VERSION_MINOR 2
#define FRAGMA_VERSION_PATCH 0

#ifdef __cplusplus
#define FRAGMA_BEGIN_DECLARATIONS extern "C" {
#define FRAGMA_END_DECLARATIONS }
#else
#define FRAGMA_BEGIN_DECLARATIONS
#define FRAGMA_END_DECLARATIONS
#endif

#if defined(__MINGW32__)
#define FRAGMA_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#elif defined(__GNUC__)
#define FRAGMA_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define FRAGMA_PRINTF(text, first)
#endif

FRAGMA_BEGIN_DECLARATIONS

typedef struct fragma_context fragma_context;
typedef struct fragma_array fragma_array;
typedef struct fragma_kernel fragma_kernel;
typedef struct fragma_job fragma_job;

typedef enum fragma_status {
    FRAGMA_OK = 0,
    FRAGMA_ERROR_ARGUMENT = 1,     /* A value, name, shape or handle is wrong. */
    FRAGMA_ERROR_FILE = 2,         /* A file cannot be opened, read or written. */
    FRAGMA_ERROR_FORMAT = 3,       /* A file is damaged, too large or of an unsupported variant. */
    FRAGMA_ERROR_SHADER = 4,       /* A shader does not compile, or reads beyond its reach. */
    FRAGMA_ERROR_NOT_FINITE = 5,   /* A checked run gave NaN or infinity. */
    FRAGMA_ERROR_OVERFLOW = 6,     /* An exact result does not fit its type. */
    FRAGMA_ERROR_NOT_READY = 7,    /* An array waits on a job that has not finished. */
    FRAGMA_ERROR_NO_DEVICE = 8,    /* No usable GL context could be had. */
    FRAGMA_ERROR_UNSUPPORTED = 9,  /* The device cannot do this work. */
    FRAGMA_ERROR_MEMORY = 10,      /* The host or the device is out of memory. */
    FRAGMA_ERROR_DEVICE_LOST = 11, /* The driver reset, and the work could not be redone. */
    FRAGMA_ERROR_LOOP_LIMIT = 12,  /* The driver cut a shader's loops short. */
    FRAGMA_ERROR_DRIVER = 13,      /* The driver reported an unexpected error. */
    FRAGMA_ERROR_CANCELLED = 14
} fragma_status;

/* The version of the running library, such as "0.2.0". Static; any thread. */
const char *fragma_version(void);

/* A few words for a status, such as "device lost". Static; any thread. */
const char *fragma_status_name(fragma_status status);

/* The message of this thread's latest failure, or "". Valid until the thread's next call on a
 * context or a file: even one that succeeds may have met a failure and recovered. */
const char *fragma_last_error(void);

/* Sets this thread's message and returns `status`. For callbacks that report a failure. The
 * arguments may include fragma_last_error(). */
fragma_status fragma_fail(fragma_status status, const char *format, ...) FRAGMA_PRINTF(2, 3);

typedef enum fragma_log_level {
    FRAGMA_LOG_WARNING = 1, /* Something was recovered from, or is probably a mistake. */
    FRAGMA_LOG_NOTICE = 2,  /* Something the user should know, such as a loss of precision. */
    FRAGMA_LOG_DEBUG = 3
} fragma_log_level;

/* Receives one line, without a newline, valid during the call. */
typedef void (*fragma_log_callback)(void *user, fragma_log_level level, const char *message);

FRAGMA_END_DECLARATIONS

/* FRAGMA_DESC(resize, .width = 640) points to a fragma_resize_desc that lasts for the statement
 * at least. C++ wants the fields in the order of their declaration. */
#ifdef __cplusplus
#ifdef __GNUC__
#pragma GCC system_header /* Or else -Wextra warns of each field that is left at its default. */
#endif
#define FRAGMA_DESC(name, ...)                                                                     \
    (&static_cast<const fragma_##name##_desc &>(                                                   \
        fragma_##name##_desc{.size = sizeof(fragma_##name##_desc), __VA_ARGS__}))
#else
#define FRAGMA_DESC(name, ...)                                                                     \
    (&(fragma_##name##_desc){.size = sizeof(fragma_##name##_desc), __VA_ARGS__})
#endif

#endif
