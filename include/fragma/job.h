/* Jobs: work that can be advanced a few milliseconds at a time.
 *
 * Every operation's descriptor has a `job` field. Left NULL, the call blocks until its result is
 * there. Given a job, the call checks its arguments, adds its work to the job and returns at once.
 * Its result arrays can feed further calls on the same job; everywhere else they give
 * FRAGMA_ERROR_NOT_READY until the job is done. Memory that receives a result must stay until the
 * job is done, has failed or is destroyed, and borrowed memory, streams and textures must not
 * change before then. A call that is refused adds nothing, and leaves the job as it was.
 *
 * Descriptors of operations that give an array also have an `into` field: an array of the right
 * shape that receives the result, and the meaning of its alpha, in place of a new one. The result
 * pointer may then be NULL, and otherwise receives `into` itself. It cannot be an input of the same
 * call, nor share a byte or a texture with another array that an unfinished job or this call uses.
 * If the work fails, a borrowed array, stream or texture may be partly written; any other array is
 * as it was after a blocking call, and unreadable after a job until it is written whole.
 *
 * See <fragma/base.h> for errors, ownership and threads.
 */
#ifndef FRAGMA_JOB_H
#define FRAGMA_JOB_H

#include <fragma/base.h>

FRAGMA_BEGIN_DECLARATIONS

/* Creates an empty job that the context owns. Errors: only the common ones. One thread at a time.
 */
fragma_status fragma_job_create(fragma_context *context, fragma_job **job);

/* Abandons what is left of the job and frees it. Accepts NULL. One thread at a time. */
void fragma_job_destroy(fragma_job *job);

/* Works for about `budget_ms` and sets `*done` to whether the job is finished. Compiling a shader
 * can take longer. A budget of 0 polls: it does one small piece and waits for nothing. Errors:
 * device errors, and those of the job's operations. A job that has failed returns the same error
 * from then on. Work cannot be added to a job once it has been stepped. One thread at a time. */
fragma_status fragma_job_step(fragma_job *job, double budget_ms, int *done);

/* Works until the job is finished. Errors and threads as for fragma_job_step(). */
fragma_status fragma_job_wait(fragma_job *job);

/* The fraction of the work that is done, from 0 to 1. 0 for NULL. One thread at a time. */
double fragma_job_progress(const fragma_job *job);

/* Makes the job end with FRAGMA_ERROR_CANCELLED after its current tile. Accepts NULL. Safe from any
 * thread and from a signal handler, for as long as the job exists. */
void fragma_job_cancel(fragma_job *job);

FRAGMA_END_DECLARATIONS

#endif
