#include "os/threads.h"

#include "os/windows/wide.h"

#include <process.h>
#include <stdlib.h>

_Static_assert(sizeof(SRWLOCK) == sizeof(os_lock) && sizeof(INIT_ONCE) == sizeof(os_once_flag) &&
                   sizeof(CONDITION_VARIABLE) == sizeof(os_condition),
               "each of these is one pointer");

/* As much as POSIX systems give. It is only reserved. */
enum { STACK_BYTES = 8 << 20 };

static BOOL CALLBACK call_function(INIT_ONCE *once, void *function, void **unused)
{
    (void)once;
    (void)unused;
    (*(void (**)(void))function)();
    return TRUE;
}

void os_once(os_once_flag *flag, void (*function)(void))
{
    InitOnceExecuteOnce((INIT_ONCE *)flag, call_function, (void *)&function, NULL);
}

struct start {
    void *(*function)(void *);
    void *argument;
};

static unsigned __stdcall run_thread(void *given)
{
    const struct start start = *(const struct start *)given;
    free(given);
    start.function(start.argument);
    return 0;
}

bool os_thread_start(os_thread *thread, void *(*function)(void *), void *argument)
{
    struct start *start = malloc(sizeof *start);
    if (!start)
        return false;
    *start = (struct start){function, argument};
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it gives a handle as an integer. */
    *thread = (HANDLE)_beginthreadex(NULL, STACK_BYTES, run_thread, start,
                                     STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (!*thread)
        free(start);
    return *thread != NULL;
}

void os_thread_join(os_thread thread)
{
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}

void os_thread_detach(os_thread thread)
{
    CloseHandle(thread);
}

void os_lock_create(os_lock *lock)
{
    InitializeSRWLock((SRWLOCK *)lock);
}

void os_lock_destroy(os_lock *lock)
{
    (void)lock;
}

void os_lock_take(os_lock *lock)
{
    AcquireSRWLockExclusive((SRWLOCK *)lock);
}

void os_lock_release(os_lock *lock)
{
    ReleaseSRWLockExclusive((SRWLOCK *)lock);
}

void os_condition_create(os_condition *condition)
{
    InitializeConditionVariable((CONDITION_VARIABLE *)condition);
}

void os_condition_destroy(os_condition *condition)
{
    (void)condition;
}

void os_condition_wait(os_condition *condition, os_lock *lock)
{
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)lock, INFINITE, 0);
}

void os_condition_wake_all(os_condition *condition)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}
