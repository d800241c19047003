/* What is asked of a shader's source, and what it turns out to declare. */
#ifndef GLSL_DESCRIPTION_H
#define GLSL_DESCRIPTION_H

#include "glsl/snapshot.h"

#include <fragma/kernel.h>

#include <stdbool.h>

/* Every driver with compute shaders has room for the storage and for the guards' flags. */
enum { MAX_INPUTS = 16, MAX_OUTPUTS = 8, MAX_STORAGE = 7 };

/* The language that the device compiles. */
struct glsl_target {
    bool es;
    int version; /* The highest that it takes: 330 to 460, or 300 to 320. */
    /* Whether the device has an extension, named with its GL_ prefix. */
    bool (*has_extension)(const void *device, const char *name);
    const void *device;
};

/* Whether the shader's tests run in place of its main(). See glsl/tests.h. */
enum testing {
    TESTING_NONE,
    TESTING_PLAIN,
    /* Also takes fg_expect(a < b) apart, to report both sides. That compiles only where they are
     * scalars, vectors or matrices. */
    TESTING_OPERANDS
};

/* What a driver gets wrong without a word, so that a shader is rewritten or refused. */
struct driver_limits {
    /* How deep branches may nest. Only a shader that may go beyond what is assured asks. */
    int assured_nesting;
    fragma_status (*find_nesting)(void *driver, int *levels);
    void *driver;
    bool stores_wrongly; /* Into arrays, at a variable index. */
};

struct source_desc {
    /* As in fragma_kernel_desc. A path in angle brackets, such as "<fragma/pack.glsl>", names a
     * file of shaders/, as it does after #include. */
    const char *path, *text;
    const char *const *defines;
    const char *const *include_dirs;
    const char *preamble;               /* Lines that go before the file, or NULL. */
    const struct driver_limits *limits; /* NULL for a shader that is known to keep within them. */
    bool constant_defaults; /* Nobody sets its uniforms, so those with an initializer are constants.
                             */
    bool may_compute;       /* It may be a compute shader, as it always may in a test. */
    enum testing testing;
    int test_batch;                 /* Which tests can run. */
    struct file_snapshot *snapshot; /* Where files are read through. NULL reads them anew. */
};

/* How the shader reads an input, from the form that allows most to the one that allows least. */
enum input_use {
    INPUT_UNUSED,
    INPUT_FETCHED, /* Only through fg_at: may be paged, folded, layered or a buffer. */
    INPUT_SAMPLED, /* Also through fg_sample or fg_gather: may be paged. */
    INPUT_DIRECT   /* By GLSL's own functions: must be one whole 2-D texture. */
};

/* The mip levels that a pass has of an input. */
enum levels {
    LEVELS_ONE,     /* Level 0 stands for all. */
    LEVELS_GUARDED, /* There is only level 0, and a fragment that asks for another has a fault. */
    LEVELS_NAMED,   /* Calls that name a level, a bias or gradients reach them all. */
    LEVELS_ALL      /* So does a plain texture(). */
};

struct source_input {
    char *name;
    char *tag;            /* What ends the generated names of its accessors and uniforms. */
    char *symbol;         /* The sampler's name for GL: `name`, unless that is one of GLSL's own. */
    fragma_type type;     /* FRAGMA_F32, FRAGMA_I32 or FRAGMA_U32. */
    fragma_border border; /* From its pragma, or FRAGMA_BORDER_DEFAULT. */
    bool unchecked;       /* border(name, none): reads are promised to lie inside. */
    bool linear;          /* Its dialect or pragma asks for linear filtering. */
    int reach;            /* From its pragma, or -1. */
    bool is_part;         /* It covers the same part of the whole as the output. */
    enum input_use use;
    fragma_mipmaps mipmaps; /* From its pragma. */
    bool names_levels;      /* A call may ask for a level other than 0. */
    char *test_file;        /* From its pragma, or NULL. */
};

struct source_output {
    char *name;
    fragma_type type;
    int channels;
    int location; /* An array takes `elements` locations from here. */
    int elements;
    bool opaque; /* Its dialect shows it without alpha. */
};

/* A buffer block or an image of a compute shader. Number n has the binding n + 1. */
struct source_storage {
    char *name;
    bool is_image;
    /* Of an image's texels, or of a block that is one array of numbers without padding. Else 0. */
    fragma_type type;
    int channels;
    char *test_file;  /* From its pragma, or NULL. */
    int test_size[3]; /* From its pragma. Without that or a file, an array's length, or zeros. */
};

struct source_uniform {
    char *name;
    int elements; /* Of an array. 0 where that is not known. */
};

/* The initializer of a uniform. GLES has none, so there the engine sets these values instead. */
struct source_default {
    char *name;
    double *values;
    int count;
};

/* A shader that runs for many positions has this before the names of its uniforms. */
#define HELD_UNIFORM_PREFIX "fg_uniform_"

enum { UNBOUNDED_ITERATIONS = 1 << 20 };

struct source {
    struct source_input inputs[MAX_INPUTS];
    struct source_output outputs[MAX_OUTPUTS];
    struct source_storage storage[MAX_STORAGE];
    int input_count, output_count, storage_count;
    struct source_uniform *uniforms; /* As declared, samplers aside. */
    int uniform_count;
    struct source_default *defaults;
    int default_count;
    char **files; /* The shader's own file first, then those included from disk. */
    int file_count;
    char *contents; /* The names and texts of those files, as they were read. */
    int iterations; /* The most that one fragment's loops can take, or UNBOUNDED_ITERATIONS. */
    int64_t size;   /* In tokens, once every call is replaced by its function. */
    bool needs_fragments; /* It can only be drawn into textures, a fragment to a position. */
    bool can_run;         /* One fragment can call main() for many positions. */
    bool has_derivatives; /* dFdx and its kin, which rule out a folded output. */
    bool is_shadertoy;
    bool is_compute; /* It has work groups of its own, and writes its one output with fg_put(). */
    bool is_part;    /* It computes one part of a larger whole. */
    /* Of a vertex shader that draws: the vectors of a vertex, and the value of FG_VARYINGS. */
    int vertex_slots;
    char *varyings;
    struct source_tests *tests; /* NULL unless it is read for testing. */
    struct source_text *text;   /* Private to this layer. */
};

#endif
