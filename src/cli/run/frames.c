#include "cli/run/frames.h"

#include "cli/output.h"
#include "cli/paths.h"
#include "cli/progress.h"

#include <fragma/compare.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* An output of the shaders that is saved, or kept for the next frame. */
struct result {
    fragma_kernel *kernel;
    fragma_variable variable;
    int users;
    fragma_array *array, *previous;
};

struct target {
    struct result *result;
    struct output *output;
    bool is_picture;
    /* Nonzero where the shader writes straight into the output's own array, in this type. */
    fragma_type direct;
};

struct runner {
    struct session *session;
    struct run_program *program;
    const struct item *like;
    struct extent extent;
    bool has_frames;
    char **first_nan;
    struct result *results;
    fragma_output *outputs; /* One for each result. */
    struct target *targets;
    int result_count, target_count;
};

const struct choice run_types[] = {
    {"u8", FRAGMA_U8}, {"u16", FRAGMA_U16}, {"f16", FRAGMA_F16}, {"f32", FRAGMA_F32}, {0}};

fragma_status run_targets_check(struct session *session, const struct run_targets *targets)
{
    for (int i = 0; i < targets->files.count; i++) {
        const char *path = assignment_of(targets->files.items[i]).value;
        TRY(output_check(session, path));
        for (int j = 0; j < i; j++)
            if (paths_collide(assignment_of(targets->files.items[j]).value, path))
                return FAIL_USAGE("%s is given for two outputs", path);
    }
    return FRAGMA_OK;
}

static struct result *find_result(const struct runner *runner, const char *name)
{
    for (int i = 0; i < runner->result_count; i++)
        if (strcmp(runner->results[i].variable.name, name) == 0)
            return &runner->results[i];
    return NULL;
}

static fragma_status use_result(struct runner *runner, const char *name, struct result **result)
{
    struct result found = {0};
    TRY(run_program_find_output(runner->program, name, &found.kernel, &found.variable));
    *result = find_result(runner, found.variable.name);
    if (!*result) {
        *result = &runner->results[runner->result_count++];
        **result = found;
    }
    (*result)->users++;
    return FRAGMA_OK;
}

static fragma_format format_of(const struct runner *runner, const char *path)
{
    fragma_format format = (fragma_format)session_options(runner->session)->format;
    if (!format)
        format = fragma_format_from_path(path);
    if (!format)
        format = runner->like ? runner->like->format : FRAGMA_FORMAT_NPY;
    return format;
}

static fragma_array_info info_of(const struct item *item)
{
    fragma_array_info info = {.size = sizeof info};
    fragma_array *array;
    if (item && !item_array(item, &array))
        (void)fragma_array_get_info(array, &info);
    return info;
}

/* Frames keep their type. Pictures get 8 bits, unless they came with 16. */
static fragma_type type_to_save(const struct runner *runner, fragma_format format)
{
    const fragma_type own = info_of(runner->like).type;
    switch (format) {
    case FRAGMA_FORMAT_Y4M:
    case FRAGMA_FORMAT_RAW:
        if (runner->like && runner->like->video)
            return own;
        return FRAGMA_U8;
    case FRAGMA_FORMAT_PNG:
    case FRAGMA_FORMAT_PNM:
    case FRAGMA_FORMAT_PGM:
    case FRAGMA_FORMAT_PPM:
        return own == FRAGMA_U16 ? own : FRAGMA_U8;
    default:
        return FRAGMA_TYPE_DEFAULT;
    }
}

/* Whether a result may be rounded as it is computed: nothing else reads it, and no notice needs
 * the floats. */
static bool may_round_early(const struct runner *runner, const struct result *result,
                            fragma_format format)
{
    const struct run_program *program = runner->program;
    return result->kernel == program->kernels[program->count - 1] &&
           !program->settings->feedback.count && !program->settings->check_finite &&
           (format == FRAGMA_FORMAT_NPY ||
            (runner->like && runner->like->video && format == runner->like->format));
}

static fragma_status open_target(struct runner *runner, struct target *target, const char *path,
                                 fragma_type type)
{
    const struct result *result = target->result;
    const fragma_format format = format_of(runner, path);
    /* Only the shader knows whether it gives linear light, so no curve is applied. */
    struct output_options options = {.content = FRAGMA_CONTENT_NUMBERS,
                                     .frames = runner->has_frames};
    if (result->variable.type == FRAGMA_F32)
        options.type = type ? type : type_to_save(runner, format);
    else if (type)
        return FAIL_USAGE("--type is for float outputs, but %s is a %s", result->variable.name,
                          result->variable.glsl_type);
    target->is_picture =
        format != FRAGMA_FORMAT_NPY && format != FRAGMA_FORMAT_CSV && format != FRAGMA_FORMAT_TSV;
    if (result->users == 1 && !runner->first_nan &&
        !(target->is_picture && result->variable.opaque))
        target->direct = result->variable.type;
    if (target->direct && options.type && may_round_early(runner, result, format)) {
        target->direct = options.type;
        TRY(fragma_kernel_set_output_type(result->kernel, result->variable.name, options.type));
    }
    return output_open(runner->session, path, runner->like, &options, &target->output);
}

static fragma_status open_targets(struct runner *runner, const struct run_targets *targets)
{
    struct result *kept;
    for (const fragma_feedback *loop = runner->program->feedback; loop->input; loop++)
        if (runner->has_frames)
            TRY(use_result(runner, loop->output, &kept));
    for (int i = 0; i < runner->target_count; i++)
        TRY(use_result(runner, assignment_of(targets->files.items[i]).name,
                       &runner->targets[i].result));
    for (int i = 0; i < runner->target_count; i++)
        TRY(open_target(runner, &runner->targets[i], assignment_of(targets->files.items[i]).value,
                        (fragma_type)targets->type));
    return FRAGMA_OK;
}

/* A result has alpha where the input, with as many channels, has. */
static fragma_alpha alpha_of(const struct runner *runner, const struct result *result)
{
    const fragma_array_info like = info_of(runner->like);
    return like.channels == result->variable.components ? like.alpha : FRAGMA_ALPHA_NONE;
}

static fragma_status list_outputs(struct runner *runner)
{
    for (int i = 0; i < runner->result_count; i++) {
        struct result *result = &runner->results[i];
        fragma_array_destroy(result->previous);
        result->previous = result->array;
        result->array = NULL;
        runner->outputs[i] = (fragma_output){result->variable.name, &result->array, NULL};
    }
    for (int i = 0; i < runner->target_count; i++) {
        const struct target *target = &runner->targets[i];
        fragma_output *output = &runner->outputs[target->result - runner->results];
        if (!target->direct)
            continue;
        output->result = NULL;
        TRY(output_create_array(
            target->output,
            FRAGMA_DESC(array, .width = runner->extent.width, .height = runner->extent.height,
                        .channels = target->result->variable.components, .type = target->direct,
                        .alpha = alpha_of(runner, target->result)),
            &output->into));
    }
    return FRAGMA_OK;
}

/* Feedback goes on from the frame before, except into a stream, which starts each frame anew. */
static void carry_feedback(const struct runner *runner)
{
    const struct run_program *program = runner->program;
    int count = program->files->count;
    for (const fragma_feedback *loop = program->feedback; loop->input; loop++) {
        int at = 0;
        while (at < count && strcmp(program->inputs[at].name, loop->input) != 0)
            at++;
        if (at < program->files->count && program->files->items[at].item->video)
            continue;
        program->inputs[at] =
            (fragma_input){loop->input, find_result(runner, loop->output)->previous};
        count += at == count;
    }
    program->inputs[count] = (fragma_input){0};
}

/* NaN alone differs from itself. */
static fragma_status note_nan(const struct runner *runner, const struct result *result,
                              fragma_array *array)
{
    if (!runner->first_nan || *runner->first_nan || result->variable.type != FRAGMA_F32)
        return FRAGMA_OK;
    fragma_comparison found = {.size = sizeof found};
    TRY(fragma_compare(array, array, FRAGMA_DESC(compare, .skip_ssim = 1), &found, NULL));
    if (found.differing)
        *runner->first_nan =
            format_text("%s is NaN at [%d, %d] (%" PRIu64 " in all)", result->variable.name,
                        found.worst[0], found.worst[1], found.differing);
    return FRAGMA_OK;
}

static fragma_status put_target(const struct runner *runner, const struct target *target)
{
    const struct result *result = target->result;
    if (target->direct)
        return output_put(target->output, runner->outputs[result - runner->results].into);
    fragma_array *shown = NULL;
    if (target->is_picture)
        TRY(run_make_picture(&result->variable, result->array, &shown));
    if (!result->variable.opaque)
        TRY(fragma_array_set_alpha(result->array, alpha_of(runner, result)));
    fragma_status status = note_nan(runner, result, shown ? shown : result->array);
    if (!status)
        status = output_put(target->output, shown ? shown : result->array);
    fragma_array_destroy(shown);
    return status;
}

static fragma_status run_frame(struct runner *runner, int64_t frame)
{
    fragma_run_desc desc;
    TRY(run_program_describe(runner->program, runner->extent, &desc));
    TRY(list_outputs(runner));
    if (frame)
        carry_feedback(runner);
    if ((frame + 1) * desc.steps > INT32_MAX)
        return FAIL_USAGE("frames times --steps exceeds %d", INT32_MAX);
    desc.first_step = (int32_t)(frame * desc.steps);
    desc.outputs = runner->outputs;
    TRY(fragma_run(runner->program->kernels[0], &desc, NULL));
    for (int i = 0; i < runner->target_count; i++)
        TRY(put_target(runner, &runner->targets[i]));
    return FRAGMA_OK;
}

static fragma_status finish_targets(struct runner *runner)
{
    struct output **outputs = allocate((size_t)runner->target_count * sizeof(struct output *));
    for (int i = 0; i < runner->target_count; i++) {
        outputs[i] = runner->targets[i].output;
        runner->targets[i].output = NULL;
    }
    const fragma_status status = output_finish_all(outputs, runner->target_count);
    free(outputs);
    return status;
}

static fragma_status run_all(struct runner *runner, struct run_inputs *inputs,
                             const struct run_targets *targets)
{
    const bool streams = runner->like && runner->like->video;
    const int64_t total =
        targets->frames || !streams ? targets->frames : input_frame_count(runner->like->input);
    TRY(open_targets(runner, targets));
    bool more = true;
    for (int64_t frame = 0; more; frame++) {
        if (runner->has_frames)
            progress_count(frame, total, "frames");
        TRY(run_frame(runner, frame));
        more = runner->has_frames && frame + 1 != targets->frames;
        if (more && streams)
            TRY(run_inputs_next(inputs, &more));
    }
    return finish_targets(runner);
}

fragma_status run_frames(struct session *session, struct run_program *program,
                         struct run_inputs *inputs, const struct run_targets *targets)
{
    const size_t most =
        (size_t)targets->files.count + (size_t)program->settings->feedback.count + 1;
    struct runner runner = {.session = session,
                            .program = program,
                            .like = inputs->like,
                            .extent = run_program_extent(program),
                            .has_frames = targets->frames || (inputs->like && inputs->like->video),
                            .first_nan = targets->first_nan,
                            .results = allocate(most * sizeof *runner.results),
                            .outputs = allocate(most * sizeof *runner.outputs),
                            .targets = allocate(most * sizeof *runner.targets),
                            .target_count = targets->files.count};
    const fragma_status status = run_all(&runner, inputs, targets);
    for (int i = 0; i < runner.target_count; i++)
        output_discard(runner.targets[i].output);
    for (int i = 0; i < runner.result_count; i++) {
        fragma_array_destroy(runner.results[i].array);
        fragma_array_destroy(runner.results[i].previous);
    }
    free(runner.results);
    free(runner.outputs);
    free(runner.targets);
    return status;
}
