/* Adding to the job that an operation is being recorded into. Failures stick in the op. */
#ifndef ENGINE_RECORD_H
#define ENGINE_RECORD_H

#include "engine/running/job.h"

/* Gives the job a reference to the store, and returns it. Accepts NULL, as memory that ran out. */
struct store *record_store(struct op *op, struct store *store);

/* A new store that only the job refers to. */
struct store *record_new_store(struct op *op, struct shape shape);

/* Gives the job a reference to the shader, and returns it. */
struct shader *record_shader(struct op *op, struct shader *shader);

/* Notes that the call was given `target`, whose list of weak references is `referrers`. NULL for a
 * call that blocks, since nothing can change before that runs. */
struct argument *record_argument(struct op *op, struct argument argument, struct node *referrers,
                                 void *target);

/* As op_begin(), for a job that has been submitted. It has room for a task for each of its results.
 */
void record_reopen(struct op *op, fragma_job *job);

/* A task with room for its uses, valid until the next is added. */
struct task *record_task(struct op *op, enum task_kind kind, int most_uses);

/* Adds a pass whose stores are already in the layouts that it wants. */
void record_pass(struct op *op, const struct pass_desc *desc);

/* Adds a pass that copies between layouts. `packed` is the shape that the words are taken to hold.
 */
void record_repack(struct op *op, struct store *from, enum layout has, struct store *to,
                   enum layout wants, struct shape packed);

/* The store, or a twin of it, that can be brought to the host. */
struct store *record_for_download(struct op *op, struct store *store);

/* Whether that needs no conversion. From the host a store can be uploaded in either layout. */
bool store_can_be_read_as(const struct store *store, enum layout layout);

/* Copies the input "source", of this type and any number of channels. */
struct shader *record_copy_shader(struct op *op, fragma_type type);

/* Forgets the cached tables: all, or the oldest where there are many. */
void tables_trim(fragma_context *context, bool everything);

#endif
