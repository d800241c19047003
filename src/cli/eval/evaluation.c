#include "cli/eval/evaluation.h"

#include "cli/batch/batch.h"
#include "cli/eval/print.h"
#include "cli/paths.h"
#include "cli/progress.h"

/* The nodes of one file or frame: one for each target, or the one that is printed. */
struct results {
    fragma_node *nodes[MOST_TARGETS];
    int count;
};

static fragma_status build(const struct evaluation *evaluation, struct results *results)
{
    fragma_status status = FRAGMA_OK;
    for (int i = 0; i < evaluation->binding_count; i++) {
        fragma_argument *argument = &evaluation->arguments[i];
        *argument = (fragma_argument)FRAGMA_NODE(NULL, .name = evaluation->bindings[i].name);
        if (!status)
            status = levels_of_input(&evaluation->bindings[i], &argument->as.node);
    }
    const char *names[MOST_TARGETS] = {NULL};
    for (int i = 0; i < evaluation->target_count; i++)
        names[i] = *evaluation->targets[i].given.name ? evaluation->targets[i].given.name : NULL;
    results->count = evaluation->target_count ? evaluation->target_count : 1;
    if (!status)
        status = fragma_expression_build(evaluation->inputs->context, evaluation->expression,
                                         FRAGMA_DESC(eval, .arguments = evaluation->arguments,
                                                     .count = evaluation->argument_count,
                                                     .precision = evaluation->precision),
                                         names, results->count, results->nodes);
    for (int i = 0; i < evaluation->binding_count; i++)
        fragma_node_destroy(evaluation->arguments[i].as.node);
    return status;
}

static bool is_stream(const struct binding *binding)
{
    return binding->item->video;
}

static bool is_any(const struct binding *binding)
{
    return binding;
}

/* The file of a batch counts as the first input. */
static const struct binding *first_input(const struct evaluation *evaluation,
                                         bool (*qualifies)(const struct binding *))
{
    const int count = evaluation->binding_count;
    for (int i = 0; i < count; i++) {
        const struct binding *binding =
            &evaluation->bindings[(i + (evaluation->batch.count ? count - 1 : 0)) % count];
        if (qualifies(binding))
            return binding;
    }
    return NULL;
}

/* What outputs take after. */
static const struct binding *first_picture(const struct evaluation *evaluation)
{
    const struct binding *stream = first_input(evaluation, is_stream);
    return stream ? stream : first_input(evaluation, levels_has_depth);
}

static fragma_status open_target(const struct evaluation *evaluation, struct target *target,
                                 int file, const fragma_node *node)
{
    const struct binding *like = first_picture(evaluation);
    like = like ? like : first_input(evaluation, is_any);
    fragma_node_info info = {.size = sizeof info};
    TRY(fragma_node_get_info(node, &info));
    const char *path = target->paths.items[file];
    fragma_format format;
    TRY(path_format(path, (fragma_format)session_options(evaluation->session)->format, &format));
    /* Levels that the user has chosen get no curve, and neither do those that become floats. */
    const bool is_linear = like && item_content(like->item) == FRAGMA_CONTENT_LINEAR;
    const bool is_plain = is_linear
                              ? evaluation->type == FRAGMA_U8 || evaluation->type == FRAGMA_U16
                              : format == FRAGMA_FORMAT_EXR;
    const struct output_options options = {
        .content = is_plain ? FRAGMA_CONTENT_NUMBERS : FRAGMA_CONTENT_DEFAULT,
        .video = {.rgb = evaluation->rgb},
        .kind = levels_is_picture(&info) && info.rank > 1 ? RESULT_PICTURE : RESULT_NUMBERS,
        .pattern = like ? target->given.value : NULL};
    return output_open(evaluation->session, path, like ? like->item : NULL, &options,
                       &target->output);
}

/* Turns a result into what its file holds, and gives the array to compute that into. */
static fragma_status prepare_target(const struct evaluation *evaluation, struct target *target,
                                    int file, fragma_node **node, fragma_array **into)
{
    struct destination destination = {.type = evaluation->type,
                                      .picture = first_picture(evaluation),
                                      .path = target->paths.items[file]};
    if (evaluation->explains) {
        TRY(path_format(destination.path,
                        (fragma_format)session_options(evaluation->session)->format,
                        &destination.format));
        destination.format = destination.format ? destination.format : FRAGMA_FORMAT_NPY;
    } else {
        if (!target->output)
            TRY(open_target(evaluation, target, file, *node));
        destination.format = output_format(target->output);
    }
    fragma_node_info info;
    fragma_array_desc shape;
    TRY(levels_for_output(evaluation->inputs->context, &destination, node, &info, &shape));
    return evaluation->explains ? FRAGMA_OK : output_create_array(target->output, &shape, into);
}

static fragma_status print(const struct evaluation *evaluation, fragma_node **node)
{
    const struct binding *stream = first_input(evaluation, is_stream);
    const struct label label = {
        evaluation->batch.count ? first_input(evaluation, is_any)->item->path : NULL,
        stream ? stream->item->frame : -1};
    fragma_array *array = NULL;
    TRY(fragma_compute(evaluation->inputs->context, node, 1, NULL, &array));
    const fragma_status status =
        print_result(array, label, session_options(evaluation->session)->json);
    fragma_array_destroy(array);
    return status;
}

static fragma_status deliver(struct evaluation *evaluation, int file, struct results *results)
{
    fragma_context *context = evaluation->inputs->context;
    fragma_array *into[MOST_TARGETS] = {NULL};
    for (int i = 0; i < evaluation->target_count; i++)
        TRY(prepare_target(evaluation, &evaluation->targets[i], file, &results->nodes[i],
                           &into[i]));
    if (!evaluation->target_count)
        TRY(levels_convert(context, evaluation->type, results->nodes));
    if (evaluation->explains)
        return print_plan(context, results->nodes, results->count, evaluation->bindings,
                          evaluation->binding_count, session_options(evaluation->session)->json);
    if (!evaluation->target_count)
        return print(evaluation, results->nodes);
    TRY(fragma_compute(context, results->nodes, results->count, FRAGMA_DESC(compute, .into = into),
                       NULL));
    for (int i = 0; i < evaluation->target_count; i++)
        TRY(output_put(evaluation->targets[i].output, into[i]));
    return FRAGMA_OK;
}

static fragma_status evaluate(struct evaluation *evaluation, int file)
{
    const struct run_inputs *inputs = evaluation->inputs;
    for (int i = 0; i < inputs->count; i++) {
        evaluation->bindings[i].item = inputs->items[i].item;
        evaluation->bindings[i].array = inputs->items[i].array;
    }
    struct results results = {0};
    fragma_status status = build(evaluation, &results);
    if (!status)
        status = deliver(evaluation, file, &results);
    for (int i = 0; i < results.count; i++)
        fragma_node_destroy(results.nodes[i]);
    return status;
}

/* Moves the targets' files into place together: the present ones, or those before. */
static fragma_status finish(struct evaluation *evaluation, bool previous)
{
    struct output *outputs[MOST_TARGETS];
    int count = 0;
    for (int i = 0; i < evaluation->target_count; i++) {
        struct target *target = &evaluation->targets[i];
        struct output **output = previous ? &target->previous : &target->output;
        if (*output)
            outputs[count++] = *output;
        *output = NULL;
    }
    return count ? output_finish_all(outputs, count) : FRAGMA_OK;
}

static fragma_status run_streams(struct evaluation *evaluation)
{
    for (bool more = true; more;) {
        const struct item *like = evaluation->inputs->like;
        if (like && like->video)
            progress_count(like->frame, input_frame_count(like->input), "frames");
        TRY(evaluate(evaluation, 0));
        if (evaluation->explains)
            break;
        TRY(run_inputs_next(evaluation->inputs, &more));
        if (more)
            TRY(run_inputs_join(evaluation->inputs, NULL));
    }
    return finish(evaluation, false);
}

static fragma_status run_file(struct evaluation *evaluation, int file, struct input *input)
{
    struct binding *binding = &evaluation->bindings[evaluation->binding_count - 1];
    TRY(input_next(input, &binding->item));
    while (binding->item) {
        TRY(item_join(binding->item, evaluation->rgb ? FRAGMA_CHANNELS_RGB : FRAGMA_CHANNELS_NATIVE,
                      NULL, &binding->array));
        TRY(batch_name_failure(evaluate(evaluation, file), binding->item->path));
        if (evaluation->explains)
            break;
        TRY(input_next(input, &binding->item));
    }
    return FRAGMA_OK;
}

/* Unless memory is bounded, one file is decoded ahead and one is encoded behind. */
static fragma_status run_batch(struct evaluation *evaluation)
{
    struct session *session = evaluation->session;
    const struct words *files = &evaluation->batch;
    const struct input_hints hints = {.as_numpy = true};
    const bool overlaps = !session_options(session)->max_memory;
    struct input *next = NULL;
    for (int file = 0; file < files->count; file++) {
        struct input *input = next ? next : input_open(session, files->items[file], &hints);
        const bool is_last = file + 1 == files->count;
        next = overlaps && !is_last ? input_open(session, files->items[file + 1], &hints) : NULL;
        progress_count(file, files->count, "files");
        const fragma_status status = run_file(evaluation, file, input);
        if (status && batch_is_ended_by(status))
            return status;
        session_report(session, status);
        session_report(session, finish(evaluation, true));
        for (int i = 0; i < evaluation->target_count; i++) {
            struct target *target = &evaluation->targets[i];
            if (status)
                output_discard(target->output);
            else
                target->previous = target->output;
            if (target->previous && evaluation->target_count == 1)
                output_end(target->previous);
            target->output = NULL;
        }
        input_close(input);
        if (is_last || !overlaps)
            session_report(session, finish(evaluation, true));
    }
    return FRAGMA_OK;
}

fragma_status evaluation_run(struct evaluation *evaluation)
{
    const struct item *like = evaluation->inputs->like;
    if (evaluation->batch.count && like && like->video)
        return FAIL_USAGE("%s: a stream cannot go with each file of a batch", like->path);
    return evaluation->batch.count ? run_batch(evaluation) : run_streams(evaluation);
}
