/* Going on after the driver has reset the device or run out of memory. The context is entered. */
#ifndef ENGINE_RECOVERY_H
#define ENGINE_RECOVERY_H

#include "engine/running/job.h"

/* Succeeds if the job can go on after this failure, and otherwise gives the job's status. What
 * fails while submissions are `retiring` cannot be pinned on one of their commands. */
fragma_status recover(fragma_job *job, fragma_status failure, bool retiring);

/* Once the context has been rebuilt, marks as not done the tasks whose results are lost and still
 * needed. */
fragma_status rewind_job(fragma_job *job);

/* Compiles a shader's plain variant outside any job. Unless it `waits`, that may not be ready yet.
 * This one enters the context itself. */
fragma_status compile_with_recovery(fragma_context *context, struct shader *shader, bool waits,
                                    struct compiled **compiled);

#endif
