/* A rendering app's own EGL context, and the worst state that it could leave there. */
#ifndef SUPPORT_HOST_H
#define SUPPORT_HOST_H

#include "support/testing.h"

#include <fragma/gl.h>

#include <glad/gl.h>

enum profile { PROFILE_CORE, PROFILE_COMPATIBILITY, PROFILE_ES };

struct host {
    enum profile profile;
    GladGLContext gl;
    fragma_gl_loader loader;
    void *display, *context;
};

/* Leaves the context current. */
void host_open(struct host *host, enum profile profile);
void host_open_debug(struct host *host, enum profile profile); /* With KHR_debug's output on. */
void host_close(struct host *host);

GLuint host_make_texture(const struct host *host, GLenum internal, int width, int height,
                         GLenum format, GLenum type, const void *texels);

/* Sets every piece of state that could spoil a pass or a transfer. */
void host_spoil_state(const struct host *host);

/* All of that state, as numbers. */
struct snapshot {
    struct {
        GLenum name;
        int index;
        float values[4];
    } entries[512];
    size_t count;
};

void host_take_snapshot(const struct host *host, struct snapshot *snapshot);

/* Fails the test on a pending GL error, or where the state is not as it was. */
void host_assert_state(const struct host *host, const struct snapshot *wanted);

#endif
