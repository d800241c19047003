#include "cli/interrupt.h"

#include "cli/status_line.h"

#include <dirent.h>
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct temporary {
    const char *path;
    struct temporary *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t held = PTHREAD_MUTEX_INITIALIZER;
static struct temporary *temporaries;
static sigset_t ending_signals;

bool remove_temporary(const char *path)
{
    DIR *folder = opendir(path);
    if (folder) {
        for (const struct dirent *entry; (entry = readdir(folder)) != NULL;)
            (void)unlinkat(dirfd(folder), entry->d_name, 0);
        (void)closedir(folder);
    }
    return remove(path) == 0;
}

void interrupt_track(void *user, const char *path, int exists)
{
    (void)user;
    struct temporary *added = exists ? malloc(sizeof *added) : NULL, *removed = NULL;
    if (exists && !added)
        exit_out_of_memory();
    pthread_mutex_lock(&lock);
    struct temporary **link = &temporaries;
    while (*link && (*link)->path != path)
        link = &(*link)->next;
    if (added) {
        /* Latest first, so that a folder outlasts the files that are begun in it. */
        *added = (struct temporary){path, temporaries};
        temporaries = added;
    } else if (*link) {
        removed = *link;
        *link = removed->next;
    }
    pthread_mutex_unlock(&lock);
    free(removed);
}

void remove_temporaries(void)
{
    /* The lock is never given back, so no further file is begun. */
    pthread_mutex_lock(&lock);
    for (const struct temporary *file = temporaries; file; file = file->next)
        if (!remove_temporary(file->path) && (errno == ENOENT || errno == ENOTEMPTY)) {
            /* A file is announced just before it is made. */
            (void)poll(NULL, 0, 50);
            (void)remove_temporary(file->path);
        }
}

static _Noreturn void exit_now(enum exit_code code, const char *message)
{
    remove_temporaries();
    status_line_end(message);
    _exit((int)code);
}

_Noreturn void exit_out_of_memory(void)
{
    exit_now(EXIT_DEVICE, "fragma: the host is out of memory\n");
}

_Noreturn void exit_out_of_threads(void)
{
    exit_now(EXIT_DEVICE,
             "fragma: the host is out of memory or threads, and cannot start another\n");
}

void interrupt_hold(void)
{
    pthread_mutex_lock(&held);
}

void interrupt_allow(void)
{
    pthread_mutex_unlock(&held);
}

/* A thread of its own answers even while the others are inside the driver or a blocked read. */
static void *await_signal(void *unused)
{
    (void)unused;
    int number;
    while (sigwait(&ending_signals, &number) != 0)
        continue;
    interrupt_hold();
    exit_now(EXIT_INTERRUPTED, "");
}

void interrupt_start(void)
{
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    sigemptyset(&ending_signals);
    sigaddset(&ending_signals, SIGINT);
    sigaddset(&ending_signals, SIGTERM);
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* As under nohup. */
        sigaddset(&ending_signals, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &ending_signals, NULL);
    pthread_t thread;
    if (pthread_create(&thread, NULL, await_signal, NULL))
        exit_out_of_threads();
    pthread_detach(thread);
}
