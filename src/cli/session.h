/* One run of a command: its context, its exit code, and whatever it has to free. Only the main
 * thread uses a session, as GLFW requires; files are decoded and encoded on other threads. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "cli/arguments.h"

#include <fragma/gl.h>
#include <fragma/io.h>

/* Runs a command from start to end, and prints its failure if it has one. */
enum exit_code session_run(const struct arguments *arguments);

const struct shared_options *session_options(const struct session *session);

/* Borrows other options for the files that are opened from now on. */
void session_set_options(struct session *session, const struct shared_options *options);

/* The context, made at the first call. Open inputs before it, so that they decode meanwhile. */
fragma_status session_context(struct session *session, fragma_context **context);

/* Makes the session's context from the GL context that is current, before any session_context().
 * Pass the window to session_defer() first, so that it outlives the context. */
fragma_status session_adopt(struct session *session, fragma_gl_loader loader);

/* Calls `release(thing)` when the command has returned, latest first. The context counts as
 * deferred when it was made, and a thing that is deferred again moves up. session_release() makes
 * the call now instead, and accepts NULL. */
void session_defer(struct session *session, void (*release)(void *), void *thing);
void session_release(struct session *session, void *thing);

/* For a command that goes on after a failure: prints it, and counts it in the exit code. */
void session_report(struct session *session, fragma_status status);

/* Makes the exit code at least 1: a comparison or a test has failed. */
void session_mismatch(struct session *session);

/* Reserves an output's path for a thing that is deferred, in place of any that it had. Refuses a
 * path that leads to the same file as another thing's. */
fragma_status session_claim(struct session *session, void *thing, const char *path);

/* Counts a format as written. The options of formats that never are get a notice at the end. */
void session_note_format(struct session *session, fragma_format format);

/* The same for frames of this layout that are read or written; with NULL, for a shader's clock. */
void session_note_frames(struct session *session, const char *layout);

/* Opens an output for any bytes, which Ctrl-C cleans up. The session destroys it. */
fragma_status session_open_sink(struct session *session, const char *path, fragma_sink **sink);

#endif
