/* Computing a text for each file of a batch, and for each frame of its streams. */
#ifndef CLI_EVAL_EVALUATION_H
#define CLI_EVAL_EVALUATION_H

#include "cli/eval/levels.h"
#include "cli/output.h"
#include "cli/run/inputs.h"

enum { MOST_TARGETS = 32 };

/* One -o. */
struct target {
    struct assignment given;
    struct words paths;      /* One for each file of the batch. Owned. */
    struct output *output;   /* Of the present file. */
    struct output *previous; /* Of the file before, which is still being written. */
};

struct evaluation {
    struct session *session;
    fragma_expression *expression;
    fragma_type type, precision;
    bool explains, rgb;

    struct run_inputs *inputs;
    /* Several files that stand for one input in turn, or none. That input's binding is the last. */
    struct words batch;
    struct binding *bindings;
    int binding_count;

    /* One for each binding, and then the numbers of -u. */
    fragma_argument *arguments;
    int argument_count;

    struct target targets[MOST_TARGETS];
    int target_count;
};

/* Fails where nothing more can be done; the failures of single files go to session_report(). */
fragma_status evaluation_run(struct evaluation *evaluation);

#endif
