/* The files of a batch, found in folders with --recursive, and the count of what became of them. */
#ifndef CLI_BATCH_WORKLIST_H
#define CLI_BATCH_WORKLIST_H

#include "cli/session.h"

/* Starts as {0}, and owns its words. */
struct worklist {
    struct words paths;
    struct words folders; /* For each path, where it lies below its operand: "" or "2020/may/". */
    bool has_walked;      /* An operand was a folder. */
    bool holds_results;   /* And the outputs go straight into it. */
    int done, up_to_date, failed, passed_over;
};

/* Lists the operands, and in place of a folder the pictures under it, in the order of their names.
 * The folders of `outputs` are left out. One that cannot be read is reported as a failure. */
void worklist_gather(struct session *session, const struct words *operands,
                     const struct words *outputs, struct worklist *list);

/* Counts one file, and reports it if it has failed. */
void worklist_count(struct session *session, struct worklist *list, fragma_status status);

/* Tells the count, unless a plain list of files has all gone well and nobody is watching. */
void worklist_print_count(const struct session *session, const struct worklist *list);

void worklist_free(struct worklist *list);

/* Whether an output exists and none of these files is newer. `more` may be NULL. */
bool is_up_to_date(const char *output, const char *input, const struct words *more);

#endif
