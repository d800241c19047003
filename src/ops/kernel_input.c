/* Bringing integer arrays to the type of a kernel's sampler. */
#include "base/status.h"
#include "engine/api/kernel.h"
#include "engine/data/array.h"

#include <fragma/convert.h>

/* A volume is converted as the picture that its store is. */
static fragma_status convert(fragma_array *array, const fragma_convert_desc *desc,
                             fragma_array **result)
{
    if (dims_are_picture(&array->spec.dims) || !array->store)
        return fragma_convert(array, desc, result);
    const struct array_spec spec = array_spec_of_picture(array_shape(array), FRAGMA_ALPHA_NONE);
    fragma_array *rows = array_create(array->store, &spec);
    const fragma_status status = rows ? fragma_convert(rows, desc, result) : FAIL_MEMORY();
    fragma_array_destroy(rows);
    if (!status)
        (*result)->spec.dims = array->spec.dims;
    return status;
}

fragma_status fragma_kernel_convert_input(const fragma_kernel *kernel, const char *input,
                                          fragma_array *array, fragma_array **result)
{
    REQUIRE(result);
    *result = NULL;
    REQUIRE(kernel);
    REQUIRE(input);
    REQUIRE(array);
    const int index = kernel_find(kernel, FRAGMA_ROLE_INPUT, input);
    if (index < 0)
        return kernels_fail_unknown(&kernel, 1, FRAGMA_ROLE_INPUT, input);
    const fragma_type from = array_shape(array).type;
    const fragma_type to = shader_source(kernel->shader)->inputs[index].type;
    if (type_is_float(from) || type_in_shader(from) == to)
        return FRAGMA_OK;
    if (to == FRAGMA_F32 && fragma_type_size(from) == 4)
        context_log(kernel->context, FRAGMA_LOG_WARNING,
                    "%s: input %s is a sampler2D, which narrows %s data to f32",
                    shader_name(kernel->shader), input, fragma_type_name(from));
    fragma_convert_report report = {.size = sizeof report};
    TRY(convert(array, FRAGMA_DESC(convert, .type = to, .report = &report), result));
    if (!report.clipped)
        return FRAGMA_OK;
    fragma_array_destroy(*result);
    *result = NULL;
    return FAIL(FRAGMA_ERROR_ARGUMENT,
                "the array holds values beyond %s, which is the type of input %s",
                fragma_type_name(to), input);
}
