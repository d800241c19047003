/* Effects: shaders of one pass or many, with typed parameters, and buffers that last from step to
 * step. A plain kernel is the simplest. docs/effects.md describes the dialects, and
 * fragma_effect_load() in <fragma/io.h> reads a file in any of them. See <fragma/base.h> for errors
 * and threads.
 *
 *     fragma_effect_create(context, &effect);
 *     fragma_effect_load(effect, FRAGMA_DESC(kernel, .path = "Bloom.fs"));
 *     fragma_effect_set_numbers(effect, 0, "intensity", 1, &(double){0.8});
 *     fragma_effect_set_input(effect, "inputImage", photo);
 *     fragma_effect_run(effect, NULL, &result);
 */
#ifndef FRAGMA_EFFECT_H
#define FRAGMA_EFFECT_H

#include <fragma/kernel.h>

FRAGMA_BEGIN_DECLARATIONS

/* Shaders that run in turn, their settings, and how far they have run. It is reference-counted, and
 * may outlive its context: after that it can still be described and destroyed. */
typedef struct fragma_effect fragma_effect;

/* What the host gives to a shader's code. */
typedef enum fragma_dialect {
    FRAGMA_DIALECT_AUTO = 0, /* GLSL, SHADERTOY or TRANSITION, by the function that it defines. */
    FRAGMA_DIALECT_GLSL = 1,
    FRAGMA_DIALECT_SHADERTOY = 2,
    FRAGMA_DIALECT_ISF = 3, /* The inputs, parameters and buffers are declared for it. */
    FRAGMA_DIALECT_TRANSITION = 4
} fragma_dialect;

typedef enum fragma_meaning {
    FRAGMA_MEANING_NONE = 0,
    FRAGMA_MEANING_COLOR = 1, /* RGBA. A parameter also takes three values, and is then opaque. */
    FRAGMA_MEANING_POINT = 2,
    FRAGMA_MEANING_EVENT = 3, /* An ISF bool that, once set, is true for the next step alone. */
    FRAGMA_MEANING_AUDIO = 4, /* An input with a row of samples for each channel. */
    FRAGMA_MEANING_SPECTRUM = 5,
    FRAGMA_MEANING_BUILT_IN = 6, /* A parameter that is the dialect's own, such as the time. */
    FRAGMA_MEANING_BUFFER = 7,   /* An output besides the result, which may have its own size. */
    FRAGMA_MEANING_MESH = 8      /* The input that holds a shader's `mesh`. */
} fragma_meaning;

typedef enum fragma_need {
    FRAGMA_NEED_REQUIRED = 0,
    FRAGMA_NEED_EXPECTED = 1, /* Without an array it reads as zeros, and a warning is logged. */
    FRAGMA_NEED_OPTIONAL = 2  /* The same without the warning. */
} fragma_need;

/* An input, parameter, output or file. The same struct declares one and describes one. */
typedef struct fragma_effect_variable_desc {
    size_t size;
    const char *name;
    const char *label; /* A name for people, or NULL. */
    /* A parameter is declared as float, int, bool, vec2, vec3 or vec4. A plain uniform that the
     * shader never uses is described as "". */
    const char *glsl_type;
    /* Each is NULL, or has a number for every component. The default may lie outside the range. */
    const double *defaults, *minimum, *maximum;
    /* The only values that it takes, besides its default. NULL stands for 0, 1 and so on. */
    const double *choices;
    const char *const *choice_labels; /* May be NULL. */
    const char *path;                 /* The file that an input is meant to come from, or NULL. */
    fragma_array *array;              /* What an input has until it is given another, or NULL. */
    int32_t choice_count;
    fragma_meaning meaning;
    fragma_need need; /* Of an input. */
    int32_t line;     /* Where the shader's file declares it, for messages; or 0. */

    /* The rest is only filled in, and is as in fragma_variable. */
    fragma_type type;
    int32_t components, used, opaque;
    int32_t shader; /* Counted from 1. */
    int32_t is_set; /* The caller has given a parameter a value. */
} fragma_effect_variable_desc;

typedef struct fragma_binding_desc {
    size_t size;
    const char *sampler; /* One that the pass does not have is ignored. */
    const char *source;  /* An input or a buffer. NULL gives zeros. */
    const fragma_sampling_desc *sampling;
} fragma_binding_desc;

typedef struct fragma_effect_pass_desc {
    size_t size;
    /* GLSL of its own, as in fragma_kernel_desc, in place of the shader's. Such a pass is a plain
     * kernel or a Shadertoy shader, whatever the dialect, and does not count in ISF's PASSINDEX. */
    const char *path, *source;
    const char *common_path, *common_source; /* Text that goes before that, and its name. */
    /* A sampler without a binding reads the input or buffer of its name. Ends with NULL. */
    const fragma_binding_desc *const *bindings;
    const char *buffer; /* The name under which passes read the result, or NULL. */
    /* Expressions such as "floor($WIDTH / 2)", over $WIDTH, $HEIGHT and the shader's parameters of
     * one component. Results are rounded down, to 1 at least. Default: $WIDTH and $HEIGHT. */
    const char *width, *height;
    const char *size_of; /* The input whose size those two are. Default: the run's size. */
    /* Of the buffer: F32, which is the default, F16, U16 or U8. U8 becomes U16 in a run that has a
     * deeper picture as input. */
    fragma_type type;
    /* Until a step has written a buffer it reads as zeros, or if any of its passes sets this, as
     * the step before left it. */
    int32_t persistent;
    int32_t line;
    int32_t reserved;
} fragma_effect_pass_desc;

/* Lists end with NULL. Samplers and uniforms that they leave out are found in the code. */
typedef struct fragma_effect_shader_desc {
    size_t size;
    const char *path, *source; /* These four are as in fragma_kernel_desc. */
    const char *const *defines;
    const char *const *include_dirs;
    const char *vertex_path, *vertex_source; /* The vertex shader of ISF or of a mesh, or NULL. */
    const char *description, *credit;
    const fragma_effect_variable_desc *const *inputs;
    const fragma_effect_variable_desc *const *parameters;
    const fragma_effect_pass_desc *const *passes; /* Default: one. The last gives the result. */
    /* Triangles that the two shaders draw with a depth test, as docs/meshes.md describes; or NULL.
     * The effect keeps the array alive. */
    fragma_array *mesh;
    const double *camera; /* Three numbers, for matrices that are not set; or NULL. */
    fragma_dialect dialect;
    int32_t reserved;
} fragma_effect_shader_desc;

/* The strings last as long as the effect. */
typedef struct fragma_effect_shader_info {
    size_t size;
    const char *path;
    const char *description, *credit; /* Or NULL. */
    double step_seconds;              /* What iTimeDelta or TIMEDELTA has been set to, or 0. */
    fragma_dialect dialect;           /* All but GLSL expect RGB, and have a clock. */
    int32_t pass_count;
    /* A transition's two inputs, or else NULL. It also has a parameter named progress. */
    const char *from, *to;
} fragma_effect_shader_info;

typedef struct fragma_effect_run_desc {
    size_t size;
    fragma_job *job;
    fragma_array *into;           /* This and `outputs` are as in fragma_run_desc. */
    const fragma_input *inputs;   /* By name and for this run alone, such as a stream's frames. */
    const fragma_output *outputs; /* A buffer without `size_of` counts as an output. */
    /* How far a step moves the time, unless a shader's own parameter is set. Default 1/60. */
    double step_seconds;
    /* With a duration, the progress of transitions runs from 0 to 1 over this stretch of time. */
    double start_seconds, duration_seconds;
    int32_t width, height; /* Default: that of an `into` array, or else of the first input. */
    int32_t steps;         /* Default 1. */
    int32_t check_finite;  /* Fail at the first step that gives NaN or infinity. */
    int32_t is_last;       /* Keeps nothing for a next run, and resets the effect. */
    int32_t reserved;
    /* These three are as in fragma_run_desc. Persistent buffers count as fed back, and the next
     * run's step number is `steps` further on, however many were taken. */
    const double *until;
    fragma_run_report *report;
    int64_t depth;
} fragma_effect_run_desc;

/* A mesh is an F32 array of four channels, with three rows for each triangle. A row's columns are
 * the position, normal, texture coordinate, colour and tangent of one vertex. */
#define FRAGMA_MESH_COLUMNS 5

typedef enum fragma_mesh_shape {
    FRAGMA_MESH_QUAD = 0,  /* From -1 to 1 in x and y, facing +z. */
    FRAGMA_MESH_CUBE = 1,  /* From -0.5 to 0.5. */
    FRAGMA_MESH_SPHERE = 2 /* Of radius 1. */
} fragma_mesh_shape;

/* Creates a mesh that the context owns. Errors: only the common ones. One thread at a time. */
fragma_status fragma_mesh_create(fragma_context *context, fragma_mesh_shape shape,
                                 fragma_array **mesh);

/* Creates an effect without shaders, for the caller to destroy. Errors: only the common ones. One
 * thread at a time. */
fragma_status fragma_effect_create(fragma_context *context, fragma_effect **effect);

/* Adds a reference for the caller to destroy, and returns `effect`. One thread at a time. */
fragma_effect *fragma_effect_retain(fragma_effect *effect);

/* Drops a reference. Accepts NULL. Jobs keep what they need. One thread at a time. */
void fragma_effect_destroy(fragma_effect *effect);

/* The effect's context, which its creator owns, or NULL once that is gone. One thread at a time. */
fragma_context *fragma_effect_context(const fragma_effect *effect);

/* Compile a shader, or copy a kernel with its settings, to run after those that the effect has.
 * Kernels are wired as in fragma_run_desc. The first input of a shader that lists its inputs reads
 * the shader before it. A failure leaves the effect as it was. Errors: those of
 * fragma_kernel_create(), with FRAGMA_ERROR_SHADER also for a faulty description. One thread at a
 * time. */
fragma_status fragma_effect_add_shader(fragma_effect *effect,
                                       const fragma_effect_shader_desc *desc);
fragma_status fragma_effect_add_kernel(fragma_effect *effect, const fragma_kernel *kernel);

/* Count and describe the shaders, which count from 1. The count is 0 for NULL, and the description
 * fails only on a bad argument. One thread at a time. */
int32_t fragma_effect_shader_count(const fragma_effect *effect);
fragma_status fragma_effect_get_shader(const fragma_effect *effect, int32_t shader,
                                       fragma_effect_shader_info *info);

/* Count and describe the variables of all shaders, in order. FRAGMA_ROLE_UNIFORM stands for
 * parameters, and a shader's first output is its result. What is pointed to lasts as long as the
 * effect. The count is 0 for NULL, and the description fails only on a bad argument. One thread at
 * a time. */
int32_t fragma_effect_variable_count(const fragma_effect *effect, fragma_role role);
fragma_status fragma_effect_get_variable(const fragma_effect *effect, fragma_role role,
                                         int32_t index, fragma_effect_variable_desc *variable);

/* Sets a parameter for later runs, in one shader or, for 0, in all that have it. Errors:
 * FRAGMA_ERROR_ARGUMENT for an unknown name, a wrong count, or a value that it does not take. One
 * thread at a time. */
fragma_status fragma_effect_set_numbers(fragma_effect *effect, int32_t shader, const char *name,
                                        size_t count, const double *values);

/* Gives an input its array for later runs, or takes it away with NULL. The effect keeps the array
 * alive. Errors: those of fragma_kernel_convert_input(). One thread at a time. */
fragma_status fragma_effect_set_input(fragma_effect *effect, const char *name, fragma_array *array);

/* Chooses how an input is sampled. Fields that are zero stay as the shader has them. Errors:
 * FRAGMA_ERROR_ARGUMENT for an unknown name. One thread at a time. */
fragma_status fragma_effect_set_sampling(fragma_effect *effect, const char *input,
                                         const fragma_sampling_desc *desc);

/* Hands an output to an input at the next step, also from one run to the next. A NULL `output` is
 * the last shader's result. Errors: FRAGMA_ERROR_ARGUMENT for an unknown name, or an input that is
 * fed already. One thread at a time. */
fragma_status fragma_effect_add_feedback(fragma_effect *effect, const char *input,
                                         const char *output);

/* Takes the next steps. `result`, which may be NULL, receives the last shader's result as a new
 * array that the context owns. The effect has moved on once the work is in the job, so reset it if
 * that job fails. Errors: FRAGMA_ERROR_FILE for an input whose file was missing, and those of
 * fragma_run(). One thread at a time. */
fragma_status fragma_effect_run(fragma_effect *effect, const fragma_effect_run_desc *desc,
                                fragma_array **result);

/* Goes back to step 0, with empty buffers. Parameters and inputs stay. Accepts NULL. One thread at
 * a time. */
void fragma_effect_reset(fragma_effect *effect);

FRAGMA_END_DECLARATIONS

#endif
