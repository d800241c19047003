#define _GNU_SOURCE /* For anonymous maps and signal stacks. */
#include "os/process.h"

#include "os/threads.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { AMPLE_BYTES = 256 << 20, STACK_BYTES = 64 << 10, PATIENCE_SECONDS = 5 };

static sigset_t ending_signals;
static struct sigaction earlier_actions[NSIG];
static void (*on_interrupt)(void);
static void (*clean_up_crash)(bool out_of_memory);

/* NOLINTNEXTLINE(readability-non-const-parameter): Windows changes both. */
void os_start_program(int *count, char ***arguments)
{
    (void)count;
    (void)arguments;
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            (void)open("/dev/null", O_RDONLY);
}

bool os_print(FILE *stream, const char *text)
{
    return fputs(text, stream) != EOF && fflush(stream) != EOF;
}

bool os_errors_reach_terminal(void)
{
    return isatty(STDERR_FILENO);
}

int os_terminal_columns(void)
{
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

bool os_errors_have_room(int ms)
{
    struct pollfd stream = {.fd = STDERR_FILENO, .events = POLLOUT};
    return poll(&stream, 1, ms) == 1;
}

static void *await_signal(void *unused)
{
    int number;
    while (sigwait(&ending_signals, &number) != 0)
        continue;
    on_interrupt();
    return unused;
}

bool os_catch_interrupts(void (*end)(void))
{
    on_interrupt = end;
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    sigemptyset(&ending_signals);
    sigaddset(&ending_signals, SIGINT);
    sigaddset(&ending_signals, SIGTERM);
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* As under nohup. */
        sigaddset(&ending_signals, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &ending_signals, NULL);
    os_thread thread;
    if (!os_thread_start(&thread, await_signal, NULL))
        return false;
    os_thread_detach(thread);
    return true;
}

/* Not malloc(), whose lock the crashed thread may hold. */
static bool has_ample_memory(void)
{
    void *room =
        mmap(NULL, AMPLE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return room != MAP_FAILED && munmap(room, AMPLE_BYTES) == 0;
}

/* A crash with another cause goes its usual way, to a core dump or a sanitizer's report. */
static void on_crash(int number, siginfo_t *info, void *context)
{
    (void)context;
    (void)alarm(PATIENCE_SECONDS); /* Cleaning up may block in a process as broken as this. */
    clean_up_crash(!has_ample_memory());
    (void)alarm(0);
    (void)sigaction(number, &earlier_actions[number], NULL);
    /* A fault happens again after the return, but a signal that was sent does not. */
    if (info->si_code <= 0 || number == SIGABRT)
        (void)raise(number);
}

/* glibc reserves 64 MB of addresses for each thread that allocates. */
static void spare_address_space(void)
{
#ifdef M_ARENA_MAX
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        (void)mallopt(M_ARENA_MAX, 1);
#endif
}

void os_catch_crashes(void (*clean_up)(bool out_of_memory))
{
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE};
    static char stack[STACK_BYTES]; /* For when the main thread's own is used up. */
    clean_up_crash = clean_up;
    stack_t present;
    if (sigaltstack(NULL, &present) == 0 && present.ss_flags & SS_DISABLE)
        (void)sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    const struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++)
        (void)sigaction(crashes[i], &action, &earlier_actions[crashes[i]]);
    spare_address_space();
}

_Noreturn void os_exit_now(int code)
{
    _exit(code);
}
