/* Which GL context is current on this thread, as the host's window system tells it. */
#ifndef PLATFORM_CURRENT_H
#define PLATFORM_CURRENT_H

#include <stdbool.h>

/* Starts as {0}. */
struct current {
    void *library;
    void *(*get)(void);
    void *context; /* NULL where no window system that is known has one. */
};

/* Notes the context that is current. Too slow to do on every call. */
void current_find(struct current *current);
void current_forget(struct current *current);

/* False where the context that was noted is certainly not current. */
bool current_may_be_same(const struct current *current);

#endif
