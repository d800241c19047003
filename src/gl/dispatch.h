/* The pass styles that store by themselves: compute shaders, which write images, and draws without
 * a target, which write host memory. shaders/prelude_store.glsl has their side of it. Errors that
 * these calls leave pending are for the caller's device_take_error(). */
#ifndef GL_DISPATCH_H
#define GL_DISPATCH_H

#include "gl/draw.h"

/* Whether a compute shader can write a texture that fragma made. */
bool dispatch_can_write(const struct abilities *can, const struct texture *texture);

void dispatch_bind_images(struct device *device, const struct program *program,
                          const struct draw_bindings *bindings);

/* Runs at least `width` by `height` invocations. */
void dispatch_compute(struct device *device, int width, int height);

void dispatch_groups(struct device *device, int across, int down);

/* Makes the buffer of a program's block with this binding. `*size` is that of `bytes`, and then
 * that of the buffer, which has zeros up to what the block needs. Delete it after a failure too. */
fragma_status storage_buffer_fill(struct device *device, const struct program *program, int binding,
                                  const void *bytes, size_t *size, GLuint *buffer);
fragma_status storage_buffer_read(struct device *device, GLuint buffer, void *bytes, size_t size);

/* The outputs are buffer textures. */
void dispatch_bind_buffers(struct device *device, const struct program *program,
                           const struct draw_bindings *bindings);

/* The height of the rectangle that dispatch_in_place() draws, by which a fragment finds its number.
 */
int dispatch_rows(int64_t fragments);

/* Runs at least this many fragments. */
void dispatch_in_place(struct device *device, int64_t fragments);

/* Lets later commands see what has been stored. */
void dispatch_barrier(struct device *device);

/* Flags that guards raise. Binding makes the buffer if it is 0, with every flag down. */
enum { FAULT_FLAGS = 64 };
void faults_bind(struct device *device, GLuint *buffer);

/* For draws that have finished. Leaves the flags down. */
void faults_take(struct device *device, GLuint buffer, bool raised[FAULT_FLAGS]);

#endif
