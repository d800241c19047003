/* Devices and contexts. See <fragma/base.h> for errors, ownership and threads. */
#ifndef FRAGMA_CONTEXT_H
#define FRAGMA_CONTEXT_H

#include <fragma/base.h>

FRAGMA_BEGIN_DECLARATIONS

typedef enum fragma_api { FRAGMA_API_AUTO = 0, FRAGMA_API_GL = 1, FRAGMA_API_GLES = 2 } fragma_api;

typedef enum fragma_device_kind {
    FRAGMA_DEVICE_GPU = 0,
    FRAGMA_DEVICE_SOFTWARE = 1
} fragma_device_kind;

/* How passes run. The results are the same. A pass that a style cannot take is drawn. */
typedef enum fragma_pass_style {
    FRAGMA_PASS_STYLE_AUTO = 0,     /* The fastest that the device has. */
    FRAGMA_PASS_STYLE_FRAGMENT = 1, /* Draws into textures, as every device can. */
    FRAGMA_PASS_STYLE_COMPUTE = 2,  /* Compute shaders, on GL 4.3 and GLES 3.1. */
    FRAGMA_PASS_STYLE_IN_PLACE = 3  /* Draws that store into host memory, on software drivers. */
} fragma_pass_style;

typedef struct fragma_device_info {
    size_t size;
    int32_t index; /* -1 for an adopted context. */
    fragma_device_kind kind;
    fragma_api api;
    int32_t max_texture;
    uint64_t memory_bytes; /* 0 where unknown. A software device reports the host's memory. */
    double watchdog_ms;    /* 0 where there is none, or none is known. */
    char name[128];
    char gl_version[128];
    char watchdog_source[256]; /* "system: PLACE", "default: DRIVER" or "none". */
} fragma_device_info;

/* One timed piece of work, valid during the callback. */
typedef struct fragma_event {
    size_t size;
    const char *kind; /* "compile", "upload", "tile" or "download". */
    const char *name; /* The shader, or "". */
    double start_ms;  /* Since the context was created. */
    double duration_ms;
} fragma_event;

typedef void (*fragma_trace_callback)(void *user, const fragma_event *event);

/* Told between tiles how much of the running job is done, from 0 to 1. Nonzero cancels the job. */
typedef int (*fragma_progress_callback)(void *user, double fraction);

/* Callbacks run on the calling thread, inside a fragma call. They must not use this context or
 * make GL calls. */
typedef struct fragma_context_desc {
    size_t size;
    /* "auto", "software", an index, or part of a device's name. The default is the environment's
     * FRAGMA_DEVICE, or else "auto", which prefers a GPU. */
    const char *device;
    fragma_api api;
    int32_t max_texture; /* Lowers the longest side of a texture. At least 16. */
    uint64_t max_memory; /* The working set's budget, in bytes. At least 64 KiB. */
    double tile_ms;      /* Time budget of one submission. The default follows the watchdog. */
    fragma_log_callback log;
    fragma_progress_callback progress;
    fragma_trace_callback trace;
    void *user; /* Passed to the callbacks. */
    /* Where compiled shaders and the choice of pass style are kept between runs, or "" for nowhere.
     * The default is the environment's FRAGMA_CACHE_DIR, or else "fragma" in the user's cache
     * folder, which takes shaders only from drivers that have no cache of their own. */
    const char *cache_folder;
    /* The default is the environment's FRAGMA_PASS_STYLE: "fragment", "compute" or "in-place". A
     * style that the device lacks is FRAGMA_ERROR_UNSUPPORTED. */
    fragma_pass_style pass_style;
    int32_t reserved;
} fragma_context_desc;

/* Totals since the context was created, and the limits in force. */
typedef struct fragma_counters {
    size_t size;
    uint64_t tiles;         /* Submissions that drew. */
    double longest_tile_ms; /* Without compilation. */
    uint64_t device_bytes;  /* Held in textures now, the pool included. */
    uint64_t peak_device_bytes;
    uint64_t textures; /* Alive now. */
    uint64_t programs_compiled;
    uint64_t pages;  /* Pieces that oversized work was cut into. */
    uint64_t resets; /* Driver resets that were met. */
    uint64_t uploaded_bytes;
    uint64_t downloaded_bytes;
    double tile_ms;
    uint64_t max_memory;
    uint64_t max_texture;
    uint64_t passes_drawn, passes_in_place,
        passes_dispatched; /* By style, for each page and step. */
} fragma_counters;

/* Counts the devices that EGL or WGL offers. Errors: FRAGMA_ERROR_NO_DEVICE. Any thread. */
fragma_status fragma_device_count(int32_t *count);

/* Describes a device, opening it briefly. Errors: FRAGMA_ERROR_NO_DEVICE where it does not exist
 * or offers neither GL 3.3 nor GLES 3.0. Any thread. */
fragma_status fragma_device_get_info(int32_t index, fragma_api api, fragma_device_info *info);

/* Creates a headless context, which the caller destroys. Every later call leaves the thread's
 * current GL context as it found it. Errors: FRAGMA_ERROR_NO_DEVICE. Any thread. */
fragma_status fragma_context_create(const fragma_context_desc *desc, fragma_context **context);

/* Destroys a context and every child that remains. Accepts NULL. One thread at a time. */
void fragma_context_destroy(fragma_context *context);

/* Describe the context's device, and its work so far. They fail only on a bad argument. One thread
 * at a time. */
fragma_status fragma_context_get_info(const fragma_context *context, fragma_device_info *info);
fragma_status fragma_context_get_counters(const fragma_context *context, fragma_counters *counters);

/* Frees pooled textures and cached programs that nothing uses. Accepts NULL. One thread at a
 * time. */
void fragma_context_trim(fragma_context *context);

FRAGMA_END_DECLARATIONS

#endif
