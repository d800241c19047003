/* A context's insides, and the bracket that goes around every use of GL. */
#ifndef ENGINE_CONTEXT_H
#define ENGINE_CONTEXT_H

#include "base/list.h"
#include "gl/device.h"
#include "os/system.h"
#include "plan/pages.h"
#include "platform/current.h"

#include <stdarg.h>

struct fragma_context {
    struct device device;
    struct headless *headless; /* NULL where the context is the host's. */
    bool adopted, skip_restore;
    struct current host; /* The context that was adopted. */
    int depth;           /* Of context_enter(). */

    fragma_device_info info;
    fragma_context_desc desc; /* For its callbacks. */
    fragma_counters counters;
    double created_ms, tile_ms;
    fragma_pass_style pass_style; /* Never the automatic one. */
    bool style_is_forced;         /* So it is taken even where it does not pay. */
    struct page_limits limits;    /* `bytes` is for all textures together. */
    bool memory_bounded;          /* The caller has set max_memory. */
    uint64_t spilled_bytes;       /* Host memory that holds what the device could not. */

    struct node arrays, kernels, jobs;
    struct node stores, shaders, tables, pool; /* The least recently used first. */
    uint64_t pool_bytes;
    int pool_count;
    struct node stagings, submissions; /* Those that are spare. */
    uint64_t stamp; /* Orders changes, and counts the walks that leave marks on stores. */

    /* For copies on the host that cannot go straight to their place. */
    struct bounce {
        uint8_t *bytes;
        size_t capacity;
    } bounced_texels, bounced_rows;
};

/* Makes the context current, until context_leave() puts back what the host
 * had. They nest. Needs no context_leave() after a failure. */
fragma_status context_enter(fragma_context *context);
void context_leave(fragma_context *context);

/* Sets the longest side of a texture, and the limits on buffers that follow from it. */
void context_limit_textures(fragma_context *context, int side);

void context_log(const fragma_context *context, fragma_log_level level, const char *format, ...)
    FRAGMA_PRINTF(3, 4);
void context_vlog(const fragma_context *context, fragma_log_level level, const char *format,
                  va_list arguments) FRAGMA_PRINTF(3, 0);

/* Times are os_now_ms()'s. */
void context_trace(const fragma_context *context, const char *kind, const char *name,
                   double start_ms, double duration_ms);

#endif
