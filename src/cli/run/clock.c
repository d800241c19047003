#include "cli/run/clock.h"

#include "cli/console.h"

#include <inttypes.h>
#include <string.h>

#define SECONDS_OF_ROUNDING 1e-9

static double frame_seconds(const struct run_clock *clock)
{
    return clock->step_seconds * clock->steps;
}

static void choose_rate(const struct run_program *program, struct run_clock *clock)
{
    const struct rate known = program->files->rate;
    clock->rate = known;
    clock->step_seconds =
        known.numerator ? (double)known.denominator / known.numerator / clock->steps : 1.0 / 60;
    for (int32_t shader = 1; shader <= program->count && !known.numerator; shader++) {
        const fragma_effect_shader_info info = run_shader_at(program, shader);
        if (info.dialect != FRAGMA_DIALECT_GLSL)
            clock->rate = info.step_seconds > 0 ? rate_near(1 / (info.step_seconds * clock->steps))
                                                : rate_of(60, clock->steps);
    }
}

/* Frames are paired one by one, so other rates would change a stream's speed. */
static fragma_status check_rates(const struct run_inputs *files)
{
    for (const struct run_input *file = files->items; file < files->items + files->count; file++) {
        const fragma_video_desc *video = file->item->video;
        if (video && files->like &&
            (int64_t)video->rate_numerator * files->rate.denominator !=
                (int64_t)video->rate_denominator * files->rate.numerator)
            return FAIL_USAGE("%s and %s differ in frame rate; convert one, or take both at one "
                              "rate with --fps",
                              files->like->path, file->path);
    }
    return FRAGMA_OK;
}

/* Takes the first transition, unless -u sets the progress of any. */
static void find_transition(const struct run_program *program, struct run_clock *clock)
{
    for (int32_t shader = program->count; shader >= 1; shader--) {
        const fragma_effect_shader_info info = run_shader_at(program, shader);
        fragma_effect_variable_desc progress;
        if (!info.to ||
            run_require_variable(program, shader, FRAGMA_ROLE_UNIFORM, "progress", &progress))
            continue;
        clock->from = info.from;
        clock->to = progress.is_set ? NULL : info.to;
        if (progress.is_set)
            return;
    }
}

fragma_status run_clock_create(const struct run_program *program, int frames, bool is_live,
                               struct run_clock *clock)
{
    const struct run_settings *settings = program->settings;
    const bool streams = program->files->like && program->files->like->video;
    const bool is_timed = settings->start > 0 || settings->duration > 0;
    const bool has_frames = !is_live && (frames || streams || is_timed);
    *clock = (struct run_clock){.steps = has_frames && settings->steps ? settings->steps : 1,
                                .start = settings->start};
    find_transition(program, clock);
    choose_rate(program, clock);
    if (!clock->to && is_timed)
        return FAIL_USAGE(
            "--start and --duration are for a transition whose progress is not set with -u");
    if (!clock->to || !(has_frames || is_live))
        return FRAGMA_OK;
    const double rest = (frames - 1) * frame_seconds(clock) - clock->start;
    clock->duration = settings->duration > 0 ? settings->duration : !streams && rest > 0 ? rest : 1;
    return is_live ? FRAGMA_OK : check_rates(program->files);
}

void run_clock_describe(const struct run_clock *clock, fragma_effect_run_desc *desc)
{
    desc->step_seconds = clock->step_seconds;
    /* A frame shows the last of its steps. */
    desc->start_seconds = clock->start + (clock->steps - 1) * clock->step_seconds;
    desc->duration_seconds = clock->duration;
}

static fragma_status advance(struct run_input *file, bool *more)
{
    TRY(input_has_more(file->input, more));
    if (!*more)
        return FRAGMA_OK;
    file->array = NULL;
    return input_next(file->input, &file->item);
}

fragma_status run_clock_next(const struct run_clock *clock, const struct run_program *program,
                             int64_t frame, bool *more)
{
    const double now = (double)frame * frame_seconds(clock) + SECONDS_OF_ROUNDING;
    const double end = clock->start + clock->duration;
    const bool is_needed = now + frame_seconds(clock) < end; /* The next frame shows both. */
    *more = now < end;
    for (int i = 0; i < program->files->count; i++) {
        struct run_input *file = &program->files->items[i];
        const bool is_second = strcmp(program->names[i], clock->to) == 0;
        const bool is_first = strcmp(program->names[i], clock->from) == 0;
        bool moved;
        if (!file->item->video || (is_second && now < clock->start) || (is_first && !is_needed))
            continue;
        TRY(advance(file, &moved));
        *more |= is_second && moved;
        if (!moved && is_needed && !file->is_held)
            print_notice("%s ends after %" PRId64
                         " frames, before the transition does, so its last "
                         "frame stays",
                         file->path, file->item->frame + 1);
        file->is_held = !moved;
    }
    return FRAGMA_OK;
}
