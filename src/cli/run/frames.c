#include "cli/run/frames.h"

#include "cli/console.h"
#include "cli/output.h"
#include "cli/paths.h"
#include "cli/progress.h"
#include "cli/run/clock.h"

#include <fragma/compare.h>
#include <fragma/job.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* An output of the shaders that is saved. */
struct result {
    fragma_effect_variable_desc variable;
    int users;
    fragma_array *array;
};

struct target {
    struct result *result;
    struct output *output;
    bool is_picture, is_made_opaque;
    /* Nonzero where the shader writes straight into the output's own array, in this type. */
    fragma_type direct;
    fragma_array *shown; /* The result made opaque, until it is put; or NULL. */
};

struct runner {
    struct session *session;
    struct run_program *program;
    const struct item *like;
    fragma_array_info given; /* Of the array that the shaders get from `like`. */
    struct run_clock clock;
    struct extent extent;
    int64_t depth;
    fragma_run_report report;
    bool has_frames, told_unsettled;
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
    TRY(run_program_find_output(runner->program, name, &found.variable));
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

static fragma_array_info info_of_like(const struct run_inputs *inputs)
{
    fragma_array_info info = {.size = sizeof info};
    for (int i = 0; i < inputs->count; i++)
        if (inputs->items[i].item == inputs->like)
            (void)fragma_array_get_info(inputs->items[i].array, &info);
    return info;
}

/* Frames keep their type. Pictures get 8 bits, unless they came with 16. */
static fragma_type type_to_save(const struct runner *runner, fragma_format format)
{
    const bool streams = runner->like && runner->like->video;
    const fragma_type own = streams ? layout_of(runner->like->video).type : runner->given.type;
    switch (format) {
    case FRAGMA_FORMAT_Y4M:
    case FRAGMA_FORMAT_RAW:
        return streams ? own : FRAGMA_U8;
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
static bool may_round_early(const struct runner *runner, fragma_format format)
{
    const struct run_program *program = runner->program;
    return !program->settings->feedback.count && !program->settings->check_finite &&
           (format == FRAGMA_FORMAT_NPY ||
            (runner->like && runner->like->video && format == runner->like->format &&
             runner->given.type == layout_of(runner->like->video).type));
}

static bool drops_alpha(const struct runner *runner, fragma_format format)
{
    if (!runner->like || !runner->like->video || !format_is_stream(format))
        return false;
    const fragma_layout_info layout = layout_of(runner->like->video);
    return !layout_has(&layout, 'A');
}

static fragma_status open_target(struct runner *runner, struct target *target, const char *path,
                                 fragma_type type)
{
    const struct result *result = target->result;
    const fragma_format format = format_of(runner, path);
    /* Only the shader knows whether it gives linear light, so no curve is applied. */
    struct output_options options = {
        .content = FRAGMA_CONTENT_NUMBERS,
        .frames = runner->has_frames,
        .video = {.rgb = runner->program->files->rgb,
                  .native = runner->program->settings->color == RUN_COLOR_NATIVE,
                  .rate = runner->clock.rate}};
    if (result->variable.type == FRAGMA_F32)
        options.type = type ? type : type_to_save(runner, format);
    else if (type)
        return FAIL_USAGE("--type is for float outputs, but %s is a %s", result->variable.name,
                          result->variable.glsl_type);
    target->is_picture =
        format != FRAGMA_FORMAT_NPY && format != FRAGMA_FORMAT_CSV && format != FRAGMA_FORMAT_TSV;
    target->is_made_opaque =
        target->is_picture && result->variable.opaque && !drops_alpha(runner, format);
    if (result->users == 1 && !runner->first_nan && !target->is_made_opaque &&
        result->variable.meaning != FRAGMA_MEANING_BUFFER)
        target->direct = result->variable.type;
    if (target->direct && options.type && (runner->depth || may_round_early(runner, format)))
        target->direct = options.type;
    return output_open(runner->session, path, runner->like, &options, &target->output);
}

static fragma_status open_targets(struct runner *runner, const struct run_targets *targets)
{
    for (int i = 0; i < runner->target_count; i++)
        TRY(use_result(runner, assignment_of(targets->files.items[i]).name,
                       &runner->targets[i].result));
    for (int i = 0; i < runner->target_count; i++)
        TRY(open_target(runner, &runner->targets[i], assignment_of(targets->files.items[i]).value,
                        (fragma_type)targets->type));
    return FRAGMA_OK;
}

static fragma_status create_direct(const struct runner *runner, const struct target *target,
                                   fragma_array **array)
{
    const fragma_effect_variable_desc *variable = &target->result->variable;
    const struct extent extent = runner->extent;
    const int64_t sides[] = {runner->depth, extent.height, extent.width, variable->components};
    if (runner->depth)
        return output_create_array(target->output,
                                   FRAGMA_DESC(array, .type = target->direct, .shape = sides,
                                               .rank = variable->components > 1 ? 4 : 3),
                                   array);
    return output_create_array(target->output,
                               FRAGMA_DESC(array, .width = extent.width, .height = extent.height,
                                           .channels = variable->components, .type = target->direct,
                                           .alpha = run_alpha_of(variable, &runner->given)),
                               array);
}

static fragma_status list_outputs(struct runner *runner)
{
    for (int i = 0; i < runner->result_count; i++) {
        struct result *result = &runner->results[i];
        fragma_array_destroy(result->array);
        result->array = NULL;
        runner->outputs[i] = (fragma_output){result->variable.name, &result->array, NULL};
    }
    for (int i = 0; i < runner->target_count; i++) {
        const struct target *target = &runner->targets[i];
        fragma_output *output = &runner->outputs[target->result - runner->results];
        if (!target->direct)
            continue;
        output->result = NULL;
        TRY(create_direct(runner, target, &output->into));
    }
    return FRAGMA_OK;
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

static fragma_array *array_of(const struct runner *runner, const struct target *target)
{
    if (target->direct)
        return runner->outputs[target->result - runner->results].into;
    return target->shown ? target->shown : target->result->array;
}

static fragma_status prepare_target(const struct runner *runner, struct target *target,
                                    fragma_job *job)
{
    const struct result *result = target->result;
    if (target->is_made_opaque)
        TRY(run_make_picture(&result->variable, result->array, job, &target->shown));
    if (!target->direct && !result->variable.opaque && !runner->depth)
        TRY(fragma_array_set_alpha(result->array, run_alpha_of(&result->variable, &runner->given)));
    return output_prepare(target->output, array_of(runner, target), job);
}

static fragma_status put_target(const struct runner *runner, struct target *target)
{
    TRY(note_nan(runner, target->result, array_of(runner, target)));
    TRY(output_put(target->output, array_of(runner, target)));
    fragma_array_destroy(target->shown);
    target->shown = NULL;
    return FRAGMA_OK;
}

/* All of a frame's work, from its planes to those of the streams that are written. */
static fragma_status record_frame(struct runner *runner, int64_t frame, fragma_job *job)
{
    fragma_effect_run_desc desc;
    TRY(run_inputs_join(runner->program->files, job));
    TRY(run_program_describe(runner->program, runner->extent, &desc));
    TRY(list_outputs(runner));
    if ((frame + 1) * desc.steps > INT32_MAX)
        return FAIL_USAGE("frames times --steps exceeds %d", INT32_MAX);
    desc.job = job;
    desc.is_last = !runner->has_frames;
    run_clock_describe(&runner->clock, &desc);
    desc.outputs = runner->outputs;
    desc.report = desc.until ? &runner->report : NULL;
    TRY(fragma_effect_run(runner->program->effect, &desc, NULL));
    for (int i = 0; i < runner->target_count; i++)
        TRY(prepare_target(runner, &runner->targets[i], job));
    return FRAGMA_OK;
}

/* Of many frames, only the first that did not settle is told of. */
static void tell_of_settling(struct runner *runner, int64_t frame)
{
    const int steps = runner->report.steps;
    const char *plural = steps == 1 ? "" : "s";
    if (!steps || runner->told_unsettled)
        return;
    runner->told_unsettled = !runner->report.settled;
    if (runner->report.settled && !runner->has_frames)
        print_notice("settled after %d step%s", steps, plural);
    else if (!runner->report.settled && !runner->has_frames)
        print_notice("not settled after %d step%s; --steps allows more", steps, plural);
    else if (!runner->report.settled)
        print_notice("frame %" PRId64 " has not settled after %d step%s; --steps allows more",
                     frame, steps, plural);
}

static fragma_status run_frame(struct runner *runner, int64_t frame)
{
    fragma_job *job;
    TRY(fragma_job_create(runner->program->files->context, &job));
    fragma_status status = record_frame(runner, frame, job);
    if (!status)
        status = fragma_job_wait(job);
    fragma_job_destroy(job);
    if (!status)
        tell_of_settling(runner, frame);
    for (int i = 0; i < runner->target_count && !status; i++)
        status = put_target(runner, &runner->targets[i]);
    return status;
}

static void note_colors(const struct runner *runner)
{
    bool writes_rgb = false, writes_still = false;
    for (int i = 0; i < runner->target_count; i++) {
        const struct target *target = &runner->targets[i];
        writes_rgb |= target->is_picture && target->result->variable.components >= 3;
        writes_still |= target->is_picture && !format_is_stream(output_format(target->output));
    }
    if (!runner->program->files->rgb && !runner->program->settings->color)
        run_inputs_note_colors(runner->program->files, writes_rgb, writes_still);
}

static fragma_status finish_targets(struct runner *runner, struct output **unfinished)
{
    struct output **outputs =
        unfinished ? unfinished : allocate((size_t)runner->target_count * sizeof(struct output *));
    for (int i = 0; i < runner->target_count; i++) {
        outputs[i] = runner->targets[i].output;
        runner->targets[i].output = NULL;
        output_encode(outputs[i]);
    }
    if (unfinished)
        return FRAGMA_OK;
    const fragma_status status = output_finish_all(outputs, runner->target_count);
    free(outputs);
    return status;
}

static fragma_status run_all(struct runner *runner, struct run_inputs *inputs,
                             const struct run_targets *targets)
{
    const bool streams = runner->like && runner->like->video;
    TRY(run_clock_create(runner->program, targets->frames, false, &runner->clock));
    const bool transits = runner->clock.duration > 0;
    int64_t total = targets->frames;
    if (!total && streams && !transits)
        total = input_frame_count(runner->like->input);
    runner->has_frames = targets->frames || streams || transits;
    TRY(open_targets(runner, targets));
    note_colors(runner);
    bool more = true;
    for (int64_t frame = 0; more; frame++) {
        if (runner->has_frames)
            progress_count(frame, total, "frames");
        TRY(run_frame(runner, frame));
        more = runner->has_frames && frame + 1 != targets->frames;
        if (more && transits && (streams || !targets->frames))
            TRY(run_clock_next(&runner->clock, runner->program, frame, &more));
        else if (more && streams)
            TRY(run_inputs_next(inputs, &more));
    }
    return finish_targets(runner, targets->unfinished);
}

fragma_status run_frames(struct session *session, struct run_program *program,
                         struct run_inputs *inputs, const struct run_targets *targets)
{
    const struct run_input *picture = run_program_first_picture(program);
    if (inputs->like && !inputs->like->video)
        inputs->like = picture ? picture->item : NULL;
    const size_t most = (size_t)targets->files.count + 1;
    struct runner runner = {.session = session,
                            .program = program,
                            .like = inputs->like,
                            .given = info_of_like(inputs),
                            .extent = run_program_extent(program),
                            .depth = run_program_depth(program),
                            .report = {.size = sizeof runner.report},
                            .first_nan = targets->first_nan,
                            .results = allocate(most * sizeof *runner.results),
                            .outputs = allocate(most * sizeof *runner.outputs),
                            .targets = allocate(most * sizeof *runner.targets),
                            .target_count = targets->files.count};
    const fragma_status status = run_all(&runner, inputs, targets);
    for (int i = 0; i < runner.target_count; i++) {
        output_discard(runner.targets[i].output);
        fragma_array_destroy(runner.targets[i].shown);
    }
    for (int i = 0; i < runner.result_count; i++)
        fragma_array_destroy(runner.results[i].array);
    free(runner.results);
    free(runner.outputs);
    free(runner.targets);
    return status;
}
