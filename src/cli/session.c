#include "cli/session.h"

#include "cli/backend.h"
#include "cli/console.h"
#include "cli/interrupt.h"
#include "cli/layouts.h"
#include "cli/paths.h"
#include "cli/profile.h"
#include "cli/progress.h"

#include <stdlib.h>
#include <string.h>

struct deferred {
    void (*release)(void *);
    void *thing;
    char *place; /* Of the output that the thing writes, or NULL. */
    struct deferred *earlier;
};

struct session {
    const struct shared_options *options;
    fragma_context *context;
    fragma_sink *profile;
    struct deferred *latest;
    enum exit_code exit_code;
    bool wrote_lossy, wrote_deflated, wrote_jpeg;
    bool used_matrix, used_range, used_rate;
};

const struct shared_options *session_options(const struct session *session)
{
    return session->options;
}

void session_set_options(struct session *session, const struct shared_options *options)
{
    session->options = options;
}

/* Takes a thing's entry out of the list, or gives NULL. */
static struct deferred *take_deferred(struct session *session, const void *thing)
{
    struct deferred **link = &session->latest;
    while (*link && (*link)->thing != thing)
        link = &(*link)->earlier;
    struct deferred *entry = *link;
    if (entry)
        *link = entry->earlier;
    return entry;
}

void session_defer(struct session *session, void (*release)(void *), void *thing)
{
    struct deferred *entry = thing ? take_deferred(session, thing) : NULL;
    if (!entry)
        entry = allocate(sizeof *entry);
    *entry = (struct deferred){release, thing, entry->place, session->latest};
    session->latest = entry;
}

static void release_entry(struct deferred *entry)
{
    if (!entry)
        return;
    entry->release(entry->thing);
    free(entry->place);
    free(entry);
}

void session_release(struct session *session, void *thing)
{
    if (thing)
        release_entry(take_deferred(session, thing));
}

static void raise_exit_code(struct session *session, enum exit_code code)
{
    if (code > session->exit_code)
        session->exit_code = code;
}

void session_report(struct session *session, fragma_status status)
{
    if (status)
        print_failure(status);
    raise_exit_code(session, exit_code_of(status));
}

void session_mismatch(struct session *session)
{
    raise_exit_code(session, EXIT_MISMATCH);
}

fragma_status session_claim(struct session *session, void *thing, const char *path)
{
    char *place = path_place(path);
    struct deferred *own = NULL;
    const struct deferred *other = NULL;
    for (struct deferred *entry = session->latest; entry; entry = entry->earlier)
        if (entry->thing == thing)
            own = entry;
        else if (place && entry->place && strcmp(entry->place, place) == 0)
            other = entry;
    /* A profile is written after a failure too, and would replace the file. */
    if (other && other->thing == session->profile)
        session->profile = NULL;
    free(own ? own->place : place);
    if (own)
        own->place = place;
    if (other)
        return FAIL_USAGE("%s is given for two outputs",
                          strcmp(path, "-") == 0 ? "standard output" : path);
    return FRAGMA_OK;
}

void session_note_format(struct session *session, fragma_format format)
{
    session->wrote_lossy |= format_is_lossy(format, session->options);
    session->wrote_deflated |= format == FRAGMA_FORMAT_PNG || format == FRAGMA_FORMAT_TIFF;
    session->wrote_jpeg |= format == FRAGMA_FORMAT_JPEG;
}

void session_note_frames(struct session *session, const char *layout)
{
    fragma_layout_info info = {0};
    if (layout)
        info = layout_of(FRAGMA_DESC(video, .layout = layout));
    session->used_matrix |= layout_has(&info, 'U');
    session->used_range |= layout_has(&info, 'Y');
    session->used_rate = true;
}

static void note_unused_options(const struct session *session)
{
    if (session->options->quality && !session->wrote_lossy)
        print_notice("--quality has no effect, since no output is a JPEG, or a lossy WebP or AVIF");
    if (session->options->compression && !session->wrote_deflated)
        print_notice("--compression has no effect, since no output is a PNG or a TIFF");
    if (session->options->progressive && !session->wrote_jpeg)
        print_notice("--progressive has no effect, since no output is a JPEG");
    if (session->options->matrix && !session->used_matrix)
        print_notice("--matrix has no effect, since no frames are YCbCr");
    if (session->options->color_range && !session->used_range)
        print_notice("--color-range has no effect, since no frames are YCbCr or grey");
    if (session->options->fps.numerator && !session->used_rate)
        print_notice("--fps has no effect, since there is no stream and no shader has a clock");
}

static void release_sink(void *sink)
{
    fragma_sink_destroy(sink);
}

fragma_status session_open_sink(struct session *session, const char *path, fragma_sink **sink)
{
    TRY(fragma_sink_open(path, FRAGMA_DESC(sink, .temporary = interrupt_track), sink));
    session_defer(session, release_sink, *sink);
    const fragma_status status = session_claim(session, *sink, path);
    if (status) {
        session_release(session, *sink);
        *sink = NULL;
    }
    return status;
}

static void trace_event(void *user, const fragma_event *event)
{
    const struct session *session = user;
    if (session->profile)
        profile_add(session->profile, event);
}

static fragma_context_desc describe_context(struct session *session)
{
    const struct shared_options *options = session->options;
    return (fragma_context_desc){.size = sizeof(fragma_context_desc),
                                 .device = options->device,
                                 .api = (fragma_api)options->api,
                                 .max_texture = options->max_texture,
                                 .max_memory = options->max_memory,
                                 .tile_ms = options->tile_ms,
                                 .log = console_log,
                                 .progress = progress_report,
                                 .trace = session->profile ? trace_event : NULL,
                                 .user = session,
                                 .pass_style = (fragma_pass_style)options->pass_style};
}

static void end_profile(struct session *session)
{
    if (session->profile)
        session_report(session, profile_end(session->profile, session->context));
    session->profile = NULL;
}

static void release_context(void *thing)
{
    struct session *session = thing;
    end_profile(session);
    fragma_context_destroy(session->context);
    session->context = NULL;
}

fragma_status session_context(struct session *session, fragma_context **context)
{
    if (!session->context) {
        const fragma_context_desc desc = describe_context(session);
        void *window = NULL;
        const fragma_status status = backend_create_context(
            (enum backend_kind)session->options->backend, &desc, &session->context, &window);
        if (window)
            session_defer(session, backend_close_window, window);
        TRY(status);
        session_defer(session, release_context, session);
    }
    *context = session->context;
    return FRAGMA_OK;
}

fragma_status session_adopt(struct session *session, fragma_gl_loader loader)
{
    const fragma_context_desc desc = describe_context(session);
    TRY(fragma_context_adopt(FRAGMA_DESC(adopt, .loader = loader), &desc, &session->context));
    session_defer(session, release_context, session);
    return FRAGMA_OK;
}

static fragma_status run_command(struct session *session, const struct arguments *arguments)
{
    if (session->options->profile) {
        path_note_placeholders(session->options->profile, 0);
        TRY(session_open_sink(session, session->options->profile, &session->profile));
        profile_begin(session->profile);
    }
    return arguments->command->run(session, arguments);
}

enum exit_code session_run(const struct arguments *arguments)
{
    struct session session = {.options = &arguments->shared};
    console_configure(arguments->shared.quiet, arguments->shared.verbose);
    arguments_print_notices(arguments);
    session_report(&session, run_command(&session, arguments));
    if (session.exit_code == EXIT_DONE)
        note_unused_options(&session);
    console_set_status("");
    if (!session.context)
        end_profile(&session);
    while (session.latest)
        release_entry(take_deferred(&session, session.latest->thing));
    return session.exit_code;
}
