#include "os/process.h"

#include "os/windows/wide.h"

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <signal.h>
#include <stdlib.h>
#include <wchar.h>

enum { AMPLE_BYTES = 256 << 20, STACK_BYTES = 64 << 10, OUT_OF_MEMORY_EXIT = 3 };

/* On a laptop with two GPUs, these ask NVIDIA's and AMD's drivers for the fast one. */
__declspec(dllexport) DWORD NvOptimusEnablement = 1;
__declspec(dllexport) DWORD AmdPowerXpressRequestHighPerformance = 1;

static void (*on_interrupt)(void);
static void (*clean_up_crash)(bool out_of_memory);

/* The arguments last as long as the process. */
void os_start_program(int *count, char ***arguments)
{
    for (int stream = 0; stream < 3; stream++)
        if (_get_osfhandle(stream) == -1)
            (void)_open("NUL", _O_RDONLY);
        else
            (void)_setmode(stream, _O_BINARY);
    int wide_count = 0;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &wide_count);
    char **narrow = wide ? calloc((size_t)wide_count + 1, sizeof *narrow) : NULL;
    for (int i = 0; i < wide_count || !narrow; i++)
        if (!narrow || !(narrow[i] = narrow_text(wide[i])))
            os_exit_now(OUT_OF_MEMORY_EXIT);
    LocalFree((void *)wide);
    *count = wide_count;
    *arguments = narrow;
}

static HANDLE handle_of(FILE *stream)
{
    return (HANDLE)_get_osfhandle(_fileno(stream)); /* NOLINT(performance-no-int-to-ptr) */
}

/* A console shows bytes in its own code page, which is the shell's to choose. */
bool os_print(FILE *stream, const char *text)
{
    DWORD mode, written;
    if (!GetConsoleMode(handle_of(stream), &mode))
        return fwrite(text, 1, strlen(text), stream) == strlen(text) && fflush(stream) != EOF;
    wchar_t *wide = wide_text(text);
    const bool done = wide && windows_check(WriteConsoleW(handle_of(stream), wide,
                                                          (DWORD)wcslen(wide), &written, NULL));
    free(wide);
    return done;
}

bool os_errors_reach_terminal(void)
{
    DWORD mode;
    return GetConsoleMode(handle_of(stderr), &mode) &&
           SetConsoleMode(handle_of(stderr), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

int os_terminal_columns(void)
{
    CONSOLE_SCREEN_BUFFER_INFO screen;
    return GetConsoleScreenBufferInfo(handle_of(stderr), &screen)
               ? screen.srWindow.Right - screen.srWindow.Left + 1
               : 0;
}

/* Windows cannot tell whether a pipe is full. */
bool os_errors_have_room(int ms)
{
    (void)ms;
    return true;
}

static BOOL WINAPI on_control(DWORD event)
{
    (void)event;
    on_interrupt();
    return TRUE;
}

bool os_catch_interrupts(void (*end)(void))
{
    on_interrupt = end;
    return SetConsoleCtrlHandler(on_control, TRUE);
}

/* NOLINTBEGIN(bugprone-signal-handler, cert-sig30-c): abort() calls it as a plain function. */
static void on_abort(int number)
{
    (void)number;
    void *room = VirtualAlloc(NULL, AMPLE_BYTES, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    if (room)
        VirtualFree(room, 0, MEM_RELEASE);
    clean_up_crash(!room);
}
/* NOLINTEND(bugprone-signal-handler, cert-sig30-c) */

static LONG WINAPI on_exception(EXCEPTION_POINTERS *exception)
{
    (void)exception;
    on_abort(0);
    return EXCEPTION_CONTINUE_SEARCH;
}

void os_catch_crashes(void (*clean_up)(bool out_of_memory))
{
    clean_up_crash = clean_up;
    SetThreadStackGuarantee(&(ULONG){STACK_BYTES}); /* For when the stack is used up. */
    SetUnhandledExceptionFilter(on_exception);
    (void)signal(SIGABRT, on_abort);
}

/* ExitProcess() would still run the drivers' own clean-up. */
_Noreturn void os_exit_now(int code)
{
    TerminateProcess(GetCurrentProcess(), (UINT)code);
    _exit(code);
}
