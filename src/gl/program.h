/* Linked programs and their uniforms. */
#ifndef GL_PROGRAM_H
#define GL_PROGRAM_H

#include "gl/device.h"

struct uniform_type {
    const char *name;
    GLenum gl_type;
    fragma_type type;
    int columns, rows;
};

struct uniform {
    char *name;                      /* An array's has no "[0]". */
    const struct uniform_type *type; /* NULL for a sampler. */
    GLint location;
    bool is_array;
    int elements, components;
    uint32_t *initial, *current; /* The bits of each component. */
};

struct program {
    GLuint name;
    bool ready;
    struct uniform *uniforms;
    int uniform_count;

    /* Until it is ready. */
    GLuint shaders[2];
    char *key;    /* Under which its binary is to be kept, or NULL. */
    bool linking; /* Or linked. A program whose shaders do not compile never is. */
};

/* Starts to compile and link, which some drivers do in the background. Without `vertex`, `main` is
 * a compute shader. */
void program_start(struct device *device, const char *vertex, const char *main,
                   struct program *program);

/* Whether program_finish() would have to wait for the driver's threads. */
bool program_is_busy(const struct device *device, struct program *program);

/* Makes the program ready, or destroys it. Errors are mapped to the lines of `source`, whose input
 * number i reads texture unit i. */
fragma_status program_finish(struct device *device, const struct source *source,
                             struct program *program);

/* With a NULL device, frees only what is on the host. */
void program_destroy(struct device *device, struct program *program);

/* Sets a uniform of the program in use: `count` components from `values`, and the rest as the
 * shader initialises them. */
void uniform_set(struct device *device, struct uniform *uniform, const void *values, int count);

#endif
