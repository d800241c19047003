#include "cli/run/inputs.h"

#include "cli/console.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void release_inputs(void *thing)
{
    struct run_inputs *inputs = thing;
    for (int i = 0; i < inputs->count; i++) {
        input_close(inputs->items[i].input);
        free(inputs->items[i].path);
    }
    free(inputs->items);
    free(inputs);
}

static fragma_status check_words(const struct words *words)
{
    for (int i = 0; i < words->count; i++) {
        const struct assignment input = assignment_of(words->items[i]);
        if (!*input.value)
            return FAIL_USAGE("-i %s: the file is missing", words->items[i]);
        for (int j = 0; j < i; j++) {
            const struct assignment other = assignment_of(words->items[j]);
            if (*input.name && strcmp(input.name, other.name) == 0)
                return FAIL_USAGE("input %s is given twice", input.name);
            if (strcmp(input.value, "-") == 0 && strcmp(other.value, "-") == 0)
                return FAIL_USAGE("only one input can come from standard input");
        }
    }
    return FRAGMA_OK;
}

fragma_status run_inputs_join(struct run_inputs *inputs, fragma_job *job)
{
    for (struct run_input *input = inputs->items; input < inputs->items + inputs->count; input++)
        TRY(item_join(input->item, input->channels, job, &input->array));
    return FRAGMA_OK;
}

static bool is_picture(const struct item *item)
{
    return item->video || item_content(item) != FRAGMA_CONTENT_NUMBERS;
}

fragma_status run_inputs_use_rgb(struct run_inputs *inputs, bool numbers_too)
{
    inputs->rgb = true;
    for (int i = 0; i < inputs->count; i++)
        if (numbers_too || is_picture(inputs->items[i].item))
            inputs->items[i].channels = FRAGMA_CHANNELS_RGB;
    return run_inputs_join(inputs, NULL);
}

static int channels_of(const struct run_input *input)
{
    fragma_array_info info = {.size = sizeof info};
    (void)fragma_array_get_info(input->array, &info);
    return info.channels;
}

void run_inputs_note_colors(const struct run_inputs *inputs, bool writes_rgb, bool writes_still)
{
    const struct run_input *ycbcr = NULL, *grey = NULL, *end = inputs->items + inputs->count;
    bool has_colour = false;
    for (const struct run_input *input = inputs->items; input < end; input++) {
        if (!ycbcr && input->item->video && video_is_ycbcr(input->item->video))
            ycbcr = input;
        if (!grey && is_picture(input->item) && channels_of(input) < 3)
            grey = input;
        has_colour |= channels_of(input) >= 3;
    }
    for (const struct run_input *input = inputs->items; ycbcr && input < end; input++)
        if (items_differ_in_color(input->item, ycbcr->item)) {
            print_notice("%s reaches the shader as YCbCr, and %s in other colours; --color rgb "
                         "gives both as RGB",
                         ycbcr->path, input->path);
            return;
        }
    /* Beside a picture in colour, a grey one is usually a mask. */
    if (grey && !has_colour && writes_rgb)
        print_notice("%s is grey, so the shader finds it in the red channel alone; --color rgb "
                     "gives it in all three",
                     grey->path);
    else if (ycbcr && writes_rgb && writes_still && layout_of(ycbcr->item->video).subsample_x > 1)
        print_notice("%s reaches the shader with its chroma repeated; --color rgb interpolates it",
                     ycbcr->path);
}

static fragma_status read_first_items(struct session *session, struct run_inputs *inputs, bool rgb)
{
    TRY(session_context(session, &inputs->context));
    for (int i = 0; i < inputs->count; i++) {
        struct run_input *input = &inputs->items[i];
        TRY(input_next(input->input, &input->item));
        input->channels = FRAGMA_CHANNELS_NATIVE;
        if (!inputs->like || (input->item->video && !inputs->like->video))
            inputs->like = input->item;
    }
    const fragma_video_desc *video = inputs->like ? inputs->like->video : NULL;
    inputs->rate = video ? (struct rate){video->rate_numerator, video->rate_denominator}
                         : session_options(session)->fps;
    return rgb ? run_inputs_use_rgb(inputs, true) : run_inputs_join(inputs, NULL);
}

/* Statistics, and the numbers that users take from them, are in a file's own units. */
static fragma_status tell_of_levels(const struct run_inputs *files)
{
    const struct run_input *levels = NULL;
    fragma_type type = FRAGMA_U8;
    bool meets_numbers = false;
    for (const struct run_input *file = files->items; file < files->items + files->count; file++) {
        fragma_array_info info = {.size = sizeof info};
        TRY(fragma_array_get_info(file->array, &info));
        const bool has_levels = info.type == FRAGMA_U8 || info.type == FRAGMA_U16;
        if (has_levels && !levels) {
            levels = file;
            type = info.type;
        }
        meets_numbers |= has_levels
                             ? info.type == FRAGMA_U16 && file->item->format == FRAGMA_FORMAT_NPY
                             : info.width == 1 || info.height == 1;
    }
    if (levels && meets_numbers)
        print_notice(
            "%s: -e reads %s data as 0 to 1; 'fragma eval' computes in the file's own units",
            levels->path, fragma_type_name(type));
    return FRAGMA_OK;
}

fragma_status run_inputs_start(struct session *session, const struct run_settings *settings,
                               struct run_inputs **inputs)
{
    *inputs = NULL;
    TRY(check_words(&settings->inputs));
    struct run_inputs *made = allocate(sizeof *made);
    made->session = session;
    made->count = settings->inputs.count;
    made->items = allocate(((size_t)made->count + 1) * sizeof *made->items);
    for (int i = 0; i < made->count; i++) {
        struct run_input *input = &made->items[i];
        input->given = assignment_of(settings->inputs.items[i]);
        input->path = run_path(settings, input->given.value);
        /* A picture or a table may stand beside --raw frames. */
        const fragma_format format = fragma_format_from_path(input->path);
        const struct input_hints hints = {.as_numpy = settings->as_numpy,
                                          .volumes = settings->volumes,
                                          .never_raw = format && format != FRAGMA_FORMAT_RAW};
        input->input = input_open(session, input->path, &hints);
    }
    session_defer(session, release_inputs, made);
    *inputs = made;
    return FRAGMA_OK;
}

fragma_status run_inputs_read(struct run_inputs *inputs, const struct run_settings *settings)
{
    struct session *session = inputs->session;
    fragma_status status = read_first_items(session, inputs, settings->color == RUN_COLOR_RGB);
    if (!status && settings->expression)
        status = tell_of_levels(inputs);
    /* Reading has moved each input above them. */
    if (status)
        session_release(session, inputs);
    else
        session_defer(session, release_inputs, inputs);
    return status;
}

fragma_status run_inputs_open(struct session *session, const struct run_settings *settings,
                              struct run_inputs **inputs)
{
    TRY(run_inputs_start(session, settings, inputs));
    const fragma_status status = run_inputs_read(*inputs, settings);
    if (status)
        *inputs = NULL;
    return status;
}

fragma_status run_inputs_next(struct run_inputs *inputs, bool *more)
{
    const struct run_input *ended = NULL, *going = NULL;
    for (int i = 0; i < inputs->count; i++) {
        struct run_input *input = &inputs->items[i];
        if (!input->item || !input->item->video)
            continue;
        TRY(input_next(input->input, &input->item));
        input->array = NULL;
        *(input->item ? &going : &ended) = input;
    }
    *more = going != NULL;
    if (going && ended)
        return FAIL(FRAGMA_ERROR_FORMAT, "%s ends after %" PRId64 " frames, but %s goes on",
                    ended->path, going->item->frame, going->path);
    return FRAGMA_OK;
}
