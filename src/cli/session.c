#include "cli/session.h"

#include "cli/backend.h"
#include "cli/console.h"
#include "cli/interrupt.h"
#include "cli/profile.h"
#include "cli/progress.h"

#include <stdlib.h>

struct deferred {
    void (*release)(void *);
    void *thing;
    struct deferred *earlier;
};

struct session {
    const struct shared_options *options;
    fragma_context *context;
    fragma_sink *profile;
    struct deferred *latest;
    enum exit_code exit_code;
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
    *entry = (struct deferred){release, thing, session->latest};
    session->latest = entry;
}

static void release_entry(struct deferred *entry)
{
    if (entry)
        entry->release(entry->thing);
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

static void release_sink(void *sink)
{
    fragma_sink_destroy(sink);
}

fragma_status session_open_sink(struct session *session, const char *path, fragma_sink **sink)
{
    TRY(fragma_sink_open(path, FRAGMA_DESC(sink, .temporary = interrupt_track), sink));
    session_defer(session, release_sink, *sink);
    return FRAGMA_OK;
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
                                 .user = session};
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
        TRY(backend_create_context(session, &desc, &session->context));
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
    console_set_status("");
    if (!session.context)
        end_profile(&session);
    while (session.latest)
        release_entry(take_deferred(&session, session.latest->thing));
    return session.exit_code;
}
