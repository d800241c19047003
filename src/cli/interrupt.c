#include "cli/interrupt.h"

#include "cli/status_line.h"
#include "os/files.h"
#include "os/process.h"
#include "os/threads.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_PATH = 4096 };

struct temporary {
    const char *path;
    struct temporary *next;
};

static os_lock lock = OS_LOCK_INITIALIZER;
static os_lock held = OS_LOCK_INITIALIZER;
static struct temporary *temporaries;

static void remove_entry(void *folder, const char *name)
{
    char path[LONGEST_PATH]; /* Memory may have run out. */
    if (snprintf(path, sizeof path, "%s/%s", (const char *)folder, name) < LONGEST_PATH)
        (void)os_remove_file(path);
}

bool remove_temporary(const char *path)
{
    return os_list_folder(path, remove_entry, (void *)path) ? os_remove_folder(path)
                                                            : os_remove_file(path);
}

void interrupt_track(void *user, const char *path, int exists)
{
    (void)user;
    struct temporary *added = exists ? malloc(sizeof *added) : NULL, *removed = NULL;
    if (exists && !added)
        exit_out_of_memory();
    os_lock_take(&lock);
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
    os_lock_release(&lock);
    free(removed);
}

void remove_temporaries(void)
{
    /* The lock is never given back, so no further file is begun. */
    os_lock_take(&lock);
    for (const struct temporary *file = temporaries; file; file = file->next)
        if (!remove_temporary(file->path) && (errno == ENOENT || errno == ENOTEMPTY)) {
            /* A file is announced just before it is made. */
            os_sleep_ms(50);
            (void)remove_temporary(file->path);
        }
}

static _Noreturn void exit_now(enum exit_code code, const char *message)
{
    remove_temporaries();
    status_line_end(message);
    os_exit_now((int)code);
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
    os_lock_take(&held);
}

void interrupt_allow(void)
{
    os_lock_release(&held);
}

/* Its own thread answers even while the others are inside the driver or a blocked read. */
static void on_interrupt(void)
{
    interrupt_hold();
    exit_now(EXIT_INTERRUPTED, "");
}

/* Drivers crash where they run out of memory. */
static void on_crash(bool out_of_memory)
{
    if (out_of_memory)
        exit_out_of_memory();
    remove_temporaries();
}

void interrupt_start(void)
{
    os_catch_crashes(on_crash);
    if (!os_catch_interrupts(on_interrupt))
        exit_out_of_threads();
}
