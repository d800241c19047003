/* WGL needs a window. One dies with the thread that made it, and must answer messages, so each has
 * a thread of its own. Any other thread may then use and destroy it. */
#ifndef PLATFORM_WINDOWS_HIDDEN_WINDOW_H
#define PLATFORM_WINDOWS_HIDDEN_WINDOW_H

#include "os/threads.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* Starts as {0}, and must stay where it is. */
struct hidden_window {
    HDC surface;
    os_thread thread;
    DWORD thread_number;
    HANDLE ready;
};

/* Needs hidden_window_close() even after a failure. */
bool hidden_window_open(struct hidden_window *window);
void hidden_window_close(struct hidden_window *window);

#endif
