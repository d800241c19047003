#include "cli/run/program.h"

#include "cli/console.h"
#include "cli/paths.h"
#include "cli/run/clock.h"
#include "cli/run/expression.h"
#include "os/files.h"

#include <fragma/convert.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static fragma_variable variable_at(const fragma_kernel *kernel, fragma_role role, int32_t index)
{
    fragma_variable variable = {.size = sizeof variable};
    (void)fragma_kernel_get_variable(kernel, role, index, &variable);
    return variable;
}

/* Its name is NULL where the kernel has none. "lights[1].color" is a part of "lights". */
static fragma_variable find_variable(const fragma_kernel *kernel, fragma_role role,
                                     const char *name)
{
    const char *ends = role == FRAGMA_ROLE_UNIFORM ? ".[" : "";
    const size_t length = strcspn(name, ends);
    for (int32_t i = 0; i < fragma_kernel_variable_count(kernel, role); i++) {
        const fragma_variable variable = variable_at(kernel, role, i);
        if (strcspn(variable.name, ends) == length && strncmp(variable.name, name, length) == 0)
            return variable;
    }
    return (fragma_variable){0};
}

/* The last kernel's variable of this name, or a failure that suggests others. */
static fragma_status require_variable(const struct run_program *program, fragma_role role,
                                      const char *name, int *index, fragma_variable *variable)
{
    static const char *const roles[] = {"input", "output", "uniform"};
    for (*index = program->count - 1; *index >= 0; --*index) {
        *variable = find_variable(program->kernels[*index], role, name);
        if (variable->name)
            return FRAGMA_OK;
    }
    struct words names = {0};
    for (int k = 0; k < program->count; k++)
        for (int32_t i = 0; i < fragma_kernel_variable_count(program->kernels[k], role); i++)
            words_add(&names, variable_at(program->kernels[k], role, i).name);
    if (names.count)
        fail_unknown(roles[role], name, &names);
    else
        fragma_fail(FRAGMA_ERROR_ARGUMENT, "unknown %s '%s'; the shader has none", roles[role],
                    name);
    free(names.items);
    return FRAGMA_ERROR_ARGUMENT;
}

/* The program's own copy of a name. */
static fragma_status require_name(const struct run_program *program, fragma_role role,
                                  const char *name, const char **found)
{
    int index;
    fragma_variable variable;
    TRY(require_variable(program, role, name, &index, &variable));
    *found = variable.name;
    return FRAGMA_OK;
}

fragma_status run_program_find_output(const struct run_program *program, const char *name,
                                      fragma_kernel **kernel, fragma_variable *output)
{
    int index = program->count - 1;
    *output = variable_at(program->kernels[index], FRAGMA_ROLE_OUTPUT, 0);
    if (*name)
        TRY(require_variable(program, FRAGMA_ROLE_OUTPUT, name, &index, output));
    if (kernel)
        *kernel = program->kernels[index];
    return FRAGMA_OK;
}

/* Replaces the failure of a file that belongs in another place on the command line. */
static fragma_status explain_misplaced(const char *path, fragma_status status)
{
    if (fragma_format_from_path(path))
        return FAIL_USAGE("%s: this is no shader; a shader's inputs are given with -i", path);
    FILE *file = path_is_channel(path) ? NULL : os_open_stream(path, "r");
    char line[256];
    bool is_mpv = false;
    while (file && !is_mpv && fgets(line, sizeof line, file))
        is_mpv = strncmp(line, "//!HOOK ", strlen("//!HOOK ")) == 0;
    if (file)
        (void)fclose(file);
    if (is_mpv)
        return FAIL_USAGE("%s: this is an mpv user shader; give it to fragma resize --shader",
                          path);
    return status;
}

/* `word` is [OUTPUT=]SHADER, or NULL for the expression. */
static fragma_status compile(const struct run_program *program, const char *word,
                             fragma_kernel **kernel)
{
    const struct run_settings *settings = program->settings;
    const struct assignment shader = assignment_of(word ? word : "");
    struct words defines = {0}, folders = {0};
    for (int i = 0; i < settings->defines.count; i++)
        words_add(&defines, format_text("%s", settings->defines.items[i]));
    if (settings->reach)
        words_add(&defines, format_text("FG_REACH=%ld", strtol(settings->reach, NULL, 10)));
    if (*shader.name)
        words_add(&defines, format_text("FG_OUTPUT=%s", shader.name));
    for (int i = 0; i < settings->include_dirs.count; i++)
        words_add(&folders, run_path(settings, settings->include_dirs.items[i]));
    for (int i = 0; i < settings->more_include_dirs.count; i++)
        words_add(&folders, format_text("%s", settings->more_include_dirs.items[i]));
    char *path = run_path(settings, shader.value);
    const fragma_kernel_desc desc = {
        .size = sizeof desc, .path = path, .defines = defines.items, .include_dirs = folders.items};
    fragma_status status = word ? fragma_kernel_create(program->files->context, &desc, kernel)
                                : run_expression_compile(settings, program->files, desc, kernel);
    if (word && status == FRAGMA_ERROR_SHADER)
        status = explain_misplaced(path, status);
    free(path);
    words_free_all(&defines);
    words_free_all(&folders);
    return status;
}

static fragma_status set_uniform(const struct run_program *program, const char *word)
{
    const struct assignment uniform = uniform_of(word, NULL);
    const char *known;
    double *values;
    size_t count;
    fragma_status status = run_parse_numbers(word, &values, &count);
    if (!status)
        status = require_name(program, FRAGMA_ROLE_UNIFORM, uniform.name, &known);
    for (int i = 0; i < program->count && !status; i++)
        if (find_variable(program->kernels[i], FRAGMA_ROLE_UNIFORM, uniform.name).name)
            status = fragma_kernel_set_numbers(program->kernels[i], uniform.name, count, values);
    free(values);
    return status;
}

/* A word for one shader wins over one for all, wherever the two stand. */
static fragma_status set_uniforms(const struct run_program *program)
{
    const struct words *words = &program->settings->uniforms;
    long shader;
    for (int i = 0; i < words->count; i++) {
        (void)uniform_of(words->items[i], &shader);
        if (shader == EVERY_SHADER)
            TRY(set_uniform(program, words->items[i]));
    }
    for (int i = 0; i < words->count; i++) {
        (void)uniform_of(words->items[i], &shader);
        if (shader == EVERY_SHADER)
            continue;
        if (shader < 1 || shader > program->count)
            return FAIL_USAGE("-u %s: there is no such shader; they count from 1 to %d",
                              words->items[i], program->count);
        const struct run_program alone = {.kernels = &program->kernels[shader - 1], .count = 1};
        const fragma_status status = set_uniform(&alone, words->items[i]);
        if (status)
            return FAIL(status, "shader %ld: %s", shader, fragma_last_error());
    }
    return FRAGMA_OK;
}

/* The last of the [INPUT=]CHOICE words that applies to an input. Checks them all. */
static fragma_status choose(const struct run_program *program, const struct words *words,
                            const struct choice *choices, const char *input, int *chosen)
{
    for (int i = 0; i < words->count; i++) {
        const struct assignment setting = assignment_of(words->items[i]);
        const char *name = input;
        int value;
        TRY(parse_choice(setting.value, choices, &value));
        if (*setting.name)
            TRY(require_name(program, FRAGMA_ROLE_INPUT, setting.name, &name));
        if (strcmp(name, input) == 0)
            *chosen = value;
    }
    return FRAGMA_OK;
}

static fragma_status choose_sampling(const struct run_program *program, const char *input,
                                     fragma_sampling_desc *desc)
{
    static const struct choice filters[] = {
        {"nearest", FRAGMA_FILTERING_NEAREST}, {"linear", FRAGMA_FILTERING_LINEAR}, {0}};
    static const struct choice borders[] = {
        {"clamp", FRAGMA_BORDER_CLAMP}, {"wrap", FRAGMA_BORDER_WRAP},
        {"repeat", FRAGMA_BORDER_WRAP}, {"mirror", FRAGMA_BORDER_MIRROR},
        {"zero", FRAGMA_BORDER_ZERO},   {0}};
    static const struct choice switches[] = {
        {"on", FRAGMA_MIPMAPS_ON}, {"off", FRAGMA_MIPMAPS_OFF}, {0}};
    int filter = 0, border = 0, mipmaps = 0;
    if (choose(program, &program->settings->filters, filters, input, &filter))
        return FAIL_USAGE("--filter: %s", fragma_last_error());
    if (choose(program, &program->settings->borders, borders, input, &border))
        return FAIL_USAGE("--border: %s", fragma_last_error());
    if (choose(program, &program->settings->mipmaps, switches, input, &mipmaps))
        return FAIL_USAGE("--mipmaps: %s", fragma_last_error());
    *desc = (fragma_sampling_desc){.size = sizeof *desc,
                                   .filtering = (fragma_filtering)filter,
                                   .border = (fragma_border)border,
                                   .mipmaps = (fragma_mipmaps)mipmaps};
    return FRAGMA_OK;
}

static fragma_status set_sampling(const struct run_program *program, fragma_kernel *kernel)
{
    fragma_sampling_desc desc;
    TRY(choose_sampling(program, "", &desc));
    for (int32_t i = 0; i < fragma_kernel_variable_count(kernel, FRAGMA_ROLE_INPUT); i++) {
        const char *name = variable_at(kernel, FRAGMA_ROLE_INPUT, i).name;
        TRY(choose_sampling(program, name, &desc));
        TRY(fragma_kernel_set_sampling(kernel, name, &desc));
    }
    return FRAGMA_OK;
}

static bool is_bound(const struct run_program *program, const char *name)
{
    for (int i = 0; i < program->files->count; i++)
        if (program->inputs[i].name && strcmp(program->inputs[i].name, name) == 0)
            return true;
    return false;
}

/* The first kernel's next free sampler. Those that it never reads come last. */
static const char *next_unbound(const struct run_program *program)
{
    const fragma_kernel *kernel = program->kernels[0];
    const char *unused = NULL;
    for (int32_t i = 0; i < fragma_kernel_variable_count(kernel, FRAGMA_ROLE_INPUT); i++) {
        const fragma_variable input = variable_at(kernel, FRAGMA_ROLE_INPUT, i);
        if (is_bound(program, input.name))
            continue;
        if (input.used || program->settings->expression)
            return input.name;
        unused = unused ? unused : input.name;
    }
    return unused;
}

static fragma_status bind_files(struct run_program *program)
{
    const struct run_inputs *files = program->files;
    for (int i = 0; i < files->count; i++)
        if (*files->items[i].given.name)
            TRY(require_name(program, FRAGMA_ROLE_INPUT, files->items[i].given.name,
                             &program->inputs[i].name));
    for (int i = 0; i < files->count; i++) {
        if (!program->inputs[i].name)
            program->inputs[i].name = next_unbound(program);
        if (!program->inputs[i].name)
            return FAIL_USAGE("-i %s: the shader has no sampler left to take it",
                              files->items[i].given.value);
    }
    return FRAGMA_OK;
}

static fragma_status suit_sampler(struct run_program *program, int index)
{
    const struct run_input *file = &program->files->items[index];
    fragma_variable sampler;
    int kernel;
    TRY(require_variable(program, FRAGMA_ROLE_INPUT, program->inputs[index].name, &kernel,
                         &sampler));
    if (file->item->video)
        return FRAGMA_OK;
    const fragma_status status = fragma_kernel_convert_input(
        program->kernels[kernel], sampler.name, file->array, &program->converted[index]);
    return status ? FAIL(status, "%s: %s", file->path, fragma_last_error()) : FRAGMA_OK;
}

static fragma_status bind_feedback(struct run_program *program, int index)
{
    const char *word = program->settings->feedback.items[index];
    const struct assignment loop = assignment_of(word);
    fragma_feedback *feedback = &program->feedback[index];
    fragma_variable output;
    if (require_name(program, FRAGMA_ROLE_INPUT, loop.value, &feedback->input) ||
        run_program_find_output(program, loop.name, NULL, &output))
        return FAIL_USAGE("--feedback %s: %s", word, fragma_last_error());
    feedback->output = output.name;
    for (int i = 0; i < index; i++)
        if (strcmp(program->feedback[i].input, feedback->input) == 0)
            return FAIL_USAGE("--feedback: input %s is given twice", feedback->input);
    return FRAGMA_OK;
}

/* Shaders such as Shadertoy's expect RGB and a clock. */
static fragma_status suit_effects(const struct run_program *program)
{
    for (int i = 0; i < program->count; i++) {
        if (!kernel_is_effect(program->kernels[i]))
            continue;
        session_note_frames(program->files->session, NULL);
        if (!program->settings->color)
            TRY(run_inputs_use_rgb(program->files, false));
    }
    struct rate rate = program->files->rate;
    return run_set_clock(program->settings, program->kernels, 1, &rate);
}

static fragma_status build(struct run_program *program, struct words shaders)
{
    const struct run_settings *settings = program->settings;
    for (int i = 0; i < program->count; i++)
        TRY(compile(program, shaders.count ? shaders.items[i] : NULL, &program->kernels[i]));
    TRY(set_uniforms(program));
    TRY(suit_effects(program));
    for (int i = 0; i < program->count; i++)
        TRY(set_sampling(program, program->kernels[i]));
    TRY(bind_files(program));
    for (int i = 0; i < program->files->count; i++)
        TRY(suit_sampler(program, i));
    for (int i = 0; i < settings->feedback.count; i++)
        TRY(bind_feedback(program, i));
    return FRAGMA_OK;
}

fragma_status run_program_create(const struct run_settings *settings, struct words shaders,
                                 struct run_inputs *files, struct run_program **program)
{
    *program = NULL;
    if (!shaders.count && !settings->expression)
        return FAIL_USAGE("give a shader file or -e EXPR");
    if (shaders.count && settings->expression)
        return FAIL_USAGE("give a shader file or -e EXPR, not both; an input is given as -i %s",
                          shaders.items[0]);
    const size_t loops = (size_t)settings->feedback.count;
    struct run_program *made = allocate(sizeof *made);
    *made = (struct run_program){
        .settings = settings,
        .files = files,
        .kernels = allocate(((size_t)shaders.count + 2) * sizeof(fragma_kernel *)),
        .count = shaders.count ? shaders.count : 1,
        .inputs = allocate(((size_t)files->count + loops + 1) * sizeof *made->inputs),
        .converted = allocate(((size_t)files->count + 1) * sizeof(fragma_array *)),
        .feedback = allocate((loops + 1) * sizeof *made->feedback)};
    const fragma_status status = build(made, shaders);
    if (status)
        run_program_destroy(made);
    else
        *program = made;
    return status;
}

void run_program_destroy(struct run_program *program)
{
    if (!program)
        return;
    for (int i = 0; i < program->count; i++)
        fragma_kernel_destroy(program->kernels[i]);
    for (int i = 0; i < program->files->count; i++)
        fragma_array_destroy(program->converted[i]);
    free(program->converted);
    free(program->kernels);
    free(program->inputs);
    free(program->feedback);
    free(program);
}

struct extent run_program_extent(const struct run_program *program)
{
    if (program->settings->size.width || !program->files->count)
        return program->settings->size;
    const struct item *first = program->files->items[0].item;
    return (struct extent){first->width, first->height};
}

static bool is_set(const struct run_settings *settings, int index, const char *name)
{
    long shader;
    for (int i = 0; i < settings->uniforms.count; i++)
        if (strcmp(uniform_of(settings->uniforms.items[i], &shader).name, name) == 0 &&
            (shader == EVERY_SHADER || shader == index + 1))
            return true;
    return false;
}

/* Shaders from GLSL Sandbox, glslViewer and their kin expect their host to give the size. */
static fragma_status set_resolution(const struct run_program *program, int index,
                                    struct extent extent)
{
    fragma_kernel *kernel = program->kernels[index];
    static const char *const names[] = {"resolution", "u_resolution", "uResolution", "iResolution"};
    const double values[] = {extent.width, extent.height, 1};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const fragma_variable uniform = find_variable(kernel, FRAGMA_ROLE_UNIFORM, names[i]);
        if (uniform.used && !is_set(program->settings, index, names[i]) &&
            strstr(uniform.glsl_type, "vec") && uniform.components <= 3)
            TRY(fragma_kernel_set_numbers(kernel, names[i], (size_t)uniform.components, values));
    }
    return FRAGMA_OK;
}

fragma_status run_program_describe(struct run_program *program, struct extent extent,
                                   fragma_run_desc *desc)
{
    const struct run_settings *settings = program->settings;
    if (!extent.width)
        return FAIL_USAGE(
            "nothing gives the size of the result; add --size WxH, or an input with -i");
    for (int i = 0; i < program->files->count; i++)
        program->inputs[i].array =
            program->converted[i] ? program->converted[i] : program->files->items[i].array;
    program->inputs[program->files->count] = (fragma_input){0};
    for (int i = 0; i < program->count; i++)
        TRY(set_resolution(program, i, extent));
    *desc = (fragma_run_desc){.size = sizeof *desc,
                              .inputs = program->inputs,
                              .feedback = program->feedback,
                              .then = program->kernels + 1,
                              .width = extent.width,
                              .height = extent.height,
                              .steps = settings->steps ? settings->steps : 1,
                              .check_finite = settings->check_finite};
    return FRAGMA_OK;
}

fragma_status run_make_picture(const fragma_variable *output, fragma_array *result, fragma_job *job,
                               fragma_array **shown)
{
    *shown = NULL;
    if (!output->opaque)
        return FRAGMA_OK;
    fragma_array *color;
    TRY(fragma_convert(result, FRAGMA_DESC(convert, .job = job, .channels = 3), &color));
    const fragma_status status =
        fragma_convert(color, FRAGMA_DESC(convert, .job = job, .channels = 4), shown);
    fragma_array_destroy(color);
    return status;
}
