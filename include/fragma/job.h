/* Jobs: work that is submitted in every frame, or advanced a few milliseconds at a time.
 *
 * Every operation's descriptor has a `job` field. Left NULL, the call blocks until its result is
 * there. Given a job, the call checks its arguments, adds its work to the job and returns at once.
 * Its result arrays can feed further calls on the same job; everywhere else they give
 * FRAGMA_ERROR_NOT_READY until the job is done or submitted. Memory that receives a result must
 * stay until the job is done, has failed or is destroyed, and borrowed memory, streams and textures
 * must not change before then. A call that is refused adds nothing, and leaves the job as it was.
 *
 * Descriptors of operations that give an array also have an `into` field: an array of the right
 * shape that receives the result, and the meaning of its alpha, in place of a new one. A result of
 * another type is converted as by fragma_convert(), unless the operation says otherwise. The result
 * pointer may then be NULL, and otherwise receives `into` itself. It cannot be an input of the same
 * call, nor share a byte or a texture with another array that this call uses, or that an unfinished
 * job does. A job that has been submitted, or that holds only reads, is in nobody's way.
 * If the work fails, a borrowed array, stream or texture may be partly written; any other array is
 * as it was after a blocking call, and unreadable after a job until it is written whole.
 *
 * See <fragma/base.h> for errors, ownership and threads.
 */
#ifndef FRAGMA_JOB_H
#define FRAGMA_JOB_H

#include <fragma/base.h>

FRAGMA_BEGIN_DECLARATIONS

typedef struct fragma_job_info {
    size_t size;
    uint64_t submitted; /* Calls of fragma_job_submit(). */
    uint64_t finished;  /* Those that are known to have succeeded, whose reads have arrived. */
} fragma_job_info;

/* Creates an empty job that the context owns. Errors: only the common ones. One thread at a time.
 */
fragma_status fragma_job_create(fragma_context *context, fragma_job **job);

/* Abandons what is left of the job and frees it. The results of a submitted job stay, so this waits
 * for those of its reads and checks that are still on their way. Accepts NULL. One thread at a
 * time. */
void fragma_job_destroy(fragma_job *job);

/* Issues the job's GL commands and returns without waiting for the device. Its results can be used
 * at once, by fragma and by the host's own GL commands. The job can be submitted again and again,
 * and each submission does what its calls would do if they were made then:
 *
 * - It reads textures, borrowed memory and arrays as they then are. They may change as soon as the
 *   call returns.
 * - It takes the uniforms that were set on a kernel since that kernel was last added to any job.
 * - It writes the same results again, in the same textures.
 *
 * What goes to host memory (reads, borrowed results, statistics) arrives during a later call on the
 * job: fragma_job_get_info() counts those. fragma_job_step() and fragma_job_wait() afterwards
 * concern the latest submission. The call waits only if eight earlier ones are still unfinished.
 *
 * Errors: FRAGMA_ERROR_UNSUPPORTED, naming the operation, where work needs the host in the middle;
 * and as for fragma_job_step(), which may concern an earlier submission. One thread at a time. */
fragma_status fragma_job_submit(fragma_job *job);

/* Compiles the job's shaders and makes its textures ahead of its first run, without waiting for the
 * driver where that has threads for compiling. Call it again until it sets `*ready`. Work cannot be
 * added afterwards. Errors and threads as for fragma_job_step(). */
fragma_status fragma_job_prepare(fragma_job *job, int *ready);

/* Works until all of the job's commands are issued, waiting where it has to, and leaves the last of
 * them with the device. So the next job of a stream can start while this one's results are on their
 * way, which fragma_job_wait() then collects. Errors and threads as for fragma_job_step(). */
fragma_status fragma_job_flush(fragma_job *job);

/* Fails only on a bad argument. One thread at a time. */
fragma_status fragma_job_get_info(const fragma_job *job, fragma_job_info *info);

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
