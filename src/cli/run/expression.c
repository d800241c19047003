#include "cli/run/expression.h"

#include <stdlib.h>
#include <string.h>

static bool is_listed(const fragma_input *inputs, int count, const char *name)
{
    while (count--)
        if (inputs[count].name && strcmp(inputs[count].name, name) == 0)
            return true;
    return false;
}

/* The files, of which those without a name get the free letters, and then what only feedback fills.
 * `names` owns the names. */
static fragma_input *list_inputs(const struct run_settings *settings,
                                 const struct run_inputs *files, struct words *names)
{
    int count = files->count;
    fragma_input *inputs =
        allocate((size_t)(count + settings->feedback.count + 1) * sizeof *inputs);
    for (int i = 0; i < count; i++)
        inputs[i] = (fragma_input){files->items[i].given.name, files->items[i].array};
    char letter[] = "a";
    for (int i = 0; i < count; i++) {
        if (*inputs[i].name)
            continue;
        while (is_listed(inputs, count, letter))
            letter[0]++;
        words_add(names, inputs[i].name = format_text("%s", letter));
    }
    for (int i = 0; i < settings->feedback.count; i++) {
        const char *name = assignment_of(settings->feedback.items[i]).value;
        if (!is_listed(inputs, count, name))
            inputs[count++].name = name;
    }
    return inputs;
}

/* The last value of each name. The caller frees the values, also after a failure. */
static fragma_status list_uniforms(const struct words *words, fragma_uniform *uniforms,
                                   struct words *names)
{
    for (int i = 0; i < words->count; i++) {
        const struct assignment given = uniform_of(words->items[i], NULL);
        fragma_uniform *uniform = uniforms;
        while (uniform->name && strcmp(uniform->name, given.name) != 0)
            uniform++;
        words_add(names, uniform->name = format_text("%s", given.name));
        free((void *)uniform->values);
        double *values;
        const fragma_status status = run_parse_numbers(words->items[i], &values, &uniform->count);
        uniform->values = values;
        TRY(status);
    }
    return FRAGMA_OK;
}

/* Adds the file to a message that starts with an input's name. */
static fragma_status name_file(const struct run_inputs *files, const fragma_input *inputs)
{
    const char *message = fragma_last_error();
    const size_t length = strcspn(message, " ");
    for (int i = 0; i < files->count; i++)
        if (strlen(inputs[i].name) == length && strncmp(message, inputs[i].name, length) == 0)
            return FAIL_USAGE("%s (%s)%s", inputs[i].name, files->items[i].path, message + length);
    return FRAGMA_ERROR_ARGUMENT;
}

fragma_status run_expression_compile(const struct run_settings *settings,
                                     const struct run_inputs *files, fragma_kernel_desc desc,
                                     fragma_kernel **kernel)
{
    struct words names = {0};
    fragma_input *inputs = list_inputs(settings, files, &names);
    fragma_uniform *uniforms = allocate(((size_t)settings->uniforms.count + 1) * sizeof *uniforms);
    fragma_status status = list_uniforms(&settings->uniforms, uniforms, &names);
    if (!status)
        status = fragma_kernel_create_from_expression(
            files->context,
            FRAGMA_DESC(kernel_expression, .expression = settings->expression, .label = "-e",
                        .inputs = inputs, .uniforms = uniforms, .defines = desc.defines,
                        .include_dirs = desc.include_dirs, .width = settings->size.width,
                        .height = settings->size.height, .depth = settings->depth),
            kernel);
    if (status == FRAGMA_ERROR_ARGUMENT)
        status = name_file(files, inputs);
    for (const fragma_uniform *uniform = uniforms; uniform->name; uniform++)
        free((void *)uniform->values);
    free(uniforms);
    free(inputs);
    words_free_all(&names);
    return status;
}
