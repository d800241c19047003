/* A job advances by small actions. Each function that performs one looks at the state, does the
 * next thing that is missing, and says what that came to. So a job can pause between any two. */
#ifndef ENGINE_OUTCOME_H
#define ENGINE_OUTCOME_H

#include <fragma/base.h>

enum outcome_kind {
    OUTCOME_DONE,
    OUTCOME_AGAIN, /* There is more to do. */
    OUTCOME_WAIT,  /* There is more to do, once the device has passed the oldest submission. */
    OUTCOME_FAILED
};

struct outcome {
    enum outcome_kind kind;
    fragma_status status;
};

#define DONE ((struct outcome){OUTCOME_DONE, FRAGMA_OK})
#define AGAIN ((struct outcome){OUTCOME_AGAIN, FRAGMA_OK})
#define WAIT ((struct outcome){OUTCOME_WAIT, FRAGMA_OK})

static inline struct outcome outcome_of(fragma_status status)
{
    return (struct outcome){status ? OUTCOME_FAILED : OUTCOME_DONE, status};
}

/* Returns from the calling function unless the action is done. */
#define COMPLETE(action)                                                                           \
    do {                                                                                           \
        const struct outcome complete_outcome = (action);                                          \
        if (complete_outcome.kind != OUTCOME_DONE)                                                 \
            return complete_outcome;                                                               \
    } while (0)

/* TRY, for functions that return an outcome. */
#define ENSURE(call) COMPLETE(outcome_of(call))

#endif
