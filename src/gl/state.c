#include "gl/state.h"

#include "base/numbers.h"

#include <string.h>

/* The contexts that have a piece of state. */
enum scope {
    ANY,
    DESKTOP,
    COMPATIBILITY,
    ES,
    ES_3_1,
    ES_3_2,
    CLIP_CONTROL,
    QUERY_BUFFERS,
    MESA_INVERT
};

enum group { DRAW = 1, POINTS = 2, TRANSFER = 4, QUERY = 8 };

enum { FLOAT_ONE = 0x3F800000, MOST_CLIP_DISTANCES = 32 };

/* The depth and stencil tests and the polygon offset are left as they are, since they do nothing
 * to a framebuffer that has only colour. */
static const struct neutral {
    enum group group;
    enum scope scope;
    enum setting_kind kind;
    GLenum name;
    struct setting_value value;
} neutrals[] = {
    {DRAW, ANY, SETTING_SCISSOR_TEST, GL_SCISSOR_TEST, {{true}}},
    {DRAW, ANY, SETTING_SWITCH, GL_CULL_FACE},
    {DRAW, ANY, SETTING_SWITCH, GL_DITHER},
    {DRAW, ANY, SETTING_SWITCH, GL_RASTERIZER_DISCARD},
    {DRAW, DESKTOP, SETTING_SWITCH, GL_MULTISAMPLE}, /* It turns off the next four too. */
    {DRAW, ES, SETTING_SWITCH, GL_SAMPLE_ALPHA_TO_COVERAGE},
    {DRAW, ES, SETTING_SWITCH, GL_SAMPLE_COVERAGE},
    {DRAW, ES_3_1, SETTING_SWITCH, GL_SAMPLE_MASK},
    {DRAW, ES_3_2, SETTING_SWITCH, GL_SAMPLE_SHADING},
    {DRAW, DESKTOP, SETTING_SWITCH, GL_COLOR_LOGIC_OP},
    {DRAW, DESKTOP, SETTING_SWITCH, GL_POLYGON_SMOOTH},
    {DRAW, DESKTOP, SETTING_POLYGON_MODE, GL_POLYGON_MODE, {{GL_FILL, GL_FILL}}},
    {DRAW, CLIP_CONTROL, SETTING_CLIP_CONTROL, 0, {{GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE}}},
    {DRAW, COMPATIBILITY, SETTING_SWITCH, GL_ALPHA_TEST},
    {DRAW, COMPATIBILITY, SETTING_SWITCH, GL_POLYGON_STIPPLE},
    {DRAW, COMPATIBILITY, SETTING_CLAMP, GL_CLAMP_FRAGMENT_COLOR},
    {POINTS, DESKTOP, SETTING_SWITCH, GL_PROGRAM_POINT_SIZE, {{true}}},
    {POINTS, COMPATIBILITY, SETTING_SWITCH, GL_POINT_SMOOTH},
    {TRANSFER, ANY, SETTING_PIXEL_STORE, GL_PACK_ALIGNMENT, {{1}}},
    {TRANSFER, ANY, SETTING_PIXEL_STORE, GL_PACK_SKIP_ROWS},
    {TRANSFER, ANY, SETTING_PIXEL_STORE, GL_PACK_SKIP_PIXELS},
    {TRANSFER, DESKTOP, SETTING_PIXEL_STORE, GL_PACK_IMAGE_HEIGHT},
    {TRANSFER, DESKTOP, SETTING_PIXEL_STORE, GL_PACK_SKIP_IMAGES},
    {TRANSFER, DESKTOP, SETTING_PIXEL_STORE, GL_PACK_SWAP_BYTES},
    {TRANSFER, DESKTOP, SETTING_PIXEL_STORE, GL_PACK_LSB_FIRST},
    {TRANSFER, MESA_INVERT, SETTING_PIXEL_STORE, GL_PACK_INVERT_MESA},
    {TRANSFER, ANY, SETTING_PIXEL_STORE, GL_UNPACK_ALIGNMENT, {{1}}},
    {TRANSFER, ANY, SETTING_PIXEL_STORE, GL_UNPACK_SKIP_ROWS},
    {TRANSFER, ANY, SETTING_PIXEL_STORE, GL_UNPACK_SKIP_PIXELS},
    {TRANSFER, ANY, SETTING_PIXEL_STORE, GL_UNPACK_IMAGE_HEIGHT},
    {TRANSFER, ANY, SETTING_PIXEL_STORE, GL_UNPACK_SKIP_IMAGES},
    {TRANSFER, DESKTOP, SETTING_PIXEL_STORE, GL_UNPACK_SWAP_BYTES},
    {TRANSFER, DESKTOP, SETTING_PIXEL_STORE, GL_UNPACK_LSB_FIRST},
    {TRANSFER, DESKTOP, SETTING_CLAMP, GL_CLAMP_READ_COLOR, {{GL_FIXED_ONLY}}},
    {TRANSFER, COMPATIBILITY, SETTING_PIXEL_TRANSFER, GL_RED_SCALE, {{FLOAT_ONE}}},
    {TRANSFER, COMPATIBILITY, SETTING_PIXEL_TRANSFER, GL_GREEN_SCALE, {{FLOAT_ONE}}},
    {TRANSFER, COMPATIBILITY, SETTING_PIXEL_TRANSFER, GL_BLUE_SCALE, {{FLOAT_ONE}}},
    {TRANSFER, COMPATIBILITY, SETTING_PIXEL_TRANSFER, GL_ALPHA_SCALE, {{FLOAT_ONE}}},
    {TRANSFER, COMPATIBILITY, SETTING_PIXEL_TRANSFER, GL_RED_BIAS},
    {TRANSFER, COMPATIBILITY, SETTING_PIXEL_TRANSFER, GL_GREEN_BIAS},
    {TRANSFER, COMPATIBILITY, SETTING_PIXEL_TRANSFER, GL_BLUE_BIAS},
    {TRANSFER, COMPATIBILITY, SETTING_PIXEL_TRANSFER, GL_ALPHA_BIAS},
    {TRANSFER, COMPATIBILITY, SETTING_PIXEL_TRANSFER, GL_MAP_COLOR},
    {QUERY, QUERY_BUFFERS, SETTING_BUFFER, GL_QUERY_BUFFER},
};

static const GLenum buffer_targets[] = {GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER,
                                        GL_SHADER_STORAGE_BUFFER};
static const GLenum texture_targets[] = {GL_TEXTURE_2D, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BUFFER,
                                         GL_TEXTURE_CUBE_MAP, GL_TEXTURE_3D};

enum slot {
    SLOT_ACTIVE_UNIT,
    SLOT_PROGRAM,
    SLOT_VERTEX_ARRAY,
    SLOT_DRAW_FRAMEBUFFER,
    SLOT_READ_FRAMEBUFFER,
    SLOT_VIEWPORT,
    SLOT_SCISSOR_BOX,
    SLOT_PACK_ROW_LENGTH,
    SLOT_UNPACK_ROW_LENGTH,
    SLOT_SRGB,
    SLOT_BUFFERS,
    SLOT_BLENDS = SLOT_BUFFERS + COUNT_OF(buffer_targets),
    SLOT_COLOR_MASKS = SLOT_BLENDS + STATE_OUTPUTS,
    SLOT_IMAGES = SLOT_COLOR_MASKS + STATE_OUTPUTS,
    SLOT_STORAGE = SLOT_IMAGES + STATE_OUTPUTS,
    SLOT_CLIP_DISTANCES = SLOT_STORAGE + STATE_STORAGE_BUFFERS,
    SLOT_SAMPLERS = SLOT_CLIP_DISTANCES + MOST_CLIP_DISTANCES,
    SLOT_TEXTURES = SLOT_SAMPLERS + STATE_UNITS,
    SLOT_NEUTRALS = SLOT_TEXTURES + STATE_UNITS * COUNT_OF(texture_targets),
    SLOT_COUNT = SLOT_NEUTRALS + COUNT_OF(neutrals)
};

_Static_assert((int)SLOT_COUNT <= (int)STATE_SLOTS, "no room");

void state_open(struct state *state, const GladGLContext *gl, bool es, bool compatibility)
{
    GLint clip_distances = 0;
    if (!es || gl->EXT_clip_cull_distance)
        gl->GetIntegerv(GL_MAX_CLIP_DISTANCES, &clip_distances);
    *state = (struct state){gl, es, compatibility,
                            (GLuint)CLAMP(clip_distances, 0, MOST_CLIP_DISTANCES)};
}

static struct setting_value number(GLuint value)
{
    return (struct setting_value){{(GLint)value}};
}

/* Starts to track a slot, and says whether it has yet to be given this value. */
static bool differs(struct state *state, int at, struct setting setting, struct setting_value value)
{
    struct state_slot *slot = &state->slots[at];
    if (!slot->touched) {
        *slot = (struct state_slot){setting, .touched = true, .known = state->restores};
        if (state->restores)
            slot->now = slot->host = setting_read(state->gl, setting);
        state->touched[state->touched_count++] = (uint8_t)at;
    }
    return !slot->known || memcmp(&slot->now, &value, sizeof value) != 0;
}

static void change(struct state *state, int at, struct setting setting, struct setting_value value)
{
    if (!differs(state, at, setting, value))
        return;
    setting_write(state->gl, setting, value);
    state->slots[at].now = value;
    state->slots[at].known = true;
}

static void select_unit(struct state *state, GLuint unit)
{
    change(state, SLOT_ACTIVE_UNIT, (struct setting){SETTING_ACTIVE_UNIT, GL_ACTIVE_TEXTURE},
           number(GL_TEXTURE0 + unit));
}

static int place_of(const GLenum *targets, GLenum target)
{
    int place = 0;
    while (targets[place] != target)
        place++;
    return place;
}

/* As change(), for settings that GL reaches through another. */
static void change_through(struct state *state, int at, struct setting setting,
                           struct setting_value value)
{
    const bool unread = state->restores && !state->slots[at].touched;
    if (setting.kind == SETTING_STORAGE) /* Binding to an index binds to the target too. */
        state_bind_buffer(state, GL_SHADER_STORAGE_BUFFER, (GLuint)value.numbers[0]);
    else if ((setting.kind == SETTING_SAMPLER && unread) ||
             (setting.kind == SETTING_TEXTURE && (unread || differs(state, at, setting, value))))
        select_unit(state, setting.index);
    change(state, at, setting, value);
}

void state_begin(struct state *state, bool restores)
{
    while (state->touched_count)
        state->slots[state->touched[--state->touched_count]].touched = false;
    state->restores = restores;
    state->neutral = 0;
}

/* Backwards, so that a setting comes before the one that it is reached through. */
void state_end(struct state *state)
{
    for (int i = state->restores ? state->touched_count : 0; i--;) {
        struct state_slot *slot = &state->slots[state->touched[i]];
        /* A program that the host deleted while it was in use is gone once another has been used.
         */
        if (slot->setting.kind == SETTING_PROGRAM && slot->host.numbers[0] &&
            !state->gl->IsProgram((GLuint)slot->host.numbers[0]))
            slot->host = number(0);
        change_through(state, state->touched[i], slot->setting, slot->host);
    }
}

void state_distrust(struct state *state)
{
    for (int i = 0; i < state->touched_count; i++)
        state->slots[state->touched[i]].known = false;
    state->neutral = 0;
}

static bool has(const struct state *state, enum scope scope)
{
    const GladGLContext *gl = state->gl;
    switch (scope) {
    case DESKTOP:
        return !state->es;
    case COMPATIBILITY:
        return state->compatibility;
    case ES:
        return state->es;
    case ES_3_1:
        return gl->ES_VERSION_3_1;
    case ES_3_2:
        return gl->ES_VERSION_3_2;
    case CLIP_CONTROL:
        return gl->ClipControl;
    case QUERY_BUFFERS:
        return gl->VERSION_4_4 || gl->ARB_query_buffer_object;
    case MESA_INVERT:
        return gl->MESA_pack_invert;
    default:
        return true;
    }
}

static void neutralize(struct state *state, enum group group)
{
    if (state->neutral & group)
        return;
    for (int i = 0; i < (int)COUNT_OF(neutrals); i++)
        if (neutrals[i].group == group && has(state, neutrals[i].scope))
            change(state, SLOT_NEUTRALS + i, (struct setting){neutrals[i].kind, neutrals[i].name},
                   neutrals[i].value);
    for (GLuint i = 0; group == DRAW && i < state->clip_distances; i++)
        change(state, SLOT_CLIP_DISTANCES + (int)i,
               (struct setting){SETTING_SWITCH, GL_CLIP_DISTANCE0 + i}, number(false));
    state->neutral |= group;
}

void state_prepare_draw(struct state *state, int outputs)
{
    neutralize(state, DRAW);
    /* Without glEnablei, all draw buffers have the settings of the first. */
    for (int i = 0; i < (state->gl->Enablei ? outputs : 1); i++) {
        change(state, SLOT_BLENDS + i, (struct setting){SETTING_BLEND, GL_BLEND, (GLuint)i},
               number(false));
        change(state, SLOT_COLOR_MASKS + i, (struct setting){SETTING_COLOR_MASK, 0, (GLuint)i},
               (struct setting_value){{true, true, true, true}});
    }
}

void state_encode_srgb(struct state *state, bool encodes)
{
    if (!state->es)
        change(state, SLOT_SRGB, (struct setting){SETTING_SWITCH, GL_FRAMEBUFFER_SRGB},
               number(encodes));
}

void state_prepare_points(struct state *state)
{
    neutralize(state, POINTS);
}

void state_prepare_transfer(struct state *state)
{
    neutralize(state, TRANSFER);
}

void state_prepare_query(struct state *state)
{
    neutralize(state, QUERY);
}

void state_use_program(struct state *state, GLuint program)
{
    change(state, SLOT_PROGRAM, (struct setting){SETTING_PROGRAM, GL_CURRENT_PROGRAM},
           number(program));
}

void state_bind_vertex_array(struct state *state, GLuint array)
{
    change(state, SLOT_VERTEX_ARRAY,
           (struct setting){SETTING_VERTEX_ARRAY, GL_VERTEX_ARRAY_BINDING}, number(array));
}

void state_bind_framebuffer(struct state *state, GLenum target, GLuint framebuffer)
{
    if (target != GL_READ_FRAMEBUFFER)
        change(state, SLOT_DRAW_FRAMEBUFFER,
               (struct setting){SETTING_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER}, number(framebuffer));
    if (target != GL_DRAW_FRAMEBUFFER)
        change(state, SLOT_READ_FRAMEBUFFER,
               (struct setting){SETTING_FRAMEBUFFER, GL_READ_FRAMEBUFFER}, number(framebuffer));
}

void state_bind_buffer(struct state *state, GLenum target, GLuint buffer)
{
    change(state, SLOT_BUFFERS + place_of(buffer_targets, target),
           (struct setting){SETTING_BUFFER, target}, number(buffer));
}

void state_bind_texture(struct state *state, int unit, GLenum target, GLuint texture)
{
    change_through(state, SLOT_TEXTURES + place_of(texture_targets, target) * STATE_UNITS + unit,
                   (struct setting){SETTING_TEXTURE, target, (GLuint)unit}, number(texture));
}

void state_bind_sampler(struct state *state, int unit, GLuint sampler)
{
    change_through(state, SLOT_SAMPLERS + unit,
                   (struct setting){SETTING_SAMPLER, GL_SAMPLER_BINDING, (GLuint)unit},
                   number(sampler));
}

void state_edit_texture(struct state *state, GLenum target, GLuint texture)
{
    select_unit(state, 0);
    state_bind_texture(state, 0, target, texture);
}

void state_bind_storage(struct state *state, int index, GLuint buffer, int64_t offset, int64_t size)
{
    change_through(state, SLOT_STORAGE + index, (struct setting){SETTING_STORAGE, 0, (GLuint)index},
                   setting_of_range(buffer, offset, size));
}

void state_bind_image(struct state *state, int unit, GLuint texture, int layer, GLenum format)
{
    change(state, SLOT_IMAGES + unit, (struct setting){SETTING_IMAGE, 0, (GLuint)unit},
           (struct setting_value){{(GLint)texture, 0, false, layer, GL_WRITE_ONLY, (GLint)format}});
}

void state_set_row_length(struct state *state, GLenum name, int texels)
{
    change(state, name == GL_PACK_ROW_LENGTH ? SLOT_PACK_ROW_LENGTH : SLOT_UNPACK_ROW_LENGTH,
           (struct setting){SETTING_PIXEL_STORE, name}, number((GLuint)texels));
}

void state_set_viewport(struct state *state, int width, int height)
{
    change(state, SLOT_VIEWPORT, (struct setting){SETTING_VIEWPORT, GL_VIEWPORT},
           setting_of_floats((GLfloat[]){0, 0, (GLfloat)width, (GLfloat)height}, 4));
}

void state_set_scissor(struct state *state, struct rect box)
{
    change(state, SLOT_SCISSOR_BOX, (struct setting){SETTING_SCISSOR_BOX, GL_SCISSOR_BOX},
           (struct setting_value){{box.x, box.y, box.width, box.height}});
}

static bool binds(enum setting_kind kind, enum object object)
{
    static const enum setting_kind kinds[][2] = {
        [OBJECT_BUFFER] = {SETTING_BUFFER, SETTING_STORAGE},
        [OBJECT_FRAMEBUFFER] = {SETTING_FRAMEBUFFER, SETTING_FRAMEBUFFER},
        [OBJECT_PROGRAM] = {SETTING_PROGRAM, SETTING_PROGRAM},
        [OBJECT_SAMPLER] = {SETTING_SAMPLER, SETTING_SAMPLER},
        [OBJECT_TEXTURE] = {SETTING_TEXTURE, SETTING_IMAGE},
        [OBJECT_VERTEX_ARRAY] = {SETTING_VERTEX_ARRAY, SETTING_VERTEX_ARRAY}};
    return kind == kinds[object][0] || kind == kinds[object][1];
}

void state_delete(struct state *state, enum object object, GLuint *name)
{
    const GladGLContext *gl = state->gl;
    if (!*name)
        return;
    if (object == OBJECT_PROGRAM) {
        state_use_program(state, 0); /* One that is in use would live on. */
        gl->DeleteProgram(*name);
    } else {
        const PFNGLDELETEBUFFERSPROC deleters[] = {[OBJECT_BUFFER] = gl->DeleteBuffers,
                                                   [OBJECT_FRAMEBUFFER] = gl->DeleteFramebuffers,
                                                   [OBJECT_SAMPLER] = gl->DeleteSamplers,
                                                   [OBJECT_TEXTURE] = gl->DeleteTextures,
                                                   [OBJECT_VERTEX_ARRAY] = gl->DeleteVertexArrays};
        deleters[object](1, name);
    }
    for (int i = 0; i < state->touched_count; i++) {
        struct state_slot *slot = &state->slots[state->touched[i]];
        if (!binds(slot->setting.kind, object))
            continue;
        slot->known &= slot->now.numbers[0] != (GLint)*name;
        /* The host may have bound a texture that fragma lent it. */
        if (slot->host.numbers[0] == (GLint)*name)
            slot->host.numbers[0] = 0;
    }
    *name = 0;
}
