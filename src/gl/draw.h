/* Binding a pass, drawing parts of it, and learning when they are done. Errors that these calls
 * leave pending are for the caller's device_take_error(). */
#ifndef GL_DRAW_H
#define GL_DRAW_H

#include "gl/program.h"
#include "gl/texture.h"

struct draw_bindings {
    struct {
        const struct texture *texture; /* NULL for an input that is not read. */
        bool linear;
        fragma_border border;
    } inputs[MAX_INPUTS];
    /* By location. The textures are all of one size. */
    struct {
        struct texture *texture;
        int layer;
    } outputs[MAX_OUTPUTS];
};

void draw_bind(struct device *device, const struct program *program,
               const struct draw_bindings *bindings);

/* Each touches only `texels`, which may be empty. */
void draw_clear(struct device *device, const struct draw_bindings *bindings, struct rect texels);
void draw_cover(struct device *device, struct rect texels);
void draw_points(struct device *device, struct rect texels, int count);

/* Submits what has been drawn. A watchdog times submissions, not draws. */
void draw_flush(struct device *device);

/* Submits what has been drawn, with a fence after it. */
GLsync fence_insert(struct device *device);

/* Whether the fence is passed within the time. Also true after a failure, so check the device. */
bool fence_wait(struct device *device, GLsync fence, double timeout_ms);
void fence_destroy(struct device *device, GLsync fence);

/* Counts the fragments that are not discarded. GLES only tells none from some. The query is made if
 * it is 0. */
void tally_begin(struct device *device, GLuint *query);
void tally_end(struct device *device);
uint32_t tally_read(struct device *device, GLuint query);

/* Where the device has a clock: notes when it comes to this point. The query is made if it is 0. */
void stamp_take(struct device *device, GLuint *query);

/* Waits for both. Huge where the clock has wrapped between them. */
double stamps_apart_ms(struct device *device, GLuint earlier, GLuint later);

void query_destroy(struct device *device, GLuint *query);

#endif
