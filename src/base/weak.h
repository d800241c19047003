/* References that do not keep their target alive, and become NULL when it goes. */
#ifndef BASE_WEAK_H
#define BASE_WEAK_H

#include "base/list.h"

#include <stddef.h>

/* Starts as {0}, and must not move while it is set. */
struct weak {
    struct node node;
    void *target;
};

/* `referrers` is a list that the target owns. */
static inline void weak_set(struct weak *weak, struct node *referrers, void *target)
{
    list_append(referrers, &weak->node);
    weak->target = target;
}

static inline void weak_clear(struct weak *weak)
{
    if (weak->target)
        list_remove(&weak->node);
    weak->target = NULL;
}

static inline void weak_clear_all(struct node *referrers)
{
    FOR_EACH (struct weak, weak, referrers)
        weak_clear(weak);
}

#endif
