#include "cli/view/shader.h"

#include "cli/console.h"
#include "cli/run/clock.h"
#include "os/files.h"

#include <fragma/job.h>
#include <stdlib.h>
#include <string.h>

enum { POLL_MS = 100, RETRY_POLLS = 5 };

static const struct extent default_extent = {640, 360};

/* One version of the shaders, and how far it has run. */
struct version {
    struct run_program *program;
    struct run_clock clock;
    fragma_array *latest, *coming;
    fragma_job *job;
    int32_t steps, coming_steps;
    bool halted;
};

struct live_shader {
    const struct run_settings *settings;
    struct run_inputs *inputs;
    struct words files;
    int32_t first_steps;
    struct version *shown, *candidate;
    char *problem;
    bool changed;

    char **watched; /* Ends with NULL. */
    char *stamp;    /* Differs once a watched file has been written. */
    double polled_ms;
    int polls_to_restart; /* 0 where none is due. */
};

static void version_destroy(struct version *version)
{
    if (!version)
        return;
    fragma_job_destroy(version->job);
    fragma_array_destroy(version->latest);
    fragma_array_destroy(version->coming);
    run_program_destroy(version->program);
    free(version);
}

static struct extent version_extent(const struct version *version)
{
    const struct extent extent = run_program_extent(version->program);
    return extent.width ? extent : default_extent;
}

static fragma_status version_start(struct version *version, int32_t steps)
{
    fragma_effect_run_desc desc;
    TRY(run_program_describe(version->program, version_extent(version), &desc));
    TRY(fragma_job_create(version->program->files->context, &version->job));
    run_clock_describe(&version->clock, &desc);
    desc.job = version->job;
    desc.steps = version->coming_steps = steps;
    return fragma_effect_run(version->program->effect, &desc, &version->coming);
}

/* As when `run` saves it. */
static fragma_status inherit_alpha(const struct run_program *program, fragma_array *result)
{
    const struct run_input *picture = run_program_first_picture(program);
    fragma_array_info like = {.size = sizeof like};
    fragma_effect_variable_desc output;
    if (picture)
        TRY(fragma_array_get_info(picture->array, &like));
    TRY(run_program_find_output(program, "", &output));
    return fragma_array_set_alpha(result,
                                  output.opaque ? FRAGMA_ALPHA_NONE : run_alpha_of(&output, &like));
}

static fragma_status version_work(struct version *version, double budget_ms, int *done)
{
    TRY(fragma_job_step(version->job, budget_ms, done));
    if (!*done)
        return FRAGMA_OK;
    fragma_job_destroy(version->job);
    version->job = NULL;
    version->steps += version->coming_steps;
    fragma_array_destroy(version->latest);
    version->latest = version->coming;
    version->coming = NULL;
    return inherit_alpha(version->program, version->latest);
}

static char *stamp_of(char *const *paths)
{
    char *stamp = allocate(1);
    for (; *paths; paths++) {
        const struct os_file file = os_inspect(*paths);
        append_text(&stamp, "%ju %ju %jd;", (uintmax_t)file.node, (uintmax_t)file.size,
                    (intmax_t)file.modified_ns);
    }
    return stamp;
}

static size_t free_paths(char **paths)
{
    size_t count = 0;
    while (paths && paths[count])
        free(paths[count++]);
    free(paths);
    return count;
}

static void watch_files_of(struct live_shader *shader, const struct run_program *program)
{
    const size_t earlier = free_paths(shader->watched);
    const size_t count = (size_t)fragma_effect_variable_count(program->effect, FRAGMA_ROLE_FILE);
    shader->watched = allocate((count + 1) * sizeof(char *));
    for (size_t i = 0; i < count; i++)
        shader->watched[i] =
            format_text("%s", run_variable_at(program, FRAGMA_ROLE_FILE, (int32_t)i).name);
    /* Otherwise the stamp from before the compilation stays, and catches a save during it. */
    if (count != earlier || !shader->stamp) {
        free(shader->stamp);
        shader->stamp = stamp_of(shader->watched);
    }
}

/* Keeps this thread's latest failure, or clears the problem for FRAGMA_OK. */
static void set_problem(struct live_shader *shader, fragma_status status)
{
    if (status && shader->problem && strcmp(shader->problem, fragma_last_error()) == 0)
        return;
    free(shader->problem);
    shader->problem = status ? format_text("%s", fragma_last_error()) : NULL;
    shader->changed = true;
    if (status)
        print_failure(status);
}

static void drop_candidate(struct live_shader *shader)
{
    version_destroy(shader->candidate);
    shader->candidate = NULL;
}

static void halt(struct live_shader *shader, fragma_status status)
{
    set_problem(shader, status);
    shader->shown->halted = shader->changed = true;
    fragma_job_destroy(shader->shown->job);
    shader->shown->job = NULL;
}

static fragma_status start_candidate(struct live_shader *shader)
{
    drop_candidate(shader);
    struct run_program *program;
    TRY(run_program_create(shader->settings, shader->files, shader->inputs, &program));
    shader->candidate = allocate(sizeof *shader->candidate);
    shader->candidate->program = program;
    TRY(run_clock_create(program, 0, true, &shader->candidate->clock));
    watch_files_of(shader, program);
    return version_start(shader->candidate, shader->first_steps);
}

void live_shader_restart(struct live_shader *shader)
{
    const fragma_status status = start_candidate(shader);
    if (status == FRAGMA_OK)
        return;
    set_problem(shader, status);
    /* The cure may lie in a file that no working version has included, so it is tried again. */
    if (!shader->candidate)
        shader->polls_to_restart = RETRY_POLLS;
    drop_candidate(shader);
}

/* Waits until the files have been still for one poll, as an editor may save in several writes. */
static void poll_files(struct live_shader *shader)
{
    if (os_now_ms() - shader->polled_ms < POLL_MS)
        return;
    shader->polled_ms = os_now_ms();
    char *stamp = stamp_of(shader->watched);
    const bool written = strcmp(stamp, shader->stamp) != 0;
    free(shader->stamp);
    shader->stamp = stamp;
    if (written)
        shader->polls_to_restart = 1;
    else if (shader->polls_to_restart && --shader->polls_to_restart == 0)
        live_shader_restart(shader);
}

static fragma_status work_on_candidate(struct live_shader *shader, double budget_ms)
{
    int done = 0;
    const fragma_status status = version_work(shader->candidate, budget_ms, &done);
    if (status && !shader->shown)
        return status;
    if (status || done)
        set_problem(shader, status);
    if (status) {
        drop_candidate(shader);
    } else if (done) {
        version_destroy(shader->shown);
        shader->shown = shader->candidate;
        shader->candidate = NULL;
    }
    return FRAGMA_OK;
}

fragma_status live_shader_work(struct live_shader *shader, double budget_ms, bool *changed)
{
    poll_files(shader);
    if (shader->candidate) {
        TRY(work_on_candidate(shader, budget_ms));
    } else if (shader->shown && shader->shown->job) {
        int done = 0;
        const fragma_status status = version_work(shader->shown, budget_ms, &done);
        if (status)
            halt(shader, status);
        shader->changed = shader->changed || done;
    }
    *changed = shader->changed;
    shader->changed = false;
    return FRAGMA_OK;
}

void live_shader_advance(struct live_shader *shader, int32_t steps)
{
    const fragma_status status = version_start(shader->shown, steps);
    if (status)
        halt(shader, status);
}

void live_shader_offer(struct live_shader *shader, const char *name, size_t count,
                       const double *values)
{
    for (int32_t number = 1; number <= shader->shown->program->count; number++)
        (void)fragma_effect_set_numbers(shader->shown->program->effect, number, name, count,
                                        values);
}

struct live_state live_shader_state(const struct live_shader *shader)
{
    const struct version *shown = shader->shown;
    return (struct live_state){.picture = shown ? shown->latest : NULL,
                               .steps = shown ? shown->steps : 0,
                               .busy = shader->candidate || (shown && shown->job),
                               .halted = shown && shown->halted,
                               .problem = shader->problem};
}

struct extent live_shader_extent(const struct live_shader *shader)
{
    return version_extent(shader->shown ? shader->shown : shader->candidate);
}

static void release_shader(void *thing)
{
    struct live_shader *shader = thing;
    version_destroy(shader->shown);
    version_destroy(shader->candidate);
    free_paths(shader->watched);
    free(shader->stamp);
    free(shader->problem);
    free(shader);
}

fragma_status live_shader_open(struct session *session, const struct run_settings *settings,
                               struct words files, struct run_inputs *inputs, int32_t first_steps,
                               struct live_shader **shader)
{
    *shader = allocate(sizeof **shader);
    **shader = (struct live_shader){
        .settings = settings, .inputs = inputs, .files = files, .first_steps = first_steps};
    session_defer(session, release_shader, *shader);
    return start_candidate(*shader);
}
