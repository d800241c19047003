/* Kernels: the user's own fragment shaders. docs/shaders.md describes the language and the prelude.
 * See <fragma/base.h> for errors, ownership and threads. */
#ifndef FRAGMA_KERNEL_H
#define FRAGMA_KERNEL_H

#include <fragma/array.h>

FRAGMA_BEGIN_DECLARATIONS

/* Give `path`, `source` or both. Lists end with NULL. */
typedef struct fragma_kernel_desc {
    size_t size;
    const char *path;   /* The file to read; with `source`, the name for errors and #include. */
    const char *source; /* GLSL text. */
    const char *const *defines; /* "NAME" or "NAME=VALUE". */
    const char *const *include_dirs;
} fragma_kernel_desc;

typedef enum fragma_role {
    FRAGMA_ROLE_INPUT = 0,
    FRAGMA_ROLE_OUTPUT = 1,
    FRAGMA_ROLE_UNIFORM = 2,
    FRAGMA_ROLE_FILE = 3 /* The kernel's file and those it includes. Only `name` is set. */
} fragma_role;

typedef enum fragma_border {
    FRAGMA_BORDER_DEFAULT = 0, /* What the shader's pragma says, or else clamp. */
    FRAGMA_BORDER_CLAMP = 1,
    FRAGMA_BORDER_WRAP = 2,
    FRAGMA_BORDER_MIRROR = 3, /* The edge repeats: c b a | a b c. */
    FRAGMA_BORDER_ZERO = 4
} fragma_border;

/* Something that a kernel declares. The strings live as long as the kernel. */
typedef struct fragma_variable {
    size_t size;
    const char *name;
    const char *glsl_type; /* Such as "vec3". "" for a uniform that the shader never uses. */
    fragma_type type;      /* FRAGMA_F32, FRAGMA_I32 or FRAGMA_U32. bool counts as FRAGMA_I32. */
    int32_t components;    /* Numbers in all, over rows, columns and array elements. */
    int32_t used;          /* 0 where the shader declares it and does not need it. */
    int32_t opaque;        /* An output that its dialect shows without alpha, as Shadertoy does. */
    int32_t reach;         /* Of an input: how far from its position the shader reads, or -1. */
    fragma_border border;  /* Of an input, as its pragma or fragma_kernel_set_sampling() says. */
} fragma_variable;

typedef enum fragma_filtering {
    FRAGMA_FILTERING_DEFAULT = 0, /* What the shader's pragma or dialect says, or else nearest. */
    FRAGMA_FILTERING_LINEAR = 1,
    FRAGMA_FILTERING_NEAREST = 2
} fragma_filtering;

/* Which mip levels a shader sees. docs/shaders.md has the rules. */
typedef enum fragma_mipmaps {
    /* What the shader's pragma says. Without one, texture() reads level 0, and calls that name a
     * level, a bias or gradients get what FRAGMA_MIPMAPS_ON gives. */
    FRAGMA_MIPMAPS_DEFAULT = 0,
    FRAGMA_MIPMAPS_ON = 1,    /* A wrapped texture's own if it has any, and otherwise built. */
    FRAGMA_MIPMAPS_BUILD = 2, /* Built from level 0 in every case. */
    FRAGMA_MIPMAPS_OFF = 3    /* Level 0 stands for every level. */
} fragma_mipmaps;

typedef struct fragma_sampling_desc {
    size_t size;
    fragma_filtering filtering; /* Of texture() and fg_sample(). */
    fragma_border border;
    fragma_mipmaps mipmaps;
    int32_t reserved;
} fragma_sampling_desc;

/* The four structs below are entries of lists that end with an entry of zeros. They never grow. */

typedef struct fragma_input {
    const char *name; /* A sampler. NULL stands for the first kernel's only input. */
    fragma_array *array;
} fragma_input;

typedef struct fragma_output {
    const char *name;      /* NULL stands for the last kernel's first output. */
    fragma_array **result; /* Receives a new array, or `into`. */
    /* May have fewer channels than the output, and any type of up to 32 bits. Later kernels
     * and steps still read all of the output, in the kernel's own type. */
    fragma_array *into;
} fragma_output;

/* Hands an output to an input at the next step. At step 0 the input has its array, or zeros. */
typedef struct fragma_feedback {
    const char *input;
    const char *output; /* NULL stands for the last kernel's first output. */
} fragma_feedback;

/* A uniform with its numbers, as fragma_kernel_set_numbers() takes them. */
typedef struct fragma_uniform {
    const char *name;
    size_t count;
    const double *values;
} fragma_uniform;

typedef struct fragma_kernel_expression_desc {
    size_t size;
    const char *expression; /* GLSL, such as "mix(a, b, t)". */
    const char *label;      /* Stands for a file's name in messages. Default: "expression". */
    /* Each name stands for that input's value at the present position, with its array's type and
     * channels, and also works in fg_at() and texture(). A NULL array is one channel of floats, as
     * for feedback. The arrays are only measured: fragma_run() takes these, or others like them. */
    const fragma_input *inputs;
    /* They are declared and set. By its count each is a float, a vector, a mat3, a mat4, or else an
     * array of floats. */
    const fragma_uniform *uniforms;
    const char *const *defines; /* These two are as in fragma_kernel_desc. */
    const char *const *include_dirs;
    /* The size of the result. Default: that of the first array. An input of another size must be
     * one element, or be read through fg_at() or its kin. */
    int32_t width, height;
    int64_t depth; /* As in fragma_run_desc. */
} fragma_kernel_expression_desc;

/* How a run ended. */
typedef struct fragma_run_report {
    size_t size;
    int32_t steps;   /* Those that were taken. */
    int32_t settled; /* The last of them met `until`. */
} fragma_run_report;

/* Arrays are pictures, or volumes of the shape (depth, height, width) or (depth, height, width, 1
 * to 4). A shape that could be either is a picture. */
typedef struct fragma_run_desc {
    size_t size;
    fragma_job *job;
    fragma_array *into; /* Receives the last kernel's first output, as in fragma_output. */
    const fragma_input *inputs;
    const fragma_output *outputs;
    const fragma_feedback *feedback;
    /* More kernels that follow in every step, ending with NULL. An input reads the latest output of
     * its name. A kernel's one input that is otherwise unbound reads the kernel before it, and so
     * does its only input if nothing else takes that kernel's outputs. */
    fragma_kernel *const *then;
    int32_t width, height; /* Default: that of an `into` array, or else of the first input. */
    int32_t steps;         /* Default 1. */
    int32_t first_step;    /* What fg_step() starts from. */
    int32_t check_finite;  /* Fail at the first step that gives NaN or infinity. */
    int32_t reserved;
    /* Unless NULL, ends the steps after the first that changes no fed-back value by more than this.
     * NaN counts as a change. The job waits after each step, so it cannot be submitted. */
    const double *until;
    fragma_run_report *report; /* Filled in when the work is done. May be NULL. */
    /* Makes the outputs volumes of so many slices. Default: that of an `into` array; or else,
     * unless `width` is given, that of the first input that is a volume. */
    int64_t depth;
} fragma_run_desc;

/* Compiles a kernel that the context owns. Errors: FRAGMA_ERROR_FILE, FRAGMA_ERROR_SHADER with
 * lines that read "file:line: cause", and device errors. One thread at a time. */
fragma_status fragma_kernel_create(fragma_context *context, const fragma_kernel_desc *desc,
                                   fragma_kernel **kernel);

/* Compiles one GLSL expression into a kernel that the context owns. The output is called "result"
 * and has the expression's type, with truth values as floats. Errors: FRAGMA_ERROR_ARGUMENT for an
 * unfit name or size, or a value that is no scalar or vector, and those of fragma_kernel_create().
 * One thread at a time. */
fragma_status fragma_kernel_create_from_expression(fragma_context *context,
                                                   const fragma_kernel_expression_desc *desc,
                                                   fragma_kernel **kernel);

/* Starts to compile a kernel without waiting for the driver, where that has threads for it. Call it
 * again until it sets `*ready`: fragma_kernel_create() with the same descriptor then compiles
 * nothing. Errors and threads as for that function. */
fragma_status fragma_kernel_precompile(fragma_context *context, const fragma_kernel_desc *desc,
                                       int *ready);

/* Accepts NULL. Jobs that use the kernel keep what they need. One thread at a time. */
void fragma_kernel_destroy(fragma_kernel *kernel);

/* Count and describe a kernel's variables, in order of declaration. The count is 0 for NULL, and
 * the description fails only on a bad argument. One thread at a time. */
int32_t fragma_kernel_variable_count(const fragma_kernel *kernel, fragma_role role);
fragma_status fragma_kernel_get_variable(const fragma_kernel *kernel, fragma_role role,
                                         int32_t index, fragma_variable *variable);

/* Set a uniform for later runs; runs already added to a job keep their values, except as
 * fragma_job_submit() says. `count` is the number of components, matrices go by column, and an
 * array may be given in part. The first three want that very type (a bool takes ints). The last
 * takes any type that can hold the values. Errors: FRAGMA_ERROR_ARGUMENT for an unknown name or a
 * wrong type or count. One thread at a time. */
fragma_status fragma_kernel_set_floats(fragma_kernel *kernel, const char *name, size_t count,
                                       const float *values);
fragma_status fragma_kernel_set_ints(fragma_kernel *kernel, const char *name, size_t count,
                                     const int32_t *values);
fragma_status fragma_kernel_set_uints(fragma_kernel *kernel, const char *name, size_t count,
                                      const uint32_t *values);
fragma_status fragma_kernel_set_numbers(fragma_kernel *kernel, const char *name, size_t count,
                                        const double *values);

/* Chooses how an input is sampled. Errors: FRAGMA_ERROR_ARGUMENT for an unknown name. One thread
 * at a time. */
fragma_status fragma_kernel_set_sampling(fragma_kernel *kernel, const char *input,
                                         const fragma_sampling_desc *desc);

/* Converts an array of integers to the type of an input's sampler, such as U8 for a usampler2D.
 * `result` receives a new array that the context owns, or NULL where there is nothing to convert.
 * Narrowing 32 bits to floats logs a warning. Errors: FRAGMA_ERROR_ARGUMENT for an unknown name or
 * values beyond the sampler's type, and those of fragma_convert(). One thread at a time. */
fragma_status fragma_kernel_convert_input(const fragma_kernel *kernel, const char *input,
                                          fragma_array *array, fragma_array **result);

/* Stores a float output as U8, U16 or F16 rather than F32. NULL names the first output. Errors:
 * FRAGMA_ERROR_ARGUMENT for an unknown name or an unfit type. One thread at a time. */
fragma_status fragma_kernel_set_output_type(fragma_kernel *kernel, const char *output,
                                            fragma_type type);

/* Runs a kernel at every position, for one step or many. A discard gives zeros. `result`, which may
 * be NULL, receives the last kernel's first output as a new array that the context owns. Errors:
 * FRAGMA_ERROR_ARGUMENT for an unbound input, FRAGMA_ERROR_LOOP_LIMIT, FRAGMA_ERROR_NOT_FINITE,
 * FRAGMA_ERROR_SHADER, FRAGMA_ERROR_NOT_READY and device errors. One thread at a time. */
fragma_status fragma_run(fragma_kernel *kernel, const fragma_run_desc *desc, fragma_array **result);

FRAGMA_END_DECLARATIONS

#endif
