/* The part of WGL's platform that tests give a driver of their own. */
#ifndef PLATFORM_WINDOWS_WGL_PLATFORM_H
#define PLATFORM_WINDOWS_WGL_PLATFORM_H

#include "platform/windows/hidden_window.h"

/* wglCreateContextAttribsARB(). */
typedef HGLRC(WINAPI *wgl_create_function)(HDC, HGLRC, const int *);

/* The newest context that has reset notification, or else the newest without, or NULL. */
HGLRC wgl_create_newest(wgl_create_function create, HDC surface, bool es);

#endif
