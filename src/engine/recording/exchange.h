/* The way into an operation from the host's GL objects, and the way out into an array that is
 * stored otherwise than the result. */
#ifndef ENGINE_EXCHANGE_H
#define ENGINE_EXCHANGE_H

#include "engine/running/job.h"

/* A wrapped store, or a twin of it, that any pass can read. */
struct store *exchange_import(struct op *op, struct store *wrapped);

/* Refuses a target that cannot receive a result of this shape. */
fragma_status exchange_check_target(struct shape shape, const struct store *target);

/* Where the operation writes a result of this shape: `target`, or an intermediate. */
struct store *exchange_prepare(struct op *op, struct shape shape, struct store *target);

/* Brings what was written there into `target`. */
void exchange_export(struct op *op, struct store *written, struct store *target);

#endif
