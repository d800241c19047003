#include "cli/run/program.h"

#include "cli/console.h"
#include "cli/paths.h"
#include "cli/run/expression.h"
#include "cli/run/mesh.h"
#include "os/files.h"
#include "os/strings.h"

#include <fragma/convert.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

fragma_effect_variable_desc run_variable_at(const struct run_program *program, fragma_role role,
                                            int32_t index)
{
    fragma_effect_variable_desc variable = {.size = sizeof variable};
    (void)fragma_effect_get_variable(program->effect, role, index, &variable);
    return variable;
}

fragma_effect_shader_info run_shader_at(const struct run_program *program, int32_t shader)
{
    fragma_effect_shader_info info = {.size = sizeof info};
    (void)fragma_effect_get_shader(program->effect, shader, &info);
    return info;
}

fragma_status run_require_variable(const struct run_program *program, int32_t shader,
                                   fragma_role role, const char *name,
                                   fragma_effect_variable_desc *variable)
{
    static const char *const roles[] = {"input", "output", "uniform"};
    struct words names = {0};
    variable->name = NULL;
    for (int32_t i = 0; i < fragma_effect_variable_count(program->effect, role); i++) {
        const fragma_effect_variable_desc other = run_variable_at(program, role, i);
        if (shader && other.shader != shader)
            continue;
        if (!words_has(&names, other.name))
            words_add(&names, other.name);
        if (strcmp(other.name, name) == 0)
            *variable = other;
    }
    if (!variable->name && names.count)
        fail_unknown(roles[role], name, &names);
    else if (!variable->name)
        fragma_fail(FRAGMA_ERROR_ARGUMENT, "unknown %s '%s'; the shader has none", roles[role],
                    name);
    free(names.items);
    return variable->name ? FRAGMA_OK : FRAGMA_ERROR_ARGUMENT;
}

/* The program's own copy of an input's name. */
static fragma_status require_input(const struct run_program *program, const char *name,
                                   const char **found)
{
    fragma_effect_variable_desc input;
    TRY(run_require_variable(program, 0, FRAGMA_ROLE_INPUT, name, &input));
    *found = input.name;
    return FRAGMA_OK;
}

fragma_status run_program_find_output(const struct run_program *program, const char *name,
                                      fragma_effect_variable_desc *output)
{
    if (*name)
        return run_require_variable(program, 0, FRAGMA_ROLE_OUTPUT, name, output);
    int32_t index = 0;
    do
        *output = run_variable_at(program, FRAGMA_ROLE_OUTPUT, index++);
    while (output->shader != program->count);
    return FRAGMA_OK;
}

bool run_is_mpv_shader(const char *path)
{
    FILE *file = path_is_channel(path) ? NULL : os_open_stream(path, "r");
    char line[256];
    bool is_mpv = false;
    while (file && !is_mpv && fgets(line, sizeof line, file))
        is_mpv = strncmp(line, "//!HOOK ", strlen("//!HOOK ")) == 0;
    if (file)
        (void)fclose(file);
    return is_mpv;
}

/* Replaces the failure of a file that belongs in another place on the command line. */
static fragma_status explain_misplaced(const char *path, fragma_status status)
{
    if (fragma_format_from_path(path))
        return FAIL_USAGE("%s: this is no shader; a shader's inputs are given with -i", path);
    if (run_is_mpv_shader(path))
        return FAIL_USAGE("%s: this is an mpv user shader; give it to fragma resize --shader",
                          path);
    return status;
}

static fragma_status add_expression(const struct run_program *program, fragma_kernel_desc desc)
{
    fragma_kernel *kernel;
    TRY(run_expression_compile(program->settings, program->files, desc, &kernel));
    const fragma_status status = fragma_effect_add_kernel(program->effect, kernel);
    fragma_kernel_destroy(kernel);
    return status;
}

/* `word` is [OUTPUT=]SHADER, or NULL for the expression. `vertex` is a path or NULL. */
static fragma_status compile(const struct run_program *program, const char *vertex,
                             const char *word)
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
    fragma_status status = vertex ? run_add_mesh(program->effect, settings, vertex, &desc)
                           : word ? fragma_effect_load(program->effect, &desc)
                                  : add_expression(program, desc);
    if (word && status == FRAGMA_ERROR_SHADER)
        status = explain_misplaced(path, status);
    free(path);
    words_free_all(&defines);
    words_free_all(&folders);
    return status;
}

/* A choice may be given by its label. */
static bool find_choice(const fragma_effect_variable_desc *parameter, const char *word,
                        double *value)
{
    for (int i = 0; parameter->choice_labels && i < parameter->choice_count; i++)
        if (strcasecmp(parameter->choice_labels[i], word) == 0) {
            *value = parameter->choices ? parameter->choices[i] : i;
            return true;
        }
    return false;
}

static fragma_status set_uniform(const struct run_program *program, int32_t shader,
                                 const char *word)
{
    const struct assignment uniform = uniform_of(word, NULL);
    fragma_effect_variable_desc known;
    double *values;
    size_t count;
    fragma_status status = run_parse_numbers(word, &values, &count);
    if (*uniform.name &&
        run_require_variable(program, shader, FRAGMA_ROLE_UNIFORM, uniform.name, &known)) {
        status = FRAGMA_ERROR_ARGUMENT;
    } else if (*uniform.name && status && find_choice(&known, uniform.value, values)) {
        status = FRAGMA_OK;
        count = 1;
    }
    if (!status)
        status = fragma_effect_set_numbers(program->effect, shader, uniform.name, count, values);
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
            TRY(set_uniform(program, 0, words->items[i]));
    }
    for (int i = 0; i < words->count; i++) {
        (void)uniform_of(words->items[i], &shader);
        if (shader == EVERY_SHADER)
            continue;
        if (shader < 1 || shader > program->count)
            return FAIL_USAGE("-u %s: there is no such shader; they count from 1 to %d",
                              words->items[i], program->count);
        const fragma_status status = set_uniform(program, (int32_t)shader, words->items[i]);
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
            TRY(require_input(program, setting.name, &name));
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

static fragma_status set_sampling(const struct run_program *program)
{
    fragma_sampling_desc desc;
    TRY(choose_sampling(program, "", &desc));
    for (int32_t i = 0; i < fragma_effect_variable_count(program->effect, FRAGMA_ROLE_INPUT); i++) {
        const fragma_effect_variable_desc input = run_variable_at(program, FRAGMA_ROLE_INPUT, i);
        TRY(choose_sampling(program, input.name, &desc));
        if (input.meaning != FRAGMA_MEANING_MESH)
            TRY(fragma_effect_set_sampling(program->effect, input.name, &desc));
    }
    return FRAGMA_OK;
}

static bool is_bound(const struct run_program *program, const char *name)
{
    for (int i = 0; i < program->files->count; i++)
        if (program->names[i] && strcmp(program->names[i], name) == 0)
            return true;
    return false;
}

/* The first shader's next free input. Those that need no file come last. */
static const char *next_unbound(const struct run_program *program)
{
    const char *spare = NULL;
    for (int32_t i = 0; i < fragma_effect_variable_count(program->effect, FRAGMA_ROLE_INPUT); i++) {
        const fragma_effect_variable_desc input = run_variable_at(program, FRAGMA_ROLE_INPUT, i);
        const bool is_listed = run_shader_at(program, 1).dialect >= FRAGMA_DIALECT_ISF;
        if (input.shader > 1 || input.meaning == FRAGMA_MEANING_MESH ||
            is_bound(program, input.name))
            continue;
        if ((input.used || is_listed || program->settings->expression) && !input.array &&
            input.need != FRAGMA_NEED_OPTIONAL)
            return input.name;
        spare = spare ? spare : input.name;
    }
    return spare;
}

static fragma_status name_files(struct run_program *program)
{
    const struct run_inputs *files = program->files;
    for (int i = 0; i < files->count; i++)
        if (*files->items[i].given.name)
            TRY(require_input(program, files->items[i].given.name, &program->names[i]));
    for (int i = 0; i < files->count; i++) {
        if (!program->names[i])
            program->names[i] = next_unbound(program);
        if (!program->names[i])
            return FAIL_USAGE("-i %s: the shader has no sampler left to take it",
                              files->items[i].given.value);
    }
    return FRAGMA_OK;
}

/* A stream's frames go with each run instead. */
static fragma_status give_file(const struct run_program *program, int index)
{
    const struct run_input *file = &program->files->items[index];
    if (file->item->video)
        return FRAGMA_OK;
    const fragma_status status =
        fragma_effect_set_input(program->effect, program->names[index], file->array);
    return status ? FAIL(status, "%s: %s", file->path, fragma_last_error()) : FRAGMA_OK;
}

static fragma_status add_feedback(const struct run_program *program, int index)
{
    const struct words *words = &program->settings->feedback;
    const struct assignment loop = assignment_of(words->items[index]);
    const char *input;
    fragma_effect_variable_desc output;
    if (require_input(program, loop.value, &input) ||
        run_program_find_output(program, loop.name, &output))
        return FAIL_USAGE("--feedback %s: %s", words->items[index], fragma_last_error());
    for (int i = 0; i < index; i++)
        if (strcmp(assignment_of(words->items[i]).value, input) == 0)
            return FAIL_USAGE("--feedback: input %s is given twice", input);
    return fragma_effect_add_feedback(program->effect, input, output.name);
}

/* All dialects but plain GLSL expect RGB, and have a clock. */
static fragma_status suit_dialects(const struct run_program *program)
{
    for (int32_t shader = 1; shader <= program->count; shader++) {
        if (run_shader_at(program, shader).dialect == FRAGMA_DIALECT_GLSL)
            continue;
        session_note_frames(program->files->session, NULL);
        if (!program->settings->color)
            TRY(run_inputs_use_rgb(program->files, false));
    }
    return FRAGMA_OK;
}

static fragma_status build(struct run_program *program, struct words shaders)
{
    TRY(fragma_effect_create(program->files->context, &program->effect));
    const bool draws = shaders.count > program->count;
    for (int i = 0; i < program->count; i++)
        TRY(compile(program, draws && !i ? shaders.items[0] : NULL,
                    shaders.count ? shaders.items[i + draws] : NULL));
    TRY(set_uniforms(program));
    TRY(suit_dialects(program));
    TRY(set_sampling(program));
    TRY(name_files(program));
    for (int i = 0; i < program->files->count; i++)
        TRY(give_file(program, i));
    for (int i = 0; i < program->settings->feedback.count; i++)
        TRY(add_feedback(program, i));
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
    const bool draws = run_draws_mesh(settings, shaders);
    if (draws ? shaders.count < 2 : settings->camera != NULL)
        return FAIL_USAGE("--%s needs a vertex shader, and then a fragment shader",
                          draws ? "mesh" : "camera");
    struct run_program *made = allocate(sizeof *made);
    *made =
        (struct run_program){.settings = settings,
                             .files = files,
                             .count = shaders.count ? shaders.count - draws : 1,
                             .names = allocate(((size_t)files->count + 1) * sizeof(const char *)),
                             .frames = allocate(((size_t)files->count + 1) * sizeof *made->frames)};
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
    fragma_effect_destroy(program->effect);
    free(program->names);
    free(program->frames);
    free(program);
}

const struct run_input *run_program_first_picture(const struct run_program *program)
{
    for (int i = 0; i < program->files->count; i++) {
        fragma_effect_variable_desc input = {0};
        (void)run_require_variable(program, 0, FRAGMA_ROLE_INPUT, program->names[i], &input);
        if (input.meaning != FRAGMA_MEANING_AUDIO && input.meaning != FRAGMA_MEANING_SPECTRUM)
            return &program->files->items[i];
    }
    return NULL;
}

/* Zeros for a picture. */
static fragma_array_info info_of_volume(const struct run_input *file)
{
    fragma_array_info info = {.size = sizeof info};
    if (file->item->video || fragma_array_get_info(file->array, &info) || info.is_picture)
        return (fragma_array_info){0};
    return info;
}

int64_t run_program_depth(const struct run_program *program)
{
    int64_t depth = program->settings->depth;
    for (int i = 0; i < program->files->count && !depth && !program->settings->size.width; i++)
        depth = info_of_volume(&program->files->items[i]).shape[0];
    return depth;
}

struct extent run_program_extent(const struct run_program *program)
{
    const struct run_input *first = run_program_first_picture(program);
    if (program->settings->size.width || !first)
        return program->settings->size;
    const fragma_array_info volume = info_of_volume(first);
    if (volume.rank && (volume.shape[1] > INT32_MAX || volume.shape[2] > INT32_MAX))
        return (struct extent){1, 1}; /* The run refuses such an input. */
    if (volume.rank)
        return (struct extent){(int32_t)volume.shape[2], (int32_t)volume.shape[1]};
    return (struct extent){first->item->width, first->item->height};
}

fragma_status run_program_describe(struct run_program *program, struct extent extent,
                                   fragma_effect_run_desc *desc)
{
    const struct run_settings *settings = program->settings;
    if (!extent.width)
        return FAIL_USAGE(
            "nothing gives the size of the result; add --size WxH, or an input with -i");
    for (int i = 0, count = 0; i < program->files->count; i++)
        if (program->files->items[i].item->video)
            program->frames[count++] =
                (fragma_input){program->names[i], program->files->items[i].array};
    *desc =
        (fragma_effect_run_desc){.size = sizeof *desc,
                                 .inputs = program->frames,
                                 .width = extent.width,
                                 .height = extent.height,
                                 .steps = settings->steps ? settings->steps : 1,
                                 .check_finite = settings->check_finite,
                                 .until = settings->until.is_given ? &settings->until.value : NULL,
                                 .depth = run_program_depth(program)};
    return FRAGMA_OK;
}

fragma_alpha run_alpha_of(const fragma_effect_variable_desc *output, const fragma_array_info *like)
{
    if (like->channels == output->components && like->alpha)
        return like->alpha;
    return output->meaning == FRAGMA_MEANING_COLOR ? FRAGMA_ALPHA_STRAIGHT : FRAGMA_ALPHA_NONE;
}

fragma_status run_make_picture(const fragma_effect_variable_desc *output, fragma_array *result,
                               fragma_job *job, fragma_array **shown)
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
