/* Results and plans on standard output. */
#ifndef CLI_EVAL_PRINT_H
#define CLI_EVAL_PRINT_H

#include "cli/eval/levels.h"

/* Which of several results a line is about. */
struct label {
    const char *file; /* Or NULL. */
    int64_t frame;    /* Or -1. */
};

/* As one line of JSON; or as NumPy does, which shows only the corners of a large array. */
fragma_status print_result(fragma_array *array, struct label label, bool json);

/* The steps that computing the nodes would take. */
fragma_status print_plan(fragma_context *context, fragma_node *const *nodes, int count,
                         const struct binding *inputs, int input_count, bool json);

fragma_status print_functions(bool json);

#endif
