/* Learning what the device has done: fences, occlusion queries and timestamps. Errors that these
 * calls leave pending are for the caller's device_take_error(). */
#ifndef GL_SYNC_H
#define GL_SYNC_H

#include "gl/device.h"

/* Submits what has been drawn, with a fence after it. A watchdog times submissions, not draws. */
GLsync fence_insert(struct device *device);

/* Whether the fence is passed within the time. Also true after a failure, so check the device. */
bool fence_wait(struct device *device, GLsync fence, double timeout_ms);

/* Accepts a NULL fence, and sets it to NULL. */
void fence_destroy(struct device *device, GLsync *fence);

/* Counts the fragments that are not discarded, or only tells none from some where the device does
 * not count exactly. The query is made if it is 0. */
void occlusion_begin(struct device *device, GLuint *query);
void occlusion_end(struct device *device);
uint32_t occlusion_read(struct device *device, GLuint query);

/* Where the device has a clock: notes when it comes to this point. The query is made if it is 0. */
void timestamp_take(struct device *device, GLuint *query);

/* Waits for both. Huge where the clock has wrapped between them. */
double timestamps_apart_ms(struct device *device, GLuint earlier, GLuint later);

void query_create(struct device *device, GLuint *query);
void query_destroy(struct device *device, GLuint *query);

#endif
