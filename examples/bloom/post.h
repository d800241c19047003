/* A frame's post-processing: auto-exposure, bloom and tone mapping, as one job of eight operations.
 */
#ifndef POST_H
#define POST_H

#include <fragma/fragma.h>
#include <fragma/gl.h>

enum { POST_KERNELS = 5 };

/* Starts as {0}. Its context frees what is left of it. */
struct post {
    fragma_kernel *kernels[POST_KERNELS];
    fragma_job *job;
};

/* Records the work from a GL_R11F_G11F_B10F texture to a GL_RGBA8 one. Call it again when they get
 * another size. */
fragma_status post_record(struct post *post, fragma_context *context, uint32_t scene,
                          uint32_t screen, int width, int height);

/* Issues a frame's work, and waits for nothing. `key` is the brightness that the scene's average is
 * exposed to. */
fragma_status post_submit(struct post *post, float key);

#endif
