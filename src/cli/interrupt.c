#include "cli/interrupt.h"

#include "cli/console.h"

#include <dirent.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct temporary {
    const char *path;
    struct temporary *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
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
    struct temporary *added = exists ? allocate(sizeof *added) : NULL, *removed = NULL;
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

_Noreturn void exit_now(enum exit_code code, const char *message)
{
    /* The lock is never given back, so no further file is begun. */
    pthread_mutex_lock(&lock);
    for (const struct temporary *file = temporaries; file; file = file->next)
        if (!remove_temporary(file->path) && (errno == ENOENT || errno == ENOTEMPTY)) {
            /* A file is announced just before it is made. */
            (void)poll(NULL, 0, 50);
            (void)remove_temporary(file->path);
        }
    console_last_words(message ? message : "");
    _exit((int)code);
}

/* A thread of its own answers even while the others are inside the driver or a blocked read. */
static void *await_signal(void *unused)
{
    (void)unused;
    int number;
    while (sigwait(&ending_signals, &number) != 0)
        continue;
    exit_now(EXIT_INTERRUPTED, NULL);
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
    pthread_detach(start_thread(await_signal, NULL));
}
