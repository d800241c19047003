#include "platform/windows/hidden_window.h"

static void *serve_window(void *given)
{
    struct hidden_window *window = given;
    /* The class outlives this library, so it names none of our code. */
    const WNDCLASSW kind = {.style = CS_OWNDC,
                            .lpfnWndProc = (WNDPROC)(void (*)(void))GetProcAddress(
                                GetModuleHandleW(L"user32.dll"), "DefWindowProcW"),
                            .hInstance = GetModuleHandleW(NULL),
                            .lpszClassName = L"fragma"};
    RegisterClassW(&kind);
    HWND handle = CreateWindowExW(WS_EX_TOOLWINDOW, kind.lpszClassName, L"",
                                  WS_POPUP | WS_CLIPSIBLINGS | WS_CLIPCHILDREN, 0, 0, 1, 1, NULL,
                                  NULL, kind.hInstance, NULL);
    window->surface = handle ? GetDC(handle) : NULL;
    window->thread_number = handle ? GetCurrentThreadId() : 0;
    SetEvent(window->ready);
    if (!handle)
        return NULL;
    /* A request to close all of a program's windows is not for this one. */
    for (MSG message; GetMessageW(&message, NULL, 0, 0) > 0;)
        if (message.message != WM_CLOSE)
            DispatchMessageW(&message);
    DestroyWindow(handle);
    return NULL;
}

bool hidden_window_open(struct hidden_window *window)
{
    window->ready = CreateEventW(NULL, TRUE, FALSE, NULL);
    if (window->ready && os_thread_start(&window->thread, serve_window, window))
        WaitForSingleObject(window->ready, INFINITE);
    return window->surface != NULL;
}

void hidden_window_close(struct hidden_window *window)
{
    if (window->thread_number)
        PostThreadMessageW(window->thread_number, WM_QUIT, 0, 0);
    if (window->thread)
        os_thread_join(window->thread);
    if (window->ready)
        CloseHandle(window->ready);
}
