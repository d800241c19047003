#include "os/threads.h"

void os_once(os_once_flag *flag, void (*function)(void))
{
    pthread_once(flag, function);
}

bool os_thread_start(os_thread *thread, void *(*function)(void *), void *argument)
{
    return pthread_create(thread, NULL, function, argument) == 0;
}

void os_thread_join(os_thread thread)
{
    pthread_join(thread, NULL);
}

void os_thread_detach(os_thread thread)
{
    pthread_detach(thread);
}

void os_lock_create(os_lock *lock)
{
    pthread_mutex_init(lock, NULL);
}

void os_lock_destroy(os_lock *lock)
{
    pthread_mutex_destroy(lock);
}

void os_lock_take(os_lock *lock)
{
    pthread_mutex_lock(lock);
}

void os_lock_release(os_lock *lock)
{
    pthread_mutex_unlock(lock);
}

void os_condition_create(os_condition *condition)
{
    pthread_cond_init(condition, NULL);
}

void os_condition_destroy(os_condition *condition)
{
    pthread_cond_destroy(condition);
}

void os_condition_wait(os_condition *condition, os_lock *lock)
{
    pthread_cond_wait(condition, lock);
}

void os_condition_wake_all(os_condition *condition)
{
    pthread_cond_broadcast(condition);
}
