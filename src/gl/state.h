/* The GL state that would change a pass, or that a pass changes. All of it is set through here, so
 * that only what a call needs is saved, set and restored, and nothing is set twice. */
#ifndef GL_STATE_H
#define GL_STATE_H

#include "base/shape.h"
#include "gl/setting.h"

enum { STATE_SLOTS = 256, STATE_UNITS = 16, STATE_OUTPUTS = 8, STATE_STORAGE_BUFFERS = 9 };

struct state_slot {
    struct setting setting;
    struct setting_value now, host;
    bool touched, known;
};

struct state {
    const GladGLContext *gl;
    bool es, compatibility;
    GLuint clip_distances;

    bool restores;
    unsigned neutral; /* The groups that are known to be. */
    struct state_slot slots[STATE_SLOTS];
    uint8_t touched[STATE_SLOTS]; /* In order. */
    int touched_count;
};

/* Starts with nothing known. `gl` must outlast the state. */
void state_open(struct state *state, const GladGLContext *gl, bool es, bool compatibility);

/* Bracket a call in a host's context. With `restores`, the second puts back what was changed. */
void state_begin(struct state *state, bool restores);
void state_end(struct state *state);

/* After a GL error any call may have had no effect. */
void state_distrust(struct state *state);

/* Each makes harmless whatever would spoil that kind of work. */
void state_prepare_draw(struct state *state, int outputs);
void state_prepare_points(struct state *state);
void state_prepare_transfer(struct state *state);
void state_prepare_query(struct state *state);

/* Whether draws encode what they write to an sRGB texture. GLES always does. */
void state_encode_srgb(struct state *state, bool encodes);

void state_use_program(struct state *state, GLuint program);
void state_bind_vertex_array(struct state *state, GLuint array);

/* GL_FRAMEBUFFER stands for both. */
void state_bind_framebuffer(struct state *state, GLenum target, GLuint framebuffer);
void state_bind_buffer(struct state *state, GLenum target, GLuint buffer);
void state_bind_texture(struct state *state, int unit, GLenum target, GLuint texture);
void state_bind_sampler(struct state *state, int unit, GLuint sampler);

/* Binds a texture where glTexImage2D and its kin will find it. */
void state_edit_texture(struct state *state, GLenum target, GLuint texture);

/* A range of a buffer, and a layer of a texture for writing. */
void state_bind_storage(struct state *state, int index, GLuint buffer, int64_t offset,
                        int64_t size);
void state_bind_image(struct state *state, int unit, GLuint texture, int layer, GLenum format);

/* GL_PACK_ROW_LENGTH or GL_UNPACK_ROW_LENGTH. */
void state_set_row_length(struct state *state, GLenum name, int texels);

/* These leave alone the other viewports of a viewport array. */
void state_set_viewport(struct state *state, int width, int height);
void state_set_scissor(struct state *state, struct rect box);

/* GL unbinds what is deleted, and gives its name to the next object. So objects that can be bound
 * are deleted through here. Sets the name to 0, and accepts 0. */
enum object {
    OBJECT_BUFFER,
    OBJECT_FRAMEBUFFER,
    OBJECT_PROGRAM,
    OBJECT_SAMPLER,
    OBJECT_TEXTURE,
    OBJECT_VERTEX_ARRAY
};
void state_delete(struct state *state, enum object object, GLuint *name);

#endif
