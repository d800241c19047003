#define _GNU_SOURCE /* For anonymous maps and signal stacks. */
#include "cli/crash.h"

#include "cli/interrupt.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { AMPLE_BYTES = 256 << 20, STACK_BYTES = 64 << 10, PATIENCE_SECONDS = 5 };

static struct sigaction earlier_actions[NSIG];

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
    if (!has_ample_memory())
        exit_out_of_memory();
    remove_temporaries();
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

void crash_guard_start(void)
{
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE};
    static char stack[STACK_BYTES]; /* For when the main thread's own is used up. */
    stack_t present;
    if (sigaltstack(NULL, &present) == 0 && present.ss_flags & SS_DISABLE)
        (void)sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    const struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++)
        (void)sigaction(crashes[i], &action, &earlier_actions[crashes[i]]);
    spare_address_space();
}
