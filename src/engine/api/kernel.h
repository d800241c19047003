/* A user's shader, with the settings that its runs take. */
#ifndef ENGINE_KERNEL_H
#define ENGINE_KERNEL_H

#include "base/list.h"
#include "engine/op.h"

struct kernel_uniform {
    char *name;
    const struct uniform_type *type; /* NULL where the shader never uses it. */
    int components;
    bool is_array;
    int elements; /* As declared. 0 where that is not known. */
    int count;    /* Of the components that have been set. */
    uint32_t *values;
    uint64_t changed; /* The context's stamp when it was last set. */
    bool needs_value; /* It would read as 0, and nobody has been told. */
};

/* Each element of an array of outputs is one. */
struct kernel_output {
    char *name;
    const struct source_output *declared;
    fragma_type type;
};

struct fragma_kernel {
    struct node node;
    fragma_context *context;
    struct node referrers; /* Weak references of jobs. */
    uint64_t recorded;     /* The context's stamp when it was last added to a job. */
    struct shader *shader;
    struct kernel_uniform *uniforms;
    struct kernel_output outputs[MAX_OUTPUTS];
    int uniform_count, output_count;
    struct {
        bool linear;
        fragma_border border;
        fragma_mipmaps mipmaps;
    } samplings[MAX_INPUTS];
};

/* As fragma_kernel_create(). `*kernel` must be NULL. */
fragma_status kernel_create(fragma_context *context, const struct source_desc *desc,
                            fragma_kernel **kernel);

/* A new kernel of the same shader, with the settings as they are now. */
fragma_status kernel_copy(const fragma_kernel *original, fragma_kernel **kernel);
/* Gives a pass the kernel's shader and the present values of its uniforms. */
void kernel_fill_pass(struct op *op, fragma_kernel *kernel, struct pass_desc *pass);

/* Brings such a pass's values up to date for a submission. `*updated` is a stamp of the context. */
void kernel_update_uniforms(const fragma_kernel *kernel, struct pass_uniform *uniforms,
                            uint64_t *updated);

/* The index of a variable, or -1. */
int kernel_find(const fragma_kernel *kernel, fragma_role role, const char *name);

fragma_status kernel_check_output_type(const fragma_kernel *kernel, int index, fragma_type type);

/* Fails because none of the kernels has this variable, and names the nearest that one has. */
fragma_status kernels_fail_unknown(const fragma_kernel *const *kernels, int count, fragma_role role,
                                   const char *name);

#endif
