/* Reading and writing one piece of GL state, whichever calls that takes. */
#ifndef GL_SETTING_H
#define GL_SETTING_H

#include <glad/gl.h>

enum setting_kind {
    SETTING_SWITCH,
    SETTING_PIXEL_STORE,
    SETTING_PIXEL_TRANSFER,
    SETTING_CLAMP,
    SETTING_POLYGON_MODE,
    SETTING_CLIP_CONTROL,
    SETTING_BLEND,      /* Of draw buffer `index`. */
    SETTING_COLOR_MASK, /* Likewise. */
    SETTING_SCISSOR_TEST,
    SETTING_SCISSOR_BOX,
    SETTING_VIEWPORT,
    SETTING_ACTIVE_UNIT,
    SETTING_PROGRAM,
    SETTING_VERTEX_ARRAY,
    SETTING_FRAMEBUFFER, /* `name` is the target, as for the next two. */
    SETTING_BUFFER,
    SETTING_TEXTURE, /* Of the active unit. */
    SETTING_SAMPLER, /* Of unit `index`, which must be active for it to be read. */
    SETTING_STORAGE, /* The buffer at `index`, then its offset and its size in two numbers each. */
    SETTING_IMAGE    /* The arguments of glBindImageTexture for unit `index`. */
};

struct setting {
    enum setting_kind kind;
    GLenum name;
    GLuint index;
};

/* The first number of a binding is the object. Floats are kept as their bits. */
struct setting_value {
    GLint numbers[6];
};

struct setting_value setting_of_floats(const GLfloat *floats, int count);
struct setting_value setting_of_range(GLuint buffer, GLint64 offset, GLint64 size);

struct setting_value setting_read(const GladGLContext *gl, struct setting setting);
void setting_write(const GladGLContext *gl, struct setting setting, struct setting_value value);

#endif
