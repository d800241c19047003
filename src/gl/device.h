/* A GL context's functions and abilities. Everything in this folder wants that context current. */
#ifndef GL_DEVICE_H
#define GL_DEVICE_H

#include "gl/state.h"
#include "glsl/source.h"

#include <fragma/gl.h>

struct abilities {
    bool es, compatibility, software;
    int max_texture, max_draw_buffers;
    int max_buffer_texels; /* 0 where host memory cannot be read in place. */
    int max_stored_texels; /* 0 where a draw cannot store into host memory. */
    int max_images;        /* That a compute shader can write. 0 where there are none. */
    bool bounds_fetches;   /* texelFetch outside a texture gives zero, as under robust access. */
    bool stores_u16, filters_f32, clamps_to_border, skips_srgb;
    bool has_clock;        /* Its timestamps tell how long a draw took. */
    bool counts_fragments; /* Occlusion queries are exact. */
    bool may_cap_loops, tells_resets;
    bool compiles_in_background, gives_binaries, caches_programs;
    bool is_softpipe; /* It has faults that shaders are rewritten for. */
};

struct device {
    GladGLContext gl;
    struct abilities can;
    struct glsl_target glsl;
    char *extensions; /* Each between two spaces. */
    char vendor[128];
    char identity[3 * 128]; /* Vendor, renderer and version. */
    char *cache_folder;     /* Where program binaries are kept, or NULL. */
    struct state state;
    bool lost;          /* Latched, as the driver tells of a reset only for a while. */
    bool innocent;      /* The reset was another context's fault. */
    bool ran_out;       /* The latest FRAGMA_ERROR_MEMORY was the device's, and not the host's. */
    int nesting_levels; /* 0 until a shader is deep enough to ask. */

    /* Made on first use. */
    GLuint vertex_array, shared_framebuffer, empty_framebuffer;
    int shared_attachments;
    GLuint samplers[8][FRAGMA_BORDER_ZERO + 1]; /* See gl/sampler.c. */
};

/* Loads the functions, and describes the device in `info`, watchdog and index aside. Changes no GL
 * state. Needs device_close() even after a failure. */
fragma_status device_open(struct device *device, fragma_gl_loader loader, fragma_device_info *info);

/* Goes on in a new GL context of the same device. */
void device_restart(struct device *device);

/* Deletes the device's own objects, which come back when they are needed. */
void device_delete_objects(struct device *device);
void device_close(struct device *device);

/* False where no context is current, and for some drivers where it is lost. */
bool device_answers(const struct device *device);
bool device_has_extension(const struct device *device, const char *name);

/* Takes the pending GL errors, and turns the first into a status. */
fragma_status device_take_error(struct device *device);

/* Asks whether the driver has reset, which can be the true cause of any failure. */
bool device_is_lost(struct device *device);

/* Waits until a reset is over, which a new context must. False if it takes too long. */
bool device_await_reset(struct device *device);

/* Takes the errors, and asks whether the driver has reset. Comes before any result is trusted. */
fragma_status device_check(struct device *device);

#endif
