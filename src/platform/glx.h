/* Setting a host's GLX context aside: a thread cannot have a GLX and an EGL context current. */
#ifndef PLATFORM_GLX_H
#define PLATFORM_GLX_H

#include <stdbool.h>

/* Starts as {0}. */
struct glx {
    void *library;
    void *(*get_context)(void);
    void *(*get_display)(void);
    unsigned long (*get_draw)(void);
    unsigned long (*get_read)(void);
    int (*make_current)(void *display, unsigned long draw, unsigned long read, void *context);

    /* The binding that is set aside. */
    void *display, *context;
    unsigned long draw, read;
};

/* Finds GLX if the host has loaded it. Too slow to do on every call. */
void glx_find(struct glx *glx);
void glx_forget(struct glx *glx);

/* Releases this thread's context, if GLX was found and has one, and says whether it did. */
bool glx_suspend(struct glx *glx);

/* Undoes the last glx_suspend(), if that released anything. */
void glx_resume(struct glx *glx);

#endif
