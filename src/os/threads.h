/* Threads and locks. */
#ifndef OS_THREADS_H
#define OS_THREADS_H

#include <stdbool.h>

#ifdef _WIN32
/* Each has the layout of its Win32 type, which spares others <windows.h>. */
typedef void *os_thread, *os_lock, *os_condition, *os_once_flag;
#define OS_LOCK_INITIALIZER 0
#define OS_ONCE_INITIALIZER 0
#else
#include <pthread.h>
typedef pthread_t os_thread;
typedef pthread_mutex_t os_lock;
typedef pthread_cond_t os_condition;
typedef pthread_once_t os_once_flag;
#define OS_LOCK_INITIALIZER PTHREAD_MUTEX_INITIALIZER
#define OS_ONCE_INITIALIZER PTHREAD_ONCE_INIT
#endif

void os_once(os_once_flag *flag, void (*function)(void));

/* A thread that has started is later joined or detached. What its function returns is dropped. */
bool os_thread_start(os_thread *thread, void *(*function)(void *), void *argument);
void os_thread_join(os_thread thread);
void os_thread_detach(os_thread thread);

/* A static lock takes OS_LOCK_INITIALIZER instead of the first two. No thread may take one twice.
 */
void os_lock_create(os_lock *lock);
void os_lock_destroy(os_lock *lock);
void os_lock_take(os_lock *lock);
void os_lock_release(os_lock *lock);

/* A wait may also end for no reason. */
void os_condition_create(os_condition *condition);
void os_condition_destroy(os_condition *condition);
void os_condition_wait(os_condition *condition, os_lock *lock);
void os_condition_wake_all(os_condition *condition);

#endif
