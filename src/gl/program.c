#include "gl/program.h"

#include "base/numbers.h"
#include "base/status.h"
#include "base/text.h"
#include "gl/binary.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 1024, LONGEST_LOG = 8192 };

static const struct uniform_type uniform_types[] = {
    {"float", GL_FLOAT, FRAGMA_F32, 1, 1},
    {"vec2", GL_FLOAT_VEC2, FRAGMA_F32, 1, 2},
    {"vec3", GL_FLOAT_VEC3, FRAGMA_F32, 1, 3},
    {"vec4", GL_FLOAT_VEC4, FRAGMA_F32, 1, 4},
    {"int", GL_INT, FRAGMA_I32, 1, 1},
    {"ivec2", GL_INT_VEC2, FRAGMA_I32, 1, 2},
    {"ivec3", GL_INT_VEC3, FRAGMA_I32, 1, 3},
    {"ivec4", GL_INT_VEC4, FRAGMA_I32, 1, 4},
    {"uint", GL_UNSIGNED_INT, FRAGMA_U32, 1, 1},
    {"uvec2", GL_UNSIGNED_INT_VEC2, FRAGMA_U32, 1, 2},
    {"uvec3", GL_UNSIGNED_INT_VEC3, FRAGMA_U32, 1, 3},
    {"uvec4", GL_UNSIGNED_INT_VEC4, FRAGMA_U32, 1, 4},
    {"bool", GL_BOOL, FRAGMA_I32, 1, 1},
    {"bvec2", GL_BOOL_VEC2, FRAGMA_I32, 1, 2},
    {"bvec3", GL_BOOL_VEC3, FRAGMA_I32, 1, 3},
    {"bvec4", GL_BOOL_VEC4, FRAGMA_I32, 1, 4},
    {"mat2", GL_FLOAT_MAT2, FRAGMA_F32, 2, 2},
    {"mat2x3", GL_FLOAT_MAT2x3, FRAGMA_F32, 2, 3},
    {"mat2x4", GL_FLOAT_MAT2x4, FRAGMA_F32, 2, 4},
    {"mat3x2", GL_FLOAT_MAT3x2, FRAGMA_F32, 3, 2},
    {"mat3", GL_FLOAT_MAT3, FRAGMA_F32, 3, 3},
    {"mat3x4", GL_FLOAT_MAT3x4, FRAGMA_F32, 3, 4},
    {"mat4x2", GL_FLOAT_MAT4x2, FRAGMA_F32, 4, 2},
    {"mat4x3", GL_FLOAT_MAT4x3, FRAGMA_F32, 4, 3},
    {"mat4", GL_FLOAT_MAT4, FRAGMA_F32, 4, 4},
};

static const struct uniform_type *find_type(GLenum gl_type)
{
    for (size_t i = 0; i < COUNT_OF(uniform_types); i++)
        if (uniform_types[i].gl_type == gl_type)
            return &uniform_types[i];
    return NULL;
}

static GLuint attach(const GladGLContext *gl, GLuint program, GLenum stage, const char *text)
{
    const GLuint shader = gl->CreateShader(stage);
    gl->ShaderSource(shader, 1, &text, NULL);
    gl->CompileShader(shader);
    gl->AttachShader(program, shader);
    return shader;
}

void program_start(struct device *device, const char *vertex, const char *main,
                   struct program *program)
{
    const GladGLContext *gl = &device->gl;
    *program = (struct program){gl->CreateProgram(), .key = binary_key(device, vertex, main)};
    program->linking = program->key && binary_load(device, program->name, program->key);
    if (program->linking)
        return;
    program->shaders[0] =
        attach(gl, program->name, vertex ? GL_FRAGMENT_SHADER : GL_COMPUTE_SHADER, main);
    if (vertex)
        program->shaders[1] = attach(gl, program->name, GL_VERTEX_SHADER, vertex);
}

/* The first of its shaders for which the driver answers no, or 0. */
static GLuint find_shader_without(const GladGLContext *gl, const struct program *program,
                                  GLenum status)
{
    for (size_t i = 0; i < COUNT_OF(program->shaders) && program->shaders[i]; i++) {
        GLint answer = GL_TRUE;
        gl->GetShaderiv(program->shaders[i], status, &answer);
        if (!answer)
            return program->shaders[i];
    }
    return 0;
}

/* Gives the shader that keeps it from linking, or 0. */
static GLuint start_linking(const GladGLContext *gl, struct program *program)
{
    if (program->linking)
        return 0;
    const GLuint faulty = find_shader_without(gl, program, GL_COMPILE_STATUS);
    program->linking = !faulty;
    if (!faulty)
        gl->LinkProgram(program->name);
    return faulty;
}

bool program_is_busy(const struct device *device, struct program *program)
{
    const GladGLContext *gl = &device->gl;
    GLint complete = GL_TRUE;
    if (!device->can.compiles_in_background || program->ready)
        return false;
    if (!program->linking && find_shader_without(gl, program, GL_COMPLETION_STATUS_KHR))
        return true;
    if (!start_linking(gl, program))
        gl->GetProgramiv(program->name, GL_COMPLETION_STATUS_KHR, &complete);
    return !complete;
}

static fragma_status check_link(struct device *device, const struct source *source,
                                struct program *program)
{
    const GladGLContext *gl = &device->gl;
    GLint linked = GL_FALSE;
    char log[LONGEST_LOG] = "";
    const GLuint faulty = start_linking(gl, program);
    if (faulty)
        gl->GetShaderInfoLog(faulty, sizeof log, NULL, log);
    else
        gl->GetProgramiv(program->name, GL_LINK_STATUS, &linked);
    if (!linked && !faulty)
        gl->GetProgramInfoLog(program->name, sizeof log, NULL, log);
    TRY(device_check(device));
    return linked ? FRAGMA_OK : source_fail_with_log(source, log);
}

static void read_initial_values(const GladGLContext *gl, GLuint program, struct uniform *uniform)
{
    const size_t each = (size_t)(uniform->components / uniform->elements);
    for (int i = 0; i < uniform->elements; i++) {
        char name[LONGEST_NAME + 16];
        (void)snprintf(name, sizeof name, "%s[%d]", uniform->name, i);
        const GLint location = i ? gl->GetUniformLocation(program, name) : uniform->location;
        void *values = uniform->initial + (size_t)i * each;
        if (location < 0)
            continue;
        if (uniform->type->type == FRAGMA_F32)
            gl->GetUniformfv(program, location, values);
        else if (uniform->type->type == FRAGMA_I32)
            gl->GetUniformiv(program, location, values);
        else
            gl->GetUniformuiv(program, location, values);
    }
}

static fragma_status bind_sampler(const GladGLContext *gl, const struct source *source,
                                  const struct uniform *uniform)
{
    for (int i = 0; i < source->input_count; i++)
        if (!strcmp(source->inputs[i].symbol, uniform->name)) {
            gl->Uniform1i(uniform->location, i);
            return FRAGMA_OK;
        }
    return FAIL(FRAGMA_ERROR_SHADER,
                "%s: uniform %s cannot be set: use float, int, uint and bool types, or a plain "
                "sampler2D",
                source->file_count ? source->files[0] : "shader", uniform->name);
}

static fragma_status add_uniform(struct device *device, const struct source *source,
                                 struct program *program, GLuint index)
{
    const GladGLContext *gl = &device->gl;
    char name[LONGEST_NAME] = "";
    GLint elements = 1;
    GLenum gl_type = 0;
    gl->GetActiveUniform(program->name, index, sizeof name, NULL, &elements, &gl_type, name);
    const GLint location = gl->GetUniformLocation(program->name, name);
    TRY(device_take_error(device));
    if (!strncmp(name, "gl_", 3) || !strncmp(name, "fg_image_", 9))
        return FRAGMA_OK;
    if (location < 0)
        return FAIL(FRAGMA_ERROR_SHADER, "%s: %s is in a uniform block; declare it by itself",
                    source->file_count ? source->files[0] : "shader", name);
    const size_t length = strlen(name);
    /* Before GL 4.2 a driver may name an array without this. */
    const bool has_index = length > 3 && !strcmp(name + length - 3, "[0]");

    struct uniform *uniform = &program->uniforms[program->uniform_count++];
    *uniform = (struct uniform){.name = string_copy_part(name, has_index ? length - 3 : length),
                                .is_array = has_index || elements > 1,
                                .type = find_type(gl_type),
                                .location = location,
                                .elements = elements};
    if (!uniform->name)
        return FAIL_MEMORY();
    if (!uniform->type)
        return bind_sampler(gl, source, uniform);
    uniform->components = elements * uniform->type->columns * uniform->type->rows;
    uniform->initial = calloc(2 * (size_t)uniform->components, sizeof *uniform->initial);
    if (!uniform->initial)
        return FAIL_MEMORY();
    uniform->current = uniform->initial + uniform->components;
    read_initial_values(gl, program->name, uniform);
    memcpy(uniform->current, uniform->initial, (size_t)uniform->components * sizeof(uint32_t));
    const size_t prefix = strlen(HELD_UNIFORM_PREFIX);
    if (!strncmp(uniform->name, HELD_UNIFORM_PREFIX, prefix))
        memmove(uniform->name, uniform->name + prefix, strlen(uniform->name) - prefix + 1);
    return FRAGMA_OK;
}

static fragma_status build(struct device *device, const struct source *source,
                           struct program *program)
{
    TRY(check_link(device, source, program));
    if (program->key && program->shaders[0])
        binary_store(device, program->name, program->key);
    GLint count = 0;
    device->gl.GetProgramiv(program->name, GL_ACTIVE_UNIFORMS, &count);
    program->uniforms = calloc((size_t)count + 1, sizeof *program->uniforms);
    if (!program->uniforms)
        return FAIL_MEMORY();
    state_use_program(&device->state, program->name);
    for (GLuint i = 0; i < (GLuint)count; i++)
        TRY(add_uniform(device, source, program, i));
    return device_check(device);
}

static void drop_shaders(struct device *device, struct program *program)
{
    for (size_t i = 0; i < COUNT_OF(program->shaders); i++) {
        if (device && program->shaders[i])
            device->gl.DeleteShader(program->shaders[i]);
        program->shaders[i] = 0;
    }
    free(program->key);
    program->key = NULL;
}

fragma_status program_finish(struct device *device, const struct source *source,
                             struct program *program)
{
    const fragma_status status = build(device, source, program);
    drop_shaders(device, program);
    program->ready = !status;
    if (status)
        program_destroy(device, program);
    return status && device_is_lost(device) ? device_check(device) : status;
}

void program_destroy(struct device *device, struct program *program)
{
    drop_shaders(device, program);
    if (device)
        state_delete(&device->state, OBJECT_PROGRAM, &program->name);
    for (int i = 0; i < program->uniform_count; i++) {
        free(program->uniforms[i].name);
        free(program->uniforms[i].initial);
    }
    free(program->uniforms);
    *program = (struct program){0};
}

static void upload(const GladGLContext *gl, const struct uniform *uniform)
{
    const struct uniform_type *type = uniform->type;
    const GLint at = uniform->location, count = uniform->elements;
    const void *values = uniform->current;
    if (type->columns > 1) {
        const PFNGLUNIFORMMATRIX2FVPROC matrices[3][3] = {
            {gl->UniformMatrix2fv, gl->UniformMatrix2x3fv, gl->UniformMatrix2x4fv},
            {gl->UniformMatrix3x2fv, gl->UniformMatrix3fv, gl->UniformMatrix3x4fv},
            {gl->UniformMatrix4x2fv, gl->UniformMatrix4x3fv, gl->UniformMatrix4fv}};
        matrices[type->columns - 2][type->rows - 2](at, count, GL_FALSE, values);
    } else if (type->type == FRAGMA_F32) {
        const PFNGLUNIFORM1FVPROC floats[] = {gl->Uniform1fv, gl->Uniform2fv, gl->Uniform3fv,
                                              gl->Uniform4fv};
        floats[type->rows - 1](at, count, values);
    } else if (type->type == FRAGMA_I32) {
        const PFNGLUNIFORM1IVPROC ints[] = {gl->Uniform1iv, gl->Uniform2iv, gl->Uniform3iv,
                                            gl->Uniform4iv};
        ints[type->rows - 1](at, count, values);
    } else {
        const PFNGLUNIFORM1UIVPROC uints[] = {gl->Uniform1uiv, gl->Uniform2uiv, gl->Uniform3uiv,
                                              gl->Uniform4uiv};
        uints[type->rows - 1](at, count, values);
    }
}

void uniform_set(struct device *device, struct uniform *uniform, const void *values, int count)
{
    count = MIN(count, uniform->components);
    const size_t given = (size_t)count * sizeof(uint32_t);
    const size_t rest = (size_t)uniform->components * sizeof(uint32_t) - given;
    if ((!given || !memcmp(uniform->current, values, given)) &&
        !memcmp(uniform->current + count, uniform->initial + count, rest))
        return;
    if (given)
        memcpy(uniform->current, values, given);
    memcpy(uniform->current + count, uniform->initial + count, rest);
    upload(&device->gl, uniform);
}
