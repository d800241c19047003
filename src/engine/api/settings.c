/* A kernel's uniforms, sampling and output types. */
#include "engine/api/kernel.h"

#include "base/numbers.h"
#include "base/sized.h"
#include "base/status.h"
#include "engine/recording/record.h"

#include <float.h>
#include <math.h>
#include <string.h>

static fragma_status find(const fragma_kernel *kernel, fragma_role role, const char *name,
                          int *index)
{
    *index = kernel_find(kernel, role, name);
    return *index < 0 ? kernels_fail_unknown(&kernel, 1, role, name) : FRAGMA_OK;
}

/* Gives NULL for one that the shader never uses. Drivers drop the unused end of an array, so
 * `*count` may fall. */
static fragma_status find_uniform(fragma_kernel *kernel, const char *name, size_t *count,
                                  const void *values, struct kernel_uniform **found)
{
    REQUIRE(kernel);
    REQUIRE(name);
    REQUIRE(values);
    int index;
    TRY(find(kernel, FRAGMA_ROLE_UNIFORM, name, &index));
    struct kernel_uniform *uniform = &kernel->uniforms[index];
    *found = uniform->type ? uniform : NULL;
    if (!uniform->type)
        return FRAGMA_OK;
    const size_t each = (size_t)uniform->type->columns * (size_t)uniform->type->rows;
    if (!*count || *count % each || (*count > each && !uniform->is_array))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s: uniform %s is %s %s, which takes %zu %s, not %zu",
                    kernel->shader->name, name, uniform->is_array ? "an array of" : "of type",
                    uniform->type->name, each, each > 1 ? "values" : "value", *count);
    if (uniform->elements && *count / each > (size_t)uniform->elements)
        return FAIL(FRAGMA_ERROR_ARGUMENT,
                    "%s: uniform %s is a %s[%d], which cannot take %zu values",
                    kernel->shader->name, name, uniform->type->name, uniform->elements, *count);
    *count = MIN(*count, (size_t)uniform->components);
    return FRAGMA_OK;
}

static void mark_set(const fragma_kernel *kernel, struct kernel_uniform *uniform, size_t count)
{
    uniform->count = MAX(uniform->count, (int)count);
    uniform->needs_value = false;
    uniform->changed = ++kernel->context->stamp;
}

static fragma_status set_bits(fragma_kernel *kernel, const char *name, size_t count,
                              const void *values, fragma_type type)
{
    struct kernel_uniform *uniform;
    TRY(find_uniform(kernel, name, &count, values, &uniform));
    if (!uniform)
        return FRAGMA_OK;
    if (uniform->type->type != type)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s: uniform %s is of type %s, and takes no %s values",
                    kernel->shader->name, name, uniform->type->name, fragma_type_name(type));
    memcpy(uniform->values, values, count * sizeof *uniform->values);
    mark_set(kernel, uniform, count);
    return FRAGMA_OK;
}

fragma_status fragma_kernel_set_floats(fragma_kernel *kernel, const char *name, size_t count,
                                       const float *values)
{
    return set_bits(kernel, name, count, values, FRAGMA_F32);
}

fragma_status fragma_kernel_set_ints(fragma_kernel *kernel, const char *name, size_t count,
                                     const int32_t *values)
{
    return set_bits(kernel, name, count, values, FRAGMA_I32);
}

fragma_status fragma_kernel_set_uints(fragma_kernel *kernel, const char *name, size_t count,
                                      const uint32_t *values)
{
    return set_bits(kernel, name, count, values, FRAGMA_U32);
}

static bool can_hold(const struct uniform_type *type, double value)
{
    if (type->type == FRAGMA_F32)
        return !isfinite(value) || fabs(value) < 0x1.ffffffp127;
    if (type->name[0] == 'b')
        return value == 0 || value == 1;
    return value == floor(value) && value >= (type->type == FRAGMA_I32 ? INT32_MIN : 0.0) &&
           value <= (type->type == FRAGMA_I32 ? (double)INT32_MAX : (double)UINT32_MAX);
}

fragma_status fragma_kernel_set_numbers(fragma_kernel *kernel, const char *name, size_t count,
                                        const double *values)
{
    struct kernel_uniform *uniform;
    TRY(find_uniform(kernel, name, &count, values, &uniform));
    if (!uniform)
        return FRAGMA_OK;
    for (size_t i = 0; i < count; i++)
        if (!can_hold(uniform->type, values[i]))
            return FAIL(FRAGMA_ERROR_ARGUMENT,
                        "%s: uniform %s is of type %s, which cannot hold %.15g",
                        kernel->shader->name, name, uniform->type->name, values[i]);
    for (size_t i = 0; i < count; i++) {
        const float single = (float)values[i];
        if (uniform->type->type == FRAGMA_F32)
            memcpy(&uniform->values[i], &single, sizeof single);
        else
            uniform->values[i] = (uint32_t)(int64_t)values[i];
    }
    mark_set(kernel, uniform, count);
    return FRAGMA_OK;
}

static void copy_values(const struct kernel_uniform *from, struct pass_uniform *to)
{
    to->count = from->count;
    if (from->count)
        memcpy((void *)to->values, from->values, (size_t)from->count * sizeof *from->values);
}

void kernel_fill_pass(struct op *op, fragma_kernel *kernel, struct pass_desc *pass)
{
    struct pass_uniform *list = op_allocate(op, (size_t)(kernel->uniform_count + 1) * sizeof *list);
    for (int i = 0; list && i < kernel->uniform_count; i++) {
        struct kernel_uniform *uniform = &kernel->uniforms[i];
        const size_t size = (size_t)uniform->components * sizeof *uniform->values;
        const size_t length = strlen(uniform->name) + 1;
        char *memory = op_allocate(op, size + length);
        if (!memory)
            return;
        list[i] = (struct pass_uniform){memcpy(memory + size, uniform->name, length), memory};
        copy_values(uniform, &list[i]);
        if (uniform->needs_value)
            op_log(op, FRAGMA_LOG_WARNING, "%s: uniform %s is not set, and reads as 0",
                   kernel->shader->name, uniform->name);
        uniform->needs_value = false;
    }
    pass->shader = record_shader(op, kernel->shader);
    pass->live_uniforms = list;
    if (record_argument(op, (struct argument){.kind = ARGUMENT_KERNEL, .uniforms = list},
                        &kernel->referrers, kernel))
        kernel->recorded = op->context->stamp;
}

void kernel_update_uniforms(const fragma_kernel *kernel, struct pass_uniform *uniforms,
                            uint64_t *updated)
{
    for (int i = 0; i < kernel->uniform_count; i++)
        if (kernel->uniforms[i].changed > MAX(kernel->recorded, *updated))
            copy_values(&kernel->uniforms[i], &uniforms[i]);
    *updated = kernel->context->stamp;
}

fragma_status fragma_kernel_set_sampling(fragma_kernel *kernel, const char *input,
                                         const fragma_sampling_desc *desc)
{
    REQUIRE(kernel);
    REQUIRE(input);
    fragma_sampling_desc options;
    int index;
    TRY(READ_DESC(options, desc));
    TRY(find(kernel, FRAGMA_ROLE_INPUT, input, &index));
    const struct source_input *declared = &kernel->shader->source->inputs[index];
    if ((unsigned)options.filtering > FRAGMA_FILTERING_NEAREST ||
        (unsigned)options.border > FRAGMA_BORDER_ZERO)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "filtering %d or border %d is unknown",
                    (int)options.filtering, (int)options.border);
    if ((unsigned)options.mipmaps > FRAGMA_MIPMAPS_OFF)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%d is not a fragma_mipmaps", (int)options.mipmaps);
    if (options.filtering == FRAGMA_FILTERING_LINEAR && declared->type != FRAGMA_F32)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s: input %s holds integers, which cannot be filtered",
                    kernel->shader->name, input);
    kernel->samplings[index].linear =
        options.filtering ? options.filtering == FRAGMA_FILTERING_LINEAR : declared->linear;
    kernel->samplings[index].border = options.border;
    kernel->samplings[index].mipmaps = options.mipmaps;
    return FRAGMA_OK;
}

fragma_status fragma_kernel_set_output_type(fragma_kernel *kernel, const char *output,
                                            fragma_type type)
{
    REQUIRE(kernel);
    int index = 0;
    if (output)
        TRY(find(kernel, FRAGMA_ROLE_OUTPUT, output, &index));
    struct kernel_output *found = &kernel->outputs[index];
    type = type ? type : found->declared->type;
    TRY(kernel_check_output_type(kernel, index, type));
    found->type = type;
    return FRAGMA_OK;
}

fragma_status kernel_check_output_type(const fragma_kernel *kernel, int index, fragma_type type)
{
    const struct kernel_output *output = &kernel->outputs[index];
    if (fragma_type_size(type) && !type_is_wide(type) &&
        type_in_shader(type) == output->declared->type)
        return FRAGMA_OK;
    return FAIL(FRAGMA_ERROR_ARGUMENT, "%s: output %s gives %s, which cannot be stored as %s",
                kernel->shader->name, output->name, fragma_type_name(output->declared->type),
                fragma_type_name(type));
}
